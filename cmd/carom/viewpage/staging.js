// Guesses, from shapes alone, what in a scene is worth looking at and what is in the way.
import { addScaled, byAxis, length, mix, sub } from "./carom/maths.js";
/** @import { Body, Shape } from "./carom/body.js" */
/** @import { Bounds } from "./carom/maths.js" */
/** @import { Scene } from "./carom/scene.js" */

/** @type {(bounds: Bounds) => number} */
const diagonal = ({ min, max }) => length(sub(max, min));

/** Bounds with the same centre, at least so wide. @type {(bounds: Bounds, width: number) => Bounds} */
export function widened({ min, max }, width) {
  const centre = mix(min, max, 0.5), size = byAxis((i) => Math.max(max[i] - min[i], width));
  return { min: addScaled(centre, size, -0.5), max: addScaled(centre, size, 0.5) };
}

/** The whole scene, unless its scenery dwarfs what moves. @type {(scene: Scene) => Bounds} */
export function subject(scene) {
  const all = scene.bounds(), moving = scene.bounds((body) => body.kind !== "static");
  if (all && moving && diagonal(all) > Math.max(30, 1.8 * diagonal(moving))) return widened(moving, Math.max(diagonal(moving) * 0.25, 4));
  return all ?? { min: [-5, 0, -5], max: [5, 2, 5] };
}

/** The subject, drawn in a little towards what moves. @type {(scene: Scene) => Bounds} */
export function closeUp(scene) {
  const whole = subject(scene), moving = scene.bounds((body) => body.kind !== "static") ?? whole;
  return { min: mix(whole.min, moving.min, 0.25), max: mix(whole.max, moving.max, 0.25) };
}

/** Whether a shape is a tall wall or a ceiling of the subject. @type {(body: Body, shape: Shape, subject: Bounds) => boolean} */
export function isInTheWay(body, shape, subject) {
  if (body.kind !== "static" || shape.form !== "box" || shape.sensor) return false;
  const [thin, middle, long] = shape.half.toSorted((a, b) => a - b), size = diagonal(subject);
  if (thin > middle * 0.35 || long < size * 0.15) return false;
  const { min, max } = body.boundsOf(shape), height = (max[1] - min[1]) / 2, near = (/** @type {number} */ x) => Math.abs(height - x) < x * 0.02;
  if (near(thin)) return min[1] > (subject.min[1] + subject.max[1]) / 2;
  return (near(middle) || near(long)) && height > size * 0.04;
}

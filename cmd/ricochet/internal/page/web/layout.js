// How a map lies, seen from above.
import { sub } from "./carom/maths.js";
import { vector } from "./stage.js";
/** @import { Bounds, Vec3 } from "./carom/maths.js" */
/** @import { Block } from "./types.js" */

/** The level rectangle that holds some blocks, at the height of the first that is not floor. Tilts are ignored. @type {(blocks: Block[]) => Bounds} */
export function footprint(blocks) {
  const corners = blocks.flatMap(({ position, rotation, scale }) => {
    const [cos, sin] = [Math.cos, Math.sin].map((f) => Math.abs(f((rotation.Y * Math.PI) / 180)) / 2);
    return [-1, 1].map((way) => [position.X + way * (scale.X * cos + scale.Z * sin), position.Z + way * (scale.X * sin + scale.Z * cos)]);
  });
  const height = blocks.find(({ code }) => code !== "floor")?.position.Y ?? 0;
  /** @type {(end: typeof Math.min, ifNone: number) => Vec3} */
  const corner = (end, ifNone) => (blocks.length > 0 ? [end(...corners.map(([x]) => x)), height, end(...corners.map(([, z]) => z))] : [ifNone, 0, ifNone]);
  return { min: corner(Math.min, -5), max: corner(Math.max, 5) };
}

/** Where red's core is, and the level way from it to blue's. @type {(blocks: Block[]) => {from: Vec3, way: Vec3}} */
export function front(blocks) {
  const [red, blue] = ["redCore", "blueCore"].map((code) => blocks.find((block) => block.code === code));
  const [x, , z] = red && blue ? sub(vector(blue.position), vector(red.position)) : [0, 0, 0];
  return red && (x || z) ? { from: vector(red.position), way: [x, 0, z] } : { from: [-10, 0, 0], way: [20, 0, 0] };
}

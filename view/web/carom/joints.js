import { addScaled, compose, rotate, toWorld } from "./maths.js";
/** @import { Pose } from "./maths.js" */
/** @import { Painter } from "./painter.js" */
/** @import { Scene } from "./scene.js" */

/**
 * A joint. Each end is a body's ID and a pose within that body, whose X is the joint's axis or axle.
 * @typedef {{kind: "ball" | "hinge" | "slider" | "weld" | "distance" | "wheel", userData: bigint, ends: (Pose & {body: number})[]}} Joint
 */

const mostMarked = 4000;
const rope = { colour: "#e8dcc0", metres: 0.03 }, mark = { colour: "#5ff0ff", onTop: true }, arm = { ...mark, width: 1.2, opacity: 0.55 };

/** Draws distance joints as ropes, and if the scene asks, marks every joint's anchor and axis. @param {Painter} paint @param {Scene} scene */
export function drawJoints(paint, scene) {
  if (scene.shownJoints === "none") return;
  scene.joints.forEach(({ kind, ends }, i) => {
    const marked = scene.shownJoints === "all" && i < mostMarked;
    if (!marked && kind !== "distance") return;
    const [a, b] = ends.map((end) => scene.body(end.body));
    if (!a || !b) return;
    const from = toWorld(a, ends[0].position), to = toWorld(b, ends[1].position);
    if (kind === "distance") paint.segment(from, to, rope);
    if (!marked) return;
    const size = Math.min(a.reach, b.reach) * 0.6, axis = rotate(compose(b.rotation, ends[1].rotation), [1, 0, 0]);
    paint.line([a.kind === "static" ? from : a.position, from, to, b.kind === "static" ? to : b.position], arm);
    paint.dot(to, { ...mark, width: 6 });
    if (kind === "hinge" || kind === "wheel" || kind === "slider") paint.segment(addScaled(to, axis, -size), addScaled(to, axis, size), mark);
    if (kind === "hinge" || kind === "wheel") paint.ring(to, axis, size * 0.5, { ...mark, width: 1.5 });
  });
}

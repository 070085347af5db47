import { poseSize } from "./body.js";
import { addScaled, byAxis, clamp, cross, dot, inverse, normalise, rotate, scale, sub } from "./maths.js";
/** @import { Body, Shape } from "./body.js" */
/** @import { Mesh } from "./geometry.js" */
/** @import { Ray, Vec3 } from "./maths.js" */
/** @import { Scene } from "./scene.js" */

/** What a ray meets, as it is drawn. @typedef {{scene: Scene, body: Body, shape: Shape, point: Vec3, normal: Vec3, distance: number}} Picked */
/** @typedef {{distance: number, normal: Vec3} | null} Entry */

/** Finds the first shape that a ray enters. @type {(scenes: Scene[], ray: Ray, accept: (body: Body, shape: Shape) => boolean) => Picked | null} */
export function pick(scenes, ray, accept) {
  /** @type {Picked | null} */
  let best = null;
  for (const scene of scenes) {
    const { data } = scene.motion.poses, [ox, oy, oz] = ray.origin, [dx, dy, dz] = ray.direction;
    for (const body of scene.bodies()) {
      const at = body.number * poseSize, x = data[at] - ox, y = data[at + 1] - oy, z = data[at + 2] - oz, along = x * dx + y * dy + z * dz;
      if (x * x + y * y + z * z - along * along > body.reach * body.reach || body.gone) continue;
      for (const shape of body.shapes) {
        if (!accept(body, shape)) continue;
        const pose = body.poseOf(shape), back = inverse(pose.rotation);
        const entry = enter(shape, { origin: rotate(back, sub(ray.origin, pose.position)), direction: rotate(back, ray.direction) });
        if (!entry || (best && entry.distance >= best.distance)) continue;
        const { distance } = entry;
        best = { scene, body, shape, distance, point: addScaled(ray.origin, ray.direction, distance), normal: rotate(pose.rotation, entry.normal) };
      }
    }
  }
  return best;
}

/** @type {(shape: Shape, ray: Ray) => Entry} */
const enter = (shape, ray) =>
  shape.mesh ? enterMesh(shape.mesh, ray) : shape.form === "box" ? enterBox(shape.half, ray) : enterPill(shape.half[1], shape.radius, ray);

/** @type {(half: Vec3, ray: Ray) => Entry} */
function enterBox(half, { origin, direction }) {
  let near = 0, far = Infinity, face = -1;
  for (let axis = 0; axis < 3; axis++) {
    const a = (-half[axis] - origin[axis]) / direction[axis], b = (half[axis] - origin[axis]) / direction[axis];
    if (Math.min(a, b) > near) [near, face] = [Math.min(a, b), axis];
    if (Math.max(a, b) < far) far = Math.max(a, b);
  }
  return face < 0 || near > far ? null : { distance: near, normal: byAxis((i) => (i === face ? -Math.sign(direction[i]) : 0)) };
}

/** @type {(halfHeight: number, radius: number, ray: Ray) => Entry} */
function enterPill(halfHeight, radius, { origin, direction }) {
  /** When o + t·d first comes within radius of zero, or NaN. @type {(o: Vec3, d: Vec3) => number} */
  const reach = (o, d) => (-dot(o, d) - Math.sqrt(dot(o, d) ** 2 - dot(d, d) * (dot(o, o) - radius ** 2))) / dot(d, d);
  const side = reach([origin[0], 0, origin[2]], [direction[0], 0, direction[2]]);
  const entries = [halfHeight, -halfHeight].map((y) => reach(sub(origin, [0, y, 0]), direction));
  if (Math.abs(origin[1] + side * direction[1]) <= halfHeight) entries.push(side);
  const distance = Math.min(...entries.filter((t) => !Number.isNaN(t)));
  if (distance <= 0 || distance === Infinity) return null;
  const point = addScaled(origin, direction, distance);
  return { distance, normal: normalise(sub(point, [0, clamp(point[1], -halfHeight, halfHeight), 0])) };
}

/** Tries every triangle, from either side, by Möller and Trumbore's test. @type {(mesh: Mesh, ray: Ray) => Entry} */
function enterMesh(mesh, { origin, direction }) {
  /** @type {Entry} */
  let best = null;
  for (let i = 0; i < mesh.indices.length; i += 3) {
    const a = mesh.corner(i), ab = sub(mesh.corner(i + 1), a), ac = sub(mesh.corner(i + 2), a);
    const p = cross(direction, ac), facing = dot(ab, p), s = sub(origin, a), u = dot(s, p) / facing;
    if (!(u >= 0 && u <= 1)) continue;
    const q = cross(s, ab), v = dot(direction, q) / facing, distance = dot(ac, q) / facing;
    if (v < 0 || u + v > 1 || distance <= 0 || (best && distance >= best.distance)) continue;
    best = { distance, normal: scale(normalise(cross(ab, ac)), Math.sign(facing)) };
  }
  return best;
}

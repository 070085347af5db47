// Vectors, quaternions (x, y, z, w) and 4×4 matrices in column order. Y is up, and axes are right-handed.

/** @typedef {[number, number, number]} Vec3 */
/** @typedef {[number, number, number, number]} Quat */
/** @typedef {{position: Vec3, rotation: Quat}} Pose */
/** @typedef {{min: Vec3, max: Vec3}} Bounds */
/** @typedef {{origin: Vec3, direction: Vec3}} Ray */

/** @type {Quat} */
export const unrotated = [0, 0, 0, 1];

/** @type {(a: Vec3, b: Vec3) => Vec3} */
export const add = (a, b) => [a[0] + b[0], a[1] + b[1], a[2] + b[2]];
/** @type {(a: Vec3, b: Vec3) => Vec3} */
export const sub = (a, b) => [a[0] - b[0], a[1] - b[1], a[2] - b[2]];
/** @type {(a: Vec3, s: number) => Vec3} */
export const scale = (a, s) => [a[0] * s, a[1] * s, a[2] * s];
/** @type {(a: Vec3, b: Vec3, s: number) => Vec3} */
export const addScaled = (a, b, s) => [a[0] + b[0] * s, a[1] + b[1] * s, a[2] + b[2] * s];
/** @type {(a: Vec3, b: Vec3, t: number) => Vec3} */
export const mix = (a, b, t) => addScaled(a, sub(b, a), t);
/** @type {(a: Vec3, b: Vec3) => number} */
export const dot = (a, b) => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
/** @type {(a: Vec3, b: Vec3) => Vec3} */
export const cross = (a, b) => [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]];
/** @type {(a: Vec3) => number} */
export const length = (a) => Math.sqrt(dot(a, a));
/** @type {(a: Vec3) => Vec3} */
export const normalise = (a) => scale(a, 1 / (length(a) || 1));
/** @type {(x: number, least: number, most: number) => number} */
export const clamp = (x, least, most) => Math.min(Math.max(x, least), most);
/** @type {(part: (axis: number) => number) => Vec3} */
export const byAxis = (part) => [part(0), part(1), part(2)];

/** @type {(q: Quat, v: Vec3) => Vec3} */
export function rotate(q, v) {
  /** @type {Vec3} */
  const axis = [q[0], q[1], q[2]];
  return addScaled(v, cross(axis, addScaled(cross(axis, v), v, q[3])), 2);
}

/** @type {(q: Quat) => Quat} */
export const inverse = (q) => [-q[0], -q[1], -q[2], q[3]];

/** The rotation that applies b and then a. @type {(a: Quat, b: Quat) => Quat} */
export const compose = (a, b) => [
  a[3] * b[0] + a[0] * b[3] + a[1] * b[2] - a[2] * b[1],
  a[3] * b[1] + a[1] * b[3] + a[2] * b[0] - a[0] * b[2],
  a[3] * b[2] + a[2] * b[3] + a[0] * b[1] - a[1] * b[0],
  a[3] * b[3] - a[0] * b[0] - a[1] * b[1] - a[2] * b[2],
];

/** @type {(axis: Vec3, radians: number) => Quat} */
export const axisAngle = (axis, radians) => [...scale(normalise(axis), Math.sin(radians / 2)), Math.cos(radians / 2)];

/** @type {(pose: Pose, local: Vec3) => Vec3} */
export const toWorld = (pose, local) => add(pose.position, rotate(pose.rotation, local));

/** Two unit vectors that make a right-handed frame with a third. @type {(n: Vec3) => [Vec3, Vec3]} */
export function across(n) {
  const u = normalise(cross(Math.abs(n[1]) < 0.99 ? [0, 1, 0] : [1, 0, 0], n));
  return [u, cross(n, u)];
}

/** @type {(a: Bounds | null, b: Bounds) => Bounds} */
export const union = (a, b) =>
  a ? { min: byAxis((i) => Math.min(a.min[i], b.min[i])), max: byAxis((i) => Math.max(a.max[i], b.max[i])) } : b;

/** The matrix whose rows are these, each a vector and a constant. @type {(...rows: [Vec3, number][]) => Float32Array} */
export function fromRows(...rows) {
  const m = new Float32Array(16);
  rows.forEach(([v, constant], row) => [...v, constant].forEach((x, column) => (m[column * 4 + row] = x)));
  return m;
}

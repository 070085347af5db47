import { Poses, poseSize } from "./body.js";
import { motionFlags } from "./frame.js";
import { withRoom } from "./rows.js";
/** @import { Frame } from "./frame.js" */

/** Every body's way through the tick being played, and its pose at the present fraction of it. */
export class Motion {
  poses = new Poses();
  /** The numbers of the bodies that the tick changes. @type {number[]} */
  moving = [];
  #from = new Float32Array(poseSize);
  #to = new Float32Array(poseSize);
  /** Waypoints are rows of Poses with a time in the fourth place. @type {Map<number, {points: Float32Array, removed: boolean}>} */
  #paths = new Map();

  /** Reads a frame's motions. The last frame must have been played to its end. @param {Frame} frame @param {number} rows */
  read(frame, rows) {
    const size = rows * poseSize, now = (this.poses.data = withRoom(this.poses.data, size));
    const from = (this.#from = withRoom(this.#from, size)), to = (this.#to = withRoom(this.#to, size));
    this.moving.length = 0;
    this.#paths.clear();
    for (let left = frame.u32(); left > 0; left--) {
      const head = frame.u32(), number = head & 0xffffff, flags = head >>> 24, at = number * poseSize;
      const removed = (flags & motionFlags.removed) > 0, start = frame.cut || flags & motionFlags.cut ? to : now;
      frame.pose(to, at, flags);
      for (let i = at; i < at + poseSize; i++) from[i] = start[i];
      now[at + 3] = removed ? -1 : flags & motionFlags.asleep;
      this.moving.push(number);
      if (!(flags & motionFlags.path)) continue;
      const points = new Float32Array(frame.u32() * poseSize);
      for (let i = 0; i < points.length; i += poseSize) {
        points[i + 3] = frame.f32();
        frame.pose(points, i, flags);
      }
      this.#paths.set(number, { points, removed });
    }
  }

  /** @param {number} fraction of the tick */
  show(fraction) {
    if (this.moving.length === 0) return;
    const now = this.poses.data;
    for (const number of this.moving) {
      const at = number * poseSize;
      blend(now, at, this.#from, at, this.#to, at, fraction);
    }
    for (const [number, { points, removed }] of this.#paths) {
      let next = 0;
      while (next < points.length && points[next + 3] <= fraction) next += poseSize;
      const a = Math.max(next - poseSize, 0), b = Math.min(next, points.length - poseSize);
      blend(now, number * poseSize, points, a, points, b, a === b ? 0 : (fraction - points[a + 3]) / (points[b + 3] - points[a + 3]));
      if (removed) now[number * poseSize + 3] = next === points.length ? -1 : 0;
    }
    this.poses.version++;
  }

  /** The corners of a moving body's path, each x, y, z and a fraction of the tick. @param {number} number */
  corners(number) {
    const points = this.#paths.get(number)?.points, at = number * poseSize;
    if (!points) return [[...this.#from.subarray(at, at + 3), 0], [...this.#to.subarray(at, at + 3), 1]];
    return Array.from({ length: points.length / poseSize }, (_, i) => [...points.subarray(i * poseSize, i * poseSize + 4)]);
  }
}

/**
 * Moves straight and turns the short way.
 * @type {(into: Float32Array, at: number, from: Float32Array, a: number, to: Float32Array, b: number, t: number) => void}
 */
function blend(into, at, from, a, to, b, t) {
  let cosine = 0, square = 0;
  for (let i = 0; i < 3; i++) into[at + i] = from[a + i] * (1 - t) + to[b + i] * t;
  for (let i = 4; i < 8; i++) cosine += from[a + i] * to[b + i];
  for (let i = 4; i < 8; i++) square += (into[at + i] = from[a + i] * (1 - t) + to[b + i] * (cosine < 0 ? -t : t)) ** 2;
  const shrink = 1 / Math.sqrt(square);
  for (let i = 4; i < 8; i++) into[at + i] *= shrink;
}

import { across, addScaled, byAxis, clamp, dot, fromRows, length, mix, normalise, scale, sub } from "./maths.js";
/** @import { Bounds, Vec3 } from "./maths.js" */

/**
 * Where a camera is. At yaw 0 it looks along −Z, and yaw carries it anticlockwise seen from above; at pitch π/2 it looks down.
 * @typedef {{target: Vec3, distance: number, yaw: number, pitch: number}} Viewpoint
 */

/** An orbit camera. Set its fields, or fly it. */
export class Camera {
  /** @type {Vec3} */
  target = [0, 0, 0];
  distance = 12;
  yaw = 0.6;
  pitch = 0.5;
  /** Radians, across the shorter side of the canvas. */
  fieldOfView = 0.72;
  limits = { nearest: 0.05, farthest: 60000, lowest: -1.4, highest: 1.4 };
  /** Width over height, kept by the View. */
  aspect = 1;
  /** @type {{from: Viewpoint, to: Viewpoint, seconds: number, done: number} | null} */
  #flight = null;

  /** @returns {Viewpoint} */
  get viewpoint() {
    return { target: this.target, distance: this.distance, yaw: this.yaw, pitch: this.pitch };
  }

  get flying() {
    return this.#flight !== null;
  }

  /** Eases to a viewpoint, or to some parts of one. The user's next move ends the flight. @param {Partial<Viewpoint>} to */
  flyTo(to, seconds = 0.6) {
    const from = this.viewpoint, end = { ...from, ...to };
    end.yaw -= 2 * Math.PI * Math.round((end.yaw - from.yaw) / (2 * Math.PI));
    this.#flight = { from, to: end, seconds: matchMedia("(prefers-reduced-motion: reduce)").matches ? 0 : seconds, done: 0 };
    this.advance(0);
  }

  /** Flies to where some bounds fill the canvas. @param {Bounds} bounds */
  frame({ min, max }, seconds = 0.6) {
    const centre = mix(min, max, 0.5), half = sub(max, centre), { right, up, back } = this.axes;
    const wide = this.spread[0] * 0.9, high = this.spread[1] * 0.8; // leaves room for a page's own bars
    let distance = length(half) * 1.2, above = 0, below = 0;
    for (let corner = 0; corner < 8; corner++) {
      const p = byAxis((i) => (corner & (1 << i) ? half[i] : -half[i]));
      distance = Math.max(distance, dot(p, back) + dot(p, right) / wide, dot(p, back) - dot(p, right) / wide);
      above = Math.max(above, dot(p, back) + dot(p, up) / high);
      below = Math.max(below, dot(p, back) - dot(p, up) / high);
    }
    // Perspective makes the near side look larger, so the camera aims a little off the centre. It keeps the centre's
    // height, or zooming in would go through a floor.
    const lift = back[1] > 0.3 ? ((above - below) / 2) * high : 0, nearer = lift && (-lift * up[1]) / back[1];
    distance = Math.max(distance, above - lift / high, below + lift / high) - nearer;
    this.flyTo({ target: addScaled(addScaled(centre, up, lift), back, nearer), distance }, seconds);
  }

  /** @param {number} yaw @param {number} pitch radians to add */
  orbit(yaw, pitch) {
    this.#flight = null;
    this.yaw += yaw;
    this.pitch += pitch;
  }

  /** @param {Vec3} by */
  move(by) {
    this.#flight = null;
    this.target = addScaled(this.target, by, 1);
  }

  /** @param {number} factor on the distance */
  zoom(factor) {
    this.#flight = null;
    this.distance *= factor;
  }

  /** For the View. @param {number} seconds */
  advance(seconds) {
    if (this.#flight) {
      const { from, to } = this.#flight, done = (this.#flight.done += seconds);
      const x = done >= this.#flight.seconds ? 1 : done / this.#flight.seconds, t = x * x * (3 - 2 * x);
      this.target = mix(from.target, to.target, t);
      this.distance = from.distance * (to.distance / from.distance) ** t;
      this.yaw = from.yaw + (to.yaw - from.yaw) * t;
      this.pitch = from.pitch + (to.pitch - from.pitch) * t;
      if (x === 1) this.#flight = null;
    }
    this.distance = clamp(this.distance, this.limits.nearest, this.limits.farthest);
    this.pitch = clamp(this.pitch, this.limits.lowest, this.limits.highest);
  }

  get axes() {
    const flat = Math.cos(this.pitch), [right] = across([Math.sin(this.yaw), 0, Math.cos(this.yaw)]), rise = Math.sin(this.pitch);
    /** @type {Vec3[]} */
    const [back, up] = [[-right[2] * flat, rise, right[0] * flat], [right[2] * rise, flat, -right[0] * rise]];
    return { right, up, back };
  }

  get eye() {
    return addScaled(this.target, this.axes.back, this.distance);
  }

  /** Half the width and height that are seen a metre away. */
  get spread() {
    const half = Math.tan(this.fieldOfView / 2);
    return [half * Math.max(this.aspect, 1), half / Math.min(this.aspect, 1)];
  }

  get near() {
    return this.distance * 0.02;
  }

  /** From points relative to the eye, which keeps far-off worlds steady, to clip space. There is no far plane. */
  get matrix() {
    const { right, up, back } = this.axes, [wide, high] = this.spread, ahead = scale(back, -1);
    return fromRows([scale(right, 1 / wide), 0], [scale(up, 1 / high), 0], [ahead, -2 * this.near], [ahead, 0]);
  }

  /** The direction through a point of the canvas. @param {number} x @param {number} y from −1 to 1, rightwards and upwards */
  direction(x, y) {
    const { right, up, back } = this.axes, [wide, high] = this.spread;
    return normalise(sub(addScaled(scale(right, x * wide), up, y * high), back));
  }
}

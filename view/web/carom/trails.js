import { length, mix, sub } from "./maths.js";
/** @import { Body } from "./body.js" */
/** @import { Colour } from "./colour.js" */
/** @import { Vec3 } from "./maths.js" */
/** @import { Painter } from "./painter.js" */

const mostLegs = 256;

/** @typedef {{from: Vec3, to: Vec3, start: number, end: number}} Leg times are in ticks */

/** The paths behind bodies. They fade in game time, so they stay during a pause, and they outlast their bodies. */
export class Trails {
  /** @type {Map<number, {legs: Leg[], colour: Colour, width: number, ticks: number}>} */
  #trails = new Map();

  /** @param {Body} body @param {number[][]} corners from Motion @param {number} start of the tick */
  extend(body, corners, start) {
    const shape = body.shapes.find((s) => s.style.trail);
    if (!shape) return;
    const legs = this.#trails.get(body.id)?.legs ?? [];
    for (let i = 1; i < corners.length; i++) {
      const [a, b] = [corners[i - 1], corners[i]];
      /** @type {Leg} */
      const leg = { from: [a[0], a[1], a[2]], to: [b[0], b[1], b[2]], start: start + a[3], end: start + b[3] };
      if (leg.end > leg.start && length(sub(leg.to, leg.from)) > 0) legs.push(leg);
    }
    legs.splice(0, legs.length - mostLegs);
    this.#trails.set(body.id, { legs, colour: shape.style.colour ?? "#fff", width: body.reach * 1.2, ticks: shape.style.trail ?? 0 });
  }

  clear() {
    this.#trails.clear();
  }

  /** @param {number} now in ticks */
  expire(now) {
    for (const [id, { legs, ticks }] of this.#trails) {
      while (legs.length > 0 && legs[0].end < now - ticks) legs.shift();
      if (legs.length === 0) this.#trails.delete(id);
    }
  }

  /** @param {Painter} paint @param {number} now in ticks */
  draw(paint, now) {
    for (const { legs, colour, width, ticks } of this.#trails.values()) {
      for (const leg of legs) {
        const start = Math.max(leg.start, now - ticks), end = Math.min(leg.end, now);
        if (end <= start) continue;
        const place = (/** @type {number} */ time) => mix(leg.from, leg.to, (time - leg.start) / (leg.end - leg.start));
        const strength = (/** @type {number} */ time) => (1 - (now - time) / ticks) ** 2;
        paint.segment(place(start), place(end), { colour, width: 2.5, metres: width, glow: true, square: true }, strength(start), strength(end));
      }
    }
  }
}

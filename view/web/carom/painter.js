import { shapeReach } from "./body.js";
import { rgb } from "./colour.js";
import { across, addScaled, byAxis, length, mix, sub, unrotated } from "./maths.js";
import { Rows } from "./rows.js";
import { Solids } from "./solids.js";
/** @import { Colour } from "./colour.js" */
/** @import { Mesh } from "./geometry.js" */
/** @import { Bounds, Quat, Vec3 } from "./maths.js" */
/** @import { Solid, Style } from "./solids.js" */

/**
 * How a line or dot looks.
 * @typedef {object} Pen
 * @property {Colour} [colour]
 * @property {number} [opacity]
 * @property {number} [width] in CSS pixels; 2 by default
 * @property {number} [metres] a width in the world, used where that is the wider
 * @property {number} [dash] the length in metres of a line's dashes
 * @property {boolean} [glow] adds light, with soft edges
 * @property {boolean} [square] leaves off the round ends
 * @property {boolean} [onTop] shows through solids
 */

const mostDashes = 2000;

/** What is drawn in one frame beside the scenes: aim lines, markers, an editor's ghost block. */
export class Painter {
  solids = new Solids();
  /** shaders.js gives the meaning of a row. */
  strokes = new Rows(16);
  topStrokes = new Rows(16);

  /** @param {Vec3} position @param {Vec3} half @param {Style} style @param {Quat} rotation */
  box(position, half, style = {}, rotation = unrotated) {
    this.#solid({ form: "box", position, rotation, half, radius: 0, mesh: null, style });
  }

  /** @param {Vec3} position @param {number} radius @param {Style} style */
  sphere(position, radius, style = {}) {
    this.capsule(position, radius, 0, style);
  }

  /** @param {Vec3} position @param {number} radius @param {number} halfHeight @param {Style} style @param {Quat} rotation */
  capsule(position, radius, halfHeight, style = {}, rotation = unrotated) {
    this.#solid({ form: "capsule", position, rotation, half: [0, halfHeight, 0], radius, mesh: null, style: { plain: true, ...style } });
  }

  /** @param {Vec3} position @param {Mesh} mesh @param {Style} style @param {Quat} rotation */
  mesh(position, mesh, style = {}, rotation = unrotated) {
    this.#solid({ form: "mesh", position, rotation, half: [0, 0, 0], radius: 0, mesh, style });
  }

  /** @param {Vec3[]} points @param {Pen} pen */
  line(points, pen = {}) {
    let travelled = 0;
    for (let i = 1; i < points.length; i++) {
      const [a, b] = [points[i - 1], points[i]], span = length(sub(b, a));
      if (!pen.dash || span > pen.dash * mostDashes) {
        this.segment(a, b, pen);
        continue;
      }
      for (let start = -(travelled % (2 * pen.dash)); start < span && span > 0; start += 2 * pen.dash) {
        if (start + pen.dash > 0) this.segment(mix(a, b, Math.max(start, 0) / span), mix(a, b, Math.min((start + pen.dash) / span, 1)), pen);
      }
      travelled += span;
    }
  }

  /** @param {Vec3} point @param {Pen} pen */
  dot(point, pen = {}) {
    this.segment(point, point, { width: 8, ...pen });
  }

  /** @param {Vec3} centre @param {Vec3} normal of length 1 @param {number} radius @param {Pen} pen */
  ring(centre, normal, radius, pen = {}) {
    const [u, v] = across(normal), turn = Math.PI / 24;
    const point = (/** @type {number} */ i) => addScaled(addScaled(centre, u, radius * Math.cos(i * turn)), v, radius * Math.sin(i * turn));
    this.line(Array.from({ length: 49 }, (_, i) => point(i)), { square: true, ...pen });
  }

  /** Draws the twelve edges of some bounds. @param {Bounds} bounds @param {Pen} pen */
  bounds({ min, max }, pen = {}) {
    const corners = Array.from({ length: 8 }, (_, corner) => byAxis((i) => (corner & (1 << i) ? max[i] : min[i])));
    for (let corner = 0; corner < 8; corner++) {
      for (const axis of [1, 2, 4]) if (!(corner & axis)) this.segment(corners[corner], corners[corner | axis], pen);
    }
  }

  /** Draws the light round something that glows. @param {Vec3} centre @param {number} radius @param {Style} style */
  halo(centre, radius, { colour = "#fff", glow = 0 }) {
    this.segment(centre, centre, { colour, width: 18, metres: radius * (3 + 2 * Math.min(glow, 2)), glow: true, opacity: Math.min(glow * 0.5, 0.9) });
  }

  /** Draws one straight piece, whose opacity may fade along it. @param {Vec3} a @param {Vec3} b @param {Pen} pen */
  segment(a, b, pen = {}, fadeA = 1, fadeB = fadeA) {
    const { colour = "#fff", opacity = 1, width = 2, metres = 0 } = pen;
    const rows = pen.onTop ? this.topStrokes : this.strokes, at = rows.push(), { data } = rows, parts = rgb(colour);
    for (let i = 0; i < 3; i++) {
      data[at + i] = a[i];
      data[at + 4 + i] = b[i];
      data[at + 8 + i] = parts[i];
    }
    data[at + 3] = opacity * fadeA;
    data[at + 7] = opacity * fadeB;
    data[at + 11] = pen.glow ? 1 : 0;
    data[at + 12] = width;
    data[at + 13] = metres;
    data[at + 14] = pen.square ? 0 : 1;
  }

  /** For the View: whether two frames are painted alike. @param {Painter} other */
  equals(other) {
    const [mine, theirs] = [this, other].map((p) => [p.strokes, p.topStrokes, ...p.solids.opaque.values(), ...p.solids.glass.values()]);
    const geometry = (/** @type {Rows} */ rows) => ("geometry" in rows ? rows.geometry : null);
    return mine.length === theirs.length && mine.every((rows, i) =>
      rows.count === theirs[i].count && geometry(rows) === geometry(theirs[i]) && rows.used.every((x, at) => x === theirs[i].data[at]));
  }

  /** @param {Solid} solid */
  #solid(solid) {
    this.solids.add(solid, 0);
    if (solid.style.glow) this.halo(solid.position, shapeReach(solid), solid.style);
  }
}

import { linear } from "./colour.js";
import { Rows } from "./rows.js";
/** @import { Colour } from "./colour.js" */
/** @import { Shape } from "./body.js" */
/** @import { Mesh } from "./geometry.js" */

/**
 * How a shape looks.
 * @typedef {object} Style
 * @property {Colour} [colour]
 * @property {number} [opacity] below 1 it is glass, with bright edges and no shadow; at 0 it is hidden
 * @property {number} [glow] light of its own, with a halo; 1 is bright
 * @property {number} [gloss] from 0 to 1; 0.35 by default
 * @property {number} [grid] metres between lines drawn on it
 * @property {boolean} [plain] leaves off the band that shows a sphere's or capsule's spin
 * @property {number} [trail] ticks of its body's path to draw behind it
 */

/** @typedef {Pick<Shape, "form" | "position" | "rotation" | "half" | "radius" | "mesh" | "style">} Solid */

/** The solids that share a mesh, drawn in one call. shaders.js gives the meaning of a row. */
export class Batch extends Rows {
  /** @type {Solid[]} */
  solids = [];

  /** @param {Mesh | "box" | "pill"} geometry */
  constructor(geometry) {
    super(20);
    this.geometry = geometry;
  }
}

/** Solids sorted into batches. Adding or removing one costs the same however many there are. */
export class Solids {
  /** @type {Map<Batch["geometry"], Batch>} */
  opaque = new Map();
  /** @type {Map<Batch["geometry"], Batch>} */
  glass = new Map();
  /** @type {Map<Solid, {batch: Batch, row: number}>} */
  #places = new Map();

  /** @param {Solid} solid @param {number} number its body's row of Poses */
  add(solid, number) {
    const { colour = "#c8ccd4", opacity = 1, glow = 0, gloss = 0.35, grid = 0, plain = false } = solid.style;
    if (opacity <= 0) return;
    const geometry = solid.mesh ?? (solid.form === "box" ? "box" : "pill"), batches = opacity < 1 ? this.glass : this.opaque;
    const batch = batches.get(geometry) ?? new Batch(geometry), at = batch.push();
    batch.data.set([
      ...solid.position, number, ...solid.rotation, ...(solid.mesh ? [1, 1, 1] : solid.half), solid.radius,
      ...linear(colour), opacity, glow, gloss, grid, plain ? 0 : 1,
    ], at);
    batches.set(geometry, batch);
    this.#places.set(solid, { batch, row: batch.solids.push(solid) - 1 });
  }

  /** @param {Solid} solid */
  remove(solid) {
    const place = this.#places.get(solid);
    if (!place) return;
    const { batch, row } = place, last = --batch.count;
    batch.data.copyWithin(row * batch.width, last * batch.width, (last + 1) * batch.width);
    this.#places.set((batch.solids[row] = batch.solids[last]), place);
    this.#places.delete(solid);
    batch.solids.pop();
    batch.version++;
    if (last > 0) return;
    for (const batches of [this.opaque, this.glass]) {
      if (batches.get(batch.geometry) === batch) batches.delete(batch.geometry);
    }
  }
}

import { addScaled, normalise, scale } from "./maths.js";
/** @import { Colour } from "./colour.js" */
/** @import { Vec3 } from "./maths.js" */
/** @import { Painter } from "./painter.js" */

const mostSparks = 3000;

/** Sparks and flashes. They run in real time, and touch nothing. */
export class Particles {
  /** @type {{position: Vec3, velocity: Vec3, colour: Colour, size: number, fall: number, age: number, seconds: number}[]} */
  #sparks = [];

  /**
   * Throws sparks from a point, to the side of a normal or all round, with a flash.
   * @param {Vec3} point
   * @param {{normal?: Vec3, colour?: Colour, count?: number, speed?: number, size?: number, seconds?: number}} options size is a spark's, in metres
   */
  burst(point, { normal = [0, 0, 0], colour = "#ffc266", count = 12, speed = 4, size = 0.03, seconds = 0.5 } = {}) {
    const spread = () => Math.random() * 2 - 1;
    if (this.#sparks.length >= mostSparks) return;
    this.#sparks.push({ position: point, velocity: [0, 0, 0], colour, size: speed * 0.15, fall: 0, age: 0, seconds: seconds * 0.4 });
    for (let i = Math.min(count, mostSparks - this.#sparks.length); i > 0; i--) {
      const velocity = scale(normalise(addScaled([spread(), spread(), spread()], normal, 1.1)), speed * (0.3 + Math.random()));
      this.#sparks.push({ position: point, velocity, colour, size, fall: speed * 1.5, age: 0, seconds: seconds * (0.5 + Math.random() * 0.7) });
    }
  }

  get count() {
    return this.#sparks.length;
  }

  /** For the View. @param {number} seconds @param {Painter} paint */
  advance(seconds, paint) {
    this.#sparks = this.#sparks.filter((spark) => spark.age < spark.seconds);
    for (const spark of this.#sparks) {
      const strength = 1 - spark.age / spark.seconds, pen = { colour: spark.colour, metres: spark.size, width: 3, glow: true };
      paint.segment(addScaled(spark.position, spark.velocity, -Math.min(spark.age, 0.04)), spark.position, pen, strength * 0.5, strength * 1.3);
      spark.velocity = addScaled(scale(spark.velocity, Math.exp(-2.5 * seconds)), [0, -spark.fall, 0], seconds);
      spark.position = addScaled(spark.position, spark.velocity, seconds);
      spark.age += seconds;
    }
  }
}

import { add, byAxis, compose, length, rotate, sub, toWorld, union } from "./maths.js";
/** @import { Mesh } from "./geometry.js" */
/** @import { Bounds, Pose, Quat, Vec3 } from "./maths.js" */
/** @import { Style } from "./solids.js" */

/**
 * A shape within its body. A sphere or capsule is all points within radius of a spine from −half to +half.
 * @typedef {object} Shape
 * @property {"sphere" | "capsule" | "box" | "hull" | "mesh"} form
 * @property {Vec3} position
 * @property {Quat} rotation
 * @property {Vec3} half
 * @property {number} radius
 * @property {Mesh | null} mesh the triangles of a hull or mesh
 * @property {boolean} sensor
 * @property {bigint} userData
 * @property {Style} style what the scene's style function gave
 */

/** Floats in one row of Poses: a position, 1 if asleep or −1 if hidden, and a quaternion. */
export const poseSize = 8;

/** The pose of every body now, by its number. Row 0 is no body, and stays at the origin. */
export class Poses {
  data = new Float32Array([0, 0, 0, 0, 0, 0, 0, 1]);
  version = 0;
}

/** A body of a Scene. It is replaced when its shapes or user data change. */
export class Body {
  #poses;

  /**
   * @param {Poses} poses
   * @param {{number: number, generation: number, kind: "dynamic" | "static" | "kinematic", bullet: boolean, userData: bigint, shapes: Shape[]}} outline
   */
  constructor(poses, outline) {
    this.#poses = poses;
    /** What carom diff calls it. */
    this.number = outline.number;
    /** Its world.BodyID, which fits a JSON number. */
    this.id = outline.number * 2 ** 32 + outline.generation;
    this.kind = outline.kind;
    this.bullet = outline.bullet;
    this.userData = outline.userData;
    this.shapes = outline.shapes;
    /** From its origin to its farthest point, or more. */
    this.reach = this.shapes.reduce((most, s) => Math.max(most, length(s.position) + shapeReach(s)), 0);
  }

  /** Where it is being drawn. @returns {Vec3} */
  get position() {
    const { data } = this.#poses, at = this.number * poseSize;
    return [data[at], data[at + 1], data[at + 2]];
  }

  /** @returns {Quat} */
  get rotation() {
    const { data } = this.#poses, at = this.number * poseSize;
    return [data[at + 4], data[at + 5], data[at + 6], data[at + 7]];
  }

  get asleep() {
    return this.#poses.data[this.number * poseSize + 3] > 0;
  }

  /** Whether it is a bullet whose flight ended earlier in this tick. */
  get gone() {
    return this.#poses.data[this.number * poseSize + 3] < 0;
  }

  /** @param {Shape} shape one of its own @returns {Pose} in the world */
  poseOf(shape) {
    return { position: toWorld(this, shape.position), rotation: compose(this.rotation, shape.rotation) };
  }

  /** @param {Shape} shape one of its own @returns {Bounds} along the world's axes */
  boundsOf(shape) {
    const pose = this.poseOf(shape), half = shape.mesh?.half ?? shape.half;
    const centre = shape.mesh ? toWorld(pose, shape.mesh.centre) : pose.position;
    const edges = [0, 1, 2].map((axis) => rotate(pose.rotation, byAxis((i) => (i === axis ? half[i] : 0))));
    const extent = byAxis((i) => edges.reduce((sum, edge) => sum + Math.abs(edge[i]), shape.radius));
    return { min: sub(centre, extent), max: add(centre, extent) };
  }

  /** @returns {Bounds} */
  bounds() {
    return this.shapes.reduce((/** @type {Bounds | null} */ all, s) => union(all, this.boundsOf(s)), null) ?? { min: this.position, max: this.position };
  }
}

/** @type {(shape: Pick<Shape, "mesh" | "half" | "radius">) => number} */
export const shapeReach = (shape) => (shape.mesh?.reach ?? length(shape.half)) + shape.radius;

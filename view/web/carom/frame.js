// Reads the frames that frame.go writes, which gives their format.
import { Mesh } from "./geometry.js";
/** @import { Shape } from "./body.js" */
/** @import { Joint } from "./joints.js" */
/** @import { Pose, Vec3 } from "./maths.js" */

export const motionFlags = { asleep: 1, cut: 2, path: 4, removed: 8, fine: 16 };
const kinds = /** @type {const} */ (["dynamic", "static", "kinematic"]);
const forms = /** @type {const} */ (["sphere", "capsule", "box", "hull", "mesh"]);
const jointKinds = /** @type {const} */ (["ball", "hinge", "slider", "weld", "distance", "wheel"]);

/**
 * An impact. a and b are the IDs of its bodies, the normal points from a to b, and time is the fraction of the tick.
 * @typedef {{a: number, b: number, time: number, point: Vec3, normal: Vec3, speed: number}} Hit
 */

/** A frame whose header has been read. The rest is read in order, when its turn comes. */
export class Frame {
  #data;
  #at = 0;

  /** @param {ArrayBuffer} buffer */
  constructor(buffer) {
    this.#data = new DataView(buffer);
    this.name = new TextDecoder().decode(this.#bytes(this.u32()));
    this.tick = this.#f64();
    this.seconds = this.f32();
    this.cut = this.#u8() > 0;
  }

  /** @param {number} size */
  #take(size) {
    return (this.#at += size) - size;
  }
  /** @param {number} size */
  #bytes(size) {
    return this.#data.buffer.slice(this.#take(size), this.#at);
  }
  #u8() {
    return this.#data.getUint8(this.#take(1));
  }
  #u64() {
    return this.#data.getBigUint64(this.#take(8), true);
  }
  #f64() {
    return this.#data.getFloat64(this.#take(8), true);
  }
  u32() {
    return this.#data.getUint32(this.#take(4), true);
  }
  f32() {
    return this.#data.getFloat32(this.#take(4), true);
  }
  /** @returns {Vec3} */
  vector() {
    return [this.f32(), this.f32(), this.f32()];
  }

  /** @template T @param {() => T} item @returns {T[]} */
  list(item) {
    return Array.from({ length: this.u32() }, item);
  }

  /** Reads a pose into a row of Poses. @param {Float32Array} into @param {number} at @param {number} flags */
  pose(into, at, flags) {
    const data = this.#data, fine = flags & motionFlags.fine, from = this.#take(fine ? 28 : 20);
    for (let i = 0; i < 3; i++) into[at + i] = data.getFloat32(from + 4 * i, true);
    for (let i = 0; i < 4; i++) into[at + 4 + i] = fine ? data.getFloat32(from + 12 + 4 * i, true) : data.getInt16(from + 12 + 2 * i, true) / 32767;
  }

  /** @returns {[number, Mesh]} */
  mesh() {
    const number = this.u32();
    const mesh = new Mesh(new Float32Array(this.#bytes(this.u32() * 12)), new Uint32Array(this.#bytes(this.u32() * 12)));
    return [number, mesh.smoothIfGentle()];
  }

  /** @param {Map<number, Mesh>} meshes */
  outline(meshes) {
    return { kind: kinds[this.#u8()], bullet: this.#u8() > 0, userData: this.#u64(), shapes: this.list(() => this.#shape(meshes)) };
  }

  /** @param {Map<number, Mesh>} meshes @returns {Shape} */
  #shape(meshes) {
    return {
      form: forms[this.#u8() - 1], sensor: this.#u8() > 0, userData: this.#u64(), ...this.#finePose(),
      half: this.vector(), radius: this.f32(), mesh: meshes.get(this.u32()) ?? null, style: {},
    };
  }

  /** @returns {Pose} */
  #finePose() {
    return { position: this.vector(), rotation: [...this.vector(), this.f32()] };
  }

  /** @returns {Joint[] | null} null if they are as they were */
  joints() {
    const end = () => ({ body: this.#f64(), ...this.#finePose() });
    return this.#u8() ? this.list(() => ({ kind: jointKinds[this.#u8()], userData: this.#u64(), ends: [end(), end()] })) : null;
  }

  /** @returns {Hit} */
  hit() {
    return { a: this.#f64(), b: this.#f64(), time: this.f32(), point: this.vector(), normal: this.vector(), speed: this.f32() };
  }
}

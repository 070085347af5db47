import { Body, shapeReach } from "./body.js";
import { drawJoints } from "./joints.js";
import { union } from "./maths.js";
import { Motion } from "./motion.js";
import { Solids } from "./solids.js";
import { Trails } from "./trails.js";
/** @import { Shape } from "./body.js" */
/** @import { Frame, Hit } from "./frame.js" */
/** @import { Mesh } from "./geometry.js" */
/** @import { Joint } from "./joints.js" */
/** @import { Bounds } from "./maths.js" */
/** @import { Painter } from "./painter.js" */
/** @import { Style } from "./solids.js" */

const palette = ["#e04a32", "#f2ad2a", "#e6dcc6", "#1fa595", "#2f74d6"];

/** Grey scenery, bodies in a few colours, bright bullets and glass sensors. @type {(body: Body, shape: Shape) => Style} */
export function defaultStyle(body, shape) {
  if (shape.sensor) return { colour: "#5be3a1", opacity: 0.14 };
  if (body.bullet) return { colour: "#ff9a2e", glow: 1.5, trail: 8, plain: true };
  if (body.kind === "static") return { colour: shape.mesh?.normals ? "#4f6f5c" : "#565f78", gloss: 0.2, grid: 1 };
  if (body.kind === "kinematic") return { colour: "#cdd6e6", gloss: 0.7 };
  const scatter = ((body.number * 0.618034) % 1) * palette.length; // the golden ratio keeps neighbours unlike
  return { colour: palette[Math.floor(scatter)], gloss: shape.form === "box" ? 0.35 : 0.7 };
}

/** Frames that may wait to be played. More, as in a hidden tab, are skipped through. */
const mostWaiting = 4;

/** The page's copy of one view.Stream, played smoothly a tick behind it. Get one from link.scene. */
export class Scene {
  /** The tick being played, and how much of it has been. */
  tick = 0;
  fraction = 1;
  /** Whether the first frame has come. */
  loaded = false;
  visible = true;
  /** Whether sleeping bodies are drawn in a dull blue. */
  dimSleepers = false;
  /** @type {Joint[]} */
  joints = [];
  /** Distance joints are drawn as ropes; "all" also marks each joint's anchor and axis. @type {"none" | "ropes" | "all"} */
  shownJoints = "ropes";
  /** Called after each frame is taken up, and told whether bodies came or went. @type {(redefined: boolean) => void} */
  onFrame = () => {};
  /** Called at the moment of each impact. Without it, the View throws sparks from those of bullets. @type {((hit: Hit) => void) | null} */
  onHit = null;

  // For the View.
  solids = new Solids();
  motion = new Motion();
  version = 0;

  #style = defaultStyle;
  /** By number. @type {(Body | undefined)[]} */
  #bodies = [undefined];
  /** @type {Map<number, Mesh>} */
  #meshes = new Map();
  /** @type {Map<Mesh, number>} */
  #meshUsers = new Map();
  /** @type {Map<Shape, Body>} */
  #glowing = new Map();
  /** @type {Set<Body>} */
  #trailing = new Set();
  #trails = new Trails();
  /** @type {Frame[]} */
  #waiting = [];
  /** @type {Hit[]} */
  #hits = [];
  #seconds = 0;

  /** Chooses each shape's look. It is asked when a body appears, and again by restyle. @param {typeof defaultStyle} style */
  set style(style) {
    this.#style = style;
    this.restyle();
  }

  /** Asks the style function again, about some bodies or all. @param {Iterable<Body>} bodies */
  restyle(bodies = this.bodies()) {
    for (const body of bodies) {
      if (this.#bodies[body.number] !== body) continue;
      this.#undress(body);
      this.#dress(body);
    }
  }

  /** Yields every body, in order of ID. */
  *bodies() {
    for (const body of this.#bodies) if (body) yield body;
  }

  /** @param {number} id a world.BodyID */
  body(id) {
    const body = this.#bodies[Math.floor(id / 2 ** 32)];
    return body?.id === id ? body : undefined;
  }

  /** The bounds of some bodies or all, or null of none. @param {(body: Body) => boolean} chosen */
  bounds(chosen = () => true) {
    /** @type {Bounds | null} */
    let all = null;
    for (const body of this.bodies()) if (chosen(body)) all = union(all, body.bounds());
    return all;
  }

  /** Whether all that has come has been played. */
  get settled() {
    return this.fraction === 1 && this.#waiting.length === 0;
  }

  /** For the Link. @param {Frame} frame */
  receive(frame) {
    this.#waiting.push(frame);
    while (this.#waiting.length > (frame.cut ? 0 : mostWaiting)) this.#takeNext();
  }

  /** For the View: plays some real time, and returns the hits in it. @param {number} seconds */
  advance(seconds) {
    const hits = [];
    let left = seconds * (1 + 0.25 * Math.max(this.#waiting.length - 1, 0)); // a backlog is worked off gently
    while (!this.settled) {
      if (this.fraction === 1) this.#takeNext();
      const length = Math.max(Math.min(this.#seconds, this.#waiting[0]?.seconds ?? Infinity), 1e-6), needed = (1 - this.fraction) * length;
      this.#playTo(left >= needed ? 1 : this.fraction + left / length);
      hits.push(...this.#hits.filter((hit) => hit.time <= this.fraction));
      this.#hits = this.#hits.filter((hit) => hit.time > this.fraction);
      if ((left -= needed) <= 0) break;
    }
    return hits;
  }

  /** For the View: adds joints, trails and halos. @param {Painter} paint */
  drawStrokes(paint) {
    drawJoints(paint, this);
    this.#trails.draw(paint, this.tick - 1 + this.fraction);
    for (const [shape, body] of this.#glowing) {
      if (!body.gone) paint.halo(body.poseOf(shape).position, shapeReach(shape), shape.style);
    }
  }

  /** @param {number} fraction */
  #playTo(fraction) {
    if (fraction !== this.fraction) this.motion.show((this.fraction = fraction));
  }

  #takeNext() {
    const frame = /** @type {Frame} */ (this.#waiting.shift());
    this.#playTo(1);
    for (const [number, mesh] of frame.list(() => frame.mesh())) this.#meshes.set(number, mesh);
    const replaced = frame.list(() => this.#readBody(frame));
    this.motion.read(frame, this.#bodies.length);
    this.joints = frame.joints() ?? this.joints;
    this.#hits = [...(frame.cut ? [] : this.#hits.slice(-64).map((hit) => ({ ...hit, time: 0 }))), ...frame.list(() => frame.hit())];
    if (replaced.length > 0) this.#dropUnusedMeshes();

    this.#seconds = frame.tick === this.tick ? 0 : frame.seconds; // an edit or a rollback within a tick takes no time
    this.tick = frame.tick;
    this.motion.show((this.fraction = frame.cut ? 1 : 0));
    for (const body of replaced) if (body) this.#dress(body); // now that it has a place
    if (frame.cut) this.#trails.clear();
    else this.#extendTrails();
    this.loaded = true;
    this.onFrame(replaced.length > 0);
  }

  /** @param {Frame} frame */
  #readBody(frame) {
    const number = frame.u32(), generation = frame.u32(), old = this.#bodies[number];
    if (old) this.#undress(old);
    const body = generation ? new Body(this.motion.poses, { number, generation, ...frame.outline(this.#meshes) }) : undefined;
    this.#countMeshes(old, -1);
    this.#countMeshes(body, 1);
    return (this.#bodies[number] = body);
  }

  #dropUnusedMeshes() {
    for (const [number, mesh] of this.#meshes) {
      if (this.#meshUsers.get(mesh)) continue;
      this.#meshes.delete(number);
      this.#meshUsers.delete(mesh);
    }
  }

  /** @param {Body | undefined} body @param {number} change */
  #countMeshes(body, change) {
    for (const { mesh } of body?.shapes ?? []) if (mesh) this.#meshUsers.set(mesh, (this.#meshUsers.get(mesh) ?? 0) + change);
  }

  #extendTrails() {
    this.#trails.expire(this.tick - 1);
    if (this.#trailing.size === 0) return;
    for (const number of this.motion.moving) {
      const body = this.#bodies[number];
      if (body && this.#trailing.has(body)) this.#trails.extend(body, this.motion.corners(number), this.tick - 1);
    }
  }

  /** @param {Body} body */
  #dress(body) {
    for (const shape of body.shapes) {
      shape.style = this.#style(body, shape);
      this.solids.add(shape, body.number);
      if (shape.style.glow && shape.style.opacity !== 0) this.#glowing.set(shape, body);
      if (shape.style.trail) this.#trailing.add(body);
    }
    this.version++;
  }

  /** @param {Body} body */
  #undress(body) {
    for (const shape of body.shapes) {
      this.solids.remove(shape);
      this.#glowing.delete(shape);
    }
    this.#trailing.delete(body);
    this.version++;
  }
}

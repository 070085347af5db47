// carom's renderer. docs/viewer.md is the manual.
import { Camera } from "./camera.js";
import { Controls } from "./controls.js";
import { showNotice } from "./link.js";
import { clamp, dot, scale, sub } from "./maths.js";
import { Painter } from "./painter.js";
import { Particles } from "./particles.js";
import { pick } from "./pick.js";
import { Renderer } from "./renderer.js";
/** @import { Body, Shape } from "./body.js" */
/** @import { Hit } from "./frame.js" */
/** @import { Ray, Vec3 } from "./maths.js" */
/** @import { Sky } from "./renderer.js" */
/** @import { Scene } from "./scene.js" */

export { isShortcut } from "./controls.js";
export { Mesh } from "./geometry.js";
export { Link } from "./link.js";
export { defaultStyle } from "./scene.js";

/** A pointer event, or anything else with a place in the window. @typedef {{clientX: number, clientY: number}} Spot */

/** Draws scenes on a canvas, which the page's CSS sizes. A frame that would look like the last is not drawn. */
export class View {
  /** @type {Scene[]} */
  scenes = [];
  camera = new Camera();
  particles = new Particles();
  /** @type {Sky} */
  sky = { sunward: [-0.55, 0.72, 0.42], sun: "#ffeed8", skylight: "#a3b4d8", bounce: "#6f6a78", zenith: "#27406e", horizon: "#7286ad", ground: "#252c42" };
  /** Called for each frame, to paint what is in no scene and to move the camera or labels. @type {(paint: Painter, seconds: number) => void} */
  onDraw = () => {};
  /** Below 1, draws fewer pixels than the canvas has, for a slow GPU. */
  resolution = 1;
  /** How many frames have been drawn. */
  frames = 0;
  /** Whether the canvas shows all that has come, and nothing is in motion. Tests wait on it. */
  idle = false;

  #canvas;
  #gl;
  /** None while the context is lost. @type {Renderer | null} */
  #renderer;
  /** @type {{state: string, paint: Painter} | null} */
  #drawn = null;
  /** Set until the GPU has finished the last frame. @type {WebGLSync | null} */
  #fence = null;
  #time = 0;

  /** @param {HTMLCanvasElement} canvas */
  constructor(canvas) {
    const gl = canvas.getContext("webgl2", { powerPreference: "high-performance" });
    if (!gl) {
      showNotice("This page needs WebGL2, which this browser lacks or has turned off.");
      throw new Error("no WebGL2");
    }
    this.#canvas = canvas;
    this.#gl = gl;
    this.#renderer = new Renderer(gl);
    this.controls = new Controls(canvas, this.camera);
    canvas.addEventListener("webglcontextlost", (event) => {
      event.preventDefault(); // asks to have it back
      this.#renderer = this.#drawn = this.#fence = null;
    });
    canvas.addEventListener("webglcontextrestored", () => (this.#renderer = new Renderer(gl)));
    this.#measure();
    requestAnimationFrame(this.#frame);
  }

  /** Draws a scene from now on, and returns it. @param {Scene} scene */
  add(scene) {
    this.scenes.push(scene);
    return scene;
  }

  /** The ray from the eye through a spot. @param {Spot} spot @returns {Ray} */
  ray({ clientX, clientY }) {
    const { left, top, width, height } = this.#canvas.getBoundingClientRect();
    return { origin: this.camera.eye, direction: this.camera.direction(((clientX - left) / width) * 2 - 1, 1 - ((clientY - top) / height) * 2) };
  }

  /**
   * The body, shape, point and normal under a spot, or null. By default it looks through glass.
   * @param {Spot} spot @param {(body: Body, shape: Shape) => boolean} accept
   */
  pick(spot, accept = (_, shape) => (shape.style.opacity ?? 1) >= 1) {
    return pick(this.scenes.filter((scene) => scene.visible), this.ray(spot), accept);
  }

  /** Where in the window a point is drawn, or null if it is behind the camera. @param {Vec3} point @returns {Spot | null} */
  project(point) {
    const { left, top, width, height } = this.#canvas.getBoundingClientRect(), { axes, spread, eye } = this.camera;
    const p = sub(point, eye), depth = -dot(p, axes.back);
    if (depth <= 0) return null;
    return {
      clientX: left + ((1 + dot(p, axes.right) / depth / spread[0]) * width) / 2,
      clientY: top + ((1 - dot(p, axes.up) / depth / spread[1]) * height) / 2,
    };
  }

  /** @param {number} time in milliseconds */
  #frame = (time) => {
    requestAnimationFrame(this.#frame);
    const gl = this.#gl;
    // A slow GPU would otherwise be given a queue of frames, each shown later than the last.
    if (this.#fence && gl.getSyncParameter(this.#fence, gl.SYNC_STATUS) === gl.UNSIGNALED) return;
    gl.deleteSync(this.#fence);
    this.#fence = null;

    const seconds = clamp((time - this.#time) / 1000, 0, 0.5), paint = new Painter(), { camera } = this;
    const scenes = this.scenes.filter((scene) => scene.visible), [width, height, ratio] = this.#measure();
    this.#time = time;
    for (const scene of this.scenes) {
      for (const hit of scene.advance(seconds)) if (scene.visible) scene.onHit ? scene.onHit(hit) : this.#spark(scene, hit);
    }
    this.controls.advance(Math.min(seconds, 0.1));
    camera.advance(seconds);
    this.onDraw(paint, seconds);
    for (const scene of scenes) scene.drawStrokes(paint);
    this.particles.advance(seconds, paint);

    const versions = this.scenes.map((s) => [s.visible, s.dimSleepers, s.version, s.motion.poses.version]);
    const state = JSON.stringify([width, height, camera.viewpoint, camera.fieldOfView, this.sky, versions]);
    this.idle = this.#drawn?.state === state && this.#drawn.paint.equals(paint);
    if (this.idle || !this.#renderer) return;
    if (this.#canvas.width !== width || this.#canvas.height !== height) Object.assign(this.#canvas, { width, height });
    this.#renderer.draw(scenes, paint, camera, this.sky, ratio);
    this.#fence = gl.fenceSync(gl.SYNC_GPU_COMMANDS_COMPLETE, 0);
    this.#drawn = { state, paint };
    this.frames++;
  };

  /** Returns the size to draw at, and its pixels in a CSS pixel. */
  #measure() {
    const width = Math.max(this.#canvas.clientWidth, 1), height = Math.max(this.#canvas.clientHeight, 1);
    const ratio = Math.min(devicePixelRatio, Math.sqrt(5e6 / (width * height))) * this.resolution;
    this.camera.aspect = width / height;
    return [Math.ceil(width * ratio), Math.ceil(height * ratio), ratio];
  }

  /** @param {Scene} scene @param {Hit} hit */
  #spark(scene, { a, b, point, normal, speed }) {
    const bullet = [scene.body(b), scene.body(a)].find((body) => body?.bullet);
    if (!bullet) return;
    const colour = bullet.shapes[0].style.colour, count = Math.ceil(Math.min(speed, 10));
    this.particles.burst(point, { normal: scale(normal, bullet.id === b ? 1 : -1), colour, count, speed: Math.min(Math.sqrt(speed), 4) });
  }
}

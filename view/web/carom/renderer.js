import { Poses } from "./body.js";
import { linear } from "./colour.js";
import { boxMesh, pillMesh } from "./geometry.js";
import { DepthMap, Gpu, Program } from "./gpu.js";
import { across, dot, fromRows, normalise, scale } from "./maths.js";
import * as shaders from "./shaders.js";
/** @import { Camera } from "./camera.js" */
/** @import { Colour } from "./colour.js" */
/** @import { Uniforms } from "./gpu.js" */
/** @import { Vec3 } from "./maths.js" */
/** @import { Painter } from "./painter.js" */
/** @import { Scene } from "./scene.js" */
/** @import { Solids } from "./solids.js" */

/**
 * The light and the air.
 * @typedef {object} Sky
 * @property {Vec3} sunward the direction of the sun
 * @property {Colour} sun
 * @property {Colour} skylight what lights the tops of things in shadow
 * @property {Colour} bounce and their undersides
 * @property {Colour} zenith
 * @property {Colour} horizon
 * @property {Colour} ground
 */

/** @typedef {{solids: Solids, poses: Poses, dimSleepers: boolean}} Layer */

const origin = new Poses();

/** Draws one frame: depth from the sun and from above, solids, the sky, glass, and strokes. It lasts as long as its context. */
export class Renderer {
  #gl;
  #gpu;
  #programs;
  #sunMap;
  #skyMap;

  /** @param {WebGL2RenderingContext} gl */
  constructor(gl) {
    const make = (/** @type {string[]} */ sources) => new Program(gl, sources);
    this.#gl = gl;
    this.#gpu = new Gpu(gl);
    this.#programs = { depth: make(shaders.depth), solid: make(shaders.solid), backdrop: make(shaders.backdrop), stroke: make(shaders.stroke) };
    this.#sunMap = new DepthMap(gl, 1, 2048);
    this.#skyMap = new DepthMap(gl, 2, 512);
  }

  /** @param {Scene[]} scenes @param {Painter} paint @param {Camera} camera @param {Sky} sky @param {number} ratio canvas pixels in a CSS pixel */
  draw(scenes, paint, camera, sky, ratio) {
    const gl = this.#gl, { solid, backdrop, stroke } = this.#programs, width = gl.drawingBufferWidth, height = gl.drawingBufferHeight;
    const layers = scenes.map(({ solids, motion, dimSleepers }) => ({ solids, poses: motion.poses, dimSleepers }));
    layers.push({ solids: paint.solids, poses: origin, dimSleepers: false });
    const { right, up, back } = camera.axes, [wide, high] = camera.spread, sunward = normalise(sky.sunward);
    const span = 1.25 ** Math.ceil(Math.log(camera.distance) / Math.log(1.25)); // in steps, so that shadows keep still

    gl.enable(gl.DEPTH_TEST);
    gl.depthFunc(gl.LEQUAL);
    gl.depthMask(true);
    gl.disable(gl.BLEND);
    /** @type {Uniforms} */
    const shared = {
      toSun: this.#drawDepth(this.#sunMap, layers, camera, sunward, span), sunDepth: this.#sunMap.unit,
      toSky: this.#drawDepth(this.#skyMap, layers, camera, [0, 1, 0], span), skyDepth: this.#skyMap.unit,
      toClip: camera.matrix, eye: camera.eye, span, haze: Math.max(camera.distance * 7, 60), sunward,
      sunlight: linear(sky.sun, 1.55), skylight: linear(sky.skylight), bounce: linear(sky.bounce),
      zenith: linear(sky.zenith), horizon: linear(sky.horizon), ground: linear(sky.ground),
    };
    gl.bindFramebuffer(gl.FRAMEBUFFER, null);
    gl.viewport(0, 0, width, height);
    gl.clear(gl.DEPTH_BUFFER_BIT);
    solid.use(shared);
    this.#drawSolids(solid, layers, "opaque");

    gl.depthMask(false);
    backdrop.use({ ...shared, right: scale(right, wide), up: scale(up, high), ahead: scale(back, -1) });
    gl.drawArrays(gl.TRIANGLES, 0, 3);

    gl.enable(gl.BLEND);
    gl.blendFuncSeparate(gl.ONE, gl.ONE_MINUS_SRC_ALPHA, gl.ZERO, gl.ONE);
    gl.enable(gl.POLYGON_OFFSET_FILL); // Glass that lies on a solid's face loses to it, and does not flicker.
    gl.polygonOffset(1, 2);
    this.#drawSolids(solid, layers, "glass");
    gl.disable(gl.POLYGON_OFFSET_FILL);

    gl.disable(gl.CULL_FACE);
    stroke.use({ ...shared, canvas: [width / 2, height / 2], near: camera.near, focus: height / 2 / high, ratio });
    this.#gpu.draw(paint.strokes, null);
    gl.disable(gl.DEPTH_TEST);
    this.#gpu.draw(paint.topStrokes, null);
    this.#gpu.sweep();
  }

  /**
   * Fills a map with what a distant light sees round the camera's target, and returns the matrix into it.
   * @param {DepthMap} map @param {Layer[]} layers @param {Camera} camera @param {Vec3} towards @param {number} span
   */
  #drawDepth(map, layers, { eye, target }, towards, span) {
    const gl = this.#gl, texel = (2 * span) / map.size;
    /** @type {(axis: Vec3, half: number) => [Vec3, number]} */
    const row = (axis, half) => [scale(axis, 1 / half), (dot(eye, axis) - Math.round(dot(target, axis) / texel) * texel) / half];
    const [u, v] = across(towards), toMap = fromRows(row(u, span), row(v, span), row(scale(towards, -1), span * 8), [[0, 0, 0], 1]);
    gl.bindFramebuffer(gl.FRAMEBUFFER, map.framebuffer);
    gl.viewport(0, 0, map.size, map.size);
    gl.clear(gl.DEPTH_BUFFER_BIT);
    this.#programs.depth.use({ toClip: toMap, eye });
    this.#drawSolids(this.#programs.depth, layers, "opaque");
    return toMap;
  }

  /** @param {Program} program @param {Layer[]} layers @param {"opaque" | "glass"} which */
  #drawSolids(program, layers, which) {
    const gl = this.#gl;
    for (const { solids, poses, dimSleepers } of layers) {
      this.#gpu.bindPoses(poses);
      for (const batch of solids[which].values()) {
        const { geometry } = batch, mesh = geometry === "box" ? boxMesh : geometry === "pill" ? pillMesh(batch.count) : geometry;
        gl[mesh === geometry ? "disable" : "enable"](gl.CULL_FACE); // a mesh need not be closed
        program.use({ form: geometry === "pill" ? 0 : geometry === "box" ? 1 : mesh.normals ? 3 : 2, dimSleepers: Number(dimSleepers) });
        this.#gpu.draw(batch, mesh);
      }
    }
  }
}

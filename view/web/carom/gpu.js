import { poseSize } from "./body.js";
import { posesPerRow } from "./shaders.js";
/** @import { Poses } from "./body.js" */
/** @import { Mesh } from "./geometry.js" */
/** @import { Rows } from "./rows.js" */

/** @typedef {Record<string, number | number[] | Float32Array>} Uniforms */

/** A pair of shaders. */
export class Program {
  #gl;
  #program;
  /** @type {Map<string, {location: WebGLUniformLocation | null, type: number}>} */
  #uniforms = new Map();

  /** @param {WebGL2RenderingContext} gl @param {string[]} sources the vertex and fragment shaders */
  constructor(gl, sources) {
    const program = (this.#program = gl.createProgram());
    this.#gl = gl;
    const shaders = [gl.VERTEX_SHADER, gl.FRAGMENT_SHADER].map((type) => gl.createShader(type)).filter((shader) => shader !== null);
    shaders.forEach((shader, i) => {
      gl.shaderSource(shader, sources[i]);
      gl.compileShader(shader);
      gl.attachShader(program, shader);
    });
    gl.linkProgram(program);
    if (!gl.getProgramParameter(program, gl.LINK_STATUS) && !gl.isContextLost()) {
      throw new Error([gl.getProgramInfoLog(program), ...shaders.map((shader) => gl.getShaderInfoLog(shader))].join("\n"));
    }
    for (let i = gl.getProgramParameter(program, gl.ACTIVE_UNIFORMS) - 1; i >= 0; i--) {
      const info = gl.getActiveUniform(program, i);
      if (info) this.#uniforms.set(info.name, { location: gl.getUniformLocation(program, info.name), type: info.type });
    }
  }

  /** Selects the program, and sets those of some uniforms that it has. @param {Uniforms} values */
  use(values) {
    const gl = this.#gl;
    gl.useProgram(this.#program);
    for (const [name, value] of Object.entries(values)) {
      const uniform = this.#uniforms.get(name);
      if (!uniform) continue;
      const { location, type } = uniform;
      if (typeof value === "number") gl[type === gl.FLOAT ? "uniform1f" : "uniform1i"](location, value);
      else if (type === gl.FLOAT_MAT4) gl.uniformMatrix4fv(location, false, value);
      else gl[type === gl.FLOAT_VEC2 ? "uniform2fv" : "uniform3fv"](location, value);
    }
  }
}

/** What a light sees, for shadows. */
export class DepthMap {
  /** @param {WebGL2RenderingContext} gl @param {number} unit the texture unit that keeps it @param {number} size */
  constructor(gl, unit, size) {
    const texture = gl.createTexture();
    this.unit = unit;
    this.size = size;
    gl.activeTexture(gl.TEXTURE0 + unit);
    gl.bindTexture(gl.TEXTURE_2D, texture);
    gl.texStorage2D(gl.TEXTURE_2D, 1, gl.DEPTH_COMPONENT24, size, size);
    gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_COMPARE_MODE, gl.COMPARE_REF_TO_TEXTURE);
    for (const filter of [gl.TEXTURE_MIN_FILTER, gl.TEXTURE_MAG_FILTER]) gl.texParameteri(gl.TEXTURE_2D, filter, gl.LINEAR);
    for (const wrap of [gl.TEXTURE_WRAP_S, gl.TEXTURE_WRAP_T]) gl.texParameteri(gl.TEXTURE_2D, wrap, gl.CLAMP_TO_EDGE);
    gl.bindFramebuffer(gl.FRAMEBUFFER, (this.framebuffer = gl.createFramebuffer()));
    gl.framebufferTexture2D(gl.FRAMEBUFFER, gl.DEPTH_ATTACHMENT, gl.TEXTURE_2D, texture, 0);
    gl.activeTexture(gl.TEXTURE0);
  }
}

/** The GPU's copies of data that the page keeps. Each is made when first drawn, so a new Gpu mends a lost context. */
export class Gpu {
  #gl;
  /** @type {Map<object, {handle: WebGLBuffer | WebGLTexture, version: number, used: boolean}>} */
  #copies = new Map();

  /** @param {WebGL2RenderingContext} gl */
  constructor(gl) {
    this.#gl = gl;
  }

  /** Binds poses to texture unit 0, two texels each. @param {Poses} poses */
  bindPoses(poses) {
    const gl = this.#gl, { handle, stale } = this.#copy(poses, poses.version, () => gl.createTexture());
    gl.bindTexture(gl.TEXTURE_2D, handle);
    if (!stale) return;
    const count = poses.data.length / poseSize, across = Math.min(count, posesPerRow); // both are powers of two
    gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA32F, across * 2, count / across, 0, gl.RGBA, gl.FLOAT, poses.data);
    for (const filter of [gl.TEXTURE_MIN_FILTER, gl.TEXTURE_MAG_FILTER]) gl.texParameteri(gl.TEXTURE_2D, filter, gl.NEAREST);
  }

  /** Draws a mesh, or else a quad, once for each row. @param {Rows} rows @param {Mesh | null} mesh */
  draw(rows, mesh) {
    const gl = this.#gl;
    if (rows.count === 0) return;
    for (let i = 0; i < 7; i++) gl.disableVertexAttribArray(i);
    this.#bind(gl.ARRAY_BUFFER, rows, rows.version, rows.used);
    for (let i = 0; i < rows.width / 4; i++) this.#point(2 + i, 4, rows.width * 4, i * 16, 1);
    if (!mesh) return gl.drawArraysInstanced(gl.TRIANGLE_STRIP, 0, 4, rows.count);
    [mesh.positions, mesh.normals ?? mesh.positions].forEach((data, i) => {
      this.#bind(gl.ARRAY_BUFFER, data, 0, data);
      this.#point(i, 3, 0, 0, 0);
    });
    this.#bind(gl.ELEMENT_ARRAY_BUFFER, mesh.indices, 0, mesh.indices);
    gl.drawElementsInstanced(gl.TRIANGLES, mesh.indices.length, gl.UNSIGNED_INT, 0, rows.count);
  }

  /** Frees the copies that went unused since the last call. */
  sweep() {
    for (let i = 0; i < 7; i++) this.#gl.disableVertexAttribArray(i);
    for (const [source, copy] of this.#copies) {
      if (!copy.used) {
        if (copy.handle instanceof WebGLBuffer) this.#gl.deleteBuffer(copy.handle);
        else this.#gl.deleteTexture(copy.handle);
        this.#copies.delete(source);
      }
      copy.used = false;
    }
  }

  /** @type {(location: number, size: number, stride: number, offset: number, divisor: number) => void} */
  #point = (location, size, stride, offset, divisor) => {
    this.#gl.enableVertexAttribArray(location);
    this.#gl.vertexAttribPointer(location, size, this.#gl.FLOAT, false, stride, offset);
    this.#gl.vertexAttribDivisor(location, divisor);
  };

  /** @param {number} target @param {object} source @param {number} version @param {Float32Array | Uint32Array} data */
  #bind(target, source, version, data) {
    const gl = this.#gl, { handle, stale } = this.#copy(source, version, () => gl.createBuffer());
    gl.bindBuffer(target, handle);
    if (stale) gl.bufferData(target, data, source === data ? gl.STATIC_DRAW : gl.DYNAMIC_DRAW);
  }

  /** @param {object} source @param {number} version @param {() => WebGLBuffer | WebGLTexture} create */
  #copy(source, version, create) {
    const old = this.#copies.get(source), handle = old?.handle ?? create();
    this.#copies.set(source, { handle, version, used: true });
    return { handle, stale: old?.version !== version };
  }
}

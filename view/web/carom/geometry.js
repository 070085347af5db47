import { addScaled, byAxis, cross, dot, length, normalise, sub } from "./maths.js";
/** @import { Vec3 } from "./maths.js" */

/** Indexed triangles, anticlockwise from outside. One Mesh may be drawn any number of times. */
export class Mesh {
  /**
   * @param {Float32Array} positions x, y, z for each vertex
   * @param {Uint32Array} indices three for each triangle
   * @param {Float32Array | null} normals one for each vertex, or none for flat faces
   */
  constructor(positions, indices, normals = null) {
    this.positions = positions;
    this.indices = indices;
    this.normals = normals;
    const min = [Infinity, Infinity, Infinity], max = [-Infinity, -Infinity, -Infinity];
    positions.forEach((x, i) => {
      min[i % 3] = Math.min(min[i % 3], x);
      max[i % 3] = Math.max(max[i % 3], x);
    });
    this.centre = byAxis((i) => (min[i] + max[i]) / 2);
    this.half = byAxis((i) => (max[i] - min[i]) / 2);
    this.reach = length(this.centre) + length(this.half);
  }

  /** @param {number} corner a place in indices @returns {Vec3} */
  corner(corner) {
    const at = this.indices[corner] * 3;
    return [this.positions[at], this.positions[at + 1], this.positions[at + 2]];
  }

  /** Shades it as one smooth surface, as suits terrain, if hardly any of it has a crease. */
  smoothIfGentle() {
    const { indices } = this, normals = new Float32Array(this.positions.length), faces = new Float32Array(indices.length);
    for (let i = 0; i < indices.length; i += 3) {
      const a = this.corner(i), normal = normalise(cross(sub(this.corner(i + 1), a), sub(this.corner(i + 2), a)));
      for (let part = 0; part < 9; part++) normals[indices[i + Math.floor(part / 3)] * 3 + (part % 3)] += faces[i + (part % 3)] = normal[part % 3];
    }
    let creased = 0;
    indices.forEach((vertex, i) => {
      const mean = normalise([normals[vertex * 3], normals[vertex * 3 + 1], normals[vertex * 3 + 2]]), at = i - (i % 3);
      if (dot(mean, [faces[at], faces[at + 1], faces[at + 2]]) < 0.9) creased++;
    });
    if (creased < indices.length * 0.01) this.normals = normals;
    return this;
  }
}

// A vertex is drawn at position·half + normal·radius, so one mesh serves every box, and one every sphere and capsule.

/** @returns {Mesh} */
function cube() {
  const positions = [], normals = [], indices = [];
  for (let face = 0; face < 6; face++) {
    const unit = (/** @type {number} */ turn) => byAxis((i) => (i === (face + turn) % 3 ? 1 : 0));
    const side = face < 3 ? 1 : -1, normal = byAxis((i) => unit(0)[i] * side);
    for (const [u, v] of [[-1, -1], [1, -1], [1, 1], [-1, 1]]) {
      positions.push(...addScaled(addScaled(normal, unit(1), u * side), unit(2), v));
      normals.push(...normal);
    }
    indices.push(...[0, 1, 2, 0, 2, 3].map((i) => face * 4 + i));
  }
  return new Mesh(new Float32Array(positions), new Uint32Array(indices), new Float32Array(normals));
}

/** Two hemispheres, at the ends of a spine. @param {number} rings on each @returns {Mesh} */
function pill(rings) {
  const positions = [], normals = [], indices = [], sides = rings * 4;
  for (let ring = 0; ring < rings * 2 + 2; ring++) {
    const upper = ring <= rings, down = ((upper ? ring : ring - 1) / rings) * (Math.PI / 2);
    for (let side = 0; side < sides; side++) {
      const round = (side / sides) * 2 * Math.PI, here = ring * sides + side, next = ring * sides + ((side + 1) % sides);
      positions.push(0, upper ? 1 : -1, 0);
      normals.push(...normalise([Math.sin(down) * Math.cos(round), Math.cos(down), Math.sin(down) * Math.sin(round)]));
      if (ring > 1) indices.push(here - sides, next - sides, next);
      if (ring > 0 && ring <= rings * 2) indices.push(here - sides, next, here);
    }
  }
  return new Mesh(new Float32Array(positions), new Uint32Array(indices), new Float32Array(normals));
}

export const boxMesh = cube();
const pills = [pill(10), pill(5), pill(3), pill(2)];

/** The more spheres and capsules there are, the fewer triangles each has. @type {(count: number) => Mesh} */
export const pillMesh = (count) => pills[count < 200 ? 0 : count < 2000 ? 1 : count < 12000 ? 2 : 3];

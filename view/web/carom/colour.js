/** @import { Vec3 } from "./maths.js" */

/** "#rgb", "#rrggbb", or sRGB parts from 0 to 1. @typedef {string | Vec3} Colour */

/** @type {Map<string, Vec3>} */
const parsed = new Map();

/** @type {(colour: Colour) => Vec3} */
export function rgb(colour) {
  if (typeof colour !== "string") return colour;
  let parts = parsed.get(colour);
  if (!parts) {
    if (!/^#([0-9a-f]{3}){1,2}$/i.test(colour)) throw new Error(`colour ${JSON.stringify(colour)} is not #rgb or #rrggbb`);
    const n = parseInt(colour.length === 4 ? colour.slice(1).replace(/./g, "$&$&") : colour.slice(1), 16);
    parts = [(n >> 16) / 255, ((n >> 8) & 255) / 255, (n & 255) / 255];
    if (parsed.size > 4096) parsed.clear();
    parsed.set(colour, parts);
  }
  return parts;
}

/** Light that adds up as it does in nature. @type {(colour: Colour, strength?: number) => Vec3} */
export function linear(colour, strength = 1) {
  const [r, g, b] = rgb(colour);
  return [r ** 2.2 * strength, g ** 2.2 * strength, b ** 2.2 * strength];
}

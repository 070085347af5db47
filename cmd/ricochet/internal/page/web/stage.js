// The link, the view, and the latest of all that the program has published.
import { addScaled } from "./carom/maths.js";
import { Link, View } from "./carom/view.js";
import { element } from "./dom.js";
/** @import { Body } from "./carom/body.js" */
/** @import { Vec3 } from "./carom/maths.js" */
/** @import { Spot } from "./carom/view.js" */
/** @import { ArenaMap, BenchView, Code, Moment, Point, Rules, Screen } from "./types.js" */

export const canvas = /** @type {HTMLCanvasElement} */ (element("canvas"));
export const link = new Link(), view = new View(canvas), scene = view.add(link.scene("arena"));
export const calm = matchMedia("(prefers-reduced-motion: reduce)");

/** @type {{rules?: Rules, screen?: Screen, map?: ArenaMap, moment?: Moment, bench?: BenchView}} */
export const known = {};
for (const name of ["rules", "screen", "map", "moment", "bench"]) link.on(name, (value) => Object.assign(known, { [name]: value }));

/** The match or recording on the screen, once all of it has come. A guest's map is empty while it connects. */
export function playing() {
  const { rules, screen, map, moment } = known;
  if (!rules || !moment || moment.serial !== screen?.serial) return null;
  const blocks = map?.serial === moment.serial ? map.blocks : [];
  return blocks.length === moment.state.pieces.length ? { ...moment, rules, blocks } : null;
}
/** @typedef {NonNullable<ReturnType<typeof playing>>} Game */

/** The match, if it is waiting for this player's shot. */
export function myTurn() {
  const game = playing();
  if (!game || known.screen?.menu || game.status.stage !== "playing" || game.status.bot) return null;
  return game.state.phase === "aiming" && game.state.side === game.status.seat ? game : null;
}

/** In the order of their numbers, from 1. @type {Code[]} */
const codes = ["solid", "floor", "breakable", "loose", "redUnit", "blueUnit", "redCore", "blueCore"];
const ballTag = 16;

/** Reads a body's rules.Tag. The ball has no code or block. @param {Body} body */
export function tagOf({ userData }) {
  const low = Number(userData & 255n), code = /** @type {Code | undefined} */ (codes[low - 1]);
  return code ? { code, block: Number(userData >> 8n), side: sideOf(code) } : { code, block: -1, side: (low - ballTag) & 1 };
}

/** @type {(code: Code) => number} */
export const sideOf = (code) => ["red", "blue"].findIndex((name) => code.startsWith(name));
/** @type {(code?: Code) => boolean} */
export const isCore = (code) => code === "redCore" || code === "blueCore";
/** @type {(code?: Code) => boolean} */
export const isUnit = (code) => code === "redUnit" || code === "blueUnit";

/** The bodies of the map's blocks, by index. @type {Map<number, Body>} */
export const bodies = new Map();
scene.onFrame = (redefined) => {
  if (!redefined) return;
  bodies.clear();
  for (const body of scene.bodies()) if (tagOf(body).code) bodies.set(tagOf(body).block, body);
};

/** @type {(p: Point) => Vec3} */
export const vector = (p) => [p.X, p.Y, p.Z];
/** Keeps the digits that fixed point can use. @type {(x: number) => number} */
export const rounded = (x) => Number(x.toFixed(5));
/** @type {(v: Vec3) => Point} */
export const point = (v) => ({ X: rounded(v[0]), Y: rounded(v[1]), Z: rounded(v[2]) });

/** Where a spot lies on a level plane. Above the horizon, that is far off in its direction. @type {(spot: Spot, height: number) => Vec3} */
export function onLevel(spot, height) {
  const { origin, direction } = view.ray(spot), along = (height - origin[1]) / direction[1];
  return addScaled(origin, direction, along > 0 ? Math.min(along, 900) : 900);
}

/** Puts a label over a point of the world. @type {(label: HTMLElement, at: Vec3) => void} */
export function pin(label, at) {
  const spot = view.project(at);
  label.hidden = !spot;
  if (spot) label.style.translate = `${spot.clientX.toFixed(1)}px ${spot.clientY.toFixed(1)}px`;
}

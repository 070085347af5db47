// How the arena and its pieces are drawn.
import { rgb } from "./carom/colour.js";
import { addScaled, axisAngle, clamp, compose, dot, length, mix, rotate, sub, toWorld } from "./carom/maths.js";
import { front } from "./layout.js";
import { bodies, isCore, isUnit, known, playing, scene, tagOf, view } from "./stage.js";
/** @import { Body } from "./carom/body.js" */
/** @import { Vec3 } from "./carom/maths.js" */
/** @import { Painter } from "./carom/painter.js" */
/** @import { Style } from "./carom/solids.js" */
/** @import { Game } from "./stage.js" */
/** @import { Code } from "./types.js" */

/** @type {Vec3} */
export const up = [0, 1, 0];
export const teams = [
  { name: "red", colour: "#ff4a3d", light: "#ff9a70", dull: "#8f3a3a" },
  { name: "blue", colour: "#2b93ff", light: "#7fd4ff", dull: "#35588f" },
];

/** @type {Record<Code, Style & {colour: string}>} */
export const styles = {
  floor: { colour: "#363c58", gloss: 0.45, grid: 1 },
  solid: { colour: "#566084", gloss: 0.55 },
  breakable: { colour: "#35d6a4", gloss: 0.9, opacity: 0.62 },
  loose: { colour: "#d98f3a", gloss: 0.2 },
  redUnit: { colour: teams[0].colour, gloss: 0.6 },
  blueUnit: { colour: teams[1].colour, gloss: 0.6 },
  redCore: { colour: teams[0].colour, gloss: 0.9, opacity: 0.25 },
  blueCore: { colour: teams[1].colour, gloss: 0.9, opacity: 0.25 },
};

/** A code's colour where there is no light on it. @type {(code: Code) => string} */
export const swatchOf = (code) => (code === "solid" ? "#98a2c4" : styles[code].colour);

view.sky = { sunward: [-0.62, 0.66, 0.25], sun: "#ffe6cf", skylight: "#8b9bdc", bounce: "#5d4f7d", zenith: "#141a45", horizon: "#6a4a94", ground: "#1a2040" };

scene.style = (body) => {
  const { code, block, side } = tagOf(body), game = playing();
  if (!code) return { colour: teams[side].light, glow: 2.5, trail: 22, plain: true };
  const health = game?.state.pieces[block]?.health;
  if (health === undefined || !game) return styles[code];
  if (code === "breakable" && health < game.rules.health.breakable) return { ...styles[code], colour: "#c9ffe9", opacity: health > 0 ? 0.4 : 0.15 };
  return isUnit(code) && health === 0 ? { colour: "#2a2833" } : styles[code];
};

let styledFor = "";

/** Restyles the blocks when their health has changed. @param {Game | null} game */
export function refreshStyles(game) {
  const health = game?.state.pieces.map((piece) => piece.health).join() ?? "";
  if (health !== styledFor) scene.restyle(bodies.values());
  styledFor = health;
}

/** The way that each unit's turret last pointed. @type {WeakMap<Body, number>} */
const turrets = new WeakMap();

/** Adds what is no part of the physics: lights, turrets, and the crystals in cores. @type {(paint: Painter, game: Game | null, clock: number) => void} */
export function paintPieces(paint, game, clock) {
  const { from, way } = front(known.map?.blocks ?? []);
  const tint = (/** @type {Vec3} */ at) => mix(rgb("#ff4f6a"), rgb("#2fa8ff"), clamp(dot(sub(at, from), way) / dot(way, way), 0, 1));
  for (const [block, body] of bodies) {
    const { code, side } = tagOf(body), health = game?.state.pieces[block]?.health;
    if (code === "solid") paintTrim(paint, body, tint);
    if (!code || side < 0) continue;
    if (isCore(code)) paintCrystal(paint, body, side, health === undefined || !known.rules ? 1 : health / known.rules.health[code], clock);
    else if (health !== 0) paintTurret(paint, body, side, block, game);
  }
}

/** @type {(paint: Painter, body: Body, side: number, health: number, clock: number) => void} */
function paintCrystal(paint, body, side, health, clock) {
  const room = Math.min(...body.shapes[0].half), size = room * (0.3 + 0.22 * health), { colour } = teams[side];
  const onCorner = compose(axisAngle([1, 0, 0], -0.6155), axisAngle([0, 0, 1], Math.PI / 4));
  paint.box(body.position, [size, size, size], { colour, glow: 0.55 + 0.15 * Math.sin(clock * (6 - 4 * health)) }, compose(axisAngle(up, clock * 0.8 + 0.4), onCorner));
  paint.dot(body.position, { colour, metres: room * 7, glow: true, opacity: 0.3 });
  for (const face of [-1, 1]) paint.line(rim(body, face), { colour, metres: 0.12, glow: true });
}

/** The loop round a box's top (1) or bottom (−1). @type {(body: Body, face: number) => Vec3[]} */
function rim(body, face) {
  const [x, y, z] = body.shapes[0].half, pose = { position: body.position, rotation: body.rotation };
  return [[x, z], [x, -z], [-x, -z], [-x, z], [x, z]].map(([a, b]) => toWorld(pose, [a, y * face, b]));
}

/** Lights a wall's upper edges, in the colour of the side that they are nearer. @type {(paint: Painter, body: Body, tint: (at: Vec3) => Vec3) => void} */
function paintTrim(paint, body, tint) {
  const corners = rim(body, 1);
  for (let edge = 0; edge < 4; edge++) {
    const [a, b] = corners.slice(edge), pieces = Math.min(Math.ceil(length(sub(b, a)) / 2), 12);
    for (let i = 0; i < pieces; i++) {
      const pen = { colour: tint(mix(a, b, (i + 0.5) / pieces)), metres: 0.13, width: 3, glow: true, square: true, opacity: 0.6 };
      paint.segment(mix(a, b, i / pieces), mix(a, b, (i + 1) / pieces), pen);
    }
  }
}

/** @type {(paint: Painter, body: Body, side: number, block: number, game: Game | null) => void} */
function paintTurret(paint, body, side, block, game) {
  const [x, , z] = rotate(body.rotation, [1, 0, 0]), facing = Math.atan2(z, x);
  if (game?.line?.unit === block) turrets.set(body, game.line.aim.yaw - facing);
  if (game?.state.phase === "flying" && game.state.unit === block) turrets.set(body, game.state.shot.aim.yaw - facing);
  const rotation = compose(body.rotation, axisAngle(up, game ? -(turrets.get(body) ?? 0) : 0)), centre = toWorld(body, [0, 0.56, 0]);
  const resting = game?.state.phase === "aiming" && game.state.side === side && !game.ready.includes(block);
  const ahead = rotate(rotation, [1, 0, 0]), shell = { colour: resting ? teams[side].dull : "#f4f1ff", gloss: 0.8 };
  paint.sphere(centre, 0.34, shell);
  paint.box(addScaled(addScaled(centre, ahead, 0.42), rotate(rotation, up), 0.12), [0.34, 0.085, 0.085], { colour: "#23263a", gloss: 0.7 }, rotation);
}

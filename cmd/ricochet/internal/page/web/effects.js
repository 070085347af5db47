// What a match's events look and sound like. None of it touches the simulation.
import { addScaled, axisAngle, byAxis, scale } from "./carom/maths.js";
import { element, make } from "./dom.js";
import { footprint } from "./layout.js";
import { styles, teams, up } from "./look.js";
import { tone } from "./sound.js";
import { isCore, link, pin, playing, scene, sideOf, vector, view } from "./stage.js";
/** @import { Vec3 } from "./carom/maths.js" */
/** @import { Painter } from "./carom/painter.js" */
/** @import { Game } from "./stage.js" */
/** @import { Block, GameEvent } from "./types.js" */

const mostEffects = 300;

/** Each is drawn with the share of its life that has passed. @type {{age: number, seconds: number, draw: (paint: Painter, t: number) => void, end?: () => void}[]} */
let effects = [];

/** @type {(seconds: number, draw: (paint: Painter, t: number) => void, end?: () => void) => void} */
const start = (seconds, draw, end) => (effects.length < mostEffects ? void effects.push({ age: 0, seconds, draw, end }) : end?.());

/** @type {(paint: Painter, seconds: number) => void} */
export function paintEffects(paint, seconds) {
  for (const effect of effects) {
    if (effect.age < effect.seconds) effect.draw(paint, effect.age / effect.seconds);
    if ((effect.age += seconds) >= effect.seconds) effect.end?.();
  }
  effects = effects.filter((effect) => effect.age < effect.seconds);
}

/** @type {(at: Vec3, colour: string, radius: number) => void} */
const ripple = (at, colour, radius) =>
  start(0.3 + radius * 0.08, (paint, t) => paint.ring(at, up, radius * (1 - (1 - t) ** 3), { colour, metres: 0.22, glow: true, opacity: 1 - t }));

/** @type {(at: Vec3, text: string, note: string) => void} */
function number(at, text, note) {
  const label = make("p", { className: "number", hidden: true }, text, make("small", {}, note));
  element("tags").append(label);
  start(1.8, (_, t) => {
    pin(label, addScaled(at, up, 0.2 + 0.9 * (1 - (1 - t) ** 3)));
    label.style.opacity = String(Math.min(4 * (1 - t), 1));
  }, () => label.remove());
}

/** @type {(at: Vec3, block: Block) => void} */
function shatter(at, { code, scale: size }) {
  const random = () => Math.random() * 2 - 1, big = isCore(code), ground = at[1] - size.Y / 2, { colour } = styles[code];
  for (let i = big ? 48 : 16; i > 0; i--) {
    const from = byAxis((axis) => at[axis] + (random() * vector(size)[axis]) / 2), spin = byAxis(random), edge = 0.08 + Math.random() * 0.14;
    const velocity = scale([random(), 0.6 + Math.random(), random()], big ? 7 : 3.5);
    start(1.4, (paint, t) => {
      const [x, y, z] = addScaled(from, velocity, t * 1.4), half = edge * Math.min(3 * (1 - t), 1);
      paint.box([x, Math.max(y - 14 * t * t, ground + half), z], [half, half, half], { colour, gloss: 0.8 }, axisAngle(spin, t * 12));
    });
  }
  if (sideOf(code) < 0) return tone("triangle", 1800, 700, 0.25);
  view.particles.burst(at, { colour: teams[sideOf(code)].light, count: big ? 220 : 70, speed: big ? 20 : 11, size: 0.1, seconds: 1.1 });
  ripple(at, colour, big ? 12 : 4);
  tone("sawtooth", 150, 25, big ? 1.4 : 0.7);
}

/** Sets off fireworks over the arena. @type {(blocks: Block[], colour: string) => void} */
function celebrate(blocks, colour) {
  const { min, max } = footprint(blocks);
  for (let i = 0; i < 12; i++) {
    const at = byAxis((axis) => (axis === 1 ? max[1] + 4 : min[axis] + Math.random() * (max[axis] - min[axis])));
    start(0.1 + i * 0.25, () => {}, () => view.particles.burst(at, { colour: i % 3 ? colour : "#ffd27a", count: 70, speed: 8, size: 0.1, seconds: 1.2 }));
  }
}

/** @type {(event: GameEvent, game: Game) => void} */
function react({ kind, side, block, amount, banks, position }, { blocks, status, state }) {
  const at = vector(position), colour = teams[side & 1].light, struck = /** @type {Block | undefined} */ (blocks[block]);
  switch (kind) {
    case "turn":
      ripple(at, colour, 2.5);
      if (side === status.seat) [523, 784].forEach((pitch, i) => tone("sine", pitch, pitch, 0.25, i * 0.1));
      break;
    case "fired":
      view.particles.burst(at, { normal: [Math.cos(state.shot.aim.yaw), 0, Math.sin(state.shot.aim.yaw)], colour, count: 24, speed: 9, size: 0.07 });
      tone("sawtooth", 700, 90, 0.22);
      break;
    case "bounced":
      view.particles.burst(at, { colour, count: 16, speed: 6, size: 0.06 });
      ripple(at, colour, 1.1);
      tone("triangle", 440 * 1.19 ** Math.min(banks, 8), 430 * 1.19 ** Math.min(banks, 8), 0.16);
      break;
    case "damaged":
      if (!struck || sideOf(struck.code) < 0) break;
      view.particles.burst(at, { colour: "#ffd27a", count: 20 + Math.min(amount, 80), speed: 10, size: 0.08, seconds: 0.8 });
      ripple(at, "#ffd27a", 2.6);
      number(at, `−${amount}`, banks > 0 ? counted(banks) : "");
      tone("sawtooth", 220, 45, 0.35);
      break;
    case "fizzled":
      view.particles.burst(at, { colour, count: 10, speed: 2.5, size: 0.06 });
      break;
    case "destroyed":
      if (struck) shatter(at, struck);
      break;
    case "ended":
      if (state.winner >= 0) celebrate(blocks, teams[state.winner].light);
      (status.seat < 0 || state.winner === status.seat ? [523, 659, 784, 1047] : [392, 330, 262]).forEach((pitch, i) => tone("triangle", pitch, pitch, 0.5, i * 0.14));
  }
}

/** @type {(banks: number) => string} */
export const counted = (banks) => `${banks} ${banks === 1 ? "bank" : "banks"}`;

scene.onHit = () => {};
link.on("events", (/** @type {GameEvent[]} */ events) => {
  const game = playing();
  if (!game || document.hidden) return;
  setTimeout(() => events.forEach((event) => react(event, game)), game.tickSeconds * 1000); // The scene plays a tick behind.
});

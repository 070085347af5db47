// What is drawn over a match: the aim line, the chosen unit and its range, and health bars.
import { addScaled, length, mix, sub } from "./carom/maths.js";
import { element, make, write } from "./dom.js";
import { counted } from "./effects.js";
import { teams, up } from "./look.js";
import { bodies, isCore, pin, sideOf, vector, view } from "./stage.js";
/** @import { Body } from "./carom/body.js" */
/** @import { Vec3 } from "./carom/maths.js" */
/** @import { Painter } from "./carom/painter.js" */
/** @import { Game } from "./stage.js" */
/** @import { Line } from "./types.js" */

const callout = element("tags").appendChild(make("p", { hidden: true }));
/** By block. @type {Map<number, HTMLElement>} */
const bars = new Map();

/** A point that is clear of a body on the screen, from any angle. @type {(body: Body, gap: number) => Vec3} */
const above = (body, gap) => addScaled(body.position, view.camera.axes.up, body.reach + gap);

/** @type {(paint: Painter, game: Game | null, clock: number, moving: boolean) => void} */
export function paintMarks(paint, game, clock, moving) {
  placeBars(game);
  callout.hidden = true;
  const chosen = game?.state.phase === "aiming" && bodies.get(game.state.unit);
  if (!game || !chosen) return;
  const { state, rules, line } = game, { colour, light } = teams[state.side], foot = (/** @type {Vec3} */ at) => addScaled(at, up, -0.46);
  paint.ring(foot(chosen.position), up, 0.95 + 0.05 * Math.sin(clock * 4), { colour, metres: 0.22, glow: true });
  if (state.side === game.status.seat) {
    paint.ring(foot(vector(state.origin)), up, rules.walkRange, { colour: light, dash: 0.2, width: moving ? 3 : 1.5, opacity: moving ? 1 : 0.4 });
    for (const unit of game.ready) {
      const other = bodies.get(unit);
      if (other && other !== chosen) paint.ring(foot(other.position), up, 0.9, { colour: light, width: 1.5, opacity: 0.55 });
    }
  }
  if (line) paintLine(paint, game, line, clock);
}

/** @type {(paint: Painter, game: Game, line: Line, clock: number) => void} */
function paintLine(paint, { blocks, rules }, line, clock) {
  const points = line.points.map(vector), { colour, light } = teams[line.side], spacing = 1.2;
  let next = (clock * line.aim.power * 0.15) % spacing; // Beads run along it, faster with more power.
  paint.line(points, { colour: light, width: 1.5, opacity: 0.55, onTop: true });
  for (let i = 1; i < points.length; i++) {
    const [a, b] = [points[i - 1], points[i]], span = length(sub(b, a)), fades = i === points.length - 1 && line.target < 0;
    paint.segment(a, b, { colour, width: 12, metres: 0.42, glow: true, square: true }, 0.8, fades ? 0.2 : 0.8);
    paint.segment(a, b, { colour: "#fff0e8", width: 1.6 }, 0.9, fades ? 0.25 : 0.9);
    for (; next < span; next += spacing) paint.dot(mix(a, b, next / span), { colour: light, width: 10, metres: 0.3, glow: true });
    next -= span;
    if (!fades) paint.sphere(b, rules.ballRadius, { colour: light, glow: 1.2 });
  }
  const target = bodies.get(line.target);
  if (!target || line.damage === 0) return;
  const own = sideOf(blocks[line.target].code) === line.side, top = target.shapes[0].half[1];
  paint.ring(addScaled(target.position, up, 0.05 - top), up, target.reach * 1.25, { colour: own ? "#fff" : "#ffc857", metres: 0.22, glow: true });
  callout.className = own ? "callout own" : "callout";
  write(callout, `${own ? "Own side! " : ""}−${line.damage}${line.banks > 0 ? ` · ${counted(line.banks)}` : ""}`);
  pin(callout, above(target, 0.6));
}

/** @param {Game | null} game */
function placeBars(game) {
  const shown = new Set();
  game?.blocks.forEach(({ code }, block) => {
    const body = bodies.get(block), { health } = game.state.pieces[block];
    if (!body || sideOf(code) < 0 || health === 0) return;
    const bar = bars.get(block) ?? element("tags").appendChild(make("div", {}, make("i")));
    bars.set(block, bar);
    shown.add(block);
    bar.className = `bar ${teams[sideOf(code)].name} ${isCore(code) ? "large" : ""}`;
    bar.style.setProperty("--left", String(health / game.rules.health[code]));
    pin(bar, above(body, 0.5));
  });
  for (const [block, bar] of bars) if (!shown.has(block) && bars.delete(block)) bar.remove();
}

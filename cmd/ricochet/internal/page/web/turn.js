// The player's turn: choosing a unit, moving it, aiming and firing, by pointer and by keys.
import { addScaled, clamp, cross, scale } from "./carom/maths.js";
import { control, element, isGameKey, show, toast, write } from "./dom.js";
import { counted } from "./effects.js";
import { teams, up } from "./look.js";
import { bodies, canvas, isCore, isUnit, link, myTurn, onLevel, rounded, sideOf, tagOf, vector, view } from "./stage.js";
/** @import { Vec3 } from "./carom/maths.js" */
/** @import { Game } from "./stage.js" */

/** Radians by which a first aim is turned from the core, so that it meets a wall and shows what banks are. */
const openingSlant = 0.59;

const aim = { yaw: 0, power: 14 };
/** The turn and unit that the aim was set up for, and what it was last pointed at. */
let turn = "", unit = -1, mark = /** @type {Vec3 | null} */ (null);
/** The pointer that is aiming, and the yaw from before it landed. @type {{latest: PointerEvent, yaw: number} | null} */
let drag = null;
/** @type {Set<string>} */
const held = new Set();
let heldFor = 0, walk = "0,0", fine = false;

export const isMoving = () => element("move").ariaPressed === "true";
const setMoving = (/** @type {boolean} */ on) => (element("move").ariaPressed = String(on));

/** @param {{yaw?: number, power?: number}} change */
function setAim({ yaw = aim.yaw, power = aim.power }) {
  const game = myTurn();
  if (!game) return;
  aim.yaw = rounded(Math.atan2(Math.sin(yaw), Math.cos(yaw)));
  aim.power = clamp(power, game.rules.minPower, game.rules.maxPower);
  link.send("aim", aim);
}

/** @type {(game: Game) => Vec3} */
const shooter = ({ state }) => (state.moved && bodies.get(state.unit)?.position) || vector(state.origin);

/** @type {(game: Game, at: Vec3) => void} */
function aimAt(game, at) {
  const from = shooter(game);
  mark = at;
  setAim({ yaw: Math.atan2(at[2] - from[2], at[0] - from[0]) });
}

/** @type {(radians: number) => void} */
const nudge = (radians) => setAim({ yaw: aim.yaw + radians });

function fire() {
  const game = myTurn();
  if (!game) return;
  link.send("fire", { turn: game.state.turn, aim });
  sessionStorage.setItem("fired", "true");
}

function nextUnit() {
  const game = myTurn();
  if (game) link.send("select", { turn: game.state.turn, unit: game.ready[(game.ready.indexOf(game.state.unit) + 1) % game.ready.length] });
}

/** Called when the match, or anything else on the screen, has changed. */
export function refreshTurn() {
  const game = myTurn();
  show("controls", game);
  show("hint", game && !sessionStorage.getItem("fired"));
  canvas.style.cursor = game ? "crosshair" : "";
  if (!game) return steer();
  const { state, rules, line, blocks } = game, now = [game.serial, state.round, state.turn].join();
  if (now !== turn) {
    const core = blocks.find(({ code }) => isCore(code) && sideOf(code) !== state.side);
    setMoving(false);
    if (line) setAim(line.aim); // It was set before a reload.
    else if (core) aimAt(game, vector(core.position));
    if (!line && state.turn <= 2) nudge(openingSlant);
  } else if (state.unit !== unit && mark) aimAt(game, mark);
  [turn, unit] = [now, state.unit];
  element("controls").className = `panel ${teams[state.side].name}`;
  Object.assign(control("power"), { min: rules.minPower, max: rules.maxPower, value: aim.power });
  control("next").disabled = game.ready.length < 2;
  write("strength", aim.power);
  write("foresight", line ? `shows ${counted(line.visible)}` : "");
}

/** Sends the way that the held keys point, as the camera sees it. */
function steer() {
  const { right } = view.camera.axes, key = (/** @type {string} */ code) => Number(held.has(code) && myTurn() !== null);
  const way = addScaled(scale(right, key("KeyD") - key("KeyA")), cross(up, right), key("KeyW") - key("KeyS"));
  const [x, z] = [Math.round(way[0] * 80), Math.round(way[2] * 80)];
  if (walk !== (walk = [x, z].join())) link.send("walk", { x, z });
}

/** Called for each frame. A held arrow turns the aim slowly at first. @param {number} seconds */
export function advanceTurn(seconds) {
  const way = Number(held.has("ArrowRight")) - Number(held.has("ArrowLeft"));
  heldFor = way ? heldFor + Math.min(seconds, 0.1) : 0;
  if (heldFor > 0.2) nudge(way * Math.min(seconds, 0.1) * (fine ? 0.04 : Math.min(heldFor * 0.6, 1.2)));
  steer();
}

/** @type {(code: string) => void} */
function press(code) {
  if (!held.has(code) && (code === "ArrowLeft" || code === "ArrowRight")) nudge((code === "ArrowLeft" ? -1 : 1) * (fine ? 0.001 : 0.008));
  held.add(code);
  steer();
}

/** @type {(code: string) => void} */
function release(code) {
  held.delete(code);
  steer();
}

addEventListener("keydown", (event) => {
  fine = event.shiftKey;
  if (!myTurn() || !isGameKey(event)) return;
  const { code } = event;
  if (code === "Space" || code === "Enter") event.repeat || fire();
  else if (code === "KeyN") nextUnit();
  else if (code === "ArrowUp" || code === "ArrowDown") setAim({ power: aim.power + (code === "ArrowUp" ? 1 : -1) });
  else if (/^(Key[WASD]|Arrow(Left|Right))$/.test(code)) press(code);
  else return;
  event.preventDefault();
});
addEventListener("keyup", (event) => {
  fine = event.shiftKey;
  release(event.code);
});
addEventListener("focus", () => (turn = "")); // Another tab may have aimed meanwhile.
addEventListener("blur", () => [...held].forEach(release));

for (const [id, code] of [["left", "ArrowLeft"], ["right", "ArrowRight"]]) {
  const button = element(id);
  button.onpointerdown = () => press(code);
  button.onpointerup = button.onpointerleave = () => release(code);
}
element("fire").onclick = fire;
element("next").onclick = nextUnit;
element("move").onclick = () => setMoving(!isMoving());
element("power").oninput = () => setAim({ power: control("power").valueAsNumber });

view.controls.claim = (event) => {
  if (drag) { // A second finger: both are for the camera.
    view.controls.follow(drag.latest);
    setAim({ yaw: drag.yaw });
    drag = null;
    return false;
  }
  const game = myTurn(), picked = game && event.isPrimary && event.button === 0 && !event.shiftKey && view.pick(event, () => true);
  if (!game || !picked) return false;
  const { state } = game, { code, block, side } = tagOf(picked.body);
  if (isUnit(code) && side === state.side && block !== state.unit) {
    if (game.ready.includes(block)) link.send("select", { turn: state.turn, unit: block });
    else toast(state.moved ? "The unit that has moved must fire." : "That unit fired last, and rests for a turn.");
  } else if (isMoving()) {
    link.send("move", { turn: state.turn, x: rounded(picked.point[0]), z: rounded(picked.point[2]) });
    setMoving(false);
  } else {
    drag = { latest: event, yaw: aim.yaw };
    if (block !== state.unit) aimAt(game, side === 1 - state.side ? picked.body.position : onLevel(event, shooter(game)[1]));
  }
  return true;
};
canvas.addEventListener("pointermove", (event) => {
  const game = myTurn();
  if (!game || drag?.latest.pointerId !== event.pointerId) return;
  drag.latest = event;
  aimAt(game, onLevel(event, shooter(game)[1]));
});
for (const name of /** @type {const} */ (["pointerup", "pointercancel"])) canvas.addEventListener(name, () => (drag = null));

// The camera's part: framing a map, and swinging to the player whose turn comes next.
import { addScaled, dot, length, mix, normalise, sub } from "./carom/maths.js";
import { footprint, front } from "./layout.js";
import { calm, canvas, known, view } from "./stage.js";
/** @import { Viewpoint } from "./carom/camera.js" */
/** @import { Vec3 } from "./carom/maths.js" */
/** @import { Game } from "./stage.js" */
/** @import { Block } from "./types.js" */

const { camera, controls } = view;
camera.fieldOfView = 0.62;
camera.limits = { nearest: 4, farthest: 1200, lowest: 0.08, highest: 1.5 };
controls.rightOrbits = true;
controls.keys = { KeyQ: "turnLeft", KeyE: "turnRight", KeyR: "rise", KeyF: "sink", Equal: "closer", Minus: "farther" };

/** What the camera was last framed for, where it was last sent, and the side that it leans to: −1 for red, 1 for blue. */
let framed = "", destination = camera.viewpoint, lean = 0;

const kept = sessionStorage.getItem("camera");
let everFramed = kept !== null;
if (kept) {
  ({ framed, destination, lean } = JSON.parse(kept));
  camera.flyTo(destination, 0);
}
addEventListener("pagehide", () => sessionStorage.setItem("camera", JSON.stringify({ framed, destination: heading(), lean })));

const heading = () => (camera.flying ? destination : camera.viewpoint);

/** @type {(to: Viewpoint, seconds: number) => void} */
const fly = (to, seconds) => camera.flyTo((destination = to), seconds);

/** Has the map framed afresh. */
export function reframe() {
  framed = "";
}

/**
 * The view of a whole map that leaves room for the panels. Red is on the left, or in a tall window the player is nearest.
 * @type {(blocks: Block[], screen: string, seat: number) => Viewpoint}
 */
function overview(blocks, screen, seat) {
  const { min, max } = footprint(blocks), { way } = front(blocks), before = camera.viewpoint, title = screen === "title", wide = camera.aspect > 1;
  const quarters = Math.round(Math.atan2(-way[2], way[0]) / (Math.PI / 2)) + (wide ? 0 : seat === 1 ? 1 : -1);
  const yaw = (quarters * Math.PI) / 2 + (title ? 0.5 : 0), pitch = title ? 0.62 : wide ? 0.86 : 1.1;
  Object.assign(camera, { yaw, pitch });
  const { right, up, back } = camera.axes, [across, high] = camera.spread, centre = mix(min, max, 0.5), half = sub(max, centre);
  Object.assign(camera, before);

  // The share of the width that a panel takes: the menu's on the left, or the editor's on the right.
  const panel = canvas.clientWidth <= 900 ? 0 : (title ? -380 : screen === "editor" ? 220 : 0) / canvas.clientWidth;
  const room = [across * (1 - Math.abs(panel)) * (wide ? 1 : 1.1), high * Math.max(1.15 - 195 / canvas.clientHeight, 0.7)];
  const distance = Math.max(...[[-1, -1], [-1, 1], [1, -1], [1, 1]].map(([x, z]) => {
    /** @type {Vec3} */
    const corner = [x * half[0], 0, z * half[2]];
    return dot(corner, back) + Math.max(Math.abs(dot(corner, right)) / room[0], Math.abs(dot(corner, up)) / room[1]);
  })) * (title ? 0.9 : 1);
  const target = addScaled(centre, normalise([back[0], 0, back[2]]), length(half) * (wide || screen !== "match" ? 0.09 : 0.25));
  return { target: addScaled(target, right, panel * across * distance), distance, yaw, pitch };
}

/** Called for each frame. @param {Game | null} game */
export function direct(game) {
  const { screen, map } = known;
  if (!screen || map?.serial !== screen.serial) return;
  const seat = game?.status.seat ?? 0, subject = JSON.stringify([screen.serial, screen.name === "title" && footprint(map.blocks), camera.aspect > 1 || seat]);
  if (subject !== framed) {
    const to = overview(map.blocks, screen.name, seat);
    if (!everFramed) camera.flyTo({ ...to, yaw: to.yaw - 0.7, pitch: 0.35, distance: to.distance * 1.3 }, 0);
    fly(to, 1);
    [framed, lean, everFramed] = [subject, 0, true];
  }
  if (!game || calm.matches || !["camera", "aiming"].includes(game.state.phase)) return;
  const { phase, side, ticksLeft } = game.state, next = (phase === "camera" ? 1 - side : side) * 2 - 1, from = heading();
  if (next === lean) return;
  const target = addScaled(from.target, front(map.blocks).way, 0.02 * (next - lean));
  fly({ ...from, target, yaw: from.yaw + (next - lean) * 0.11 }, phase === "camera" ? ticksLeft * game.tickSeconds : 0.7);
  lean = next;
}

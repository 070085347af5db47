// The camera's part: framing a map, and swinging to the player whose turn comes next.
import { addScaled, dot, length, mix, normalise, scale, sub } from "./carom/maths.js";
import { calm, canvas, known, scene, vector, view } from "./stage.js";
/** @import { Viewpoint } from "./carom/camera.js" */
/** @import { Vec3 } from "./carom/maths.js" */
/** @import { Game } from "./stage.js" */

const { camera, controls } = view;
camera.fieldOfView = 0.62;
camera.limits = { nearest: 4, farthest: 1200, lowest: 0.08, highest: 1.5 };
controls.rightOrbits = true;
controls.keys = { KeyQ: "turnLeft", KeyE: "turnRight", KeyR: "rise", KeyF: "sink", Equal: "closer", Minus: "farther" };

/** What the camera was last framed for, where it was last sent, and the side that it leans to: −1 for red, 1 for blue. */
let framed = "", destination = camera.viewpoint, lean = 0;

const kept = sessionStorage.getItem("camera");
if (kept) {
  ({ framed, destination, lean } = JSON.parse(kept));
  camera.flyTo(destination, 0);
}
addEventListener("pagehide", () => sessionStorage.setItem("camera", JSON.stringify({ framed, destination: heading(), lean })));

const heading = () => (camera.flying ? destination : camera.viewpoint);

/** @type {(to: Viewpoint, seconds: number) => void} */
const fly = (to, seconds) => camera.flyTo((destination = to), seconds);

/** From red's core to blue's, on the level. @returns {Vec3} */
function axis() {
  const [red, blue] = ["redCore", "blueCore"].map((code) => known.map?.blocks.find((block) => block.code === code));
  const [x, , z] = red && blue ? sub(vector(blue.position), vector(red.position)) : [0, 0, 0];
  return x || z ? [x, 0, z] : [1, 0, 0];
}

/** Has the map framed afresh. */
export function reframe() {
  framed = "";
}

/** The view of the whole map that leaves room for the panels. Red is on the left, or in a tall window the player is nearest. @param {number} seat */
function overview(seat) {
  const bounds = scene.bounds(), way = axis(), before = camera.viewpoint, title = known.screen?.name === "title", wide = camera.aspect > 1;
  if (!bounds) return before;
  const yaw = Math.atan2(-way[2], way[0]) + (wide ? 0 : seat === 1 ? Math.PI / 2 : -Math.PI / 2) + (title ? 0.5 : 0), pitch = title ? 0.62 : wide ? 0.82 : 1.05;
  Object.assign(camera, { yaw, pitch });
  const { right, up, back } = camera.axes, [across, high] = camera.spread, centre = mix(bounds.min, bounds.max, 0.5), half = sub(bounds.max, centre);
  const free = Math.max(1 - 170 / canvas.clientHeight, 0.6);
  let distance = 0;
  for (const x of [-1, 1]) {
    for (const z of [-1, 1]) {
      /** @type {Vec3} */
      const corner = [x * half[0], 0, z * half[2]];
      distance = Math.max(distance, dot(corner, back) + Math.max(Math.abs(dot(corner, right)) / across, Math.abs(dot(corner, up)) / (high * free * 1.15)));
    }
  }
  Object.assign(camera, before);
  const target = addScaled(centre, normalise([back[0], 0, back[2]]), length(half) * 0.1);
  return { target: title && wide ? addScaled(target, right, -length(half) * 0.45) : target, distance: distance * (title ? 0.92 : 1.04), yaw, pitch };
}

/** Called for each frame. @param {Game | null} game */
export function direct(game) {
  const { screen, map } = known;
  if (!screen || map?.serial !== screen.serial || [...scene.bodies()].length === 0) return;
  const subject = [screen.serial, screen.name === "title" && JSON.stringify(screen.choice.map) + map.blocks.length, camera.aspect > 1, extent()].join();
  if (subject !== framed) {
    const to = overview(game?.status.seat ?? 0);
    if (view.frames < 2 && !calm.matches) camera.flyTo({ ...to, yaw: to.yaw - 0.7, pitch: 0.35, distance: to.distance * 1.3 }, 0);
    fly(to, 1);
    [framed, lean] = [subject, 0];
  }
  if (!game || calm.matches || !["camera", "aiming"].includes(game.state.phase)) return;
  const { phase, side, ticksLeft } = game.state, next = (phase === "camera" ? 1 - side : side) * 2 - 1, from = heading();
  if (next === lean) return;
  const target = addScaled(from.target, scale(axis(), 0.02), next - lean);
  fly({ ...from, target, yaw: from.yaw + (next - lean) * 0.11 }, phase === "camera" ? ticksLeft * game.tickSeconds : 0.7);
  lean = next;
}

/** Tells one map's bodies from another's, which may be shown for a moment longer. Edits do not count. */
function extent() {
  const still = known.screen?.name === "editor" ? null : scene.bounds((body) => body.kind === "static" && body.reach > 5);
  return still && Math.round(length(sub(still.max, still.min)));
}

// The menu, which lies over whatever else is on the screen.
import { all, control, element, fill, make, show, write } from "./dom.js";
import { footprint } from "./layout.js";
import { swatchOf } from "./look.js";
import { known, link, playing } from "./stage.js";
/** @import { Block, Choice, Listing } from "./types.js" */

/** Choices made since the program last published them, so that a second does not undo the first. @type {Partial<Choice>} */
let pending = {};
let unloading = false;
link.on("screen", () => (pending = {}));
link.on("problem", () => (pending = {}));

/** @param {Partial<Choice>} change */
const choose = (change) => link.send("choose", { ...known.screen?.choice, ...Object.assign(pending, change) });

/** @type {(selector: string, value: string) => void} */
const highlight = (selector, value) => all(selector).forEach((button) => (button.ariaPressed = String(button.value === value)));

/** @param {string} tab */
function openTab(tab) {
  sessionStorage.setItem("tab", tab);
  highlight("#tabs button", tab);
  for (const part of all("[data-tabs]")) part.hidden = !part.dataset.tabs?.split(" ").includes(tab);
}

export function refreshMenu() {
  const { screen } = known, game = playing();
  show("menu", screen?.menu);
  show("corner", screen && !screen.menu);
  if (!screen?.menu) return;
  const going = game?.status.stage === "playing" && game.status.seat >= 0 && game.state.phase !== "over";
  show("current", screen.name !== "title");
  show("resign", going);
  show("copy-again", game?.status.code && game.status.stage !== "ended");
  show("continue", screen.drafted);
  show("cancel", screen.joining);
  write("warning", going && game.status.code ? "The match goes on meanwhile. Starting anything else resigns it."
    : known.bench?.unsaved ? "The editor has unsaved work. If you open another map there, Undo brings it back." : "");
  write("join", screen.joining ? "Connecting…" : "Join");
  control("join").disabled = control("spectate").disabled = screen.joining;
  highlight("#maps button", JSON.stringify(screen.choice.map));
  highlight("#levels button", screen.choice.level);
  fill(control("player"), screen.choice.name);
}

/** Draws a map from above. @param {Block[]} blocks */
function plan(blocks) {
  const picture = make("canvas", { width: 240, height: 160 }), pen = picture.getContext("2d");
  if (!pen || blocks.length === 0) return picture;
  const { min: [left, , top], max: [right, , bottom] } = footprint(blocks);
  const zoom = Math.min(picture.width / (right - left), picture.height / (bottom - top));
  const height = (/** @type {Block} */ block) => block.position.Y + block.scale.Y / 2;
  for (const { code, position, rotation, scale } of blocks.toSorted((a, b) => height(a) - height(b))) {
    pen.setTransform(zoom, 0, 0, zoom, picture.width / 2, picture.height / 2);
    pen.translate(position.X - (left + right) / 2, position.Z - (top + bottom) / 2);
    pen.rotate((-rotation.Y * Math.PI) / 180);
    pen.fillStyle = swatchOf(code);
    pen.fillRect(-scale.X / 2, -scale.Z / 2, scale.X, scale.Z);
  }
  return picture;
}

/** A recording's name starts with when it was made. @param {string} name */
function dated(name) {
  const when = new Date(name.replace(/^([\d-]{10})_(\d\d)\.(\d\d)\.(\d\d)_\d+$/, "$1T$2:$3:$4"));
  return /^[\d-]{10}_/.test(name) && when.getTime() ? when.toLocaleString(undefined, { dateStyle: "medium", timeStyle: "medium" }) : name;
}

link.on("library", (/** @type {{maps: Listing[], recordings: string[]}} */ { maps, recordings }) => {
  element("maps").replaceChildren(...maps.map(({ ref, title, blocks }) =>
    make("button", { value: JSON.stringify(ref), title, onclick: () => choose({ map: ref }) }, plan(blocks), make("span", {}, title))));
  element("recordings").replaceChildren(...recordings.map((name) => make("button", { title: name, onclick: () => link.send("watch", name) }, dated(name))));
  if (recordings.length === 0) write("recordings", "None yet. Every match that you play is recorded.");
  refreshMenu();
});

/** @param {boolean} spectate */
const join = (spectate) => link.send("join", { code: control("invitation").value.replace(/^\s*(join code:|ricochet join)/, ""), spectate });

openTab(sessionStorage.getItem("tab") ?? "play");
for (const button of all("#tabs button")) button.onclick = () => openTab(button.value);
for (const button of all("#levels button")) button.onclick = () => choose({ level: button.value });
element("player").oninput = () => choose({ name: control("player").value });
element("open-menu").onclick = () => link.send("menu", true);
addEventListener("visibilitychange", () => {
  const game = playing(); // A match against the computer waits for a player who looks away.
  if (document.hidden && !unloading && game?.status.sync === "local" && !game.status.bot && game.state.phase !== "over") link.send("menu", true);
});
addEventListener("beforeunload", () => (unloading = true));
element("resume").onclick = () => link.send("menu", false);
element("resign").onclick = () => {
  link.send("resign");
  link.send("menu", false);
};
element("join").onclick = () => join(false);
element("spectate").onclick = () => join(true);
element("invitation").onkeydown = (event) => event.key === "Enter" && !known.screen?.joining ? join(false) : undefined;
element("edit").onclick = () => link.send("edit", pending.map ?? known.screen?.choice.map);
element("create").onclick = () => link.send("edit", { from: "new", name: "" });

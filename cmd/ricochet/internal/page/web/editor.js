// The editor's panels, pointer and keys. The program does the picking, snapping and editing.
import { addScaled, byAxis, cross, scale, toWorld } from "./carom/maths.js";
import { all, control, element, fill, isGameKey, make, show, toast, write } from "./dom.js";
import { styles, swatchOf, up } from "./look.js";
import { bodies, canvas, isUnit, known, link, point, rounded, vector, view } from "./stage.js";
/** @import { Pose, Vec3 } from "./carom/maths.js" */
/** @import { Painter, Pen } from "./carom/painter.js" */
/** @import { Spot } from "./carom/view.js" */
/** @import { Code } from "./types.js" */

/** @type {[Code, string, string][]} */
const kinds = [
  ["solid", "Wall", "The ball banks off walls."], ["floor", "Floor", "Floor is a wall that is drawn as ground."],
  ["breakable", "Glass", "Glass banks the ball, and then breaks."], ["loose", "Crate", "Crates tumble, and crush what they hit."],
  ["redUnit", "Red unit", "A side has up to six."], ["redCore", "Red core", "A side has one: this moves it."],
  ["blueUnit", "Blue unit", "A side has up to six."], ["blueCore", "Blue core", "A side has one: this moves it."],
];
const tools = [
  { name: "select", label: "Select", sign: "➤", key: "1", advice: "Click a block. Arrows and PgUp/PgDn move it, Z and X turn it, [ and ] scale it." },
  ...kinds.map(([name, label, note], i) => ({ name, label, sign: "", key: String(i + 2), advice: `Click a face to place a block on it. ${note}` })),
  { name: "erase", label: "Erase", sign: "✕", key: "0", advice: "Click a block to delete it." },
  { name: "origin", label: "Origin", sign: "⊕", key: "O", advice: "Click the point that is to be the map's origin." },
];
const axes = /** @type {const} */ (["X", "Y", "Z"]), vectors = /** @type {const} */ (["position", "rotation", "scale"]);

/** The editor's state, if it is what the player is at. */
function editing() {
  const { screen, map, bench } = known;
  if (screen?.name !== "editor" || screen.menu || map?.serial !== screen.serial || !bench) return null;
  const placing = bench.tool in styles, chosen = map.blocks.find((_, i) => i === bench.selected);
  return { ...bench, map, chosen, inHand: chosen ?? (placing ? bench.brush : undefined) };
}

export function refreshEditor() {
  const now = editing();
  show("editor", now);
  if (!now) return;
  const { chosen, inHand, map } = now;
  for (const button of all("#tools button")) button.ariaPressed = String(button.value === now.tool);
  fill(control("map-name"), map.name);
  fill(control("exponent"), map.exponent);
  fill(control("grid"), now.grid);
  control("undo").disabled = now.undos === 0;
  control("redo").disabled = now.redos === 0;
  control("test").disabled = now.problem !== "";
  element("save").classList.toggle("unsaved", now.unsaved);
  element("advice").classList.toggle("bad", now.problem !== "");
  write("advice", now.problem ? `Not playable yet: ${now.problem}` : (tools.find((tool) => tool.name === now.tool)?.advice ?? ""));
  show("block", inHand);
  for (const id of ["kind-row", "position", "rotation", "block-actions"]) show(id, chosen);
  if (!inHand) return;
  write("block-title", chosen ? `Block ${now.selected}` : "Next block");
  control("kind").value = inHand.code;
  for (const name of vectors) all(`#${name} input`).forEach((field, i) => fill(field, inHand[name][axes[i]]));
  for (const field of all("#scale input")) field.disabled = isUnit(inHand.code);
}

/** @type {(paint: Painter, pose: Pose, half: Vec3, pen: Pen) => void} */
function outline(paint, pose, half, pen) {
  const corner = (/** @type {number} */ n) => toWorld(pose, byAxis((i) => (n & (1 << i) ? half[i] : -half[i])));
  for (let n = 0; n < 8; n++) for (const bit of [1, 2, 4]) if (!(n & bit)) paint.segment(corner(n), corner(n | bit), pen);
}

/** @type {(paint: Painter, at: Vec3) => void} */
const paintAxes = (paint, at) => ["#ff5d52", "#4fe0a8", "#45a8ff"].forEach((colour, axis) =>
  paint.line([at, byAxis((i) => at[i] + (i === axis ? 1.5 : 0))], { colour, width: 2.5, onTop: true }));

/** @param {Painter} paint */
export function paintEditor(paint) {
  const now = editing();
  if (!now) return;
  const { ghost, origin, problem } = now, faulty = Number(/^blocks\[(\d+)\]/.exec(problem)?.[1]);
  paintAxes(paint, [0, 0, 0]);
  if (origin) paintAxes(paint, vector(origin));
  if (ghost) {
    paint.box(ghost.position, scale(vector(ghost.scale), 0.5), { colour: swatchOf(now.brush.code), opacity: 0.5 }, ghost.rotation);
    outline(paint, ghost, scale(vector(ghost.scale), 0.5), { width: 1.5 });
  }
  /** @type {[number, Pen][]} */
  const outlined = [
    [now.hovered, { colour: now.tool === "erase" ? "#ff5d52" : "#fff", width: 2 }],
    [faulty, { colour: "#ff5d52", width: 4, onTop: true }], [now.selected, { colour: "#ffc857", width: 2.5, onTop: true }],
  ];
  for (const [block, pen] of outlined) {
    const body = bodies.get(block);
    if (body) outline(paint, body, body.shapes[0].half, pen);
  }
}

/** @param {Spot} spot */
function rayThrough(spot) {
  const { origin, direction } = view.ray(spot);
  return { from: point(origin), direction: point(scale(direction, 100)) };
}

/** Moves the selected block by a grid step, along the world's axis that is nearest to a direction. @param {Vec3} way */
function shift(way) {
  const axis = way.map(Math.abs).indexOf(Math.max(...way.map(Math.abs)));
  link.send("edit.shift", point(byAxis((i) => (i === axis ? Math.sign(way[i]) * (known.bench?.grid || 0.125) : 0))));
}

/** @type {(degrees: number) => void} */
const turn = (degrees) => link.send("edit.turn", point([0, degrees, 0]));

/** @param {number} steps */
function grow(steps) {
  const now = editing();
  if (now?.inHand) link.send("edit.size", point(addScaled(vector(now.inHand.scale), [1, 1, 1], steps * (now.grid || 0.125))));
}

/** @param {boolean} replace */
function save(replace) {
  show("replace", false);
  link.send("edit.save", replace);
}

function describe() {
  show("replace", false);
  link.send("edit.describe", { name: control("map-name").value.trim(), exponent: rounded(control("exponent").valueAsNumber || 0) });
}

for (const { name, label, sign, key } of tools) {
  const swatch = make("i", {}, sign);
  if (!sign) swatch.style.background = swatchOf(/** @type {Code} */ (name));
  if (name.endsWith("Core")) swatch.style.cssText += "rotate: 45deg; scale: 0.8";
  const button = make("button", { id: `tool-${name}`, value: name, onclick: () => link.send("edit.tool", name) }, make("kbd", {}, key), swatch, label);
  element("tools").append(button);
}
element("kind").append(...kinds.map(([value, label]) => make("option", { value }, label)));
for (const name of vectors) {
  const fields = axes.map((axis) => make("input", { type: "number", step: "any", ariaLabel: `${name} ${axis}` }));
  element(name).append(...fields);
  element(name).onchange = () => {
    const typed = point(byAxis((i) => fields[i].valueAsNumber || 0));
    if (name === "scale") link.send("edit.size", typed);
    else link.send("edit.set", { ...editing()?.chosen, [name]: typed });
  };
}
element("kind").onchange = () => link.send("edit.code", control("kind").value);
element("grid").onchange = () => link.send("edit.grid", Number(control("grid").value));
element("map-name").onchange = element("exponent").onchange = describe;
element("turn-left").onclick = () => turn(15);
element("turn-right").onclick = () => turn(-15);
element("save").onclick = () => save(false);
element("replace").onclick = () => save(true);
element("editor").addEventListener("keydown", (event) => event.key === "Enter" && event.target instanceof HTMLInputElement && event.target.blur());
link.on("saved", (path) => toast(`Saved as ${path}`));
link.on("taken", (name) => {
  toast(`There is already a map named ${name}. Replace it, or rename this one.`, true);
  show("replace", true);
});

view.controls.onTap = (event) => editing() && event.button === 0 && link.send("edit.tap", rayThrough(event));
canvas.addEventListener("pointermove", (event) => editing() && link.send("edit.point", event.buttons ? null : rayThrough(event)));
canvas.addEventListener("pointerleave", () => editing() && link.send("edit.point"));

addEventListener("keydown", (event) => {
  if (!editing()) return;
  const { right } = view.camera.axes, ahead = cross(up, right), typing = event.target instanceof HTMLInputElement;
  const click = (/** @type {string} */ id) => () => element(id).click();
  /** @type {Record<string, () => void>} */
  const keys = event.ctrlKey || event.metaKey ? {
    s() {
      if (event.target instanceof HTMLElement) event.target.blur(); // which sends what was being typed
      save(false);
    },
    ...(!typing && { z: click(event.shiftKey ? "redo" : "undo"), y: click("redo") }),
  } : !isGameKey(event) ? {} : {
    ...Object.fromEntries(tools.map(({ name, key }) => [key.toLowerCase(), click(`tool-${name}`)])),
    z: () => turn(15), x: () => turn(-15), "[": () => grow(-1), "]": () => grow(1), p: click("test"), delete: click("delete"), backspace: click("delete"),
    arrowleft: () => shift(scale(right, -1)), arrowright: () => shift(right), arrowup: () => shift(ahead), arrowdown: () => shift(scale(ahead, -1)),
    pageup: () => shift(up), pagedown: () => shift(scale(up, -1)),
  };
  const action = keys[event.key.toLowerCase()];
  if (!action) return;
  event.preventDefault();
  action();
});

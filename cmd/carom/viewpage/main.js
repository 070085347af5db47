import { addScaled } from "./carom/maths.js";
import { Link, View, defaultStyle } from "./carom/view.js";
import { counted, element, isOn, make, setOn, toggle } from "./dom.js";
import { showInspector } from "./inspector.js";
import { closeUp, isInTheWay, subject, widened } from "./staging.js";
import { startTransport } from "./transport.js";
/** @import { Body, Shape } from "./carom/body.js" */
/** @import { Painter } from "./carom/painter.js" */
/** @import { Style } from "./carom/solids.js" */
/** @import { Inspection } from "./inspector.js" */
/** @import { Playback, Programme } from "./transport.js" */

const pink = "#ff6bd6", mostOutlined = 3000;

const link = new Link(), view = new View(/** @type {HTMLCanvasElement} */ (element("canvas")));
const a = view.add(link.scene("a")), b = view.add(link.scene("b"));

let about = "", problem = "", selected = 0, bodies = 0, staged = subject(a), ready = false;
/** @type {(Inspection | null)[]} */
let inspections = [];
/** @type {{points: number[][], note: string}} */
let contacts = { points: [], note: "" };
/** The bodies that differ between two replays. @type {Set<number>} */
let apart = new Set();

const selectedBody = () => a.body(selected) ?? b.body(selected);

/** @type {(body: Body, shape: Shape) => Style} */
const plainStyle = (body, shape) => (isOn("glass") && isInTheWay(body, shape, staged) ? { colour: "#9db8ee", opacity: 0.05, gloss: 0.8 } : defaultStyle(body, shape));

/** Against the first replay, the second shows only what differs, as pink glass. @type {(body: Body, shape: Shape) => Style} */
function otherStyle(body, shape) {
  if (!a.visible) return plainStyle(body, shape);
  return apart.has(body.id) ? { ...defaultStyle(body, shape), colour: pink, opacity: 0.4 } : { opacity: 0 };
}

function showStatus() {
  const crowded = isOn("bounds") && bodies > mostOutlined ? `Bounds are shown for the first ${mostOutlined} bodies.` : "";
  const text = problem || contacts.note || crowded;
  element("about").textContent = `${about} · ${counted(bodies, "body", "bodies")}`;
  Object.assign(element("problem"), { textContent: text, hidden: !text });
  showInspector(selected, inspections, selectedBody(), a.joints);
}

link.on("programme", (/** @type {Programme} */ programme) => {
  const { files, report, parting } = programme;
  document.title = `${(element("title").textContent = files.join(" against "))} · carom`;
  about = `${programme.about} · ${programme.tickRate} Hz`;
  startTransport(link, programme);
  if (files.length < 2) return;
  element("comparison").hidden = false;
  element("report").replaceChildren(...report.trim().split("\n").map((line) => make(line.startsWith(" ") ? "code" : "b", line.trim())));
  element("parting").hidden = parting === null;
  element("parting").onclick = () => parting !== null && link.send("seek", parting);
  [a, b].forEach((scene, i) => {
    const id = `side-${"ab"[i]}`;
    element(id).textContent = files[i];
    toggle(id, (on) => {
      scene.visible = on;
      b.shownJoints = a.visible ? "none" : "ropes";
      b.restyle();
    });
  });
});
link.on("playback", (/** @type {Playback} */ now) => {
  ({ problem, selected } = now);
  setOn("contacts", now.contacts);
  showStatus();
});
link.on("inspections", (value) => ((inspections = value), showStatus()));
link.on("contacts", (value) => ((contacts = value), showStatus()));
link.on("apart", (/** @type {number[]} */ ids) => {
  const before = apart;
  apart = new Set(ids);
  b.restyle([...before, ...apart].filter((id) => before.has(id) !== apart.has(id)).flatMap((id) => b.body(id) ?? []));
  element("apart").textContent = ids.length > 0 ? `${counted(ids.length, "body differs", "bodies differ")} now` : "The tracks agree now";
});

a.onFrame = (redefined) => {
  if (!ready) {
    ready = true;
    staged = subject(a);
    view.camera.frame(closeUp(a), 0);
    a.style = plainStyle;
    b.style = otherStyle;
    requestAnimationFrame(() => link.send("ready"));
  }
  if (a.joints.length > 0) element("joints").hidden = false;
  if (!redefined) return;
  bodies = [...a.bodies()].length;
  showStatus();
};
b.onHit = () => {};
b.shownJoints = "none";

view.controls.onTap = (event) => {
  element("hint").hidden = true;
  link.send("select", view.pick(event, (_, { style }) => (style.opacity ?? 1) > 0.1)?.body.id ?? 0);
};
element("deselect").onclick = () => link.send("select", 0);
element("contacts").onclick = () => link.send("contacts", !isOn("contacts"));
element("fit").onclick = () => {
  const body = selectedBody();
  view.camera.frame(body ? widened(body.bounds(), body.reach * 4) : closeUp(a));
};
toggle("bounds", showStatus);
toggle("follow");
toggle("joints", (on) => (a.shownJoints = on ? "all" : "ropes"));
toggle("sleep", (on) => (a.dimSleepers = b.dimSleepers = on));
toggle("glass", () => [a, b].forEach((scene) => scene.restyle()));

/** @param {Painter} paint */
function drawOverlays(paint) {
  const stem = view.camera.distance * 0.012;
  for (const [x, y, z, nx, ny, nz] of contacts.points) {
    paint.segment([x, y, z], addScaled([x, y, z], [nx, ny, nz], stem), { colour: "#fff3a8", width: 1.5, onTop: true });
    paint.dot([x, y, z], { colour: "#ffe14d", width: 6, onTop: true });
  }
  let left = isOn("bounds") ? mostOutlined : 0;
  for (const body of (a.visible ? a : b).bodies()) {
    if (left-- <= 0) break;
    for (const shape of body.shapes) paint.bounds(body.boundsOf(shape), { colour: body.asleep ? "#7fa8ff" : "#6dffb0", width: 1.2, opacity: 0.85 });
  }
  left = a.visible && b.visible ? mostOutlined : 0;
  for (const id of apart) {
    const [mine, theirs] = [a.body(id), b.body(id)];
    if (left-- <= 0) break;
    if (mine && theirs) paint.line([mine.position, theirs.position], { colour: pink, width: 1.5, opacity: 0.8 });
    if (mine && apart.size <= 8) paint.dot(mine.position, { colour: pink, onTop: true }); // a first difference is too small to see
  }
}

view.onDraw = (paint) => {
  const body = selectedBody();
  drawOverlays(paint);
  if (!body) return;
  paint.bounds(body.bounds(), { colour: "#fff", width: 1.5, opacity: 0.9, onTop: true });
  if (isOn("follow")) view.camera.target = body.position;
};

// For tests, and for the browser's console.
Object.assign(window, { view, link });

import { Link, View } from "./carom/view.js";

const link = new Link();
const view = new View(/** @type {HTMLCanvasElement} */ (document.querySelector("canvas")));
const scene = view.add(link.scene("world"));

link.on("name", (name) => (/** @type {HTMLElement} */ (document.querySelector("output")).textContent = name));
view.controls.onTap = (event) => {
  const picked = view.pick(event);
  if (picked) link.send("tap", { body: picked.body.id, point: picked.point, normal: picked.normal });
};

Object.assign(window, { link, view, scene });

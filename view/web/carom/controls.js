import { addScaled, cross, scale } from "./maths.js";
/** @import { Camera } from "./camera.js" */

/** @typedef {"left" | "right" | "forward" | "back" | "turnLeft" | "turnRight" | "rise" | "sink" | "closer" | "farther"} Move */

/** Pixels that a press may wander and still be a tap. */
const tapSlop = 6;

/** Moves a camera by mouse, touch and keys. Dragging orbits; the right button, Shift or two fingers pan; the wheel or a pinch zooms. */
export class Controls {
  /** By KeyboardEvent.code. Replace it to give the keys other uses. @type {Record<string, Move>} */
  keys = {
    KeyA: "left", KeyD: "right", KeyW: "forward", KeyS: "back", KeyQ: "turnLeft", KeyE: "turnRight",
    KeyR: "rise", KeyF: "sink", Equal: "closer", Minus: "farther",
  };
  /** Return true to keep a press, and the drag that follows, from the camera. @type {(press: PointerEvent) => boolean} */
  claim = () => false;
  /** Called for a click or tap that was neither a drag nor claimed. @type {(release: PointerEvent) => void} */
  onTap = () => {};
  /** Whether the right button orbits too, for a page that claims the left. Shift or the middle button still pans. */
  rightOrbits = false;

  #camera;
  #canvas;
  /** @type {Map<number, PointerEvent>} */
  #pointers = new Map();
  /** The press that may yet be a tap. @type {PointerEvent | null} */
  #tap = null;
  /** @type {Set<string>} */
  #held = new Set();
  /** Keys pressed since the last frame, which count even if already released. @type {Set<string>} */
  #struck = new Set();

  /** @param {HTMLCanvasElement} canvas @param {Camera} camera */
  constructor(canvas, camera) {
    this.#camera = camera;
    this.#canvas = canvas;
    canvas.style.touchAction = "none";
    canvas.addEventListener("contextmenu", (event) => event.preventDefault());
    canvas.addEventListener("pointerdown", (event) => {
      canvas.setPointerCapture(event.pointerId);
      if (this.claim(event)) return;
      this.#pointers.set(event.pointerId, event);
      this.#tap = this.#pointers.size === 1 ? event : null;
    });
    canvas.addEventListener("pointermove", (event) => this.#drag(event));
    canvas.addEventListener("pointerup", (event) => this.#pointers.delete(event.pointerId) && this.#tap && this.onTap(event));
    canvas.addEventListener("pointercancel", (event) => this.#pointers.delete(event.pointerId));
    canvas.addEventListener("wheel", (event) => {
      event.preventDefault();
      camera.zoom(Math.exp(event.deltaY * (event.deltaMode ? 0.04 : event.ctrlKey ? 0.01 : 0.0012))); // lines, a trackpad's pinch, pixels
    }, { passive: false });
    addEventListener("keydown", (event) => isShortcut(event) && [this.#held, this.#struck].forEach((keys) => keys.add(event.code)));
    addEventListener("keyup", (event) => this.#held.delete(event.code));
    addEventListener("blur", () => this.#held.clear());
  }

  /** Gives a claimed pointer to the camera after all, as when a second finger lands. @param {PointerEvent} latest its last event */
  follow(latest) {
    this.#pointers.set(latest.pointerId, latest);
  }

  /** For the View. @param {number} seconds */
  advance(seconds) {
    const moves = new Set([...this.#held, ...this.#struck].map((code) => this.keys[code]).filter(Boolean)), camera = this.#camera;
    this.#struck.clear();
    if (moves.size === 0) return;
    /** @type {(less: Move, more: Move) => number} */
    const axis = (less, more) => (Number(moves.has(more)) - Number(moves.has(less))) * seconds;
    const { right } = camera.axes;
    camera.move(scale(addScaled(scale(right, axis("left", "right")), cross([0, 1, 0], right), axis("back", "forward")), camera.distance * 0.8));
    camera.orbit(axis("turnLeft", "turnRight") * 1.8, axis("sink", "rise") * 1.2);
    camera.zoom(Math.exp(axis("closer", "farther") * 1.5));
  }

  /** @param {PointerEvent} now */
  #drag(now) {
    const before = this.#pointers.get(now.pointerId), camera = this.#camera;
    if (!before || (this.#tap && apart(this.#tap, now) < tapSlop)) return;
    this.#tap = null;
    this.#pointers.set(now.pointerId, now);
    const x = now.clientX - before.clientX, y = now.clientY - before.clientY;
    const other = [...this.#pointers.values()].find((pointer) => pointer !== now);
    if (!other && (now.buttons === 1 || (this.rightOrbits && now.buttons === 2)) && !now.shiftKey) return camera.orbit(-x * 0.006, y * 0.006);
    if (other) camera.zoom(Math.max(apart(before, other), 1) / Math.max(apart(now, other), 1));
    const { right, up } = camera.axes, metres = ((other ? 1 : 2) * camera.spread[1] * camera.distance) / this.#canvas.clientHeight;
    camera.move(addScaled(scale(right, -x * metres), up, y * metres));
  }
}

/** @type {(a: PointerEvent, b: PointerEvent) => number} */
const apart = (a, b) => Math.hypot(a.clientX - b.clientX, a.clientY - b.clientY);

/** Whether a key is the page's to use: not the browser's, nor typed into a field. @param {KeyboardEvent} event */
export function isShortcut({ target, ctrlKey, metaKey, altKey }) {
  const fields = "textarea, select, [contenteditable], input:not([type=range], [type=checkbox], [type=radio])";
  return !ctrlKey && !metaKey && !altKey && !(target instanceof Element && target.matches(fields));
}

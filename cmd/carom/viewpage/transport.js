// The bar at the bottom, and the keys. Go owns the playback: these only ask, and show what it says.
import { isShortcut } from "./carom/view.js";
import { element, isOn, setOn } from "./dom.js";
/** @import { Link } from "./carom/view.js" */

/** As in view.go. @typedef {{files: string[], about: string, first: number, last: number, tickRate: number, report: string, parting: number | null}} Programme */
/** As in viewplay.go. @typedef {{tick: number, playing: boolean, speed: number, contacts: boolean, selected: number, problem: string}} Playback */

/** The button that each key presses. @type {Record<string, string>} */
const buttons = {
  Space: "play", KeyC: "contacts", KeyB: "bounds", KeyJ: "joints", KeyZ: "sleep", KeyG: "glass", KeyV: "fit",
  KeyT: "follow", Escape: "deselect", Digit1: "side-a", Digit2: "side-b", KeyX: "parting",
};

/** @param {Link} link @param {Programme} programme */
export function startTransport(link, { first, last, tickRate, parting }) {
  const timeline = /** @type {HTMLInputElement} */ (element("timeline")), speed = /** @type {HTMLSelectElement} */ (element("speed"));
  const share = (/** @type {number} */ tick) => `${(100 * (tick - first)) / Math.max(last - first, 1)}%`;
  let scrubbing = false;

  Object.assign(timeline, { min: first, max: last });
  if (parting !== null) timeline.style.setProperty("--parting", share(parting));
  timeline.onpointerdown = () => {
    scrubbing = true;
    link.send("play", false);
  };
  for (const end of ["pointerup", "pointercancel"]) addEventListener(end, () => (scrubbing = false));
  timeline.oninput = () => link.send("seek", timeline.valueAsNumber);
  speed.onchange = () => {
    link.send("speed", Number(speed.value));
    speed.blur(); // or it would keep the keys
  };
  element("play").onclick = () => link.send("play", !isOn("play"));
  element("back").onclick = () => link.send("step", -1);
  element("forward").onclick = () => link.send("step", 1);

  link.on("playback", (/** @type {Playback} */ now) => {
    if (!scrubbing) timeline.valueAsNumber = now.tick;
    timeline.style.setProperty("--played", share(now.tick));
    if (Number(speed.value) !== now.speed && document.activeElement !== speed) speed.value = String(now.speed);
    setOn("play", now.playing);
    element("tick").textContent = `${now.tick} / ${last}`;
    element("time").textContent = `${(now.tick / tickRate).toFixed(2)} s`;
  });

  /** @param {number} by */
  function changeSpeed(by) {
    const option = speed.options[speed.selectedIndex + by];
    if (option) link.send("speed", Number(option.value));
  }
  addEventListener("keydown", (event) => {
    const stride = event.shiftKey ? tickRate : 1;
    /** @type {Record<string, (() => void) | undefined>} */
    const actions = {
      ArrowLeft: () => link.send("step", -stride), ArrowRight: () => link.send("step", stride),
      Home: () => link.send("seek", first), End: () => link.send("seek", last),
      BracketLeft: () => changeSpeed(-1), BracketRight: () => changeSpeed(1),
    };
    const action = actions[event.code] ?? (event.code in buttons ? () => element(buttons[event.code]).click() : null);
    if (!action || !isShortcut(event)) return;
    event.preventDefault();
    action();
  });
}

import { isShortcut } from "./carom/view.js";

/** @type {(id: string) => HTMLElement} */
export const element = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/** An input, select or button. @type {(id: string) => HTMLInputElement} */
export const control = (id) => /** @type {HTMLInputElement} */ (element(id));

/** @type {(selector: string) => HTMLInputElement[]} */
export const all = (selector) => /** @type {HTMLInputElement[]} */ ([...document.querySelectorAll(selector)]);

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag @param {object} properties @param {(string | Node)[]} children @returns {HTMLElementTagNameMap[Tag]}
 */
export function make(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

/** Sets text, unless it is there already: that would end a selection. @type {(target: string | Element, text: string | number) => void} */
export function write(target, text) {
  const node = typeof target === "string" ? element(target) : target;
  if (node.textContent !== String(text)) node.textContent = String(text);
}

/** @type {(id: string, shown: unknown) => void} */
export function show(id, shown) {
  element(id).toggleAttribute("hidden", !shown);
}

/** Sets a field, unless the player is at it. @type {(field: HTMLInputElement, value: string | number) => void} */
export function fill(field, value) {
  if (field !== document.activeElement) field.value = String(value);
}

/** Whether a key is for the game, and not for a field or a focused button. @type {(event: KeyboardEvent) => boolean} */
export const isGameKey = (event) => isShortcut(event) && !(event.target instanceof HTMLButtonElement && ["Space", "Enter"].includes(event.code));

let toastTimer = 0;

/** @type {(text: string, bad?: boolean) => void} */
export function toast(text, bad = false) {
  write("toast", text);
  element("toast").classList.toggle("bad", bad);
  show("toast", true);
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => show("toast", false), 2500 + 50 * text.length);
}

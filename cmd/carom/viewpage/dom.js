/** @type {(id: string) => HTMLElement} */
export const element = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/** @type {(id: string) => boolean} */
export const isOn = (id) => element(id).ariaPressed === "true";

/** @type {(id: string, on: boolean) => void} */
export function setOn(id, on) {
  element(id).ariaPressed = String(on);
}

/** Makes a button a switch. @type {(id: string, changed?: (on: boolean) => void) => void} */
export function toggle(id, changed) {
  element(id).onclick = () => {
    setOn(id, !isOn(id));
    changed?.(isOn(id));
  };
}

/** @type {(tag: string, ...children: (string | Node)[]) => HTMLElement} */
export function make(tag, ...children) {
  const made = document.createElement(tag);
  made.append(...children);
  return made;
}

/** @type {(n: number, one: string, many: string) => string} */
export const counted = (n, one, many) => `${n.toLocaleString("en")} ${n === 1 ? one : many}`;

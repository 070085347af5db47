import { Frame } from "./frame.js";
import { Scene } from "./scene.js";

const taken = new Uint8Array();

/** The page's connection to the view.Server that served it. Make one, and set its handlers before the next await. */
export class Link {
  /** Called if the program ends or refuses a message. By default a notice covers the page. @type {(reason: string) => void} */
  onClose = showClosed;
  #socket = new WebSocket(new URL("../socket", import.meta.url).href.replace(/^http/, "ws"));
  /** @type {Map<string, ((value: any) => void)[]>} */
  #handlers = new Map();
  /** @type {Map<string, Scene>} */
  #scenes = new Map();
  /** @type {string[]} */
  #unsent = [];

  constructor() {
    const socket = this.#socket;
    socket.binaryType = "arraybuffer";
    socket.onopen = () => this.#unsent.splice(0).forEach((text) => socket.send(text));
    socket.onclose = (event) => this.onClose(event.reason);
    socket.onmessage = ({ data }) => {
      socket.send(taken);
      if (typeof data === "string") return this.#dispatch(data);
      const frame = new Frame(data);
      this.scene(frame.name).receive(frame);
    };
    // A page brought back by the Back button has lost its socket.
    addEventListener("pageshow", (event) => event.persisted && location.reload());
  }

  /** Calls handler with each value that Go publishes or emits under a name. @param {string} name @param {(value: any) => void} handler */
  on(name, handler) {
    this.#handlers.set(name, [...(this.#handlers.get(name) ?? []), handler]);
  }

  /** Sends a value to Server.Messages, as JSON. @param {string} name @param {unknown} value */
  send(name, value = null) {
    const text = `${name} ${JSON.stringify(value)}`;
    if (this.#socket.readyState === WebSocket.CONNECTING) this.#unsent.push(text);
    if (this.#socket.readyState === WebSocket.OPEN) this.#socket.send(text);
  }

  /** The page's copy of the Stream with this name. @param {string} name */
  scene(name) {
    const scene = this.#scenes.get(name) ?? new Scene();
    this.#scenes.set(name, scene);
    return scene;
  }

  /** @param {string} text */
  #dispatch(text) {
    const space = text.indexOf(" "), value = JSON.parse(text.slice(space));
    for (const handler of this.#handlers.get(text.slice(0, space)) ?? []) handler(value);
  }
}

/** @param {string} reason */
function showClosed(reason) {
  showNotice(reason ? `The program closed this page: ${reason}.` : "The program has ended. Start it again for a new page.");
}

/** Puts a message over the page, for a failure that ends it. @param {string} text */
export function showNotice(text) {
  const notice = Object.assign(document.createElement("div"), { className: "carom-notice", role: "alert", textContent: text });
  notice.style.cssText = `position: fixed; inset: 0; z-index: 1000; display: grid; place-items: center; padding: 2em; text-align: center;
    background: #0b1020d0; color: #fff; font: 500 18px/1.5 system-ui, sans-serif`;
  document.body.append(notice);
}

// Sounds, made on the spot.
import { element } from "./dom.js";

/** @type {AudioContext | undefined} */
let audio;
const button = element("sound");
button.ariaPressed = sessionStorage.getItem("sound") ?? "true";
button.onclick = () => sessionStorage.setItem("sound", (button.ariaPressed = String(button.ariaPressed !== "true")));

/** Plays a note that slides between two pitches, in hertz, and dies away. @type {(type: OscillatorType, from: number, to: number, seconds: number, wait?: number) => void} */
export function tone(type, from, to, seconds, wait = 0) {
  if (button.ariaPressed !== "true" || !navigator.userActivation.hasBeenActive) return; // A browser allows none before that.
  audio ??= new AudioContext();
  const start = audio.currentTime + wait, note = new OscillatorNode(audio, { type }), loudness = new GainNode(audio);
  note.frequency.setValueAtTime(from, start).exponentialRampToValueAtTime(to, start + seconds);
  loudness.gain.setValueAtTime(type === "sawtooth" ? 0.07 : 0.14, start).exponentialRampToValueAtTime(0.001, start + seconds);
  note.connect(loudness).connect(audio.destination);
  note.start(start);
  note.stop(start + seconds);
}

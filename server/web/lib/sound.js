// A few short tones, made on the spot.

import { recall, remember } from "./storage.js";

/** Each as its notes, in hertz. */
const TUNES = { move: [420], start: [440, 660], notice: [740], win: [523, 659, 784], end: [392, 330] };

/** @type {AudioContext | undefined} */
let context;

export function isSoundOn() {
  return recall("sound") !== "off";
}

/** @param {boolean} isOn */
export function setSound(isOn) {
  remember("sound", isOn ? "on" : "off");
}

/** Browsers let a page make sound only once the user has touched it. */
export function allowSound() {
  if (!isSoundOn() || !window.AudioContext) return;
  context ??= new AudioContext();
  context.resume().catch(() => (context = undefined));
}

/** @param {keyof typeof TUNES} tune */
export function play(tune) {
  if (!isSoundOn() || context?.state !== "running") return;
  for (const [index, frequency] of TUNES[tune].entries()) {
    const start = context.currentTime + 0.11 * index;
    const [tone, volume] = [new OscillatorNode(context, { frequency, type: "triangle" }), new GainNode(context)];
    volume.gain.setValueAtTime(0.16, start);
    volume.gain.exponentialRampToValueAtTime(0.001, start + (tune === "move" ? 0.08 : 0.25));
    tone.connect(volume).connect(context.destination);
    tone.start(start);
    tone.stop(start + 0.25);
  }
}

// Sound effects, synthesised with the Web Audio API so that there are no audio files to fetch.

import { getStored, setStored } from "./storage.js";

/** The notes of each sound, in hertz. */
const SOUNDS = { move: [420], start: [440, 660], notice: [740], win: [523, 659, 784], end: [392, 330] };

/** @type {AudioContext | undefined} */
let audioContext;

export function isSoundOn() {
  return getStored("sound") !== "off";
}

/** @param {boolean} isOn */
export function setSoundOn(isOn) {
  setStored("sound", isOn ? "on" : "off");
}

/** Starts the audio context. Call it from a click or a key press, since browsers allow audio only after one. */
export function unlockAudio() {
  if (!isSoundOn() || !window.AudioContext) return;
  audioContext ??= new AudioContext();
  audioContext.resume().catch(() => (audioContext = undefined));
}

/** @param {keyof typeof SOUNDS} sound */
export function playSound(sound) {
  if (!isSoundOn() || audioContext?.state !== "running") return;
  for (const [index, frequency] of SOUNDS[sound].entries()) {
    const start = audioContext.currentTime + 0.11 * index;
    const tone = new OscillatorNode(audioContext, { frequency, type: "triangle" });
    const volume = new GainNode(audioContext);
    volume.gain.setValueAtTime(0.16, start);
    volume.gain.exponentialRampToValueAtTime(0.001, start + (sound === "move" ? 0.08 : 0.25));
    tone.connect(volume).connect(audioContext.destination);
    tone.start(start);
    tone.stop(start + 0.25);
  }
}

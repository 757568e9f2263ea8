// The services that use the loudspeaker and the microphone.
import { element } from "../shared/dom.js";
import { ServiceError, Sheet } from "./services-sheet.js";

/** @typedef {import("./services-sheet.js").RunningTask} RunningTask */

/** @type {Record<string, [hertz: number, seconds: number][]>} */
const TUNES = {
  beep: [[880, 0.2]],
  chime: [[659, 0.18], [831, 0.18], [988, 0.5]],
  alarm: [[988, 0.25], [740, 0.25], [988, 0.25], [740, 0.25], [988, 0.25], [740, 0.25]],
};
/** Sound that has not started after this many milliseconds is waiting for a tap. */
const START_TIME = 1000;
const MICROPHONE_FAULTS = new Map([
  ["NotAllowedError", new ServiceError("declined", "The browser denied the microphone. Allow it for this site.")],
  ["NotFoundError", new ServiceError("unsupported", "The phone has no microphone.")],
]);

/** @type {AudioContext | null} Kept, because a browser that wants a tap wants it once for each context. */
let shared = null;
let playing = 0;
let recording = 0;

/** @param {number} milliseconds */
const pause = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));

/** An iPhone's silent switch mutes a page that names no kind of sound, and `playback` would bar the microphone. */
function nameSound() {
  const session = /** @type {{audioSession?: {type: string}}} */ (/** @type {unknown} */ (navigator)).audioSession;
  if (session) session.type = recording > 0 ? "play-and-record" : playing > 0 ? "playback" : "auto";
}

/**
 * Lets the audio hardware rest again afterwards.
 * @template T
 * @param {(audio: AudioContext) => Promise<T>} work
 */
async function withAudio(work) {
  if (!window.AudioContext) throw new ServiceError("unsupported", "The phone's browser cannot play sound.");
  const audio = (shared = shared || new AudioContext());
  playing++;
  nameSound();
  try {
    return await work(audio);
  } finally {
    if (--playing === 0) audio.suspend();
    nameSound();
  }
}

/**
 * @param {{name: string}} given
 * @param {RunningTask} task
 */
export function sound({ name }, task) {
  return withAudio(async (audio) => {
    await Promise.race([audio.resume(), pause(START_TIME)]);
    if (audio.state !== "running") {
      const choices = { yes: "Play", no: "Not now", onAgree: () => audio.resume() };
      await Sheet.during(task, (sheet) => sheet.ask("Play a sound?", ["The browser wants a tap first."], choices));
    }
    if (!task.signal.aborted) await playTune(audio, TUNES[name]);
    return {};
  });
}

/**
 * @param {AudioContext} audio
 * @param {[number, number][]} notes
 */
function playTune(audio, notes) {
  const [voice, volume] = [audio.createOscillator(), audio.createGain()];
  let time = audio.currentTime;
  for (const [hertz, seconds] of notes) {
    voice.frequency.setValueAtTime(hertz, time);
    volume.gain.setValueAtTime(0.6, time);
    time += seconds;
    volume.gain.exponentialRampToValueAtTime(0.02, time);
  }
  voice.connect(volume).connect(audio.destination);
  voice.start();
  voice.stop(time);
  return new Promise((resolve) => (voice.onended = resolve));
}

/**
 * @param {{seconds: number}} given
 * @param {RunningTask} task
 */
export function record({ seconds }, task) {
  if (!navigator.mediaDevices || !window.MediaRecorder) {
    throw new ServiceError("unsupported", "The phone's browser cannot record.");
  }
  return withAudio((audio) =>
    Sheet.during(task, async (sheet) => {
      const terms = `The host asks to record for ${seconds} s and play it back. The sound stays on this phone.`;
      await sheet.ask("Use the microphone?", [terms], { yes: "Allow", no: "Decline", onAgree: () => audio.resume() });
      const recorded = await capture(seconds, sheet);
      // Decoding it here needs no blob address, which the content security policy would refuse.
      const samples = await audio.decodeAudioData(await recorded.arrayBuffer()).catch(() => {
        throw new ServiceError("declined", "The recording ended before it held any sound.");
      });
      await playBack(audio, samples, sheet);
      const peak = samples.getChannelData(0).reduce((loudest, sample) => Math.max(loudest, Math.abs(sample)), 0);
      return { seconds: Number(samples.duration.toFixed(2)), peak: Number(Math.min(peak, 1).toFixed(3)) };
    })
  );
}

/**
 * @param {number} seconds
 * @param {Sheet} sheet
 */
async function capture(seconds, sheet) {
  recording++;
  nameSound();
  const opening = navigator.mediaDevices.getUserMedia({ audio: true }).catch((error) => {
    throw MICROPHONE_FAULTS.get(error.name) || error;
  });
  try {
    const recorder = new MediaRecorder(await sheet.waitFor("Opening the microphone", opening));
    /** @type {Promise<Blob>} */
    const recorded = new Promise((resolve) => (recorder.ondataavailable = ({ data }) => resolve(data)));
    const lamp = element("div", { class: "recording" }, element("span"));
    lamp.style.setProperty("--length", `${seconds}s`);
    const stopped = sheet.show("Recording", [lamp, `It ends by itself after ${seconds} s.`], "Stop");
    recorder.start();
    await Promise.race([pause(seconds * 1000), stopped, recorded, sheet.withdrawn]);
    if (recorder.state !== "inactive") recorder.stop();
    return recorded;
  } finally {
    // Also if the browser grants it only after the task has ended.
    const closing = opening.then((stream) => stream.getTracks().forEach((track) => track.stop()));
    closing.catch(() => null).then(() => {
      recording--;
      nameSound();
    });
  }
}

/**
 * @param {AudioContext} audio
 * @param {AudioBuffer} samples
 * @param {Sheet} sheet
 */
async function playBack(audio, samples, sheet) {
  const source = audio.createBufferSource();
  source.buffer = samples;
  source.connect(audio.destination);
  const ended = new Promise((resolve) => (source.onended = resolve));
  source.start();
  try {
    await Promise.race([ended, sheet.show("Playing it back", ["The microphone is off."], "Skip"), sheet.withdrawn]);
  } finally {
    source.stop();
  }
}

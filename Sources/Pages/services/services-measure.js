// Times the frames that the page sends anyway, so that measuring presses and moves nothing.
import { ServiceError } from "./services-sheet.js";

/** How long the last answers are waited for, in milliseconds. */
const GRACE = 1000;
/** Keeps the reply within what the host takes. */
const MOST_FRAMES = 5000;

/**
 * @param {{seconds: number}} given
 * @param {import("./services-sheet.js").RunningTask} task
 */
export async function measure({ seconds }, { signal, session }) {
  if (session.observer) throw new ServiceError("busy", "The phone is measuring already. Wait until it is done.");
  /** @type {Map<number, number>} When each unanswered frame left, by sequence number. */
  const waiting = new Map();
  /** @type {number[]} */
  const roundTripsMs = [];
  const end = performance.now() + 1000 * seconds;
  session.observer = {
    sent(sequence, now) {
      if (now < end && waiting.size + roundTripsMs.length < MOST_FRAMES) waiting.set(sequence, now);
    },
    answered(sequence, now) {
      const sentAt = waiting.get(sequence);
      if (sentAt !== undefined) roundTripsMs.push(Math.round(100 * (now - sentAt)) / 100);
      waiting.delete(sequence);
    },
  };
  /** @type {Record<string, number>} */
  const samples = { deviceorientation: 0, devicemotion: 0 };
  /** @param {any} event A browser without the sensor sends one event, of nulls. */
  const count = (event) => {
    if (performance.now() < end && Number.isFinite((event.rotationRate || event).beta)) samples[event.type]++;
  };
  for (const kind of Object.keys(samples)) window.addEventListener(kind, count);

  while (!signal.aborted && performance.now() < end + (waiting.size > 0 ? GRACE : 0)) {
    await new Promise((resolve) => setTimeout(resolve, 100));
  }
  for (const kind of Object.keys(samples)) window.removeEventListener(kind, count);
  session.observer = null;

  if (roundTripsMs.length === 0) {
    throw new ServiceError("failed", "No frame of the phone was answered. Tap Start on it, and try again.");
  }
  const sensorRate = Math.max(...Object.values(samples)) / seconds;
  return { frames: waiting.size + roundTripsMs.length, roundTripsMs, sensorRate };
}

// What the host can ask of this phone: a handler for each of its `phone.*` services.
import { element, messageOf } from "../shared/dom.js";
import { record, sound } from "./services-audio.js";
import { measure } from "./services-measure.js";
import { ServiceError, Sheet } from "./services-sheet.js";

/** @typedef {import("./services-sheet.js").RunningTask} RunningTask */

/** @type {Record<string, (given: any, task: RunningTask) => Promise<object>>} */
export const HANDLERS = { vibrate, sound, location: locate, pick, record, measure };

/** In milliseconds. An older position is passed over. */
const FRESH = 4000;
const PICKERS = {
  date: { type: "date", title: "Pick a date", part: [0, 10], max: "9999-12-31" },
  time: { type: "time", title: "Pick a time", part: [11, 16], max: "23:59" },
  datetime: { type: "datetime-local", title: "Pick a date and time", part: [0, 16], max: "9999-12-31T23:59" },
};

/**
 * Never rejects.
 * @param {string} service
 * @param {object} given
 * @param {RunningTask} task
 * @returns {Promise<{result: object} | {error: import("../shared/host.js").Failure}>}
 */
export async function serve(service, given, task) {
  try {
    if (task.signal.aborted) throw new ServiceError("failed", "The host no longer waits.");
    if (!HANDLERS[service]) throw new ServiceError("unsupported", "The phone's page is outdated. Reload it.");
    return { result: await HANDLERS[service](given, task) };
  } catch (error) {
    if (error instanceof ServiceError) return { error: { code: error.code, message: error.message } };
    return { error: { code: "failed", message: `The phone failed: ${messageOf(error)}` } };
  }
}

/**
 * @param {{pattern: number[]}} given
 * @param {RunningTask} task
 */
async function vibrate({ pattern }, task) {
  if (!navigator.vibrate) throw new ServiceError("unsupported", "The phone's browser cannot vibrate.");
  if (navigator.vibrate(pattern)) return {};
  const choices = { yes: "Vibrate", no: "Not now" };
  await Sheet.during(task, (sheet) => sheet.ask("Vibrate?", ["The browser wants a tap first."], choices));
  if (!navigator.vibrate(pattern)) throw new ServiceError("unsupported", "The phone's browser will not vibrate.");
  return {};
}

/**
 * @param {object} _
 * @param {RunningTask} task
 */
function locate(_, task) {
  if (!navigator.geolocation) throw new ServiceError("unsupported", "The phone's browser cannot tell its location.");
  return Sheet.during(task, async (sheet) => {
    const terms = "The host asks where this phone is. It is told once, and you see what it gets.";
    await sheet.ask("Share your location?", [terms], { yes: "Allow", no: "Decline" });
    const { coords, timestamp } = await freshPosition(sheet);
    const { latitude, longitude, altitude, accuracy } = coords;
    const facts = {
      Latitude: `${latitude.toFixed(5)}°`,
      Longitude: `${longitude.toFixed(5)}°`,
      Altitude: altitude === null ? "Unknown" : `${Math.round(altitude)} m`,
      Accuracy: `${Math.round(accuracy)} m`,
    };
    const rows = Object.entries(facts).flatMap(([name, value]) => [element("dt", {}, name), element("dd", {}, value)]);
    sheet.leaveUp("Location shared", [element("dl", {}, ...rows)]);
    return { latitude, longitude, altitude, accuracy, ageMs: Math.max(0, Math.round(Date.now() - timestamp)) };
  });
}

/** @param {Sheet} sheet */
async function freshPosition(sheet) {
  let watch = 0;
  /** @type {Promise<GeolocationPosition>} */
  const found = new Promise((resolve, reject) => {
    const denied = new ServiceError("declined", "The browser denied the location. Allow it for this site.");
    watch = navigator.geolocation.watchPosition(
      (position) => Date.now() - position.timestamp < FRESH && resolve(position),
      // Any other fault may pass, as when the phone comes out from under a roof.
      (error) => error.code === error.PERMISSION_DENIED && reject(denied),
      { enableHighAccuracy: true, maximumAge: 0 }
    );
  });
  try {
    return await sheet.waitFor("Finding your location", found);
  } finally {
    navigator.geolocation.clearWatch(watch);
  }
}

/**
 * @param {{kind: keyof PICKERS, prompt?: string}} given
 * @param {RunningTask} task
 */
function pick({ kind, prompt }, task) {
  const { type, title, part, max } = PICKERS[kind];
  const input = element("input", { type, max, required: "", "aria-label": title });
  if (input.type !== type) throw new ServiceError("unsupported", `The phone's browser has no ${kind} picker.`);
  const localNow = new Date(Date.now() - new Date().getTimezoneOffset() * 60000);
  input.value = localNow.toISOString().slice(...part);
  return Sheet.during(task, async (sheet) => {
    await sheet.ask(title, prompt ? [prompt, input] : [input], { yes: "Send", no: "Cancel" });
    return { value: input.value };
  });
}

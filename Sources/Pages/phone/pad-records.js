// What frames tell a gamepad besides its controls: two fingers on its touchpad, and the phone's battery.
import { clamp } from "../shared/analogue.js";
import { RecordType } from "../shared/frame.js";

/**
 * @typedef {object} Finger
 * @property {number} id
 * @property {import("../shared/analogue.js").Point} place From 0 to 1.
 * @property {boolean} isLifted
 * @property {number} since The first frame that showed it, or Infinity.
 * @property {boolean} isConfirmed
 */

const LIFTED = [128, 0, 0, 0, 0];

export class PadRecords {
  constructor() {
    /** @type {(Finger | null)[]} One that has lifted stays until the host has seen it. */
    this.fingers = [null, null];
    this.landings = 0;
    /** @type {{level: number, charging: boolean} | null} The browser keeps it up to date. */
    this.battery = null;
    /** Whether the host has given this player a gamepad, and knows records. */
    this.isWanted = false;
    // Only Chromium tells.
    const browser = /** @type {Navigator & {getBattery?: () => Promise<any>}} */ (navigator);
    if (browser.getBattery) browser.getBattery().then((battery) => (this.battery = battery), () => null);
  }

  /**
   * @param {Finger["place"]} place
   * @returns {Finger | null} Null for a third one.
   */
  land(place) {
    const free = this.fingers.indexOf(null);
    if (free < 0) return null;
    const id = ++this.landings % 128;
    return (this.fingers[free] = { id, place, isLifted: false, since: Infinity, isConfirmed: false });
  }

  /**
   * @param {Finger} finger
   * @param {boolean} lingers Whether the host is to see it once more first.
   */
  lift(finger, lingers) {
    Object.assign(finger, { isLifted: true }, lingers && { since: Infinity, isConfirmed: false });
    this.sweep();
  }

  /**
   * @param {number} sequence Of the frame that is being made.
   * @returns {import("../shared/frame.js").FrameRecord[]}
   */
  forFrame(sequence) {
    const { battery, fingers } = this;
    const records = [];
    if (battery && this.isWanted) {
      records.push({ type: RecordType.battery, bytes: [Math.round(100 * battery.level), Number(battery.charging)] });
    }
    for (const finger of fingers) if (finger) finger.since = Math.min(finger.since, sequence);
    if (fingers.some(Boolean)) {
      const bytes = fingers.flatMap((finger) => (finger ? bytesOf(finger) : LIFTED));
      records.push({ type: RecordType.touches, bytes });
    }
    return records;
  }

  /**
   * @param {import("../shared/frame.js").Ack} ack
   * @returns {boolean} Whether a finger has now gone, of which the host should hear at once.
   */
  acknowledge({ sequence, gamepad, time }) {
    this.isWanted = gamepad !== 0 && time !== undefined;
    for (const finger of this.fingers) if (finger && sequence >= finger.since) finger.isConfirmed = true;
    return this.sweep();
  }

  /** @returns {boolean} Whether any finger has gone. */
  sweep() {
    const before = this.fingers;
    this.fingers = before.map((finger) => (finger && finger.isLifted && finger.isConfirmed ? null : finger));
    return before.some((finger, i) => finger !== this.fingers[i]);
  }
}

/** @param {Finger} finger */
function bytesOf({ id, place }) {
  const [x, y] = [place.x, place.y].map((part) => Math.round(0xffff * clamp(part, 0, 1)));
  return [id, x & 0xff, x >> 8, y & 0xff, y >> 8];
}

// What the touchpads have done besides moving, since the session began. Frames carry sums, so a lost one loses none.
import { RecordType } from "../shared/frame.js";

/**
 * @typedef {object} Gesture
 * @property {number} [right] Scrolling, in 120ths of a notch.
 * @property {number} [up]
 * @property {number} [zoom] Notches inward.
 * @property {number} [rightClicks]
 * @property {number} [landings] A finger that lands shakes the phone, so the host steadies the pointer.
 */

const NONE = [0, 0, 0, 0, 0];

export class GestureSums {
  constructor() {
    this.session = 0;
    /** In the order of their record. */
    this.sums = NONE;
  }

  /**
   * @param {Gesture} gesture
   * @param {number} session While that is 0, nothing is kept for later.
   */
  add({ right = 0, up = 0, zoom = 0, rightClicks = 0, landings = 0 }, session) {
    const before = session === this.session ? this.sums : NONE;
    this.sums = [right, up, zoom, rightClicks, landings].map((step, index) => before[index] + step);
    this.session = session;
  }

  /**
   * @param {number} session
   * @returns {import("../shared/frame.js").FrameRecord[]}
   */
  records(session) {
    if (session === 0 || session !== this.session) return [];
    const [right, up, ...counts] = this.sums.map(Math.round);
    const bytes = [right, right >> 8, up, up >> 8, ...counts].map((byte) => byte & 0xff);
    return [{ type: RecordType.gestures, bytes }];
  }
}

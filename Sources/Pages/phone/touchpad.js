// A touchpad: sliding moves the mouse, and a short tap clicks. Times are milliseconds, passed in.

/** @typedef {import("../shared/analogue.js").Point} Point */

/** A touch that stays within both of these is a click. */
const TAP = { milliseconds: 300, pixels: 8 };
const COUNTS_PER_PIXEL = 2;
const REST = { x: 0, y: 0 };

export class Touchpad {
  /**
   * @param {number} control
   * @param {import("./player.js").Player} player
   */
  constructor(control, player) {
    this.control = control;
    this.player = player;
    /** @type {Map<number, {point: Point, landedAt: number, travel: number}>} The last one steers. */
    this.touches = new Map();
  }

  /**
   * @param {number} id
   * @param {Point} point
   * @param {number} time
   */
  land(id, point, time) {
    this.touches.set(id, { point, landedAt: time, travel: 0 });
    // The host measures the travel from the first value that it gets.
    this.player.slide(this.control, REST, true);
  }

  /**
   * @param {number} id
   * @param {Point} point
   * @param {number} _time
   */
  move(id, point, _time) { // eslint-disable-line no-unused-vars
    const touch = this.touches.get(id);
    if (!touch) return;
    const [dx, dy] = [point.x - touch.point.x, point.y - touch.point.y];
    Object.assign(touch, { point, travel: touch.travel + Math.hypot(dx, dy) });
    if (id !== [...this.touches.keys()].pop()) return;
    this.player.slide(this.control, { x: COUNTS_PER_PIXEL * dx, y: COUNTS_PER_PIXEL * dy }, false);
  }

  /**
   * @param {number} id
   * @param {number} time Left out for a touch that is cut short, which is no tap.
   */
  lift(id, time = Infinity) {
    const touch = this.touches.get(id);
    if (!touch) return;
    this.touches.delete(id);
    this.player.slide(this.control, REST, true);
    if (this.touches.size > 0 || time - touch.landedAt >= TAP.milliseconds || touch.travel >= TAP.pixels) return;
    this.player.set(this.control, true);
    this.player.set(this.control, false);
  }

  cancel() {
    this.touches.clear();
  }
}

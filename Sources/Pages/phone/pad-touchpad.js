// A gamepad's touchpad: the game sees where two fingers are, and a short tap clicks. Times are milliseconds, passed in.

/** @typedef {{x: number, y: number, width: number, height: number}} Spot In pixels, on a touchpad of that size. */

/** A touch that stays within both of these is a click. */
const TAP = { milliseconds: 300, pixels: 8 };

export class PadTouchpad {
  /**
   * @param {number} control
   * @param {import("./player.js").Player} player
   */
  constructor(control, player) {
    this.control = control;
    this.player = player;
    /** @type {Map<number, {finger: import("./pad-records.js").Finger, origin: Spot, tapUntil: number}>} By pointer. */
    this.touches = new Map();
  }

  /**
   * @param {number} id
   * @param {Spot} spot
   * @param {number} time
   */
  land(id, spot, time) {
    const finger = this.player.padRecords.land(placeOf(spot));
    if (!finger) return;
    this.touches.set(id, { finger, origin: spot, tapUntil: time + TAP.milliseconds });
    this.player.send(true);
  }

  /**
   * @param {number} id
   * @param {Spot} spot
   */
  move(id, spot) {
    const touch = this.touches.get(id);
    if (!touch) return;
    touch.finger.place = placeOf(spot);
    if (Math.hypot(spot.x - touch.origin.x, spot.y - touch.origin.y) >= TAP.pixels) touch.tapUntil = -Infinity;
    this.player.send();
  }

  /**
   * @param {number} id
   * @param {number} time Left out for a touch that is cut short, which is no tap.
   */
  lift(id, time = Infinity) {
    const touch = this.touches.get(id);
    if (!touch) return;
    this.touches.delete(id);
    const isTap = time < touch.tapUntil;
    // Games tell a click on the left from one on the right by the finger, so that stays for the click.
    this.player.padRecords.lift(touch.finger, isTap);
    if (isTap) for (const down of [true, false]) this.player.set(this.control, down);
    else this.player.send(true);
  }

  cancel() {
    for (const { finger } of this.touches.values()) this.player.padRecords.lift(finger, false);
    this.touches.clear();
  }
}

/** @param {Spot} spot */
function placeOf({ x, y, width, height }) {
  return { x: x / width, y: y / height };
}

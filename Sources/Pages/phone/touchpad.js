// Reads the fingers on one touchpad as a laptop does. Points are in pixels, and times in milliseconds.

/**
 * @typedef {import("../shared/analogue.js").Point} Point
 * @typedef {{at: Point, from: Point, travel: number}} Finger `from` is where it was when the latest finger landed.
 */

/** A touch that stays within both of these is a tap. */
const TAP = { milliseconds: 300, pixels: 8 };
/** A tap keeps the button down this long, so that a finger which comes back drags, and makes no double click. */
const DRAG_WAIT = 220;
const COUNTS_PER_PIXEL = 2;
/** A wheel's notch has 120 steps. */
const STEPS_PER_PIXEL = 4;
/** The change in two fingers' distance that makes them a pinch, and the factor for each notch of it. */
const PINCH = { pixels: 24, factor: 1.2 };

export class Touchpad {
  /**
   * @param {number} control
   * @param {Pick<import("./player.js").Player, "set" | "slide" | "gesture">} player
   */
  constructor(control, player) {
    this.control = control;
    this.player = player;
    /** @type {Map<number, Finger>} */
    this.fingers = new Map();
    /** @type {"move" | "drag" | "undecided" | "scroll" | "pinch"} What they do, until the last has lifted. */
    this.gesture = "move";
    /** When the first landed, while they may still be a tap. */
    this.tapBegan = -Infinity;
    this.releaseTimer = 0;
    this.lastMoved = NaN;
    /** A scroll that begins along one axis keeps to it. */
    this.axes = { x: 1, y: 1 };
    /** The fingers' distance at the last notch. */
    this.spread = 0;
  }

  /**
   * @param {number} id
   * @param {Point} point
   * @param {number} time
   */
  land(id, { x, y }, time) {
    if (this.fingers.size === 0) {
      this.gesture = this.releaseTimer ? "drag" : "move";
      this.tapBegan = time;
      this.stopTimer();
      this.player.gesture({ landings: 1 });
    } else if (this.gesture !== "drag" || this.isTap(time)) {
      if (this.gesture === "drag") this.player.set(this.control, false);
      this.gesture = "undecided";
      this.lastMoved = NaN;
    }
    this.fingers.set(id, { at: { x, y }, from: { x, y }, travel: 0 });
    if (this.fingers.size > 2) this.tapBegan = -Infinity;
    for (const finger of this.fingers.values()) finger.from = finger.at;
  }

  /**
   * @param {number} id
   * @param {Point} point
   */
  move(id, { x, y }) {
    const finger = this.fingers.get(id);
    if (!finger || (x === finger.at.x && y === finger.at.y)) return;
    const step = minus({ x, y }, finger.at);
    finger.at = { x, y };
    finger.travel += length(step);
    if (finger.travel >= TAP.pixels) this.tapBegan = -Infinity;
    if (this.gesture === "move" || this.gesture === "drag") {
      this.player.slide(this.control, { x: COUNTS_PER_PIXEL * step.x, y: COUNTS_PER_PIXEL * step.y });
    } else if (this.fingers.size === 2) {
      const [one, other] = this.fingers.values();
      if (this.gesture === "scroll") this.scroll(step);
      else if (this.gesture === "pinch") this.pinch(one, other);
      else this.decide(one, other, this.lastMoved === id);
    }
    this.lastMoved = id;
  }

  /**
   * @param {number} id
   * @param {number} time Left out for a touch that is cut short, which is no tap.
   */
  lift(id, time = Infinity) {
    if (!this.fingers.delete(id)) return;
    if (!this.isTap(time)) this.tapBegan = -Infinity;
    if (this.fingers.size > 0) return;
    if (this.gesture === "drag") this.player.set(this.control, false);
    if (!this.isTap(time)) return;
    if (this.gesture === "move" || this.gesture === "drag") {
      this.player.set(this.control, true);
      this.releaseTimer = setTimeout(() => this.release(), DRAG_WAIT);
    } else {
      this.player.gesture({ rightClicks: 1 });
    }
  }

  /** For a change of profile, at which the host releases the button by itself. */
  cancel() {
    this.stopTimer();
    this.fingers.clear();
  }

  release() {
    this.releaseTimer = 0;
    this.player.set(this.control, false);
  }

  stopTimer() {
    clearTimeout(this.releaseTimer);
    this.releaseTimer = 0;
  }

  /** @param {number} time */
  isTap(time) {
    return time - this.tapBegan < TAP.milliseconds;
  }

  /**
   * @param {Finger} one
   * @param {Finger} other
   * @param {boolean} hasOtherRested Fingers are told of in turn, so one that has not moved may be about to.
   */
  decide(one, other, hasOtherRested) {
    const [a, b] = [minus(one.at, one.from), minus(other.at, other.from)];
    const bothMove = Math.min(length(a), length(b)) >= TAP.pixels;
    this.spread = length(minus(one.from, other.from));
    if (bothMove && a.x * b.x + a.y * b.y > (length(a) * length(b)) / 2) {
      const sum = { x: a.x + b.x, y: a.y + b.y };
      const [across, down] = [Math.abs(sum.x), Math.abs(sum.y)];
      this.axes = { x: Number(2 * across > down), y: Number(2 * down > across) };
      this.gesture = "scroll";
      this.scroll(sum);
    } else if (bothMove || hasOtherRested) {
      if (Math.abs(length(minus(one.at, other.at)) - this.spread) < PINCH.pixels) return;
      this.gesture = "pinch";
      this.pinch(one, other);
    }
  }

  /** @param {Point} step Of one finger, which moves their middle by half as much. The picture follows them. */
  scroll(step) {
    const scale = STEPS_PER_PIXEL / 2;
    this.player.gesture({ right: -scale * step.x * this.axes.x, up: scale * step.y * this.axes.y });
  }

  /**
   * @param {Finger} one
   * @param {Finger} other
   */
  pinch(one, other) {
    const ratio = Math.max(length(minus(one.at, other.at)), PINCH.pixels) / Math.max(this.spread, PINCH.pixels);
    const zoom = Math.trunc(Math.log(ratio) / Math.log(PINCH.factor));
    if (zoom === 0) return;
    this.spread = Math.max(this.spread, PINCH.pixels) * PINCH.factor ** zoom;
    this.player.gesture({ zoom });
  }
}

/**
 * @param {Point} a
 * @param {Point} b
 */
function minus(a, b) {
  return { x: a.x - b.x, y: a.y - b.y };
}

/** @param {Point} point */
function length({ x, y }) {
  return Math.hypot(x, y);
}

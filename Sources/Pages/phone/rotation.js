// Which way up the picture is. Play latches it, because browsers turn theirs at a tilt that aiming and steering need.

/** @typedef {"sideways" | "upright" | "any"} Shape */

/** The casing's side must rise this steeply, as a sine, before gravity says how it is held. */
const CLEAR_SLOPE = 0.4;

export class Rotation {
  constructor() {
    /** @type {number | null} */
    this.latched = null;
    /** @type {Shape} */
    this.shape = "any";
    /** @type {number | null} How gravity says that the phone is held, where it says so clearly. */
    this.held = null;
    /** A latch that was made before the sensors spoke is corrected by their first word. */
    this.isGuess = false;
    this.knowsGravity = false;
    /** @type {(() => void)[]} */
    this.listeners = [];
    const tell = () => this.tell();
    window.addEventListener("resize", tell);
    window.addEventListener("orientationchange", tell);
    if (screen.orientation) screen.orientation.addEventListener("change", tell);
  }

  /** How far the casing is turned anticlockwise under the picture, in quarter turns. */
  get turns() {
    return this.latched === null ? browserTurns() : this.latched;
  }

  /** How far the page must turn itself clockwise, in quarter turns, because the browser's picture differs. */
  get pageTurns() {
    return (this.turns - browserTurns()) & 3;
  }

  /** Whether the picture is wider than tall, once the page has turned itself. */
  get isSideways() {
    return isSidewaysAt(this.turns);
  }

  /** @param {() => void} listener Called whenever any of the three above may have changed. */
  onChange(listener) {
    this.listeners.push(listener);
  }

  /**
   * Keeps the picture as the phone is held now. A later call changes it only if it does not have the shape.
   * @param {Shape} shape
   */
  latch(shape = "any") {
    this.shape = shape;
    if (this.latched !== null && this.fits(this.latched)) return;
    this.isGuess = !this.knowsGravity;
    this.turnTo([this.held, browserTurns(), ...this.choices()]);
  }

  /** Turns the picture to how the phone is held, or if it is so already, to the next way. */
  rotate() {
    const choices = this.choices();
    this.isGuess = false;
    this.turnTo([this.held === this.turns ? null : this.held, choices[choices.indexOf(this.turns) + 1], choices[0]]);
  }

  /** Follows the browser again. */
  release() {
    this.latched = null;
    this.shape = "any";
    this.isGuess = false;
    this.tell();
  }

  /** @param {number[] | null} up The way to the sky in the casing's axes, or null while the sensors are off. */
  feel(up) {
    this.knowsGravity = up !== null;
    this.held = up && heldTurns(up);
    if (!up || !this.isGuess) return;
    this.isGuess = false;
    // A browser that has turned its picture has followed the hand. One that has not may be locked.
    if (browserTurns() === 0) this.turnTo([this.held, this.latched]);
  }

  /** @param {(number | null | undefined)[]} wishes The first that has the shape wins. */
  turnTo(wishes) {
    const found = wishes.find((turns) => typeof turns === "number" && this.fits(turns));
    if (typeof found !== "number" || found === this.latched) return;
    this.latched = found;
    this.tell();
  }

  /** Upside down is a choice only where the shape would leave just one. */
  choices() {
    return (this.shape === "any" ? [0, 1, 3] : [0, 1, 3, 2]).filter((turns) => this.fits(turns));
  }

  /** @param {number} turns */
  fits(turns) {
    return this.shape === "any" || isSidewaysAt(turns) === (this.shape === "sideways");
  }

  tell() {
    for (const listener of this.listeners) listener();
  }
}

function browserTurns() {
  // The older property goes first, because iOS had no other until 16.4. WebKitGTK has neither.
  if (typeof window.orientation === "number") return Math.round(window.orientation / 90) & 3;
  return screen.orientation ? Math.round(screen.orientation.angle / 90) & 3 : 0;
}

/** @param {number} turns */
function isSidewaysAt(turns) {
  return window.innerWidth > window.innerHeight !== ((turns - browserTurns()) % 2 !== 0);
}

/** @param {number[]} up */
function heldTurns([x, y]) {
  if (Math.abs(x) > Math.max(CLEAR_SLOPE, 2 * Math.abs(y))) return x > 0 ? 1 : 3;
  return y > Math.max(CLEAR_SLOPE, 2 * Math.abs(x)) ? 0 : null;
}

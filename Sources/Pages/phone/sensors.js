// The browser's motion sensors.

/** @typedef {"waiting" | "working" | "denied" | "missing"} SensorState */

/** Some browsers without sensors say so with an empty event; others say nothing. */
const FIRST_SAMPLE = 2500;

export class Sensors {
  /**
   * @param {import("./motion.js").Motion} motion
   * @param {() => void} onSample
   * @param {() => void} onChange
   */
  constructor(motion, onSample, onChange) {
    this.onChange = onChange;
    /** @type {SensorState} */
    this.state = "waiting";
    this.motion = motion;
    this.listening = false;
    this.timer = 0;

    /** @param {DeviceOrientationEvent} event */
    this.oriented = (event) => {
      const angles = numbers(event, ["alpha", "beta", "gamma"]);
      if (!angles) return this.giveUp();
      this.setState("working");
      motion.orient(angles, event.timeStamp);
      return onSample();
    };
    /** @param {DeviceMotionEvent} event */
    this.moved = (event) => {
      const rates = numbers(event.rotationRate, ["alpha", "beta", "gamma"]);
      const withGravity = numbers(event.accelerationIncludingGravity, ["x", "y", "z"]);
      if (!rates && !withGravity) return;
      motion.move(rates, withGravity, numbers(event.acceleration, ["x", "y", "z"]), event.timeStamp);
      onSample();
    };
  }

  /** Call it straight from a tap: iOS asks its question at no other time. */
  async ask() {
    /** @type {any[]} */
    const kinds = [window.DeviceOrientationEvent, window.DeviceMotionEvent];
    const [answer] = await Promise.all(
      kinds.map((kind) => (kind && kind.requestPermission ? kind.requestPermission().catch(() => "denied") : "granted"))
    );
    if (this.state !== "working") this.setState(answer === "denied" ? "denied" : "waiting");
    if (this.listening) this.start();
  }

  /** Listening anew makes the browser report the present attitude, changed or not. */
  start() {
    this.stop();
    this.listening = true;
    window.addEventListener("deviceorientation", this.oriented);
    window.addEventListener("devicemotion", this.moved);
    this.timer = setTimeout(() => this.giveUp(), FIRST_SAMPLE);
  }

  stop() {
    this.listening = false;
    window.removeEventListener("deviceorientation", this.oriented);
    window.removeEventListener("devicemotion", this.moved);
    clearTimeout(this.timer);
    this.motion.forget();
  }

  giveUp() {
    if (this.state === "waiting") this.setState("missing");
  }

  /** @param {SensorState} state */
  setState(state) {
    if (state === this.state) return;
    this.state = state;
    this.onChange();
  }
}

/** How far the casing is turned anticlockwise under the picture. */
export function quarterTurns() {
  // The older property goes first, because iOS had no other until 16.4.
  const degrees = typeof window.orientation === "number" ? window.orientation : screen.orientation.angle;
  return Math.round(degrees / 90) & 3;
}

/**
 * @param {any} reading
 * @param {string[]} names
 * @returns {number[] | null} Null unless all are there.
 */
function numbers(reading, names) {
  const values = reading ? names.map((name) => reading[name]) : [null];
  return values.every(Number.isFinite) ? values : null;
}

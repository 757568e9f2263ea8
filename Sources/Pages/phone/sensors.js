// The browser's motion sensors.

/** @typedef {"waiting" | "working" | "tiltOnly" | "denied" | "missing"} SensorState */

/** Some browsers without sensors say so with an empty event; others say nothing. */
const FIRST_SAMPLE = 2500;
/** One kind of event is expected again if it came this lately, and is waited for over half a period of 60 Hz. */
const PAIR = { expected: 40, patience: 9 };

export class Sensors {
  /**
   * @param {import("./motion.js").Motion} motion
   * @param {() => void} onSample Called once for an orientation event and the motion event that goes with it.
   * @param {() => void} onChange
   */
  constructor(motion, onSample, onChange) {
    this.onSample = onSample;
    this.onChange = onChange;
    /** @type {SensorState} */
    this.state = "waiting";
    this.motion = motion;
    this.listening = false;
    this.isAsking = false;
    this.timer = 0;
    this.pairTimer = 0;
    this.heardAt = { orientation: -Infinity, motion: -Infinity };

    /** @param {DeviceOrientationEvent} event */
    this.oriented = (event) => {
      const tilt = numbers(event, ["beta", "gamma"]);
      // The other kind of event may yet answer.
      if (!tilt) return;
      if (Number.isFinite(event.alpha)) motion.orient([Number(event.alpha), ...tilt], event.timeStamp);
      else motion.tilt(tilt, event.timeStamp);
      this.pair("orientation", "motion");
    };
    /** @param {DeviceMotionEvent} event */
    this.moved = (event) => {
      const rates = numbers(event.rotationRate, ["alpha", "beta", "gamma"]);
      const withGravity = numbers(event.accelerationIncludingGravity, ["x", "y", "z"]);
      if (!rates && !withGravity) return;
      motion.move(rates, withGravity, numbers(event.acceleration, ["x", "y", "z"]), event.timeStamp);
      this.pair("motion", "orientation");
    };
  }

  /**
   * @param {"orientation" | "motion"} kind Of the event that has come.
   * @param {"orientation" | "motion"} other
   */
  pair(kind, other) {
    this.setState(this.motion.isAlone && !this.motion.rates ? "tiltOnly" : "working");
    this.heardAt[kind] = performance.now();
    if (this.pairTimer || this.heardAt[kind] - this.heardAt[other] > PAIR.expected) this.flush();
    else this.pairTimer = setTimeout(() => this.flush(), PAIR.patience);
  }

  flush() {
    clearTimeout(this.pairTimer);
    this.pairTimer = 0;
    this.onSample();
  }

  /** Call it straight from a tap: iOS asks its question at no other time. */
  async ask() {
    /** @type {any[]} */
    const kinds = [window.DeviceOrientationEvent, window.DeviceMotionEvent];
    this.isAsking = true;
    const answers = await Promise.all(
      kinds.map((kind) => (kind && kind.requestPermission ? kind.requestPermission().catch(() => "denied") : "granted"))
    );
    this.isAsking = false;
    const answered = this.state === "working" || this.state === "tiltOnly";
    if (!answered) this.setState(answers.includes("denied") ? "denied" : "waiting");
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

  /** iOS's question may stay open for any time, and its answer starts the wait anew. */
  giveUp() {
    if (this.state === "waiting" && !this.isAsking) this.setState("missing");
  }

  /** @param {SensorState} state */
  setState(state) {
    if (state === this.state) return;
    this.state = state;
    this.onChange();
  }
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

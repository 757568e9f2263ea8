// Gathers sensor samples into the motion part of a frame. Times are milliseconds, passed in.
import { clamp } from "../shared/analogue.js";
import { DEGREE, attitudeFromAngles, attitudeOfPicture, upward, vectorInPicture } from "../shared/attitude.js";

const GRAVITY = 9.80665;
/** Rates older than this say nothing of how the phone moves now. */
const LONGEST_GAP = 100;
/** A little more than the 60 Hz that browsers deliver. */
const SAMPLE_OVERDUE = 20;
/** An attitude that has not come after this many samples of motion never will. */
const SAMPLES_ALONE = 10;
/** Chrome rounds each angle to a multiple of this many degrees. */
const ANGLE_STEP = 0.1;

export class Motion {
  constructor() {
    this.quarterTurns = 0;
    this.time = 0;
    /** Alpha, beta and gamma as the browser reported them, and how far beyond them the rates put the phone. */
    this.angles = [0, 0, 0];
    this.remainders = [0, 0, 0];
    /** @type {number[] | null} Of the casing, as reported. */
    this.attitude = null;
    /** @type {number[] | null} */
    this.rates = null;
    this.sum = [0, 0, 0];
    /** -1 on iOS, which reports acceleration reversed, and 0 until a sample has shown which it is. */
    this.sign = 0;
    this.samplesAlone = 0;
    /** @type {number[] | null} In g, and in the casing's axes. */
    this.force = null;
    this.movedAt = -Infinity;
    this.sampledAt = -Infinity;
    /** Whether silence from the sensors means that the phone is held still. */
    this.listening = false;
  }

  /** Whether the phone has shown that it has no attitude. */
  get isAlone() {
    return !this.attitude && this.samplesAlone > SAMPLES_ALONE;
  }

  /** The way to the sky in the casing's axes, if it is known. */
  get up() {
    return this.attitude ? upward(this.attitude) : this.force;
  }

  /**
   * @param {number[]} angles Alpha, beta and gamma, in degrees.
   * @param {number} time
   */
  orient(angles, time) {
    // Rates that stand at zero cannot have seen this change.
    const follows = this.attitude && this.rates && this.rates.some((rate) => rate !== 0);
    this.remainders = angles.map((angle, i) => (follows ? this.remainders[i] - wrapped(angle - this.angles[i]) : 0));
    this.angles = angles;
    this.attitude = attitudeFromAngles(angles[0], angles[1], angles[2]);
    this.sampled(time);
  }

  /**
   * An orientation without a heading says no more than an accelerometer does.
   * @param {number[]} angles Beta and gamma, in degrees.
   * @param {number} time
   */
  tilt([beta, gamma], time) {
    this.samplesAlone = Infinity;
    if (time - this.movedAt > LONGEST_GAP || !this.force) this.force = upward(attitudeFromAngles(0, beta, gamma));
    this.sampled(time);
  }

  /**
   * Vectors are in the casing's axes, and null where the phone lacks that sensor.
   * @param {number[] | null} rates Degrees a second.
   * @param {number[] | null} withGravity Metres a second squared.
   * @param {number[] | null} withoutGravity
   * @param {number} time
   */
  move(rates, withGravity, withoutGravity, time) {
    const gap = time - this.movedAt;
    const seconds = this.movedAt === -Infinity ? 0 : clamp(gap, 0, LONGEST_GAP) / 1000;
    this.rates = rates && vectorInPicture(rates, this.quarterTurns).map((rate) => rate * DEGREE);
    if (this.rates) this.sum = this.rates.map((rate, i) => this.sum[i] + rate * seconds);
    if (rates) this.remainders = angleRates(this.angles, rates).map((rate, i) => this.remainders[i] + rate * seconds);

    if (withGravity && this.attitude && (withoutGravity || this.sign === 0)) {
      const gravity = withGravity.map((value, i) => value - (withoutGravity ? withoutGravity[i] : 0));
      const lift = upward(this.attitude).reduce((sum, part, i) => sum + part * gravity[i], 0) / GRAVITY;
      if (Math.abs(Math.abs(lift) - 1) < 0.3) this.sign = Math.sign(lift);
    }
    if (!this.attitude) this.samplesAlone++;
    // Every iPhone has an attitude.
    if (this.isAlone) this.sign = this.sign || 1;
    this.force = withGravity && this.sign !== 0 ? withGravity.map((value) => (this.sign * value) / GRAVITY) : null;
    this.movedAt = time;
    this.sampled(time);
  }

  /**
   * Browsers report an attitude only when it changes, yet the host's timing goes by the sensor's clock.
   * @param {number} now
   * @returns {boolean} Whether the sensor's time moved on.
   */
  coast(now) {
    if (now - this.movedAt < LONGEST_GAP || now - this.sampledAt < SAMPLE_OVERDUE) return false;
    if (this.rates) this.rates = [0, 0, 0];
    if (!this.up || !this.listening) return false;
    this.time = now;
    return true;
  }

  /** The sensors may have stopped: time stands still until they speak again. */
  pause() {
    this.listening = false;
  }

  /** The phone may have been turned unseen, and a step from the old attitude would throw the cursor. */
  forget() {
    this.attitude = this.rates = this.force = null;
    this.samplesAlone = 0;
    this.movedAt = -Infinity;
  }

  forFrame() {
    // Given these alone, the host would work out an attitude of its own, and start from that.
    const [rates, force] = this.attitude || this.isAlone ? [this.rates, this.force] : [null, null];
    return {
      pictureRotation: this.quarterTurns,
      sensorTime: Math.round(this.time * 1000),
      attitude: this.attitude && attitudeOfPicture(this.fineAttitude(), this.quarterTurns),
      rates,
      rotationSum: rates && this.sum,
      acceleration: force && vectorInPicture(force, this.quarterTurns),
    };
  }

  /**
   * Fills in between the steps of rounded angles, and never leaves the reported step. That limit is applied only
   * here, because angles and rates come in separate events and in either order.
   */
  fineAttitude() {
    const steps = this.angles.map((angle) => angle / ANGLE_STEP);
    const isRounded = steps.every((step) => Math.abs(step - Math.round(step)) < 1e-3);
    const limit = isRounded ? ANGLE_STEP / 2 : 0;
    this.remainders = this.remainders.map((remainder) => clamp(remainder, -limit, limit));
    const [alpha, beta, gamma] = this.angles.map((angle, i) => angle + this.remainders[i]);
    return attitudeFromAngles(alpha, beta, gamma);
  }

  /** @param {number} time */
  sampled(time) {
    this.sampledAt = time;
    this.time = Math.max(this.time, time);
    this.listening = true;
  }
}

/**
 * How fast alpha, beta and gamma change.
 * @param {number[]} angles
 * @param {number[]} rates About the casing's axes.
 */
function angleRates([, beta, gamma], [x, y, z]) {
  const [sine, cosine] = [Math.sin(gamma * DEGREE), Math.cos(gamma * DEGREE)];
  const turning = (z * cosine - x * sine) / Math.cos(beta * DEGREE);
  return [turning, x * cosine + z * sine, y - turning * Math.sin(beta * DEGREE)];
}

/** @param {number} degrees */
function wrapped(degrees) {
  return degrees - 360 * Math.round(degrees / 360);
}

// Ticks at each press, and plays a game's rumble.
// Acknowledgements carry its level, and it dies down by itself when they stop.

/** Milliseconds. Several acknowledgements come within one burst. */
const BURST = 280;
const RENEWAL = 120;
/** A phone's motor has one strength, so it runs for a share of each period. */
const PERIOD = 40;
const WEAK_MOTOR = 0.6;
const TICK = 10;

export class Rumble {
  /** @param {HTMLElement} flash Always lit, since a silenced phone skips the motor and does not say so. */
  constructor(flash) {
    this.flash = flash;
    this.level = 0;
    this.startedAt = 0;
    this.timer = 0;
    /** @type {import("./clip-on.js").ClipOn | null} Its motors, if it has any, stand in for the phone's. */
    this.pad = null;
  }

  /**
   * @param {number} strong From 0 to 255, as is the other.
   * @param {number} weak
   */
  set(strong, weak) {
    const level = Math.max(strong, WEAK_MOTOR * weak) / 255;
    const now = performance.now();
    if (level === this.level && (level === 0 || now - this.startedAt < RENEWAL)) return;
    this.level = level;
    this.startedAt = now;
    clearTimeout(this.timer);
    if (level > 0) this.timer = setTimeout(() => this.set(0, 0), BURST);
    const isPassedOn = this.pad && this.pad.rumble(strong / 255, weak / 255, BURST);
    if (!isPassedOn && "vibrate" in navigator) navigator.vibrate(pattern(level));
    this.flash.hidden = level === 0;
    this.flash.style.opacity = String(0.4 + 0.6 * level);
  }

  /** A tick would cut a rumble short. */
  tick() {
    if (this.level === 0 && "vibrate" in navigator) navigator.vibrate(TICK);
  }
}

/** @param {number} level */
function pattern(level) {
  if (level === 0) return [0];
  const on = Math.round(PERIOD * (0.3 + 0.7 * level));
  return on === PERIOD ? [BURST] : Array(BURST / PERIOD).fill([on, PERIOD - on]).flat();
}

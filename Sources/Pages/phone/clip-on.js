// Reads the pads that are joined to the phone, through the Gamepad API, and passes rumble on to them.
import { mapPad, readInput } from "./pad-map.js";
import { SILENCE } from "../shared/session.js";

/** @typedef {import("../shared/analogue.js").Point} Point */

/** Milliseconds. The API has no events for input. A press leaves at once, and a stick's movement less often. */
const POLL = 4;
const MOVEMENT = 12;
/** A trigger that works a button presses it at the first pull and lets go at the second, so that it cannot chatter. */
const PULL = { press: 0.35, release: 0.2 };
const FULL = { x: 0, y: 1 };
const RUMBLE = "dual-rumble";

export class ClipOn {
  /**
   * @param {import("./mixer.js").Mixer} mixer
   * @param {(news: string) => void} announce
   */
  constructor(mixer, announce) {
    this.mixer = mixer;
    /** @type {(string | undefined)[]} By control. */
    this.inputs = [];
    /** @type {Map<number, Point> | null} What was held before it counted, by control. Null until the next poll. */
    this.early = null;
    this.isPlaying = false;
    this.timer = 0;
    this.polledAt = 0;
    this.movedAt = 0;

    window.addEventListener("gamepadconnected", () => {
      this.restart();
      announce("Pad connected.");
    });
    window.addEventListener("gamepaddisconnected", () => {
      this.restart();
      announce("Pad disconnected.");
    });
    // A page that is out of view or focus may go on reading the pad's last state.
    window.addEventListener("blur", () => this.restart());
    document.addEventListener("visibilitychange", () => this.restart());
  }

  /** @param {boolean} isPlaying */
  setPlaying(isPlaying) {
    if (isPlaying === this.isPlaying) return;
    this.isPlaying = isPlaying;
    this.restart();
  }

  /** Call it once a new profile is drawn. */
  remap() {
    this.inputs = mapPad(this.mixer.controller.controls);
    this.restart();
  }

  /** Lets go of everything. */
  restart() {
    for (const control of [...this.mixer.sources.pad.keys()]) this.mixer.set("pad", control, null, false);
    this.early = null;
    clearInterval(this.timer);
    if (this.isPlaying && !document.hidden && pads().length > 0) this.timer = setInterval(() => this.poll(), POLL);
  }

  poll() {
    const now = performance.now();
    // What a frozen page missed is not made up for.
    if (this.early && now - this.polledAt > SILENCE) this.restart();
    this.polledAt = now;
    const [all, isFirst, mayMove] = [pads(), !this.early, now - this.movedAt >= MOVEMENT];
    const early = (this.early = this.early || new Map());
    this.inputs.forEach((input, control) => {
      if (!input) return;
      const isButton = this.mixer.controller.controls[control].kind === "button";
      const before = this.mixer.sources.pad.get(control);
      let point = strongest(all.map((pad) => readInput(pad, input)));
      if (point && isButton) point = point.y > (before || early.has(control) ? PULL.release : PULL.press) ? FULL : null;
      if (point && isFirst) early.set(control, point);
      if (point && isSame(point, early.get(control))) return;
      early.delete(control);
      if (point && before ? !mayMove || isSame(point, before) : !point && !before) return;
      this.movedAt = now;
      this.mixer.set("pad", control, point, all.length > 0);
    });
  }

  /**
   * @param {number} strong From 0 to 1, as is the other.
   * @param {number} weak
   * @param {number} duration Milliseconds.
   * @returns {boolean} Whether a pad has motors for it.
   */
  rumble(strong, weak, duration) {
    const effect = { strongMagnitude: strong, weakMagnitude: weak, duration };
    const motors = pads().map((pad) => /** @type {any} */ (pad).vibrationActuator);
    const able = motors.filter((each) => each && each.playEffect && (!each.effects || each.effects.includes(RUMBLE)));
    for (const each of able) (strong + weak > 0 ? each.playEffect(RUMBLE, effect) : each.reset()).catch(() => null);
    return able.length > 0;
  }
}

/** Those that the browser knows the layout of, or else any. */
function pads() {
  const listed = navigator.getGamepads ? [...navigator.getGamepads()] : [];
  const all = listed.flatMap((pad) => (pad && pad.connected ? [pad] : []));
  const standard = all.filter(({ mapping }) => mapping === "standard");
  return standard.length > 0 ? standard : all;
}

/**
 * @param {Point[]} points
 * @returns {Point | null} Null if all are at rest.
 */
function strongest(points) {
  const pushed = points.filter(({ x, y }) => x !== 0 || y !== 0);
  return pushed.sort((a, b) => Math.hypot(b.x, b.y) - Math.hypot(a.x, a.y))[0] || null;
}

/**
 * @param {Point} point
 * @param {Point | undefined} other
 */
function isSame(point, other) {
  return other !== undefined && point.x === other.x && point.y === other.y;
}

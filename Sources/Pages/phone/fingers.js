// Follows the fingers on a controller. A control is down from its first finger until its last one lifts.
import { deflection } from "../shared/analogue.js";
import { SILENCE } from "../shared/session.js";

/**
 * @typedef {object} Finger
 * @property {number} control
 * @property {import("../shared/host.js").Kind} kind
 * @property {DOMRect} box The control's, when the finger landed.
 * @property {number} x
 * @property {number} y
 * @property {number} landedAt
 * @property {number} travel In pixels.
 */

/** A touch on a touchpad that stays within both of these is a click. */
const TAP = { milliseconds: 300, pixels: 8 };
const COUNTS_PER_PIXEL = 2;
const REST = { x: 0, y: 0 };

export class Fingers {
  /**
   * @param {import("../shared/controller.js").Controller} controller
   * @param {import("./player.js").Player} player
   */
  constructor(controller, player) {
    this.controller = controller;
    this.player = player;
    /** @type {Map<number, Finger>} By pointer, in the order that they landed. */
    this.touching = new Map();

    const root = controller.root;
    root.addEventListener("pointerdown", (event) => event.button === 0 && this.land(event));
    // A keyboard or a screen reader can only tap.
    root.addEventListener("click", (event) => event.detail === 0 && this.tap(this.controlAt(event)));
    window.addEventListener("pointermove", (event) => this.move(event));
    window.addEventListener("pointerup", (event) => this.lift(event.pointerId, event.timeStamp));
    window.addEventListener("pointercancel", (event) => this.lift(event.pointerId));

    // Safari zooms and shows its magnifier whatever the style sheet says.
    for (const gesture of ["touchstart", "contextmenu", "gesturestart"]) {
      root.addEventListener(gesture, (event) => event.cancelable && event.preventDefault(), { passive: false });
    }
    // A page that is out of view or focus is not told when a finger lifts.
    window.addEventListener("blur", () => this.liftAll());
    window.addEventListener("pagehide", () => this.liftAll());
    document.addEventListener("visibilitychange", () => this.liftAll());
    document.addEventListener("freeze", () => this.liftAll());
  }

  /**
   * @param {Event} event
   * @returns {number} -1 if it is to press nothing.
   */
  controlAt(event) {
    // A page that was frozen gets the touches of that time when it thaws.
    const counts = this.player.playing && performance.now() - event.timeStamp <= SILENCE;
    return counts ? this.controller.indexAt(event) : -1;
  }

  /** @param {number} control */
  tap(control) {
    if (control < 0 || this.lastOn(control)) return;
    this.player.set(control, true);
    this.player.set(control, false);
  }

  /** @param {PointerEvent} event */
  land(event) {
    this.lift(event.pointerId);
    const control = this.controlAt(event);
    if (control < 0) return;
    const { kind } = this.controller.controls[control];
    // Measuring would make a button's press wait for the page's layout.
    const box = kind === "button" ? new DOMRect() : this.controller.cells[control].getBoundingClientRect();
    const finger = { control, kind, box, x: event.clientX, y: event.clientY, landedAt: event.timeStamp, travel: 0 };
    this.touching.set(event.pointerId, finger);
    this.changed(finger);
  }

  /** @param {PointerEvent} event */
  move({ pointerId, clientX, clientY, timeStamp }) {
    const finger = this.touching.get(pointerId);
    if (!finger || finger.kind === "button") return;
    const [dx, dy] = [clientX - finger.x, clientY - finger.y];
    Object.assign(finger, { x: clientX, y: clientY, travel: finger.travel + Math.hypot(dx, dy) });
    if (finger !== this.lastOn(finger.control) || performance.now() - timeStamp > SILENCE) return;
    if (finger.kind !== "touchpad") this.deflect(finger.control, finger.kind, false);
    else this.player.slide(finger.control, { x: COUNTS_PER_PIXEL * dx, y: COUNTS_PER_PIXEL * dy }, false);
  }

  /**
   * @param {number} pointer
   * @param {number} time Left out for a touch that is cut short, which is no tap.
   */
  lift(pointer, time = Infinity) {
    const finger = this.touching.get(pointer);
    if (!finger) return;
    this.touching.delete(pointer);
    this.changed(finger);
    const isTap = time - finger.landedAt < TAP.milliseconds && finger.travel < TAP.pixels;
    if (finger.kind === "touchpad" && isTap) this.tap(finger.control);
  }

  liftAll() {
    for (const pointer of [...this.touching.keys()].reverse()) this.lift(pointer);
  }

  /** For a change of profile, at which the host releases everything by itself. */
  forget() {
    for (const { control } of this.touching.values()) this.controller.showDeflection(control, REST);
    this.touching.clear();
    this.controller.showHeld(() => false);
  }

  /**
   * Of several fingers on one analogue control, this one steers it.
   * @param {number} control
   */
  lastOn(control) {
    return [...this.touching.values()].reverse().find((finger) => finger.control === control);
  }

  /** @param {Finger} finger It has landed or lifted. */
  changed({ control, kind }) {
    if (kind === "button") this.player.set(control, Boolean(this.lastOn(control)));
    // The host measures a touchpad's travel from the first value that it gets.
    else if (kind === "touchpad") this.player.slide(control, REST, true);
    else this.deflect(control, kind, true);
    this.controller.showHeld((_, index) => Boolean(this.lastOn(index)));
  }

  /**
   * @param {number} control
   * @param {Parameters<typeof deflection>[0]} kind A new kind fails the type check wherever it would end up here.
   * @param {boolean} isTouch
   */
  deflect(control, kind, isTouch) {
    const finger = this.lastOn(control);
    const position = finger ? deflection(kind, finger.box, finger) : REST;
    this.player.deflect(control, position, isTouch);
    this.controller.showDeflection(control, position);
  }
}

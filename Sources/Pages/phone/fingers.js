// Follows the fingers on a controller. A control is down from its first finger until its last one leaves.
import { leanStick, middle, pressDpad, pullTrigger } from "../shared/analogue.js";
import { Mixer } from "./mixer.js";
import { SILENCE } from "../shared/session.js";
import { Surface, rolls } from "./surface.js";
import { PadTouchpad } from "./pad-touchpad.js";
import { Touchpad } from "./touchpad.js";

/**
 * @typedef {import("../shared/analogue.js").Point} Point
 *
 * @typedef {object} Finger
 * @property {number} control The one that it landed on.
 * @property {import("../shared/host.js").Kind} kind
 * @property {number[]} holds Sliding may take it to other buttons.
 * @property {Point} origin What a stick or a trigger is measured from.
 * @property {Point} deflection
 * @property {Point} shift Of a stick from its middle.
 */

const REST = { x: 0, y: 0 };
/** Milliseconds in which a page that has thawed gets the touches of its frozen time. */
const BACKLOG = 500;

export class Fingers {
  /**
   * @param {import("../shared/controller.js").Controller} controller
   * @param {import("./player.js").Player} player
   * @param {HTMLElement} glass It lies around the controller, and a near miss on it counts too.
   */
  constructor(controller, player, glass) {
    this.controller = controller;
    this.player = player;
    this.mixer = new Mixer(controller, player);
    /** @type {Map<number, Finger>} By pointer, in the order that they landed. */
    this.touching = new Map();
    /** @type {Map<number, Touchpad | PadTouchpad>} By control. */
    this.pads = new Map();
    this.liftedAt = -Infinity;

    glass.addEventListener("pointerdown", (event) => event.button === 0 && this.land(event));
    // A keyboard or a screen reader can only tap.
    glass.addEventListener("click", (event) => event.detail === 0 && this.tap(event));
    window.addEventListener("pointermove", (event) => this.move(event));
    window.addEventListener("pointerup", (event) => this.lift(event.pointerId, !this.isStale(event)));
    window.addEventListener("pointercancel", (event) => this.lift(event.pointerId));

    // Safari zooms and shows its magnifier whatever the style sheet says.
    for (const target of [glass, controller.root]) {
      for (const gesture of ["touchstart", "contextmenu", "gesturestart"]) {
        target.addEventListener(gesture, (event) => event.cancelable && event.preventDefault(), { passive: false });
      }
    }
    // A page that is out of view or focus is not told when a finger lifts.
    window.addEventListener("blur", () => this.liftAll());
    window.addEventListener("pagehide", () => this.liftAll());
    document.addEventListener("visibilitychange", () => this.liftAll());
    document.addEventListener("freeze", () => this.liftAll());
  }

  /** Milliseconds since a finger was last on a control. */
  get idleTime() {
    return this.touching.size > 0 ? 0 : performance.now() - this.liftedAt;
  }

  /**
   * Whether it is from a time when the page was frozen. Its age alone does not tell, because iOS may stamp it with
   * the time of another finger that has long been resting.
   * @param {Event} event
   */
  isStale(event) {
    const now = performance.now();
    const wasFrozen = now - this.player.tickedAt > SILENCE || now - this.player.thawedAt < BACKLOG;
    return wasFrozen && now - event.timeStamp > SILENCE;
  }

  /** @param {Event} event */
  tap(event) {
    const control = this.controller.indexAt(event);
    if (control < 0 || !this.player.playing || this.isStale(event) || this.mixer.isHeld(control)) return;
    this.player.set(control, true);
    this.player.set(control, false);
  }

  measure() {
    return new Surface(this.controller, this.player.rotation.pageTurns);
  }

  /** @param {PointerEvent} event */
  land(event) {
    this.lift(event.pointerId);
    if (!this.player.playing || this.isStale(event)) return;
    const hit = this.controller.indexAt(event);
    // Measuring would make a button's press wait for the page's layout.
    const surface = hit >= 0 && this.controller.controls[hit].kind === "button" ? null : this.measure();
    const origin = surface ? surface.pointOf(event) : REST;
    const control = surface && hit < 0 ? surface.nearest(origin) : hit;
    if (control < 0) return;
    const { kind } = this.controller.controls[control];
    /** @type {Finger} */
    const finger = { control, kind, holds: [], origin, deflection: REST, shift: REST };
    this.touching.set(event.pointerId, finger);
    if (surface && kind === "touchpad") {
      this.padAt(control).land(event.pointerId, pointOnPad(surface, control, origin), performance.now());
    }
    this.hold(finger, surface ? this.follow(finger, [control], surface, origin) : [control]);
  }

  /** @param {PointerEvent} event */
  move(event) {
    const finger = this.touching.get(event.pointerId);
    if (!finger || this.isStale(event)) return;
    const { control, kind, deflection: before } = finger;
    const surface = this.measure();
    const point = surface.pointOf(event);
    const holds = this.follow(finger, finger.holds, surface, point);
    if (kind === "button") {
      this.hold(finger, holds);
    } else if (kind === "touchpad") {
      this.padAt(control).move(event.pointerId, pointOnPad(surface, control, point));
    } else if (finger === this.lastOn(control)) {
      const { x, y } = finger.deflection;
      const isNewWay = kind === "dpad" && (x !== before.x || y !== before.y);
      this.changed(control);
      if (isNewWay && (x !== 0 || y !== 0)) this.player.rumble.tick();
    }
  }

  /**
   * Brings the finger to a point.
   * @param {Finger} finger
   * @param {number[]} holds What it held.
   * @param {Surface} surface
   * @param {Point} point
   * @returns {number[]} What it holds there.
   */
  follow(finger, holds, surface, point) {
    const box = surface.boxOf(finger.control);
    switch (finger.kind) {
      case "button": {
        const cross = this.controller.crosses.find(({ controls }) => controls.includes(finger.control));
        if (!cross) return rolls(this.controller.controls[finger.control]) ? surface.roll(holds, point) : holds;
        const { x, y } = pressDpad(surface.boxAround(cross.area), point);
        return cross.controls.filter((_, arm) => [x < 0, x > 0, y < 0, y > 0][arm]);
      }
      case "stick":
        Object.assign(finger, leanStick(box, surface, finger.origin, point));
        finger.shift = { x: finger.origin.x - middle(box).x, y: finger.origin.y - middle(box).y };
        return holds;
      case "dpad":
        finger.deflection = pressDpad(box, point);
        return holds;
      case "trigger":
        finger.deflection = pullTrigger(finger.origin, point);
        return holds;
      case "touchpad":
        return holds;
    }
  }

  /**
   * @param {number} pointer
   * @param {boolean} isMeant False for a touch that is cut short, which is no tap.
   */
  lift(pointer, isMeant = false) {
    const finger = this.touching.get(pointer);
    if (!finger) return;
    this.touching.delete(pointer);
    this.liftedAt = performance.now();
    if (finger.kind === "touchpad") this.padAt(finger.control).lift(pointer, isMeant ? this.liftedAt : Infinity);
    this.hold(finger, [], isMeant);
  }

  liftAll() {
    for (const pointer of [...this.touching.keys()].reverse()) this.lift(pointer);
  }

  /** For a change of profile, at which the host releases everything by itself. */
  forget() {
    for (const pad of this.pads.values()) pad.cancel();
    this.pads.clear();
    this.touching.clear();
    this.mixer.forget();
  }

  /** The host measures a touchpad's travel from the first value that it gets, so that must not wait for a finger. */
  preparePads() {
    this.controller.controls.forEach(({ action }, index) => action === "touchpad" && this.player.slide(index, REST));
  }

  /** @param {number} control */
  padAt(control) {
    const Kind = this.controller.controls[control].action === "touchpad:gamepad" ? PadTouchpad : Touchpad;
    const pad = this.pads.get(control) || new Kind(control, this.player);
    this.pads.set(control, pad);
    return pad;
  }

  /**
   * Of several fingers on one analogue control, this one steers it.
   * @param {number} control
   */
  lastOn(control) {
    return [...this.touching.values()].reverse().find(({ holds }) => holds.includes(control));
  }

  /**
   * @param {Finger} finger
   * @param {number[]} holds
   * @param {boolean} isMeant
   */
  hold(finger, holds, isMeant = true) {
    const left = finger.holds.filter((control) => !holds.includes(control));
    const reached = holds.filter((control) => !finger.holds.includes(control));
    finger.holds = holds;
    if (left.length + reached.length === 0) return;
    for (const control of [...left, ...reached]) this.changed(control, isMeant);
    if (reached.length > 0 && finger.kind !== "touchpad") this.player.rumble.tick();
  }

  /**
   * @param {number} control A finger has come to it, moved on it or left it.
   * @param {boolean} isMeant
   */
  changed(control, isMeant = true) {
    const finger = this.lastOn(control);
    this.mixer.set("finger", control, finger ? finger.deflection : null, isMeant, finger && finger.shift);
  }
}

/**
 * From the touchpad's own top left, and with its size.
 * @param {Surface} surface
 * @param {number} control
 * @param {Point} point
 */
function pointOnPad(surface, control, point) {
  const box = surface.boxOf(control);
  return { ...box, x: point.x - box.x, y: point.y - box.y };
}

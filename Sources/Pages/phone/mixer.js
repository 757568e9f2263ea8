// Joins what fingers and a clip-on pad do. A control is down while either holds it, and their deflections add up.
import { clamp } from "../shared/analogue.js";
import { assignmentsOf, touchNumber } from "../shared/bindings.js";

/**
 * @typedef {import("../shared/analogue.js").Point} Point
 * @typedef {"finger" | "pad"} Source
 */

export class Mixer {
  /**
   * @param {import("../shared/controller.js").Controller} controller
   * @param {import("./player.js").Player} player
   */
  constructor(controller, player) {
    this.controller = controller;
    this.player = player;
    /** @type {Record<Source, Map<number, Point>>} The controls that each holds. */
    this.sources = { finger: new Map(), pad: new Map() };
  }

  /** @param {number} control */
  isHeld(control) {
    return this.sources.finger.has(control) || this.sources.pad.has(control);
  }

  /**
   * @param {Source} source
   * @param {number} control
   * @param {Point | null} point Null lets go.
   * @param {boolean} isMeant False for a press that is cut short, which is no tap.
   * @param {Point} [shift] How far a stick has floated under a finger.
   */
  set(source, control, point, isMeant, shift) {
    const { controller, player } = this;
    const [own, wasHeld] = [this.sources[source], this.isHeld(control)];
    const isTouch = own.has(control) !== Boolean(point);
    if (point) own.set(control, point);
    else own.delete(control);
    const { kind, touch } = controller.controls[control];
    const isHeld = this.isHeld(control);
    if (touch && isHeld !== wasHeld) player.set(touchNumber(controller.controls, control), isHeld);
    if (kind === "button") {
      if (isHeld !== wasHeld) this.press(control, isHeld, isMeant);
    } else if (kind !== "touchpad") {
      player.deflect(control, this.sum(control), isTouch);
      controller.showDeflection(control, this.sum(control), shift);
    }
    if (isHeld !== wasHeld) controller.showHeld((_, index) => this.isHeld(index));
  }

  /** For a change of profile, at which the host releases everything by itself. */
  forget() {
    for (const held of Object.values(this.sources)) {
      for (const control of held.keys()) this.controller.showDeflection(control, { x: 0, y: 0 });
      held.clear();
    }
    this.controller.showHeld(() => false);
  }

  /**
   * @param {number} control
   * @param {boolean} down
   * @param {boolean} isMeant
   */
  press(control, down, isMeant) {
    const actsOnRelease = () =>
      assignmentsOf(this.controller.controls[control]).some((each) => each.longPress || each.doubleTap);
    if (down || isMeant || !actsOnRelease()) this.player.set(control, down);
    else this.player.drop(control);
  }

  /** @param {number} control */
  sum(control) {
    const points = Object.values(this.sources).map((held) => held.get(control) || { x: 0, y: 0 });
    return { x: clamp(points[0].x + points[1].x, -1, 1), y: clamp(points[0].y + points[1].y, -1, 1) };
  }
}

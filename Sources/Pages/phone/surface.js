// Where things are on the controller, in pixels from its top left, however the page is turned.
import { middle } from "../shared/analogue.js";
import { needsOwnPress, runsCommand } from "../shared/bindings.js";

/**
 * @typedef {import("../shared/analogue.js").Point} Point
 * @typedef {import("../shared/analogue.js").Box} Box
 */

/** A finger that lands on nothing gets the nearest control within this many pixels. */
const NEAR_MISS = 36;
/** A sliding finger presses a button this far inside it, and lets the last one go this far outside that. */
const ROLL = { inside: 5, outside: 16 };

export class Surface {
  /**
   * It measures the page, so make one for each event.
   * @param {import("../shared/controller.js").Controller} controller
   * @param {number} turns Of the page, clockwise.
   */
  constructor(controller, turns) {
    this.controller = controller;
    this.turns = turns;
    this.onScreen = controller.root.getBoundingClientRect();
    const { width, height } = this.onScreen;
    this.width = turns % 2 ? height : width;
    this.height = turns % 2 ? width : height;
  }

  /** @param {PointerEvent} event */
  pointOf({ clientX, clientY }) {
    let [x, y] = [clientX - middle(this.onScreen).x, clientY - middle(this.onScreen).y];
    for (let turn = 0; turn < this.turns; turn++) [x, y] = [y, -x];
    return { x: x + this.width / 2, y: y + this.height / 2 };
  }

  /** @param {import("../shared/host.js").Area} area */
  boxAround({ x, y, width, height }) {
    const [column, row] = [this.width / this.controller.layout.columns, this.height / this.controller.layout.rows];
    return { x: x * column, y: y * row, width: width * column, height: height * row };
  }

  /** @param {number} control */
  boxOf(control) {
    return this.boxAround(this.controller.layout.areas[control]);
  }

  /**
   * From the control's edge, and negative inside it.
   * @param {number} control
   * @param {Point} point
   */
  distance(control, point) {
    const box = this.boxOf(control);
    if (this.controller.controls[control].shape !== "round") return distanceFrom(box, point);
    return Math.hypot(point.x - middle(box).x, point.y - middle(box).y) - Math.min(box.width, box.height) / 2;
  }

  /**
   * A command may move a door, so it takes a direct hit.
   * @param {Point} point
   * @returns {number} -1 if none is near.
   */
  nearest(point) {
    const cross = this.controller.crosses.find(({ area }) => distanceFrom(this.boxAround(area), point) <= 0);
    if (cross) return cross.controls[0];
    const distances = this.controller.controls.map((control, index) =>
      runsCommand(control) ? Infinity : this.distance(index, point)
    );
    const least = Math.min(...distances);
    return least <= NEAR_MISS && point.y >= 0 ? distances.indexOf(least) : -1;
  }

  /**
   * The buttons that a sliding finger holds. It keeps the last one wherever it strays, and holds two on the way
   * from one to the next.
   * @param {number[]} held
   * @param {Point} point
   */
  roll(held, point) {
    const { controls, crosses } = this.controller;
    const entered = controls.findIndex(
      (control, index) =>
        this.distance(index, point) < -ROLL.inside &&
        rolls(control) &&
        !crosses.some((cross) => cross.controls.includes(index))
    );
    const near = held.filter((index) => index !== entered && this.distance(index, point) < ROLL.outside);
    if (entered < 0) return near.length > 0 ? near : held.slice(-1);
    return [...near.filter((index) => !areOpposite(controls[index], controls[entered])), entered];
  }
}

/** @param {import("../shared/host.js").Control} control */
export function rolls(control) {
  return control.kind === "button" && (control.shape || "round") === "round" && !needsOwnPress(control);
}

/** @param {import("../shared/host.js").Control[]} pair */
function areOpposite(...pair) {
  const ways = pair.map(({ action }) => action.replace(/^(KEY|BTN_DPAD)_/, "")).sort();
  return ["LEFT,RIGHT", "DOWN,UP"].includes(ways.join());
}

/**
 * @param {Box} box
 * @param {Point} point
 */
function distanceFrom(box, point) {
  const x = Math.abs(point.x - middle(box).x) - box.width / 2;
  const y = Math.abs(point.y - middle(box).y) - box.height / 2;
  return x > 0 && y > 0 ? Math.hypot(x, y) : Math.max(x, y);
}

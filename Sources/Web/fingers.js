// Follows the fingers on a controller. A control is down from its first finger until its last one lifts.
import { SILENCE } from "./session.js";

/** The finger of a keyboard or a screen reader, which can only tap. */
const NO_POINTER = -1;

export class Fingers {
  /**
   * @param {import("./controller.js").Controller} controller
   * @param {(control: number, down: boolean) => void} onEdge
   */
  constructor(controller, onEdge) {
    this.controller = controller;
    this.onEdge = onEdge;
    /** @type {Map<number, number>} The control under each pointer. */
    this.touching = new Map();

    const root = controller.root;
    root.addEventListener("pointerdown", (event) => event.button === 0 && this.land(event.pointerId, event));
    root.addEventListener("click", (event) => {
      if (event.detail !== 0) return;
      this.land(NO_POINTER, event);
      this.lift(NO_POINTER);
    });
    window.addEventListener("pointerup", (event) => this.lift(event.pointerId));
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
   * @param {number} pointer
   * @param {Event} event
   */
  land(pointer, event) {
    this.lift(pointer);
    const control = this.controller.cells.findIndex((cell) => cell.contains(/** @type {Node} */ (event.target)));
    // A page that was frozen gets the touches of that time when it thaws.
    if (control < 0 || performance.now() - event.timeStamp > SILENCE) return;
    const wasHeld = this.holds(control);
    this.touching.set(pointer, control);
    if (!wasHeld) this.changed(control, true);
  }

  /** @param {number} pointer */
  lift(pointer) {
    const control = this.touching.get(pointer);
    this.touching.delete(pointer);
    if (control !== undefined && !this.holds(control)) this.changed(control, false);
  }

  liftAll() {
    for (const pointer of [...this.touching.keys()].reverse()) this.lift(pointer);
  }

  /** @param {number} control */
  holds(control) {
    return [...this.touching.values()].includes(control);
  }

  /**
   * @param {number} control
   * @param {boolean} down
   */
  changed(control, down) {
    this.onEdge(control, down);
    this.controller.showHeld((_, index) => this.holds(index));
  }
}

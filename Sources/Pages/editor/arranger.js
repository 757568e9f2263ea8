// Taps, drags and arrow keys on the grid that is being edited.
import { gridArea } from "../shared/controller.js";
import { element } from "../shared/dom.js";
import { areaOf, controlOf, moved, place, remove, resized, sizeOf } from "./grid.js";

/**
 * @typedef {import("../shared/host.js").Profile} Profile
 *
 * @typedef {object} Drag
 * @property {PointerEvent} start
 * @property {HTMLElement} cell
 * @property {import("../shared/host.js").Control} control
 * @property {Profile} profile
 * @property {Promise<Profile>} seen
 * @property {boolean} resizes
 * @property {import("../shared/host.js").Area | null} target Null while it is still a tap.
 */

/** Pixels. */
const TAP_SLOP = 8;
const HANDLE = 32;
/** @type {Record<string, [right: number, down: number]>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

export class Arranger {
  /**
   * @param {import("../shared/controller.js").Controller} controller
   * @param {import("./editor.js").Editor} editor
   */
  constructor(controller, editor) {
    this.controller = controller;
    this.editor = editor;
    /** @type {Drag | null} */
    this.drag = null;
    this.landing = element("i", { class: "landing" });

    const root = controller.root;
    root.addEventListener("pointerdown", (event) => event.button === 0 && this.grab(event));
    root.addEventListener("keydown", (event) => this.press(event));
    root.addEventListener("click", (event) => {
      const index = controller.indexAt(event);
      if (event.detail === 0 && index >= 0) editor.inspect(controller.controls[index], controller.cells[index]);
    });
    window.addEventListener("pointermove", (event) => this.move(event));
    window.addEventListener("pointerup", (event) => this.drop(event));
    window.addEventListener("pointercancel", () => this.cancel());
    window.addEventListener("keydown", (event) => event.key === "Escape" && this.cancel());
    window.addEventListener("blur", () => this.cancel());
  }

  /** @param {PointerEvent} start */
  grab(start) {
    const index = this.controller.indexAt(start);
    if (index < 0 || this.drag || !this.editor.takesTaps) return;
    const [cell, control, { edits }] = [this.controller.cells[index], this.controller.controls[index], this.editor];
    const { right, bottom, width, height } = cell.getBoundingClientRect();
    const resizes =
      right - start.clientX < Math.min(HANDLE, 0.4 * width) && bottom - start.clientY < Math.min(HANDLE, 0.4 * height);
    this.drag = { start, cell, control, profile: edits.profile, seen: edits.seen(), resizes, target: null };
    cell.classList.add("touched");
  }

  /** @param {PointerEvent} event */
  move(event) {
    const drag = this.drag;
    if (!drag || event.pointerId !== drag.start.pointerId || !this.editor.editing) return;
    const [dx, dy] = [event.clientX - drag.start.clientX, event.clientY - drag.start.clientY];
    if (!drag.target && Math.hypot(dx, dy) < TAP_SLOP) return;
    const { profile, control, cell } = drag;
    const grid = this.controller.root;
    const size = sizeOf(profile, this.editor.layout);
    const right = Math.round((dx * size.columns) / grid.clientWidth);
    const down = Math.round((dy * size.rows) / grid.clientHeight);
    drag.target = (drag.resizes ? resized : moved)(size, areaOf(control, this.editor.layout), right, down);
    this.landing.style.gridArea = gridArea(drag.target);
    if (!this.landing.isConnected) grid.append(this.landing);
    if (drag.resizes) return;
    cell.classList.add("dragged");
    cell.style.transform = `translate(${dx}px, ${dy}px)`;
  }

  /** @param {PointerEvent} event */
  async drop(event) {
    const drag = this.drag;
    if (!drag || event.pointerId !== drag.start.pointerId) return;
    const [{ control, cell, target }, { layout }] = [drag, this.editor];
    this.drag = null;
    this.landing.remove();
    // The control stays where it was let go until the host has answered.
    if (target) await this.editor.save((profile) => place(profile, control.id, layout, target), drag.seen);
    else this.editor.inspect(control, cell);
    putDown(cell);
  }

  cancel() {
    if (this.drag) putDown(this.drag.cell);
    this.drag = null;
    this.landing.remove();
  }

  /** @param {KeyboardEvent} event */
  press(event) {
    const index = this.controller.indexAt(event);
    const step = ARROWS[event.key];
    if (index < 0 || !this.editor.editing || !(step || event.key === "Delete")) return;
    event.preventDefault();
    const [{ id }, { layout }] = [this.controller.controls[index], this.editor];
    const shape = event.shiftKey ? resized : moved;
    this.editor.save((profile) => {
      if (!step) return remove(profile, id);
      const area = areaOf(controlOf(profile, id), layout);
      return place(profile, id, layout, shape(sizeOf(profile, layout), area, ...step));
    });
  }
}

/** @param {HTMLElement} cell */
function putDown(cell) {
  cell.classList.remove("touched", "dragged");
  cell.style.transform = "";
}

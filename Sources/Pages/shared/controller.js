// Draws a profile's controls, on the phone and on the dashboard alike.
import { describeAction } from "./actions.js";
import { element, putInOrder, setChildren } from "./dom.js";
import { hasGlyphs, pixelText } from "./font.js";

/** @typedef {import("./host.js").Control} Control */

/** Pixel letters cannot wrap, so more would be too small to read. */
const LONGEST_PIXEL_LABEL = 12;
/** A grid of this shape is meant for a phone held sideways. */
const WIDE = 1.5;

/** @param {import("./host.js").Area} area */
export function gridArea({ x, y, width, height }) {
  return `${y + 1} / ${x + 1} / span ${height} / span ${width}`;
}

export class Controller {
  /**
   * @param {HTMLElement} root
   * @param {"button" | "div"} tag A mirror's controls cannot be pressed.
   */
  constructor(root, tag) {
    this.root = root;
    this.tag = tag;
    /** @type {Control[]} */
    this.controls = [];
    /** @type {HTMLElement[]} In the same order. */
    this.cells = [];
    this.revision = 0;
    root.classList.add("controller");
  }

  /**
   * Touches only the cells that differ, so that the others keep their focus and their popover.
   * @param {import("./host.js").Profile} profile
   */
  draw(profile) {
    if (profile.revision === this.revision) return;
    this.revision = profile.revision;
    this.root.style.setProperty("--rows", String(profile.rows));
    this.root.style.setProperty("--columns", String(profile.columns));
    this.root.classList.toggle("wide", profile.columns >= WIDE * profile.rows);
    const drawn = new Map(this.controls.map((control, index) => [control.id, { control, cell: this.cells[index] }]));
    this.controls = profile.controls;
    this.cells = profile.controls.map((control) => {
      const before = drawn.get(control.id);
      drawn.delete(control.id);
      const cell = before ? before.cell : element(this.tag, { "data-control": control.id });
      if (!before || JSON.stringify(before.control) !== JSON.stringify(control)) this.fill(cell, control);
      return cell;
    });
    for (const { cell } of drawn.values()) cell.remove();
    putInOrder(this.root, this.cells);
  }

  /**
   * @param {Event} event
   * @returns {number} The control that it happened on, or -1.
   */
  indexAt(event) {
    return this.cells.findIndex((cell) => cell.contains(/** @type {Node} */ (event.target)));
  }

  /** @param {(id: string, index: number) => boolean} isHeld */
  showHeld(isHeld) {
    this.cells.forEach((cell, index) => cell.classList.toggle("held", isHeld(cell.dataset.control || "", index)));
  }

  /**
   * @param {number} index Of an analogue control.
   * @param {import("./analogue.js").Point} deflection
   */
  showDeflection(index, { x, y }) {
    this.cells[index].style.setProperty("--x", String(x));
    this.cells[index].style.setProperty("--y", String(y));
  }

  /**
   * @param {HTMLElement} cell
   * @param {Control} control
   */
  fill(cell, control) {
    const { words, tone } = describeAction(control.action);
    // The gap is between the caps and not the cells, so that no finger lands on nothing.
    const cap = element("span", { class: "cap" }, label(control.label));
    if (words.toLowerCase() !== control.label.toLowerCase()) cap.append(element("small", {}, words));
    if (control.kind !== "button") cap.prepend(element("i"));
    setChildren(cell, [cap]);
    Object.assign(cell.dataset, { tone, kind: control.kind });
    cell.setAttribute("aria-label", control.label || control.id);
    cell.setAttribute("aria-description", words);
    if (this.tag === "div") cell.setAttribute("role", "img");
    cell.style.gridArea = gridArea(control);
  }
}

/** @param {string} text */
function label(text) {
  const capitals = text.replace(/[a-z]/g, (letter) => letter.toUpperCase());
  if (text.length > LONGEST_PIXEL_LABEL || !hasGlyphs(capitals)) return element("span", { dir: "auto" }, text);
  const picture = pixelText(capitals);
  picture.classList.toggle("word", text.length > 1);
  return picture;
}

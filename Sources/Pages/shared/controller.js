// Draws a profile's controls, on the phone and on the dashboard alike.
import { describeAction } from "./actions.js";
import { drawing, element, putInOrder, setChildren } from "./dom.js";
import { icon } from "./icons.js";
import { DIRECTIONS, crossesOf, isWide, layoutOf, suitsSideways } from "./layout.js";

/**
 * @typedef {import("./host.js").Control} Control
 * @typedef {import("./analogue.js").Point} Point
 */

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
    /** @type {import("./host.js").Profile | null} */
    this.profile = null;
    /** @type {Control[]} */
    this.controls = [];
    /** @type {HTMLElement[]} In the same order. */
    this.cells = [];
    this.revision = 0;
    /** @type {import("./layout.js").Layout} */
    this.layout = { columns: 1, rows: 1, areas: [] };
    /** @type {import("./layout.js").Cross[]} */
    this.crosses = [];
    /** @type {boolean | null} How the phone is held. Null where there is no phone. */
    this.isHeldSideways = null;
    /** @type {"upright" | "sideways" | null} */
    this.forced = null;
    root.classList.add("controller");
  }

  /**
   * Touches only the cells that differ, so that the others keep their focus and their popover.
   * @param {import("./host.js").Profile} profile
   */
  draw(profile) {
    if (profile.revision === this.revision) return;
    this.revision = profile.revision;
    this.profile = profile;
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
    this.arrange();
  }

  /** @param {"upright" | "sideways" | null} grid Null for the one that suits how the phone is held. */
  showLayout(grid) {
    this.forced = grid;
    this.arrange();
  }

  arrange() {
    if (!this.profile) return;
    const held = this.isHeldSideways === null ? suitsSideways(this.profile) : this.isHeldSideways;
    this.layout = layoutOf(this.profile, this.forced ? this.forced === "sideways" : held);
    this.crosses = crossesOf(this.controls, this.layout);
    this.root.style.setProperty("--rows", String(this.layout.rows));
    this.root.style.setProperty("--columns", String(this.layout.columns));
    this.root.classList.toggle("wide", isWide(this.layout));
    this.layout.areas.forEach((area, index) => {
      const { style, classList } = this.cells[index];
      style.gridArea = gridArea(area);
      // Where controls overlap, the smaller is on top.
      style.setProperty("--depth", String(-area.width * area.height));
      DIRECTIONS.forEach((way, arm) => {
        classList.toggle(`arm-${way}`, this.crosses.some(({ controls }) => controls[arm] === index));
      });
    });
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
   * @param {Point} deflection
   * @param {Point} shift How many pixels a stick has floated from its middle.
   */
  showDeflection(index, { x, y }, shift = { x: 0, y: 0 }) {
    const values = { "--x": x, "--y": y, "--shift": `${shift.x}px, ${shift.y}px` };
    for (const [name, value] of Object.entries(values)) this.cells[index].style.setProperty(name, String(value));
  }

  /**
   * @param {HTMLElement} cell
   * @param {Control} control
   */
  fill(cell, control) {
    const { words, tone } = describeAction(control.action);
    // The gap is between the caps and not the cells, so that no finger lands on nothing.
    const cap = element("span", { class: "cap" }, ...captions(control, words), ...hints(control));
    if (control.kind !== "button") cap.prepend(element("i", {}, ...(control.kind === "dpad" ? dpad() : [])));
    setChildren(cell, [cap]);
    Object.assign(cell.dataset, { tone, kind: control.kind, shape: control.shape || "" });
    cell.style.setProperty("--face", control.colour || "");
    cell.style.setProperty("--glyph", control.colour ? (isBright(control.colour) ? "#0b0e14" : "#fff") : "");
    cell.classList.toggle("bright", Boolean(control.colour && isBright(control.colour)));
    cell.setAttribute("aria-label", control.label || control.id);
    cell.setAttribute("aria-description", words);
    if (this.tag === "div") cell.setAttribute("role", "img");
  }
}

/**
 * An icon has the label below it. A label has the action below it, unless that says the same.
 * @param {Control} control
 * @param {string} words
 */
function captions({ label, icon: name }, words) {
  const picture = name && icon(name);
  const isShort = [...label].length <= 1;
  if (picture) return isShort ? [picture] : [picture, element("small", { dir: "auto" }, label)];
  const text = element("b", { dir: "auto", class: isShort ? "letter" : "" }, label);
  const isRepeat = label !== "" && ` ${words}`.toLowerCase().endsWith(` ${label.toLowerCase()}`);
  return isRepeat ? [text] : [text, element("small", { class: "action" }, words)];
}

/**
 * The other ways to press it, which nothing else would reveal.
 * @param {Control} control
 */
function hints({ longPress, doubleTap }) {
  return Object.entries({ Hold: longPress, Twice: doubleTap }).flatMap(([way, binding]) => {
    if (!binding) return [];
    const name = binding.label || describeAction(binding.action).words;
    return [element("small", { class: "hint", dir: "auto" }, `${way}: ${name}`)];
  });
}

function dpad() {
  const cross = "M8 2q0-2 2-2h4q2 0 2 2v6h6q2 0 2 2v4q0 2-2 2h-6v6q0 2-2 2h-4q-2 0-2-2v-6H2q-2 0-2-2v-4q0-2 2-2h6z";
  const arrows = "M10.5 4.5L12 3l1.5 1.5M10.5 19.5L12 21l1.5-1.5M4.5 10.5L3 12l1.5 1.5M19.5 10.5L21 12l-1.5 1.5";
  return [cross, arrows].map((outline) => drawing("0 0 24 24", outline));
}

/** @param {string} colour As in #5cf2b0. */
function isBright(colour) {
  const [red, green, blue] = [1, 3, 5].map((at) => parseInt(colour.slice(at, at + 2), 16));
  return 0.3 * red + 0.59 * green + 0.11 * blue > 130;
}

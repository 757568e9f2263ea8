// Draws a profile's controls, on the phone and in the dashboard's mirror alike.
import { element, setChildren } from "./dom.js";
import { pixelText } from "./font.js";

/** @type {Record<string, {words: string, tone: string}>} */
const ACTIONS = {
  BTN_LEFT: { words: "Left click", tone: "primary" },
  BTN_RIGHT: { words: "Right click", tone: "secondary" },
  KEY_LEFT: { words: "← Left", tone: "arrow" },
  KEY_RIGHT: { words: "Right →", tone: "arrow" },
  KEY_UP: { words: "↑ Up", tone: "arrow" },
  KEY_DOWN: { words: "↓ Down", tone: "arrow" },
};

/** @param {string} action An evdev name, such as KEY_A. */
export function describeAction(action) {
  return ACTIONS[action] || { words: action.replace("KEY_", "Key "), tone: "plain" };
}

export class Controller {
  /**
   * @param {HTMLElement} root
   * @param {"button" | "div"} tag A mirror's controls cannot be pressed.
   */
  constructor(root, tag) {
    this.root = root;
    this.tag = tag;
    /** @type {HTMLElement[]} In the profile's order. */
    this.cells = [];
    this.drawn = "";
    root.classList.add("controller");
  }

  /**
   * @param {import("./host.js").Profile} profile
   * @returns {boolean} Whether that changed anything.
   */
  draw(profile) {
    const description = JSON.stringify(profile);
    if (description === this.drawn) return false;
    this.drawn = description;
    this.root.style.gridTemplateRows = `repeat(${profile.rows}, minmax(0, 1fr))`;
    this.root.style.gridTemplateColumns = `repeat(${profile.columns}, minmax(0, 1fr))`;
    this.cells = profile.controls.map((control) => this.cell(control));
    setChildren(this.root, this.cells);
    return true;
  }

  /** @param {(id: string, index: number) => boolean} isHeld */
  showHeld(isHeld) {
    this.cells.forEach((cell, index) => cell.classList.toggle("held", isHeld(cell.dataset.control || "", index)));
  }

  /** @param {import("./host.js").Control} control */
  cell(control) {
    const { words, tone } = describeAction(control.action);
    // The gap is between the caps and not the cells, so that no finger lands on nothing.
    const cap = element("span", { class: "cap" }, pixelText(control.label), element("small", {}, words));
    const cell = element(this.tag, { "data-control": control.id, "data-tone": tone }, cap);
    cell.setAttribute("aria-label", control.label || control.id);
    cell.setAttribute("aria-description", words);
    if (this.tag === "div") cell.setAttribute("role", "img");
    cell.style.gridArea = `${control.y + 1} / ${control.x + 1} / span ${control.height} / span ${control.width}`;
    return cell;
  }
}

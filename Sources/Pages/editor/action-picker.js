// The action's text field, and the pickers that fill it in: a list, a search over keys, and modifiers.
import { describeAction, keyName } from "../shared/actions.js";
import { element, setChildren } from "../shared/dom.js";
import { button, labelled, textInput } from "./forms.js";

const SIDES = ["up", "down", "left", "right"];
const CHOICES = {
  Mouse: ["BTN_LEFT", "BTN_RIGHT", "BTN_MIDDLE", ...SIDES.map((side) => `scroll:${side}`), "touchpad"],
  "Stick that presses four keys": ["stick:KEY_W,KEY_A,KEY_S,KEY_D", "stick:KEY_UP,KEY_LEFT,KEY_DOWN,KEY_RIGHT"],
  Motion: ["recentre", "clutch"],
  Gamepad: [
    ...["stick:left", "stick:right", "trigger:left", "trigger:right", "dpad"],
    ...["A", "B", "X", "Y", "TL", "TR", "THUMBL", "THUMBR", "SELECT", "START", "MODE"].map((name) => `BTN_${name}`),
    ...SIDES.map((side) => `BTN_DPAD_${side.toUpperCase()}`),
  ],
  Other: ["command:relay.pulse", "none"],
};
const MODIFIERS = { Ctrl: "KEY_LEFTCTRL", Shift: "KEY_LEFTSHIFT", Alt: "KEY_LEFTALT", Super: "KEY_LEFTMETA" };
const DIRECTIONS = ["↑", "←", "↓", "→"];
const COMMON_KEYS = ["KEY_SPACE", "KEY_ENTER", "KEY_ESC", "KEY_TAB", "KEY_BACKSPACE"];
const MOST_FOUND = 30;

/**
 * The names that hold every word of the query, shortest first, so that "c" finds KEY_C before KEY_ESC.
 * @param {string[]} names
 * @param {string} query
 */
export function searchKeys(names, query) {
  const words = query.toUpperCase().split(/\s+/).filter(Boolean);
  if (words.length === 0) return COMMON_KEYS;
  // Every key's name has a K, an E and a Y in its prefix.
  const holds = (/** @type {string} */ name, /** @type {string} */ word) =>
    (/_|BTN/.test(word) ? name : name.slice(4)).includes(word);
  const found = names.filter((name) => words.every((word) => holds(name, word)));
  return found.sort((one, other) => one.length - other.length).slice(0, MOST_FOUND);
}

export class ActionPicker {
  /**
   * @param {string} action
   * @param {string[]} keys
   * @param {(action: string) => void} onChange
   */
  constructor(action, keys, onChange) {
    this.keys = keys;
    this.onChange = onChange;
    /** Which of a stick's four keys the search fills in. */
    this.direction = 0;
    this.input = textInput(action, { required: "", class: "code", placeholder: "Pick one, or search below" });
    this.search = textInput("", { type: "search", "aria-label": "Search keys", placeholder: "Search keys" });
    this.found = element("div", { class: "found", role: "group", "aria-label": "Keys" });
    this.parts = element("div", { class: "segments", role: "group", "aria-label": "Parts of the action" });
    this.partButtons = DIRECTIONS.map((_, index) => button("", () => this.choosePart(index)));
    this.parts.append(...this.partButtons);
    this.field = labelled("Action", this.input, [this.input, this.list()]);
    this.helpers = [this.parts, element("div", { class: "search" }, this.search, this.found)];

    this.input.addEventListener("input", () => this.draw());
    this.search.addEventListener("input", () => this.showFound());
    this.search.addEventListener("keydown", (event) => {
      if (event.key !== "Enter" || this.search.value === "") return;
      event.preventDefault();
      const [best] = searchKeys(this.keys, this.search.value);
      if (best) this.pick(best);
    });
    this.showFound();
    this.draw();
  }

  get value() {
    return this.input.value.trim();
  }

  /** The four keys of a stick that presses keys, or null for any other action. */
  get stickKeys() {
    const keys = this.value.toUpperCase().replace(/^STICK:/, "").split(",");
    return keys.length === DIRECTIONS.length ? keys.map((key) => key.trim()) : null;
  }

  /** The keys of the chord, or none for any other action. */
  get chord() {
    const parts = this.value.toUpperCase().split("+").map((part) => part.trim());
    return parts.filter((part) => this.keys.includes(part));
  }

  list() {
    const list = element("select", { "aria-label": "Pick an action" }, element("option", { value: "" }, "Pick"));
    for (const [label, actions] of Object.entries(CHOICES)) {
      const options = actions.map((value) => element("option", { value }, describeAction(value).words));
      list.append(element("optgroup", { label }, ...options));
    }
    list.addEventListener("change", () => list.value && this.set(list.value));
    list.addEventListener("blur", () => (list.value = ""));
    return list;
  }

  /** @param {string} action */
  set(action) {
    this.input.value = action;
    this.draw();
  }

  /** @param {string} key It takes the place of a chord's main key, or of one of a stick's. */
  pick(key) {
    const stick = this.stickKeys;
    if (stick) {
      stick[this.direction] = key;
      this.direction = (this.direction + 1) % stick.length;
      this.set(`stick:${stick.join(",")}`);
    } else {
      // A lone modifier that was there from the start is a binding to replace, not the start of a chord.
      const isUntouched = this.value === this.input.defaultValue && this.chord.length === 1;
      const modifiers = this.chord.filter((part) => Object.values(MODIFIERS).includes(part) && part !== key);
      this.set([...(isUntouched ? [] : modifiers), key].join("+"));
    }
  }

  /** @param {number} index */
  choosePart(index) {
    if (this.stickKeys) {
      this.direction = index;
      this.draw();
      return;
    }
    const modifier = Object.values(MODIFIERS)[index];
    const others = this.chord.filter((part) => part !== modifier);
    this.set((this.chord.includes(modifier) ? others : [modifier, ...others]).join("+"));
  }

  showFound() {
    const names = searchKeys(this.keys, this.search.value);
    const buttons = names.map((name) => button(name, () => this.pick(name)));
    setChildren(this.found, buttons.length > 0 ? buttons : [element("p", {}, "No key has that in its name.")]);
    this.found.scrollLeft = 0;
  }

  draw() {
    const [stick, chord] = [this.stickKeys, this.chord];
    Object.entries(MODIFIERS).forEach(([name, key], index) => {
      const part = this.partButtons[index];
      part.textContent = stick ? `${DIRECTIONS[index]} ${keyName(stick[index])}` : name;
      part.setAttribute("aria-pressed", String(stick ? index === this.direction : chord.includes(key)));
    });
    this.onChange(this.value);
  }
}

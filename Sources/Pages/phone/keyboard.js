// A text field for the phone's own keyboard, whose every change the desktop follows, and the keys that it lacks.
import { Typing } from "./typing.js";
import { element, tell } from "../shared/dom.js";

const MODIFIERS = { Ctrl: "KEY_LEFTCTRL", Alt: "KEY_LEFTALT", Shift: "KEY_LEFTSHIFT", Super: "KEY_LEFTMETA" };
const KEYS = { Esc: "KEY_ESC", Tab: "KEY_TAB", Left: "KEY_LEFT", Down: "KEY_DOWN", Up: "KEY_UP", Right: "KEY_RIGHT" };
/** @type {Record<string, string>} */
const FACES = { Left: "←", Down: "↓", Up: "↑", Right: "→" };
/** @type {Record<string, string>} Characters that cannot simply follow `char:`. */
const KEY_NAMES = { " ": "KEY_SPACE", "\n": "KEY_ENTER", "\t": "KEY_TAB", "+": "char:plus" };
const LONGEST_PASTE = 5000;

export class Keyboard {
  /**
   * @param {import("../shared/connection.js").Connection} connection
   * @param {(event: Event) => boolean} isOpener Whether a lift or a click is on a control that opens it.
   * @param {(isOpen: boolean) => void} onChange
   */
  constructor(connection, isOpener, onChange) {
    this.onChange = onChange;
    this.typing = new Typing(connection, {
      untypable: (characters, layout) => this.showUntypable(characters, layout),
      failed: (message) => this.warn(message),
      progress: () => (this.stopButton.hidden = !this.typing.isBehind),
    });
    /** What the desktop has before its cursor, as far as it came from the field. */
    this.mirrored = "";
    /** @type {Set<string>} */
    this.missing = new Set();

    // autocomplete="off" would turn Android's suggestions off too.
    this.field = element("textarea", {
      "aria-label": "Text for the computer",
      placeholder: "Type, speak or paste",
      rows: "1",
      autocapitalize: "none",
      autocorrect: "on",
    });
    this.notice = element("p", { class: "notice", role: "alert", hidden: "" });
    this.stopButton = button("Stop", () => this.abandon(), { class: "danger", hidden: "" });
    this.modifiers = Object.entries(MODIFIERS).map(([name, value]) =>
      button(name, (self) => this.stick(self), { value, "aria-pressed": "false" })
    );
    const keys = Object.entries({ ...KEYS, Enter: "KEY_ENTER" }).map(([name, key]) =>
      button(FACES[name] || name, () => this.press(key), { "aria-label": name })
    );
    this.root = element(
      "section",
      { id: "keyboard", "aria-label": "Keyboard", hidden: "" },
      element("div", { class: "line" }, this.field, this.stopButton, button("Done", () => this.close())),
      element("div", { class: "keys" }, element("div", {}, ...keys), element("div", {}, ...this.modifiers)),
      this.notice
    );
    // The body may be turned, but the phone's keyboard never is.
    document.documentElement.append(this.root);

    document.body.addEventListener("pointerup", (event) => isOpener(event) && this.open());
    document.body.addEventListener("click", (event) => event.detail === 0 && isOpener(event) && this.open());
    this.field.addEventListener("input", () => this.follow());
    this.field.addEventListener("keydown", (event) => {
      if (event.key === "Backspace" && this.field.value === "") this.press("KEY_BACKSPACE");
    });
    // The phone's keyboard goes when the field loses its focus.
    this.root.addEventListener("mousedown", (event) => event.target !== this.field && event.preventDefault());
    // A click may put the desktop's cursor elsewhere, where a correction would erase the wrong text.
    document.body.addEventListener("pointerdown", () => this.startAfresh(), true);
    // A hidden page is frozen, and would type the rest whenever it came back.
    document.addEventListener("visibilitychange", () => document.hidden && this.abandon());
  }

  /** Call it straight from a finger's lift, or the phone shows no keyboard. */
  open() {
    this.root.hidden = false;
    this.field.focus();
    this.onChange(true);
    // Typing nothing has the host read the layout now, and say if it cannot.
    this.typing.change("", "");
  }

  close() {
    if (this.root.hidden) return;
    this.root.hidden = true;
    this.field.blur();
    this.onChange(false);
    this.startAfresh();
    this.takeModifiers();
    this.missing.clear();
    tell(this.notice, "");
  }

  follow() {
    let text = this.field.value;
    if (text.length - this.mirrored.length > LONGEST_PASTE) {
      this.field.value = this.mirrored;
      tell(this.notice, `That is more than ${LONGEST_PASTE} characters, so none of it was typed.`);
      return;
    }
    if (this.mirrored === "" && text !== "") {
      this.missing.clear();
      tell(this.notice, "");
    }
    if (text !== "" && this.modifiers.some(isOn)) {
      const [first, ...rest] = text;
      this.press(KEY_NAMES[first] || `char:${first}`);
      this.field.value = text = rest.join("");
    }
    this.typing.change(this.mirrored, text);
    this.mirrored = text;
    // Backspace does not take back an Enter or a Tab.
    if (/[\n\t]/.test(text)) this.startAfresh();
  }

  /** @param {string} key */
  press(key) {
    this.typing.press([...this.takeModifiers(), key].join("+"));
    this.startAfresh();
  }

  /** @param {HTMLButtonElement} modifier It stays on for the next key. */
  stick(modifier) {
    modifier.setAttribute("aria-pressed", String(!isOn(modifier)));
    this.startAfresh();
  }

  takeModifiers() {
    const taken = this.modifiers.filter(isOn);
    for (const modifier of taken) modifier.setAttribute("aria-pressed", "false");
    return taken.map(({ value }) => value);
  }

  /** Empties the field, and leaves the desktop's text as it is. */
  startAfresh() {
    this.mirrored = "";
    if (this.field.value !== "") this.field.value = "";
  }

  abandon() {
    this.typing.stop();
    this.startAfresh();
  }

  /** @param {string} message */
  warn(message) {
    this.startAfresh();
    // The failure may come after Done, and must still be seen.
    this.root.hidden = false;
    tell(this.notice, message);
  }

  /**
   * @param {string[]} characters
   * @param {string} layout
   */
  showUntypable(characters, layout) {
    for (const character of characters) this.missing.add(character);
    // The joiners inside an emoji have no look of their own.
    const shown = [...this.missing].filter((character) => !/\u200d|\ufe0f/.test(character));
    const list = shown.slice(0, 20).join(" ") + (shown.length > 20 ? " …" : "");
    tell(this.notice, `The computer's layout, ${layout}, cannot type: ${list}`);
  }
}

/** @param {HTMLElement} modifier */
function isOn(modifier) {
  return modifier.getAttribute("aria-pressed") === "true";
}

/**
 * @param {string} face
 * @param {(self: HTMLButtonElement) => void} act
 * @param {Record<string, string>} attributes
 */
function button(face, act, attributes = {}) {
  const made = element("button", attributes, face);
  made.addEventListener("click", () => act(made));
  return made;
}

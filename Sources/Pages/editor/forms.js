// Parts of the editor's forms.
import { element, messageOf, tell } from "../shared/dom.js";

let fieldCount = 0;

/**
 * @param {string} text
 * @param {() => void} onClick
 * @param {Record<string, string>} attributes
 */
export function button(text, onClick, attributes = {}) {
  const made = element("button", { type: "button", ...attributes }, text);
  made.addEventListener("click", onClick);
  return made;
}

/**
 * @param {string} value
 * @param {Record<string, string>} attributes
 */
export function textInput(value, attributes = {}) {
  const verbatim = { autocomplete: "off", autocapitalize: "off", autocorrect: "off", spellcheck: "false" };
  return element("input", { ...verbatim, value, ...attributes });
}

/**
 * @param {string} text
 * @param {HTMLElement} input
 * @param {HTMLElement[]} row What stands under the label: the input, and any buttons beside it.
 */
export function labelled(text, input, row = [input]) {
  input.id = `field-${++fieldCount}`;
  const label = element("label", { for: input.id }, text);
  return element("div", { class: "field" }, label, element("div", {}, ...row));
}

/**
 * Fields that are folded away until they are asked for.
 * @param {string} title
 */
export function section(title, isOpen = false) {
  const body = element("div", { class: "stack" });
  const root = element("details", isOpen ? { open: "" } : {}, element("summary", {}, title), body);
  // The browser cannot point at a wrong value that is out of sight.
  root.addEventListener("invalid", () => (root.open = true), true);
  return { root, body };
}

/** A whole number, with buttons that step it. */
export class Stepper {
  /**
   * @param {string} text
   * @param {number} value
   * @param {number} least
   * @param {number} most
   */
  constructor(text, value, least, most) {
    const range = { min: String(least), max: String(most), value: String(value) };
    this.input = element("input", { type: "number", inputmode: "numeric", required: "", ...range });
    const less = button("−", () => this.input.stepDown(), { "aria-label": `Less ${text.toLowerCase()}` });
    const more = button("+", () => this.input.stepUp(), { "aria-label": `More ${text.toLowerCase()}` });
    // The keyboard has the field's own arrow keys.
    less.tabIndex = more.tabIndex = -1;
    this.root = labelled(text, this.input, [less, this.input, more]);
    this.root.classList.add("stepper");
  }

  get value() {
    return this.input.valueAsNumber;
  }
}

/**
 * @template Value
 * @param {Value} value
 * @returns {Value}
 */
export function copyOf(value) {
  return JSON.parse(JSON.stringify(value));
}

/**
 * A field that was taken away comes as undefined.
 * Only what the user changed is saved, so that a second try keeps the rest of someone else's change.
 * @template {Record<string, unknown>} Values
 * @param {Values} before
 * @param {Values} after
 */
export function changedFields(before, after) {
  const differs = (/** @type {string} */ key) => JSON.stringify(before[key]) !== JSON.stringify(after[key]);
  const keys = Object.keys({ ...before, ...after }).filter(differs);
  return /** @type {Partial<Values>} */ (Object.fromEntries(keys.map((key) => [key, after[key]])));
}

/** A form whose buttons stay in view. When its work is refused, it says why and keeps what was typed. */
export class Form {
  /**
   * @param {import("./edits.js").Edits} edits
   * @param {() => void} onDone
   * @param {(message: string) => void} onLateRefusal For one that comes after the form was closed.
   */
  constructor(edits, onDone, onLateRefusal) {
    this.edits = edits;
    this.onDone = onDone;
    this.onLateRefusal = onLateRefusal;
    this.seen = edits.seen();
    this.busy = false;
    this.fields = element("div", { class: "form-fields" });
    this.problem = element("p", { class: "notice", role: "alert", hidden: "" });
    this.footer = element("footer");
    this.root = element("form", {}, this.fields, this.problem, this.footer);
    this.root.addEventListener("submit", (event) => event.preventDefault());
  }

  /**
   * @param {import("./edits.js").Change} change
   * @param {HTMLElement[]} others Buttons that stand before Cancel and Save.
   */
  offerSave(change, others) {
    this.footer.append(...others, button("Cancel", this.onDone), element("button", { class: "primary" }, "Save"));
    this.root.addEventListener("submit", () => this.save(change));
  }

  /**
   * Shows a page in place of the fields, until Escape or a call of what it returns.
   * @param {HTMLElement} page
   */
  showPage(page) {
    const opener = /** @type {HTMLElement} */ (document.activeElement);
    const { scrollTop } = this.fields;
    const leave = () => {
      page.remove();
      this.fields.hidden = this.footer.hidden = false;
      this.fields.scrollTop = scrollTop;
      if (this.root.contains(opener)) opener.focus({ preventScroll: true });
    };
    page.addEventListener("keydown", (event) => {
      if (event.key !== "Escape") return;
      event.stopPropagation();
      leave();
    });
    tell(this.problem, "");
    this.fields.hidden = this.footer.hidden = true;
    this.root.append(page);
    return leave;
  }

  /** @param {import("./edits.js").Change} change */
  save(change) {
    return this.attempt(() =>
      this.edits.apply(change, this.seen).catch((error) => {
        // A form is about one control, whose place in the file means nothing here.
        throw Object.assign(error, { message: error.message.replace(/^controls\[\d+\](\.action: |: |\.)/, "") });
      })
    );
  }

  /** @param {() => Promise<unknown>} work */
  async attempt(work) {
    if (this.busy) return;
    this.busy = true;
    try {
      await work();
      if (this.root.isConnected) this.onDone();
    } catch (error) {
      if (this.root.isConnected) tell(this.problem, messageOf(error));
      else this.onLateRefusal(messageOf(error));
      // Now that the user knows of the other change, the next try builds on it.
      const { code } = /** @type {import("../shared/host.js").HostError} */ (error);
      if (code === "conflict") this.seen = this.edits.seen();
    } finally {
      this.busy = false;
    }
  }
}

// Parts of the editor's forms.
import { byId, element, messageOf, tell } from "../shared/dom.js";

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
 * Only what the user changed is saved, so that a second try keeps the rest of someone else's change.
 * @template {Record<string, unknown>} Values
 * @param {Values} before
 * @param {Values} after
 */
export function changedFields(before, after) {
  const differs = (/** @type {string} */ key) => JSON.stringify(before[key]) !== JSON.stringify(after[key]);
  return /** @type {Partial<Values>} */ (Object.fromEntries(Object.entries(after).filter(([key]) => differs(key))));
}

/** A form whose buttons stay in view. When its work is refused, it says why and keeps what was typed. */
export class Form {
  /**
   * @param {import("./edits.js").Edits} edits
   * @param {() => void} onDone
   */
  constructor(edits, onDone) {
    this.edits = edits;
    this.onDone = onDone;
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

  /** @param {import("./edits.js").Change} change */
  save(change) {
    return this.attempt(() => this.edits.apply(change, this.seen));
  }

  /** @param {() => Promise<unknown>} work */
  async attempt(work) {
    if (this.busy) return;
    this.busy = true;
    try {
      await work();
      if (this.root.isConnected) this.onDone();
    } catch (error) {
      const message = messageOf(error).replace(/^controls\[\d+\]\.action: /, "");
      // A popover that was closed meanwhile can tell nobody.
      tell(this.root.isConnected ? this.problem : byId("notice"), message);
      // Now that the user knows of the other change, the next try builds on it.
      const { code } = /** @type {import("../shared/host.js").HostError} */ (error);
      if (code === "conflict") this.seen = this.edits.seen();
    } finally {
      this.busy = false;
    }
  }
}

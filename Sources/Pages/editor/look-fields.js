// The fields for a control's colour, shape and icon. They change a draft.
import { element } from "../shared/dom.js";
import { ICON_NAMES, icon } from "../shared/icons.js";
import { button } from "./forms.js";

/** @typedef {import("./fields.js").Draft} Draft */

const COLOURS = {
  ...{ Green: "#5cf2b0", Red: "#ff7a6b", Yellow: "#ffc857", Blue: "#7cb8ff" },
  ...{ Purple: "#b79cff", Pink: "#ff8fd0", White: "#edf1fa", Grey: "#4a5573" },
};

/** @param {Draft} draft */
export function colourField(draft) {
  const swatches = Object.entries(COLOURS).map(([name, value]) => {
    const swatch = element("i");
    swatch.style.background = value;
    return { value, name, face: swatch };
  });
  const { root, row, choose } = optionsField("Colour", draft, "colour", "Auto", swatches);
  const any = element("input", { type: "color", "aria-label": "Another colour", value: draft.colour || "#232b3f" });
  any.addEventListener("input", () => choose(any.value));
  row.addEventListener("click", (event) => event.target !== any && (any.value = draft.colour || any.defaultValue));
  row.append(any);
  return root;
}

/** @param {Draft} draft */
export function shapeField(draft) {
  const shapes = ["Round", "Pill", "Square"].map((name) => ({ value: name.toLowerCase(), name, face: name }));
  return optionsField("Shape", draft, "shape", "Auto", shapes).root;
}

/** @param {Draft} draft */
export function iconField(draft) {
  const icons = ICON_NAMES.map((name) => ({ value: name, name, face: icon(name) || name }));
  return optionsField("Icon", draft, "icon", "None", icons).root;
}

/**
 * @param {string} title
 * @param {Draft} draft
 * @param {string} key
 * @param {string} unset
 * @param {{value: string, name: string, face: Node | string}[]} options
 */
function optionsField(title, draft, key, unset, options) {
  const buttons = [{ value: "", name: unset, face: unset }, ...options].map(({ value, name, face }) => {
    const made = button("", () => choose(value), { value, "aria-label": name, title: name });
    made.append(face);
    return made;
  });
  const choose = (/** @type {string} */ value) => {
    draft[key] = value || undefined;
    for (const each of buttons) each.setAttribute("aria-pressed", String(each.value === value));
  };
  choose(draft[key] || "");
  const row = element("div", {}, ...buttons);
  const attributes = { class: "field options", role: "group", "aria-label": title };
  return { root: element("div", attributes, element("span", {}, title), row), row, choose };
}

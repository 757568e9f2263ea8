// Fields that keep one value of a draft up to date. An empty one takes the value away, which means its default.
import { element } from "../shared/dom.js";
import { labelled, textInput } from "./forms.js";

/**
 * @typedef {Record<string, any>} Draft
 * @typedef {{minimum?: number, maximum?: number, standard?: unknown, unset?: string, isWhole?: boolean}} Limits
 */

/**
 * @param {string} label
 * @param {HTMLElement} input
 * @param {Draft} draft
 * @param {string} key
 * @param {() => unknown} read
 */
function bound(label, input, draft, key, read) {
  for (const name of ["input", "change"]) input.addEventListener(name, () => (draft[key] = read()));
  const root = labelled(label, input);
  root.classList.add("setting");
  return root;
}

/**
 * @param {string} label
 * @param {Draft} draft
 * @param {string} key
 */
export function textField(label, draft, key) {
  const input = textInput(draft[key] || "", { autocapitalize: "sentences" });
  return bound(label, input, draft, key, () => input.value || undefined);
}

/**
 * @param {string} label
 * @param {Draft} draft
 * @param {string} key
 * @param {Limits} limits
 */
export function numberField(label, draft, key, { minimum, maximum, standard = null, unset, isWhole }) {
  const range = { min: String(minimum), max: String(maximum), step: isWhole ? "1" : "any" };
  const input = element("input", { type: "number", inputmode: "decimal", ...range });
  input.value = draft[key] === undefined ? "" : String(draft[key]);
  input.placeholder = standard === null ? unset || `${minimum} to ${maximum}` : String(standard);
  return bound(label, input, draft, key, () => (input.value === "" ? undefined : input.valueAsNumber));
}

/**
 * @param {string} label
 * @param {Draft} draft
 * @param {string} key
 * @param {boolean} standard
 */
export function flagField(label, draft, key, standard = false) {
  const box = element("input", { type: "checkbox" });
  box.checked = draft[key] === undefined ? standard : draft[key];
  return bound(label, box, draft, key, () => (box.checked === standard ? undefined : box.checked));
}

/**
 * @param {string} label
 * @param {Draft} draft
 * @param {string} key
 * @param {Record<string, string>} choices What each value is called.
 * @param {string} unset What none is called.
 */
export function choiceField(label, draft, key, choices, unset) {
  const options = Object.entries({ "": unset, ...choices }).map(([value, text]) => element("option", { value }, text));
  const list = element("select", {}, ...options);
  list.value = draft[key] || "";
  return bound(label, list, draft, key, () => list.value || undefined);
}

/**
 * @param {string} label
 * @param {Draft} draft
 * @param {string} key
 * @param {string} example
 */
export function jsonField(label, draft, key, example) {
  const input = textInput(draft[key] ? JSON.stringify(draft[key]) : "", { class: "code", placeholder: example });
  const root = bound(label, input, draft, key, () => {
    try {
      input.setCustomValidity("");
      // A phone's keyboard curls quotation marks.
      return input.value.trim() === "" ? undefined : JSON.parse(input.value.replace(/[“”]/g, '"'));
    } catch (error) {
      input.setCustomValidity(`This must be JSON, such as ${example}.`);
      return draft[key];
    }
  });
  root.classList.remove("setting");
  return root;
}

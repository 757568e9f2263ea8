// An action as a row of buttons, one for each of its parts. Each opens the search for what takes its place.
import { describeAction, keyName } from "../shared/actions.js";
import { element } from "../shared/dom.js";
import { chooseAction } from "./action-chooser.js";
import { canBePart, kindOf } from "./binding-rules.js";
import { button } from "./forms.js";

/**
 * @typedef {import("./catalogue.js").Entry} Entry
 *
 * @typedef {object} Slot A place for an action.
 * @property {string} title
 * @property {() => Entry[]} entries
 * @property {(action: string) => boolean} fits
 * @property {boolean} isOptional
 * @property {(action: string, label?: string) => void} onChange The action is empty if it was removed.
 */

const DIRECTIONS = ["↑", "←", "↓", "→"];
const MODIFIER = /^KEY_(LEFT|RIGHT)(CTRL|SHIFT|ALT|META)$/;
const ONE_KEY = /^((KEY|BTN)_\w+|char:[^+]+)$/;

/**
 * @param {import("./forms.js").Form} form
 * @param {string} action Empty if there is none yet.
 * @param {Slot} slot
 */
export function actionField(form, action, slot) {
  /**
   * @param {string} text
   * @param {Omit<Parameters<typeof chooseAction>[1], "entries">} question
   * @param {Record<string, string>} attributes
   */
  const opener = (text, question, attributes = {}) =>
    button(text, () => chooseAction(form, { entries: slot.entries(), ...question }), attributes);
  const joins = (/** @type {string} */ other) =>
    slot.fits(other) && kindOf(other) === "button" && canBePart(other) && other !== "none";
  const parts = action.split("+");

  const buttons = parts.map((part, index) => {
    const put = (/** @type {string[]} */ ...made) => joined(parts.flatMap((old, at) => (at === index ? made : old)));
    const isAlone = parts.length === 1;
    const words = part ? describeAction(part).words : slot.isOptional ? "None" : "Choose…";
    return opener(words, {
      fits: index === parts.length - 1 ? slot.fits : joins,
      // A stick or a whole shortcut takes the place of everything, and a key only of this part.
      onChosen: ({ action: chosen, label }) =>
        slot.onChange(joins(chosen) && !chosen.includes("+") ? put(chosen) : chosen, label),
      onRemoved: !isAlone || (slot.isOptional && part) ? () => slot.onChange(put()) : undefined,
    }, part ? { title: part } : { class: "empty" });
  });
  if (action && joins(action)) {
    const onChosen = (/** @type {Entry} */ chosen) => slot.onChange(joined([...parts, ...chosen.action.split("+")]));
    buttons.push(opener("+", { fits: joins, onChosen }, { class: "and", "aria-label": "Add a key or action" }));
  }

  const keys = action.startsWith("stick:") && action.includes(",") ? action.slice("stick:".length).split(",") : [];
  const directions = keys.map((key, index) =>
    opener(`${DIRECTIONS[index]} ${keyName(key)}`, {
      fits: (other) => ONE_KEY.test(other),
      onChosen: (chosen) => slot.onChange(`stick:${keys.map((old, at) => (at === index ? chosen.action : old))}`),
    })
  );
  const rows = [buttons, directions].filter((row) => row.length > 0).map((row) => element("div", {}, ...row));
  const caption = element("span", {}, slot.title);
  return element("div", { class: "field action-field", role: "group", "aria-label": slot.title }, caption, ...rows);
}

/**
 * Modifiers go first, since keys go down in this order.
 * @param {string[]} parts
 */
function joined(parts) {
  return [...new Set([...parts.filter((part) => MODIFIER.test(part)), ...parts])].join("+");
}

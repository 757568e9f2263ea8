// The fields of an action and its settings, and of the second actions and layers within it. They change a draft.
import { describeAction } from "../shared/actions.js";
import { isCommand } from "../shared/bindings.js";
import { element, setChildren } from "../shared/dom.js";
import { actionField } from "./action-field.js";
import { canBePart, kindOf, padInputsFor, setAction, settingsFor } from "./binding-rules.js";
import { choiceField, flagField, jsonField, numberField, textField } from "./fields.js";

/**
 * @typedef {import("./binding-rules.js").Binding} Binding
 * @typedef {import("./binding-rules.js").Role} Role
 *
 * @typedef {object} Setup
 * @property {import("./forms.js").Form} form
 * @property {() => import("./catalogue.js").Entry[]} entries
 * @property {boolean} isAdmin
 */

/** @type {Partial<Record<Role, [label: string, limits: import("./fields.js").Limits]>>} */
const WAITS = {
  longPress: ["After holding for (ms)", { minimum: 150, maximum: 5000, standard: 400, isWhole: true }],
  doubleTap: ["Second tap within (ms)", { minimum: 100, maximum: 1000, standard: 250, isWhole: true }],
};

/**
 * The label follows the action for as long as nobody has written another.
 * @param {Binding} binding
 * @param {string} action
 * @param {string} [label]
 */
export function relabel(binding, action, label) {
  const wordsOf = (/** @type {string} */ each) => describeAction(each).words.replace(/^Key /, "");
  const isAutomatic = binding.action ? binding.label === wordsOf(binding.action) : !binding.label;
  if (isAutomatic) binding.label = label || wordsOf(action);
}

/**
 * @param {Setup} setup
 * @param {Binding} binding
 * @param {Role} role
 */
export function settingFields(setup, binding, role) {
  const { action } = binding;
  const takes = settingsFor(action, role);
  const isMouse = action === "stick:mouse";
  const deadZone = isMouse ? 0.1 : action === "stick:flick" ? 0.75 : 0;
  const wait = WAITS[role];
  const fields = [
    wait && numberField(wait[0], binding, "ms", wait[1]),
    takes.toggle && flagField("Toggle: stays on until the next tap", binding, "toggle"),
    takes.turbo && numberField("Turbo: presses a second", binding, "turbo", { minimum: 1, maximum: 12, unset: "Off" }),
    takes.speed &&
      numberField("Speed (mouse counts a second)", binding, "speed", { minimum: 50, maximum: 20000, standard: 1500 }),
    takes.deadZone && numberField("Dead zone", binding, "deadZone", { minimum: 0, maximum: 0.9, standard: deadZone }),
    takes.curve &&
      numberField("Curve: above 1 is finer near rest", binding, "curve", {
        ...{ minimum: 0.2, maximum: 5 },
        standard: isMouse ? 2 : 1,
      }),
    takes.longPress && innerBinding(setup, "Long press", binding, "longPress", "longPress"),
    takes.doubleTap && innerBinding(setup, "Double tap", binding, "doubleTap", "doubleTap"),
    takes.touch && innerBinding(setup, "While touched", binding, "touch", "touch"),
    takes.shake && flagField("A shake of the phone presses it", binding, "shake"),
    takes.pad && choiceField("On a Bluetooth pad", binding, "pad", padInputsFor(action), "Automatic"),
  ];
  return /** @type {HTMLElement[]} */ (fields.filter(Boolean));
}

/** @param {Binding} binding */
export function argumentFields(binding) {
  return isCommand(binding.action) ? [jsonField("Arguments", binding, "arguments", '{"name": "garage"}')] : [];
}

/**
 * A binding that `owner[key]` may hold. Its settings appear once it has an action.
 * @param {Setup} setup
 * @param {string} title
 * @param {Record<string, Binding>} owner
 * @param {string} key
 * @param {Role} role
 * @param {string} kind Of the actions that fit.
 */
export function innerBinding(setup, title, owner, key, role, kind = "button") {
  const root = element("div", { class: "binding", role: "group", "aria-label": `${title} binding` });
  const held = () => (Object.keys(owner).includes(key) ? owner[key] : null);
  const draw = () => {
    const binding = held();
    const field = actionField(setup.form, binding ? binding.action : "", {
      title,
      entries: setup.entries,
      isOptional: true,
      fits: (action) =>
        kindOf(action) === kind && canBePart(action) && (!isCommand(action) || (setup.isAdmin && role !== "touch")),
      onChange: (action) => {
        if (action) setAction((owner[key] = binding || { action }), role, action);
        else delete owner[key];
        draw();
        root.querySelectorAll("button")[0].focus({ preventScroll: true });
      },
    });
    setChildren(root, [field]);
    if (!binding) return;
    const label = role === "touch" ? [] : [textField("Its label", binding, "label")];
    root.append(element("div", {}, ...argumentFields(binding), ...label, ...settingFields(setup, binding, role)));
  };
  draw();
  return root;
}

// Which settings go with which action. The host has the last word; this only decides what a form shows.
import { isCommand } from "../shared/bindings.js";

/**
 * @typedef {Record<string, any>} Binding An action with its settings, as in a file. A control is one too.
 * @typedef {"control" | "layer" | "longPress" | "doubleTap" | "touch"} Role Where the binding stands.
 */

/**
 * @param {string} action
 * @returns {import("../shared/host.js").Kind}
 */
export function kindOf(action) {
  const [prefix] = action.split(":");
  return prefix === "stick" || prefix === "dpad" || prefix === "trigger" || prefix === "touchpad" ? prefix : "button";
}

/**
 * Whether it may be joined with others, or be a second action. The page itself opens the keyboard.
 * @param {string} action
 */
export function canBePart(action) {
  return action !== "keyboard";
}

/**
 * The binding, and all that it holds.
 * @param {Binding} binding
 * @returns {Binding[]}
 */
function bindingsIn(binding) {
  const { longPress, doubleTap, touch, layers = {} } = binding;
  return [binding, ...[longPress, doubleTap, touch, ...Object.values(layers)].filter(Boolean).flatMap(bindingsIn)];
}

/**
 * The layers that some action switches to, and those in which some control changes.
 * @param {Binding[]} controls
 */
export function layersOf(controls) {
  const parts = controls.flatMap(bindingsIn).flatMap(({ action }) => String(action).split("+"));
  const reached = parts.filter((part) => part.startsWith("layer:")).map((part) => part.slice("layer:".length));
  const filled = controls.flatMap(({ layers }) => Object.keys(layers || {}));
  return { reached, filled, all: [...new Set([...reached, ...filled])] };
}

/**
 * For each setting that the editor knows, whether this binding takes it.
 * @param {string} action
 * @param {Role} role
 */
export function settingsFor(action, role) {
  const kind = kindOf(action);
  const [isButton, isControl] = [kind === "button" && canBePart(action), role === "control"];
  const [isPlain, isMain] = [isButton && !isCommand(action), isControl || role === "layer"];
  const isScaled = kind === "stick" || kind === "trigger";
  return {
    arguments: isCommand(action),
    toggle: isPlain && action !== "recentre" && action !== "none",
    turbo: isPlain && /(^|\+)(KEY_|BTN_|char:|scroll:)/.test(action),
    longPress: isButton && isMain,
    doubleTap: isButton && isMain,
    shake: isPlain && isControl,
    speed: action === "stick:mouse",
    deadZone: isScaled,
    curve: isScaled && action !== "stick:flick",
    touch: kind !== "button" && isControl,
    layers: (isButton || kind === "stick") && isControl,
    pad: kind !== "touchpad" && isControl && canBePart(action),
  };
}

const PAD_BUTTONS = {
  ...{ a: "A", b: "B", x: "X", y: "Y", lb: "Left bumper", rb: "Right bumper", lt: "Left trigger", rt: "Right trigger" },
  ...{ back: "Back", start: "Start", guide: "Guide", ls: "Left stick click", rs: "Right stick click" },
  ...{ up: "D-pad up", down: "D-pad down", left: "D-pad left", right: "D-pad right" },
};
const PAD_STICKS = { leftstick: "Left stick", rightstick: "Right stick", dpad: "D-pad" };

/**
 * The inputs of a Bluetooth pad that can work a control with this action.
 * @param {string} action
 * @returns {Record<string, string>}
 */
export function padInputsFor(action) {
  return ["stick", "dpad"].includes(kindOf(action)) ? PAD_STICKS : PAD_BUTTONS;
}

/**
 * Takes away only the settings that the new action cannot have.
 * @param {Binding} binding
 * @param {Role} role
 * @param {string} action
 */
export function setAction(binding, role, action) {
  if (kindOf(action) !== kindOf(binding.action)) delete binding.layers;
  if (!(binding.pad in padInputsFor(action))) delete binding.pad;
  for (const [key, isTaken] of Object.entries(settingsFor(action, role))) {
    if (!isTaken) delete binding[key];
  }
  binding.action = action;
}

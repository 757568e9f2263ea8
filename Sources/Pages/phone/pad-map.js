// Which input of a clip-on pad works which control, and what the inputs read.
import { runsCommand } from "../shared/bindings.js";

/**
 * @typedef {import("../shared/analogue.js").Point} Point
 * @typedef {{buttons: readonly {value: number, pressed: boolean}[], axes: readonly number[]}} PadState
 */

/** In the order of the Gamepad API's standard mapping. */
const BUTTONS = "a b x y lb rb lt rt back start ls rs up down left right guide".split(" ");
const ARROWS = ["up", "down", "left", "right"];
/** A real stick rests a little off its centre. */
const DRIFT = 0.1;

/** @type {Record<string, string>} By action. */
const OWN_INPUTS = {
  ...{ BTN_A: "a", BTN_B: "b", BTN_X: "x", BTN_Y: "y" },
  ...{ BTN_SOUTH: "a", BTN_EAST: "b", BTN_NORTH: "x", BTN_WEST: "y" },
  ...{ BTN_TL: "lb", BTN_TR: "rb", BTN_TL2: "lt", BTN_TR2: "rt", "trigger:left": "lt", "trigger:right": "rt" },
  ...{ BTN_SELECT: "back", BTN_START: "start", BTN_MODE: "guide", BTN_THUMBL: "ls", BTN_THUMBR: "rs" },
  ...{ BTN_DPAD_UP: "up", BTN_DPAD_DOWN: "down", BTN_DPAD_LEFT: "left", BTN_DPAD_RIGHT: "right" },
  ...{ "stick:left": "leftstick", "stick:right": "rightstick", dpad: "dpad" },
};
/** @type {Record<string, string>} For the inputs that those leave free. */
const USUAL_INPUTS = {
  ...{ BTN_LEFT: "rt", BTN_RIGHT: "lt", KEY_SPACE: "a", KEY_ESC: "start" },
  ...{ KEY_UP: "up", KEY_DOWN: "down", KEY_LEFT: "left", KEY_RIGHT: "right" },
  ...{ "stick:mouse": "rightstick", "stick:flick": "rightstick" },
};

/**
 * @param {import("../shared/host.js").Control[]} controls
 * @returns {(string | undefined)[]} Each one's input.
 */
export function mapPad(controls) {
  const inputs = controls.map((control) => control.pad);
  const taken = (/** @type {string} */ input) =>
    inputs.includes(input) || (ARROWS.includes(input) && inputs.includes("dpad"));
  for (const table of [OWN_INPUTS, USUAL_INPUTS]) {
    controls.forEach((control, index) => {
      // A command is pressed only by an input that its control names.
      if (inputs[index] || runsCommand(control)) return;
      const [action] = control.action.split("+").filter((part) => part !== "gyro");
      const input = table === USUAL_INPUTS && /^stick:.*,/.test(action) ? "leftstick" : table[action];
      const isChord = /[A-Z].*\+.*[A-Z]/.test(control.action);
      if (input && !isChord && !taken(input)) inputs[index] = input;
    });
  }
  return inputs;
}

/**
 * A button's or a trigger's pull is its y.
 * @param {PadState} pad
 * @param {string} input
 * @returns {Point}
 */
export function readInput(pad, input) {
  const pull = (/** @type {string} */ name) => {
    const button = pad.buttons[BUTTONS.indexOf(name)];
    return button ? button.value || Number(button.pressed) : 0;
  };
  if (input === "dpad") return { x: pull("right") - pull("left"), y: pull("down") - pull("up") };
  const first = ["leftstick", "rightstick"].indexOf(input) * 2;
  const [x, y] = first < 0 ? [0, pull(input)] : [pad.axes[first] || 0, pad.axes[first + 1] || 0];
  return Math.hypot(x, y) < DRIFT ? { x: 0, y: 0 } : { x, y };
}

// What an action is called in plain words, and its colour.

/** @type {Record<string, [words: string, tone: string]>} */
const ACTIONS = {
  BTN_LEFT: ["Left click", "primary"],
  BTN_RIGHT: ["Right click", "secondary"],
  BTN_MIDDLE: ["Middle click", "plain"],
  "scroll:up": ["Scroll up", "arrow"],
  "scroll:down": ["Scroll down", "arrow"],
  "scroll:left": ["Scroll left", "arrow"],
  "scroll:right": ["Scroll right", "arrow"],
  touchpad: ["Touchpad", "well"],
  KEY_LEFT: ["← Left", "arrow"],
  KEY_RIGHT: ["Right →", "arrow"],
  KEY_UP: ["↑ Up", "arrow"],
  KEY_DOWN: ["↓ Down", "arrow"],
  recentre: ["Recentre", "plain"],
  clutch: ["Pause motion", "plain"],
  none: ["Nothing", "plain"],
  "stick:left": ["Left stick", "well"],
  "stick:right": ["Right stick", "well"],
  dpad: ["D-pad", "well"],
  "trigger:left": ["Left trigger", "plain"],
  "trigger:right": ["Right trigger", "plain"],
  BTN_A: ["Pad A", "primary"],
  BTN_B: ["Pad B", "secondary"],
  BTN_X: ["Pad X", "sky"],
  BTN_Y: ["Pad Y", "amber"],
  BTN_TL: ["Left bumper", "plain"],
  BTN_TR: ["Right bumper", "plain"],
  BTN_THUMBL: ["Left stick click", "plain"],
  BTN_THUMBR: ["Right stick click", "plain"],
  BTN_SELECT: ["Back", "plain"],
  BTN_START: ["Start", "plain"],
  BTN_MODE: ["Guide", "plain"],
  BTN_DPAD_UP: ["D-pad up", "arrow"],
  BTN_DPAD_DOWN: ["D-pad down", "arrow"],
  BTN_DPAD_LEFT: ["D-pad left", "arrow"],
  BTN_DPAD_RIGHT: ["D-pad right", "arrow"],
};

/**
 * @param {string} action As the host spells it.
 * @returns {{words: string, tone: string}}
 */
export function describeAction(action) {
  const known = ACTIONS[action];
  if (known) return { words: known[0], tone: known[1] };
  const [prefix, rest] = action.split(":");
  if (prefix === "command") return { words: rest, tone: "amber" };
  if (prefix === "stick") return { words: rest.split(",").map(keyName).join(" "), tone: "well" };
  const words = action.split("+").map(keyName).join(" + ");
  return { words: /^KEY_.$/.test(action) ? `Key ${words}` : words, tone: "plain" };
}

/** @param {string} key Such as KEY_LEFTCTRL, which becomes "Left ctrl". */
export function keyName(key) {
  const bare = key.replace(/^KEY_/, "").replace(/^(LEFT|RIGHT|VOLUME|PAGE|PLAY)(?=.)/, "$1 ").replace(/_/g, " ");
  return bare.slice(0, 1) + bare.slice(1).toLowerCase();
}

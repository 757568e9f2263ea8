// What an action is called in plain words, and its colour.

/** @type {Record<string, [words: string, tone: string]>} */
const ACTIONS = {
  BTN_LEFT: ["Left click", "primary"],
  BTN_RIGHT: ["Right click", "secondary"],
  BTN_MIDDLE: ["Middle click", "plain"],
  BTN_SIDE: ["Mouse back", "plain"],
  BTN_EXTRA: ["Mouse forward", "plain"],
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
  gyro: ["Motion on", "plain"],
  keyboard: ["Keyboard", "plain"],
  none: ["Nothing", "plain"],
  "stick:left": ["Left stick", "well"],
  "stick:right": ["Right stick", "well"],
  "stick:mouse": ["Mouse stick", "well"],
  "stick:flick": ["Flick stick", "well"],
  "touchpad:gamepad": ["Pad touchpad", "well"],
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
  BTN_TOUCHPAD: ["Touchpad click", "plain"],
  BTN_MUTE: ["Pad mute", "plain"],
  BTN_DPAD_UP: ["D-pad up", "arrow"],
  BTN_DPAD_DOWN: ["D-pad down", "arrow"],
  BTN_DPAD_LEFT: ["D-pad left", "arrow"],
  BTN_DPAD_RIGHT: ["D-pad right", "arrow"],
};

/** @type {Record<string, string>} The keys whose names do not read well by themselves. */
const KEYS = {
  ...{ KEY_LEFTCTRL: "Ctrl", KEY_LEFTSHIFT: "Shift", KEY_LEFTALT: "Alt", KEY_LEFTMETA: "Super" },
  ...{ KEY_RIGHTMETA: "Right super", KEY_SYSRQ: "Print screen", KEY_CAPSLOCK: "Caps lock" },
  ...{ KEY_PLAYPAUSE: "Play/pause", KEY_NEXTSONG: "Next track", KEY_PREVIOUSSONG: "Previous track" },
};

/** @type {Record<string, string>} The characters that an action spells by name, because they are its syntax. */
export const CHARACTER_NAMES = { plus: "+", comma: ",", colon: ":", semicolon: ";", ampersand: "&", bar: "|" };

/**
 * @param {string} action As the host spells it.
 * @returns {{words: string, tone: string}}
 */
export function describeAction(action) {
  const parts = action.split("+");
  if (parts.length > 1) {
    const words = parts.map((part) => (/^(KEY_|char:)/.test(part) ? keyName(part) : describeAction(part).words));
    return { words: words.join(" + "), tone: describeAction(parts[0]).tone };
  }
  const known = ACTIONS[action];
  if (known) return { words: known[0], tone: known[1] };
  const [prefix] = action.split(":");
  const rest = action.slice(prefix.length + 1);
  if (prefix === "command") return { words: rest, tone: "amber" };
  if (prefix === "layer") return { words: `Layer ${rest}`, tone: "sky" };
  if (prefix === "stick") return { words: rest.split(",").map(keyName).join(" "), tone: "well" };
  const name = keyName(action);
  return { words: name.length === 1 ? `Key ${name}` : name, tone: "plain" };
}

/** @param {string} key Such as KEY_PAGEUP, which becomes "Page up", or char:z, which becomes "Z". */
export function keyName(key) {
  if (key.startsWith("char:")) {
    const character = key.slice("char:".length);
    const capital = character.toUpperCase();
    // The capital of ß is two letters.
    return CHARACTER_NAMES[character] || (capital.length === character.length ? capital : character);
  }
  if (KEYS[key]) return KEYS[key];
  const bare = key.replace(/^KEY_/, "").replace(/^KP/, "NUMPAD").replace(/_/g, " ");
  const spaced = bare.replace(/^(LEFT|RIGHT|VOLUME|PAGE|PLAY|NUMPAD|BRIGHTNESS)(?=\w)/, "$1 ");
  return spaced.slice(0, 1) + spaced.slice(1).toLowerCase();
}

// The actions that the editor offers, with what people call them.
import { describeAction } from "../shared/actions.js";

/**
 * @typedef {object} Entry
 * @property {string} action
 * @property {string} title
 * @property {string[]} names What a search compares with, besides the title and the action.
 * @property {string} [group] Where it is listed before anything is typed. Without one, only a search finds it.
 * @property {string} [label] For a control, where the action's own words would not do.
 */

/**
 * Other names, between commas. One that begins with a capital is also the title.
 * @type {Record<string, Record<string, string>>}
 */
const LISTED = {
  Mouse: {
    BTN_LEFT: "click, left mouse, mouse left, lmb, mouse 1, m1, primary click, fire, shoot",
    BTN_RIGHT: "right mouse, mouse right, rmb, mouse 2, m2, secondary click, context menu",
    BTN_MIDDLE: "middle mouse, mouse middle, mmb, mouse 3, m3, wheel click",
    BTN_SIDE: "back click, mouse 4, m4, side mouse, thumb mouse",
    BTN_EXTRA: "forward click, mouse 5, m5, side mouse, thumb mouse",
    "scroll:up": "mouse wheel up, wheel up",
    "scroll:down": "mouse wheel down, wheel down",
    "scroll:left": "mouse wheel left, wheel left",
    "scroll:right": "mouse wheel right, wheel right",
    touchpad: "trackpad, mouse, move mouse, cursor, pointer",
  },
  Keys: {
    KEY_SPACE: "space bar, jump",
    KEY_ENTER: "return, ok",
    KEY_ESC: "escape, cancel",
    KEY_TAB: "",
    KEY_BACKSPACE: "erase",
    KEY_DELETE: "del",
    KEY_LEFTCTRL: "control, ctl, strg, left control",
    KEY_LEFTSHIFT: "",
    KEY_LEFTALT: "option",
    KEY_LEFTMETA: "Windows (Super), windows, win, super, meta, cmd, command, start menu, logo",
    KEY_UP: "up arrow, arrow up, cursor up",
    KEY_DOWN: "down arrow, arrow down, cursor down",
    KEY_LEFT: "left arrow, arrow left, cursor left, previous slide",
    KEY_RIGHT: "right arrow, arrow right, cursor right, next slide",
    keyboard: "type, typing, text, open keyboard, on-screen keyboard",
  },
  Shortcuts: {
    "KEY_LEFTCTRL+char:c": "Copy",
    "KEY_LEFTCTRL+char:v": "Paste",
    "KEY_LEFTCTRL+char:x": "Cut",
    "KEY_LEFTCTRL+char:z": "Undo",
    "KEY_LEFTCTRL+KEY_LEFTSHIFT+char:z": "Redo",
    "KEY_LEFTCTRL+char:a": "Select all",
    "KEY_LEFTCTRL+char:s": "Save",
    "KEY_LEFTCTRL+char:f": "Find",
    "KEY_LEFTCTRL+char:t": "New tab",
    "KEY_LEFTCTRL+char:w": "Close tab",
    "KEY_LEFTALT+KEY_TAB": "Switch window, switch app, task switcher",
    "KEY_LEFTALT+KEY_F4": "Close window, quit, exit",
  },
  Media: {
    KEY_PLAYPAUSE: "play, pause, media play",
    KEY_NEXTSONG: "next, next song, skip, media next",
    KEY_PREVIOUSSONG: "previous, previous song, prev, media previous",
    KEY_VOLUMEUP: "vol up, vol +, volume +, louder, sound up",
    KEY_VOLUMEDOWN: "vol down, vol -, volume -, quieter, sound down",
    KEY_MUTE: "silence, sound off",
  },
  Sticks: {
    "stick:KEY_W,KEY_A,KEY_S,KEY_D": "WASD stick, wasd, move, movement, walk, joystick",
    "stick:KEY_UP,KEY_LEFT,KEY_DOWN,KEY_RIGHT": "Arrow keys stick, arrows, arrow keys, cursor keys, joystick",
    "stick:mouse": "mouse look, look, camera, aim, stick as mouse, joystick",
    "stick:flick": "turn, joystick",
    "stick:left": "ls, left analog, left analogue, left thumbstick, left joystick, gamepad",
    "stick:right": "rs, right analog, right analogue, right thumbstick, right joystick, gamepad",
  },
  Gamepad: {
    BTN_A: "a button, button a, xbox a, gamepad a, controller a, cross",
    BTN_B: "b button, button b, xbox b, gamepad b, controller b, circle",
    BTN_X: "x button, button x, xbox x, gamepad x, controller x, square",
    BTN_Y: "y button, button y, xbox y, gamepad y, controller y, triangle",
    BTN_TL: "lb, l1, left shoulder",
    BTN_TR: "rb, r1, right shoulder",
    "trigger:left": "lt, l2, zl, brake",
    "trigger:right": "rt, r2, zr, accelerate, throttle, gas",
    BTN_THUMBL: "l3, lsb",
    BTN_THUMBR: "r3, rsb",
    BTN_SELECT: "Pad back, select, view, share, create",
    BTN_START: "Pad start, options",
    BTN_MODE: "Pad guide, xbox, ps, playstation, steam, home button",
    dpad: "directional pad",
    BTN_DPAD_UP: "",
    BTN_DPAD_DOWN: "",
    BTN_DPAD_LEFT: "",
    BTN_DPAD_RIGHT: "",
    "touchpad:gamepad": "DualSense touchpad, playstation touchpad, ps5 touchpad",
    BTN_TOUCHPAD: "DualSense touchpad click",
    BTN_MUTE: "DualSense mute",
  },
  Motion: {
    gyro: "Motion only while held, gyro, gyro on, enable gyro, gyro aim",
    clutch: "gyro off, disable gyro, stop motion, ratchet, freeze",
    recentre: "recenter, center, centre, reset",
  },
  Other: {
    "command:relay.pulse": "Pulse a relay, garage, door, gate, run a command",
    none: "empty, unbind, disable",
  },
};

/** @type {Record<string, string>} */
const OTHER_KEYS = {
  KEY_RIGHTALT: "alt gr",
  KEY_RIGHTCTRL: "right control",
  KEY_RIGHTMETA: "right windows",
  KEY_COMPOSE: "Context menu key, menu, application",
  KEY_SYSRQ: "print screen, prtsc, prtscn, screenshot",
  KEY_PAGEUP: "pg up",
  KEY_PAGEDOWN: "pg dn, pg down",
  KEY_INSERT: "ins",
  KEY_CAPSLOCK: "caps lock",
  KEY_F11: "full screen",
  KEY_F5: "reload, refresh, slide show",
  KEY_GRAVE: "`, tilde, backtick, console",
  KEY_DOT: "period, full stop",
  KEY_EQUAL: "equals",
  KEY_MINUS: "dash, hyphen",
  KEY_APOSTROPHE: "quote",
  KEY_LEFTBRACE: "left bracket",
  KEY_RIGHTBRACE: "right bracket",
  KEY_BACK: "browser back",
  KEY_FORWARD: "browser forward",
  KEY_BRIGHTNESSUP: "brightness up, brighter",
  KEY_BRIGHTNESSDOWN: "brightness down, darker",
  KEY_MICMUTE: "mute microphone, mute mic",
};

/**
 * @param {string} action
 * @param {string} [others]
 * @param {string} [group]
 * @returns {Entry}
 */
export function entry(action, others = "", group = undefined) {
  const names = others.split(", ").filter(Boolean);
  const { words } = describeAction(action);
  const title = /^[A-Z]/.test(others) ? names[0] : words;
  if (group === "Shortcuts") return { action, title, names, group, label: title };
  return { action, title, names: [words, ...names], group };
}

/**
 * @param {string[]} keys All that the host can press.
 * @param {string[]} layers The profile's.
 */
export function catalogue(keys, layers) {
  const listed = Object.entries(LISTED).flatMap(([group, actions]) =>
    Object.entries(actions).map(([action, others]) => entry(action, others, group))
  );
  let number = 2;
  while (layers.includes(String(number))) number++;
  listed.push(
    ...layers.map((name) => entry(`layer:${name}`, "", "Layers")),
    entry(`layer:${number}`, "New layer, layer, mode shift, action set", "Layers")
  );
  const rest = keys.filter((key) => !listed.some(({ action }) => action === key));
  const others = (/** @type {string} */ key) =>
    OTHER_KEYS[key] || (key.startsWith("KEY_KP") ? `num ${key.slice(6)}, keypad ${key.slice(6)}` : "");
  return [...listed, ...rest.sort((one, other) => one.length - other.length).map((key) => entry(key, others(key)))];
}

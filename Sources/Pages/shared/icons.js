// The pictures that a control may have. Each is one outline on a grid of 24 × 24.
import { drawing } from "./dom.js";

const MOUSE = "M6 9a6 6 0 0 1 12 0v6a6 6 0 0 1-12 0zM12 3v8M6 11h12";
const SPEAKER = "M3 9.5v5h3.5l4.5 4v-13l-4.5 4z";
const RING = "M5 12a7 7 0 1 0 14 0a7 7 0 1 0-14 0";
const SCREEN = "M3 5h18v11H3zM12 16v4M8 20h8";

/** @type {Map<string, string>} */
const OUTLINES = new Map(Object.entries({
  up: "M6 15l6-6 6 6",
  down: "M6 9l6 6 6-6",
  left: "M15 6l-6 6 6 6",
  right: "M9 6l6 6-6 6",
  plus: "M6 12h12M12 6v12",
  minus: "M6 12h12",
  close: "M6 6l12 12M18 6L6 18",
  circle: RING,
  square: "M6 6h12v12H6z",
  triangle: "M12 5l7 12H5z",
  click: `${MOUSE}M10.5 4.5v5h-3V8l1.5-2.5V9`,
  "right-click": `${MOUSE}M13.5 4.5v5h3V8L15 5.5V9`,
  "scroll-up": "M7 11l5-5 5 5M7 18l5-5 5 5",
  "scroll-down": "M7 6l5 5 5-5M7 13l5 5 5-5",
  centre: "M4 8V4h4M16 4h4v4M20 16v4h-4M8 20H4v-4M10 12a2 2 0 1 0 4 0a2 2 0 1 0-4 0",
  keyboard: "M2 6h20v12H2zM6 10h.1M10 10h.1M14 10h.1M18 10h.1M8 14h8",
  enter: "M19 5v9H5M9 10l-4 4 4 4",
  back: "M20 12H4M10 6l-6 6 6 6",
  apps: "M4 4h6v6H4zM14 4h6v6h-6zM4 14h6v6H4zM14 14h6v6h-6z",
  copy: "M9 9h11v12H9zM5 15H4V3h11v2",
  paste: "M8 5H5v16h14V5h-3M9 3h6v4H9z",
  undo: "M8 4L4 8l4 4M4 8h10a6 6 0 0 1 0 12H9",
  menu: "M4 7h16M4 12h16M4 17h16",
  home: "M3 12l9-8 9 8M6 10v10h12V10",
  "play-pause": "M3 6v12l9-6zM16 6v12M21 6v12",
  pause: "M9 6v12M15 6v12",
  previous: "M6 6v12M18 6v12l-8-6z",
  next: "M18 6v12M6 6v12l8-6z",
  mute: `${SPEAKER}M16 9.5l5 5M21 9.5l-5 5`,
  "volume-down": `${SPEAKER}M15 12h6`,
  "volume-up": `${SPEAKER}M15 12h6M18 9v6`,
  show: `${SCREEN}M10.5 8.5v4l3.5-2z`,
  blank: `${SCREEN}M6 16L17 5`,
  fire: `${RING}M12 2v6M12 16v6M2 12h6M16 12h6M12 12h.01`,
  aim: "M2 12q10-14 20 0q-10 14-20 0M9.5 12a2.5 2.5 0 1 0 5 0a2.5 2.5 0 1 0-5 0",
  jump: "M12 16V4M7 9l5-5 5 5M5 20h14",
  crouch: "M12 4v11M7 10l5 5 5-5M5 20h14",
  run: "M6 6l6 6-6 6M13 6l6 6-6 6",
  reload: "M19.5 14a8 8 0 1 1-1.5-7l2 2M20 4v5h-5",
  use: "M9 14V5a2 2 0 0 1 4 0v6l6 1.5L18 21H9l-5-6 2-2 3 2",
  gas: "M4.5 19a9 9 0 1 1 15 0M12 14l5-5M12 5v2M3 14h2M19 14h2",
  brake: `${RING}M3 6a11 11 0 0 0 0 12M21 6a11 11 0 0 1 0 12M12 8.5v4M12 15.5h.01`,
  door: "M3 21V9l9-6 9 6v12M7 21V11h10v10M7 14.5h10M7 18h10",
  rotate: "M3 12h14v9H3zM7 8V3h7a7 7 0 0 1 7 7v2M23 10l-2 2-2-2",
  settings: "M4 7h8M18 7h2M4 17h2M12 17h8M12 7a3 3 0 1 0 6 0a3 3 0 1 0-6 0M6 17a3 3 0 1 0 6 0a3 3 0 1 0-6 0",
}));

export const ICON_NAMES = [...OUTLINES.keys()];

/**
 * @param {string} name
 * @returns {SVGElement | null} Null for a name that this release lacks.
 */
export function icon(name) {
  const outline = OUTLINES.get(name);
  if (!outline) return null;
  const picture = drawing("0 0 24 24", outline);
  picture.classList.add("icon");
  return picture;
}

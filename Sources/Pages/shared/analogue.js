// Where a finger puts a stick, a d-pad or a trigger.

/** @typedef {{x: number, y: number}} Point */

/** A stick is at its end a little inside its control, so that the finger need not leave it. */
const STICK_REACH = 0.75;
const DPAD_DEAD_ZONE = 0.25;
/** The share of a trigger's height over which it is pulled. Above that it is full, so a plain tap is a full pull. */
const TRIGGER_TRAVEL = 0.48;

/**
 * Each axis is within ±1, rightward and downward. A trigger's pull is its y.
 * @param {"stick" | "dpad" | "trigger"} kind
 * @param {{left: number, top: number, width: number, height: number}} box
 * @param {Point} finger
 * @returns {Point}
 */
export function deflection(kind, box, finger) {
  if (kind === "trigger") {
    const pull = (box.top + box.height - finger.y) / (box.height * TRIGGER_TRAVEL);
    return { x: 0, y: Math.min(Math.max(pull, 0), 1) };
  }
  const radius = (STICK_REACH * Math.min(box.width, box.height)) / 2;
  const x = (finger.x - box.left - box.width / 2) / radius;
  const y = (finger.y - box.top - box.height / 2) / radius;
  const length = Math.hypot(x, y);
  if (kind === "stick") return { x: x / Math.max(length, 1), y: y / Math.max(length, 1) };
  // Each diagonal gets 30°, and each straight direction 60°.
  return length < DPAD_DEAD_ZONE ? { x: 0, y: 0 } : { x: Math.round(x / length), y: Math.round(y / length) };
}

// Where a finger puts a stick, a d-pad or a trigger. Lengths are pixels. Each axis of a deflection is within ±1,
// rightward and downward.

/**
 * @typedef {{x: number, y: number}} Point
 * @typedef {{width: number, height: number}} Size
 * @typedef {Point & Size} Box From its top left.
 */

/** From the middle to full deflection. controller.css draws the ring to match. */
const STICK_REACH = { share: 0.34, least: 24, most: 52 };
/** In reaches. A thumb that runs on drags the stick along, so that the way back stays short. */
const STICK_SLACK = 1.6;
/** Of half the d-pad. */
const DPAD_DEAD_ZONE = 0.19;
/** A resting thumb creeps, so a trigger stays full for the first part of the way down. */
const TRIGGER = { slack: 16, travel: 64 };

/** @param {Box} box */
export function middle({ x, y, width, height }) {
  return { x: x + width / 2, y: y + height / 2 };
}

/**
 * @param {Size} control
 * @param {Size} glass Where its edge is nearer than the stick's reach, the edge is full deflection.
 * @param {Point} origin At first where the finger landed.
 * @param {Point} finger
 * @returns {{origin: Point, deflection: Point}}
 */
export function leanStick(control, glass, origin, finger) {
  const { share, least, most } = STICK_REACH;
  const reach = clamp(share * Math.min(control.width, control.height), least, most);
  const kept = Math.min((STICK_SLACK * reach) / Math.hypot(finger.x - origin.x, finger.y - origin.y), 1);
  const [dx, dy] = [kept * (finger.x - origin.x), kept * (finger.y - origin.y)];
  const from = { x: finger.x - dx, y: finger.y - dy };
  const x = dx / clamp(dx < 0 ? from.x : glass.width - from.x, least, reach);
  const y = dy / clamp(dy < 0 ? from.y : glass.height - from.y, least, reach);
  const length = Math.max(Math.hypot(x, y), 1);
  return { origin: from, deflection: { x: x / length, y: y / length } };
}

/**
 * Each diagonal gets 30°, and each straight direction 60°.
 * @param {Box} box
 * @param {Point} finger
 */
export function pressDpad(box, finger) {
  const [x, y] = [finger.x - middle(box).x, finger.y - middle(box).y];
  const length = Math.hypot(x, y);
  const isCentred = length < (DPAD_DEAD_ZONE * Math.min(box.width, box.height)) / 2;
  return isCentred ? { x: 0, y: 0 } : { x: Math.round(x / length), y: Math.round(y / length) };
}

/**
 * Any touch is a full pull, which is its y. Sliding down eases off.
 * @param {Point} origin Where the finger landed.
 * @param {Point} finger
 */
export function pullTrigger(origin, finger) {
  return { x: 0, y: clamp(1 - (finger.y - origin.y - TRIGGER.slack) / TRIGGER.travel, 0, 1) };
}

/**
 * @param {number} value
 * @param {number} least
 * @param {number} most
 */
export function clamp(value, least, most) {
  return Math.min(Math.max(value, least), most);
}

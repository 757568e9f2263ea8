// What a page needs to know of a control's bindings. The host carries them out.

/** @typedef {import("./host.js").Control} Control */

/**
 * @param {Control} control
 * @returns {import("./host.js").Assignment[]} What it does by itself, and in each layer.
 */
export function assignmentsOf(control) {
  return [control, ...Object.values(control.layers || {})];
}

/** @param {string} action */
export function isCommand(action) {
  return /(^|\+)command:/.test(action);
}

/** @param {Control} control */
export function runsCommand(control) {
  const bindings = assignmentsOf(control).flatMap((each) => [each, each.longPress, each.doubleTap]);
  return bindings.some((binding) => binding && isCommand(binding.action));
}

/**
 * Whether a finger that merely slides over it would leave something changed.
 * @param {Control} control
 */
export function needsOwnPress(control) {
  return runsCommand(control) || assignmentsOf(control).some((each) => each.toggle || each.longPress || each.doubleTap);
}

/**
 * Frames number each `touch` as one more control.
 * @param {Control[]} controls
 * @param {number} index Of a control that has one.
 */
export function touchNumber(controls, index) {
  return controls.length + controls.slice(0, index).filter(({ touch }) => touch).length;
}

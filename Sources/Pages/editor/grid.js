// Changes to a profile's layout. Each returns a new profile, in which nothing newly overlaps.

/**
 * @typedef {import("../shared/host.js").Profile} Profile
 * @typedef {import("../shared/host.js").Control} Control
 * @typedef {import("../shared/host.js").Area} Area
 */

/**
 * @param {Profile} profile
 * @param {string} id
 */
export function controlOf(profile, id) {
  const control = profile.controls.find((each) => each.id === id);
  if (!control) throw new Error("That control is no longer in the profile.");
  return control;
}

/**
 * @param {Profile} profile
 * @param {Omit<Control, "id" | "kind" | "x" | "y">} fields
 */
export function add(profile, fields) {
  const taken = new Set(profile.controls.map(({ id }) => id.toUpperCase()));
  // Letters go first, since classic clients reach A to P.
  const ids = [..."ABCDEFGHIJKLMNOP", ...profile.controls.map((_, index) => `C${index + 1}`)];
  // The host adds the kind when it stores the profile.
  const control = /** @type {Control} */ ({ ...fields, id: ids.find((id) => !taken.has(id)), x: 0, y: 0 });
  return withControls(profile, [...profile.controls, findRoom(control, profile.controls, profile, control)]);
}

/**
 * @param {Profile} profile
 * @param {string} id
 */
export function remove(profile, id) {
  return { ...profile, controls: profile.controls.filter((control) => control.id !== id) };
}

/**
 * Controls that are in the way go to the nearest free cells.
 * @param {Profile} profile
 * @param {string} id
 * @param {Partial<Control>} fields
 */
export function change(profile, id, fields) {
  const before = controlOf(profile, id);
  const after = { ...before, ...fields };
  after.x = Math.max(Math.min(after.x, profile.columns - after.width), 0);
  const controls = profile.controls.map((control) => (control === before ? after : control));
  controls.forEach((control, index) => {
    if (control === after || overlap(control, after) === 0 || overlap(control, before) > 0) return;
    const wasMoved = fields.x !== undefined;
    const others = controls.filter((other) => other !== control);
    controls[index] = findRoom(control, others, profile, wasMoved ? before : control);
  });
  return withControls(profile, controls);
}

/**
 * Where a control lands if it is moved by some cells. One that meets another of its size takes that one's place.
 * @param {Profile} profile
 * @param {Control} control
 * @param {number} right
 * @param {number} down
 */
export function moved(profile, control, right, down) {
  const x = clamp(control.x + right, 0, profile.columns - control.width);
  const y = clamp(control.y + down, 0, profile.rows - control.height);
  const area = { ...control, x, y };
  const [twin] = profile.controls
    .filter((other) => other.id !== control.id && other.width === area.width && other.height === area.height)
    .filter((other) => overlap(other, area) > 0)
    .sort((one, other) => overlap(other, area) - overlap(one, area));
  return twin ? { x: twin.x, y: twin.y } : { x, y };
}

/**
 * A control's size if its lower right corner is moved by some cells.
 * @param {Profile} profile
 * @param {Control} control
 * @param {number} right
 * @param {number} down
 */
export function resized(profile, control, right, down) {
  return {
    width: clamp(control.width + right, 1, profile.columns - control.x),
    height: clamp(control.height + down, 1, profile.rows - control.y),
  };
}

/**
 * The control in the free cells nearest to a place. They are below the grid only if it has none.
 * @param {Control} control
 * @param {Area[]} others
 * @param {Profile} profile
 * @param {{x: number, y: number}} near
 */
function findRoom(control, others, profile, near) {
  const rows = Math.max(profile.rows, bottom(others));
  let best = { ...control, x: 0, y: rows };
  let least = Infinity;
  for (let y = 0; y <= rows; y++) {
    for (let x = 0; x + control.width <= profile.columns; x++) {
      const addedRows = Math.max(y + control.height - rows, 0);
      const cost = addedRows * (rows + profile.columns) + Math.hypot(x - near.x, y - near.y);
      const area = { ...control, x, y };
      if (cost < least && others.every((other) => overlap(other, area) === 0)) [best, least] = [area, cost];
    }
  }
  return best;
}

/**
 * @param {Profile} profile
 * @param {Control[]} controls
 * @returns {Profile}
 */
function withControls(profile, controls) {
  return { ...profile, controls, rows: Math.max(profile.rows, bottom(controls)) };
}

/** @param {Area[]} areas */
export function bottom(areas) {
  return Math.max(1, ...areas.map(({ y, height }) => y + height));
}

/**
 * In cells.
 * @param {Area} one
 * @param {Area} other
 */
function overlap(one, other) {
  const width = Math.min(one.x + one.width, other.x + other.width) - Math.max(one.x, other.x);
  const height = Math.min(one.y + one.height, other.y + other.height) - Math.max(one.y, other.y);
  return Math.max(width, 0) * Math.max(height, 0);
}

/**
 * @param {number} value
 * @param {number} least
 * @param {number} most
 */
export function clamp(value, least, most) {
  return Math.max(Math.min(value, most), least);
}

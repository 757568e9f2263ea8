// Changes to a profile's layouts. Each returns a new profile, in which no other control has moved or changed its size.

/**
 * @typedef {import("../shared/host.js").Profile} Profile
 * @typedef {import("../shared/host.js").Control} Control
 * @typedef {import("../shared/host.js").Area} Area
 * @typedef {import("../shared/host.js").GridSize} GridSize
 * @typedef {"upright" | "sideways"} Layout In a profile with one grid, both are that grid.
 */

/**
 * @param {Profile} profile
 * @param {Layout} layout
 * @returns {GridSize}
 */
export function sizeOf(profile, layout) {
  const { columns, rows } = (layout === "sideways" && profile.sideways) || profile;
  return { columns, rows };
}

/**
 * @param {Control} control
 * @param {Layout} layout
 * @returns {Area}
 */
export function areaOf(control, layout) {
  const { x, y, width, height } = (layout === "sideways" && control.sideways) || control;
  return { x, y, width, height };
}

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
 * @param {Partial<Control>} fields
 * @returns {Profile}
 */
export function add(profile, fields) {
  const taken = new Set(profile.controls.map(({ id }) => id.toUpperCase()));
  // Letters go first, since classic clients reach A to P.
  const ids = [..."ABCDEFGHIJKLMNOP", ...profile.controls.map((_, index) => `C${index + 1}`)];
  const isButton = fields.kind === "button" || fields.kind === "trigger";
  const room = (/** @type {Layout} */ layout) => findRoom(profile, layout, isButton ? 1 : 2);
  const places = { ...room("upright"), sideways: profile.sideways && room("sideways") };
  const control = /** @type {Control} */ ({ ...fields, ...places, id: ids.find((id) => !taken.has(id)) });
  return { ...profile, controls: [...profile.controls, control] };
}

/**
 * @param {Profile} profile
 * @param {string} id
 */
export function remove(profile, id) {
  return { ...profile, controls: profile.controls.filter((control) => control.id !== id) };
}

/**
 * @param {Profile} profile
 * @param {string} id
 * @param {Partial<Control>} fields
 */
export function change(profile, id, fields) {
  const before = controlOf(profile, id);
  return { ...profile, controls: profile.controls.map((each) => (each === before ? { ...each, ...fields } : each)) };
}

/**
 * A control that would grow over the grid's edge grows the other way.
 * @param {Profile} profile
 * @param {string} id
 * @param {Layout} layout
 * @param {Partial<Area>} cells
 */
export function place(profile, id, layout, cells) {
  const { columns, rows } = sizeOf(profile, layout);
  const area = { ...areaOf(controlOf(profile, id), layout), ...cells };
  area.x = clamp(area.x, 0, columns - area.width);
  area.y = clamp(area.y, 0, rows - area.height);
  return change(profile, id, layout === "sideways" && profile.sideways ? { sideways: area } : area);
}

/**
 * @param {Profile} profile
 * @param {Layout} layout
 * @param {Partial<GridSize>} size
 * @returns {Profile}
 */
export function withSize(profile, layout, size) {
  const { sideways } = profile;
  if (layout === "sideways" && sideways) return { ...profile, sideways: { ...sideways, ...size } };
  return { ...profile, ...size };
}

/**
 * Both layouts start as the one grid was.
 * @param {Profile} profile
 * @returns {Profile}
 */
export function withTwoLayouts(profile) {
  const controls = profile.controls.map((control) => ({ ...control, sideways: areaOf(control, "sideways") }));
  return { ...profile, sideways: sizeOf(profile, "sideways"), controls };
}

/**
 * @param {Profile} profile
 * @param {Layout} kept
 * @returns {Profile}
 */
export function withOneLayout(profile, kept) {
  const controls = profile.controls.map((control) => ({ ...control, ...areaOf(control, kept), sideways: undefined }));
  return { ...profile, ...sizeOf(profile, kept), sideways: undefined, controls };
}

/**
 * @param {GridSize} grid
 * @param {Area} area
 * @param {number} right
 * @param {number} down
 */
export function moved({ columns, rows }, area, right, down) {
  return { ...area, x: clamp(area.x + right, 0, columns - area.width), y: clamp(area.y + down, 0, rows - area.height) };
}

/**
 * The area with its lower right corner moved by some cells.
 * @param {GridSize} grid
 * @param {Area} area
 * @param {number} right
 * @param {number} down
 */
export function resized({ columns, rows }, area, right, down) {
  const width = clamp(area.width + right, 1, columns - area.x);
  return { ...area, width, height: clamp(area.height + down, 1, rows - area.y) };
}

/**
 * The ids of the controls that share a cell with another.
 * @param {Profile} profile
 * @param {Layout} layout
 */
export function overlapping(profile, layout) {
  const areas = profile.controls.map((control) => areaOf(control, layout));
  const isShared = (/** @type {Area} */ area) => areas.some((other) => other !== area && overlap(other, area));
  return new Set(profile.controls.filter((_, index) => isShared(areas[index])).map(({ id }) => id));
}

/**
 * Free cells for a new control, near the middle. A full grid gets it on top of the others, since more rows would
 * shrink them all.
 * @param {Profile} profile
 * @param {Layout} layout
 * @param {number} scale 1 for a size that suits a thumb.
 * @returns {Area}
 */
function findRoom(profile, layout, scale) {
  const { columns, rows } = sizeOf(profile, layout);
  const others = profile.controls.map((control) => areaOf(control, layout));
  const [across, down] = columns > rows ? [8, 4] : [4, 7];
  const [usual, small] = [scale, 0.6 * scale].map((factor) => {
    const [width, height] = [columns / across, rows / down].map((cells) => Math.max(Math.round(factor * cells), 1));
    return { x: (columns - width) >> 1, y: (rows - height) >> 1, width, height };
  });
  for (const middle of [usual, small]) {
    let [best, least] = [middle, Infinity];
    for (let y = 0; y + middle.height <= rows; y++) {
      for (let x = 0; x + middle.width <= columns; x++) {
        const [area, distance] = [{ ...middle, x, y }, Math.hypot(x - middle.x, y - middle.y)];
        if (distance < least && !others.some((other) => overlap(other, area))) [best, least] = [area, distance];
      }
    }
    if (least < Infinity) return best;
  }
  return usual;
}

/**
 * @param {Area} one
 * @param {Area} other
 */
function overlap(one, other) {
  const width = Math.min(one.x + one.width, other.x + other.width) - Math.max(one.x, other.x);
  const height = Math.min(one.y + one.height, other.y + other.height) - Math.max(one.y, other.y);
  return width > 0 && height > 0;
}

/**
 * @param {number} value
 * @param {number} least
 * @param {number} most
 */
export function clamp(value, least, most) {
  return Math.max(Math.min(value, most), least);
}

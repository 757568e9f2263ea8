// What follows from a profile's grids: how it is held, where it leaves room, and which buttons form a d-pad.
import { needsOwnPress } from "./bindings.js";

/**
 * @typedef {import("./host.js").Profile} Profile
 * @typedef {import("./host.js").Area} Area
 * @typedef {{columns: number, rows: number, areas: Area[]}} Layout One grid, with each control's place in it.
 * @typedef {{controls: number[], area: Area}} Cross Left, right, up and down, and the area that holds them.
 */

/** A grid of this shape is meant for a phone held sideways. */
const WIDE = 1.5;
export const DIRECTIONS = ["left", "right", "up", "down"];

/** @param {import("./host.js").GridSize} grid */
export function isWide({ columns, rows }) {
  return columns >= WIDE * rows;
}

/**
 * A gamepad's sticks and triggers need both thumbs.
 * @param {Profile} profile
 */
export function suitsSideways(profile) {
  if (!profile.sideways) return isWide(profile);
  return profile.controls.some(({ action }) => /^(stick|trigger):(left|right)$/.test(action));
}

/**
 * @param {Profile} profile
 * @param {boolean} isSideways
 * @returns {Layout}
 */
export function layoutOf(profile, isSideways) {
  const grid = (isSideways && profile.sideways) || profile;
  const areas = profile.controls.map((control) => (isSideways && control.sideways) || control);
  return { columns: grid.columns, rows: grid.rows, areas };
}

/**
 * @param {Layout} layout
 * @param {Area} part In fractions of the grid.
 */
export function isFree({ columns, rows, areas }, part) {
  return areas.every(
    ({ x, y, width, height }) =>
      x >= (part.x + part.width) * columns ||
      x + width <= part.x * columns ||
      y >= (part.y + part.height) * rows ||
      y + height <= part.y * rows
  );
}

/**
 * Four direction buttons that lie about one middle work as one d-pad.
 * @param {import("./host.js").Control[]} all
 * @param {Layout} layout
 * @returns {Cross[]}
 */
export function crossesOf(all, { areas }) {
  return ["BTN_DPAD_", "KEY_"].flatMap((prefix) => {
    const controls = DIRECTIONS.map((way) => all.findIndex(({ action }) => action === prefix + way.toUpperCase()));
    if (controls.includes(-1) || controls.some((control) => needsOwnPress(all[control]))) return [];
    const [left, right, up, down] = controls.map((control) => areas[control]);
    const area = { x: left.x, y: up.y, width: right.x + right.width - left.x, height: down.y + down.height - up.y };
    const isCross =
      [left, right].every(({ y, height }) => 2 * y + height === 2 * area.y + area.height) &&
      [up, down].every(({ x, width }) => 2 * x + width === 2 * area.x + area.width) &&
      [right.x - left.x - left.width, down.y - up.y - up.height].every((gap) => gap >= 0) &&
      area.width <= 4 * left.width &&
      area.height <= 4 * up.height;
    return isCross ? [{ controls, area }] : [];
  });
}

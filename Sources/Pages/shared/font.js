// The pixel font. A glyph is six rows of any width; capitals leave the top row empty.
import { drawing, element } from "./dom.js";

/** @type {Record<string, string>} */
const GLYPHS = {
  A: "000 111 101 111 101 101",
  B: "000 110 101 110 101 110",
  C: "000 111 100 100 100 111",
  D: "000 110 101 101 101 110",
  E: "000 111 100 110 100 111",
  F: "000 111 100 110 100 100",
  G: "0000 1111 1000 1011 1001 1111",
  H: "000 101 101 111 101 101",
  I: "000 111 010 010 010 111",
  J: "000 001 001 001 101 111",
  K: "0000 1001 1010 1100 1010 1001",
  L: "000 100 100 100 100 111",
  M: "00000 11111 10101 10101 10101 10101",
  N: "0000 1001 1101 1011 1001 1001",
  O: "000 111 101 101 101 111",
  P: "000 111 101 111 100 100",
  Q: "0000 1110 1010 1010 1010 1111",
  R: "000 111 101 110 101 101",
  S: "000 111 100 111 001 111",
  T: "000 111 010 010 010 010",
  U: "000 101 101 101 101 111",
  V: "000 101 101 101 101 010",
  W: "00000 10101 10101 10101 10101 11111",
  X: "000 101 101 010 101 101",
  Y: "000 101 101 111 010 010",
  Z: "000 111 001 010 100 111",
  0: "000 010 101 101 101 010",
  1: "000 010 110 010 010 111",
  2: "000 110 001 010 100 111",
  3: "000 111 001 011 001 111",
  4: "000 101 101 111 001 001",
  5: "000 111 100 110 001 110",
  6: "000 100 100 111 101 111",
  7: "000 111 001 010 010 010",
  8: "000 111 101 111 101 111",
  9: "000 111 101 111 001 001",
  " ": "00 00 00 00 00 00",
  ".": "0 0 0 0 0 1",
  ",": "00 00 00 00 01 10",
  ":": "0 0 1 0 1 0",
  "!": "0 1 1 1 0 1",
  "?": "000 111 001 010 000 010",
  "'": "1 1 0 0 0 0",
  "-": "000 000 000 111 000 000",
  "+": "000 000 010 111 010 000",
  "=": "000 000 111 000 111 000",
  "/": "000 001 001 010 100 100",
  "(": "00 01 10 10 10 01",
  ")": "00 10 01 01 01 10",
  "<": "000 001 010 100 010 001",
  ">": "000 100 010 001 010 100",
  "←": "00000 00100 01000 11111 01000 00100",
  "→": "00000 00100 00010 11111 00010 00100",
  "↑": "00000 00100 01110 10101 00100 00100",
  "↓": "00000 00100 00100 10101 01110 00100",
};

const GRID = 10;
const PIXEL = 9;

/** @type {Map<string, {viewBox: string, outline: string}>} */
const geometries = new Map();

/**
 * The outline of a square for each 1 in some rows of 0 and 1.
 * @param {string[]} rows
 * @param {number} grid
 * @param {number} pixel
 */
export function squares(rows, grid, pixel) {
  const square = `h${pixel}v${pixel}h-${pixel}z`;
  return rows
    .flatMap((row, y) => [...row].map((bit, x) => (bit === "1" ? `M${x * grid} ${y * grid}${square}` : "")))
    .join("");
}

/** @param {string} text */
function geometry(text) {
  const glyphs = [...text].map((character) => GLYPHS[character].split(" "));
  const rows = glyphs[0].map((_, y) => glyphs.map((glyph) => glyph[y]).join("0"));
  // A spare row below balances the empty one on top.
  const viewBox = `0 0 ${(rows[0].length - 1) * GRID + PIXEL} ${rows.length * GRID + PIXEL}`;
  return { viewBox, outline: squares(rows, GRID, PIXEL) };
}

/** @param {string} text */
export function hasGlyphs(text) {
  return text !== "" && [...text].every((character) => GLYPHS[character]);
}

/**
 * The text in the pixel font, or in the system's if a glyph is missing.
 * @param {string} text
 */
export function pixelText(text) {
  if (!hasGlyphs(text)) return element("span", {}, text);
  const shape = geometries.get(text) || geometry(text);
  geometries.set(text, shape);
  const picture = drawing(shape.viewBox, shape.outline);
  picture.classList.add("pixels");
  return picture;
}

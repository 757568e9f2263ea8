// Finds actions by what people type: a name, a shortcut such as "ctrl+z", one character, or a file's spelling.
import { CHARACTER_NAMES } from "../shared/actions.js";
import { kindOf } from "./binding-rules.js";
import { entry } from "./catalogue.js";

/** @typedef {import("./catalogue.js").Entry} Entry */

const MOST_FOUND = 30;
const FILLERS = /\b(the|key|button|btn|press)\b/g;
const LEADING_MODIFIER = /^(ctrl|control|strg|shift|alt|super|win|windows|cmd|meta)[ -]+(?=\S)/;
const NO_MATCH = 9;

/**
 * The best first.
 * @param {Entry[]} entries
 * @param {string} query
 */
export function search(entries, query) {
  const text = query.trim().toLowerCase();
  if (text === "") return entries.filter(({ group }) => group);
  const ranked = rank(entries, text);
  const exact = ranked.filter(({ distance }) => distance < 1).map(({ found }) => found);
  const named = (/** @type {Entry} */ made) => entries.find(({ action }) => action === made.action) || made;
  // "Windows key" and "Alt Gr" are names, and no chords.
  const chords = exact.some(({ action }) => !action.includes("+")) ? [] : combinations(entries, text);
  const all = [
    ...exact,
    ...[...character(text), ...chords, ...layer(text)].map(named),
    ...ranked.map(({ found }) => found),
  ];
  // The host checks what is spelt as in a file, and says what is wrong with it.
  if (/\w[:_]\S/.test(text) && all.length === 0) {
    all.push(entry(text.replace(/\s/g, "").replace(/\b(key|btn)_\w*/g, (name) => name.toUpperCase()), "As typed"));
  }
  const isFirst = (/** @type {Entry} */ { action }, /** @type {number} */ index) =>
    all.findIndex((other) => other.action === action) === index;
  return all.filter(isFirst).slice(0, MOST_FOUND);
}

/**
 * @param {Entry[]} entries
 * @param {string} text
 */
function rank(entries, text) {
  const [typed, bare] = [wordsOf(text), wordsOf(text.replace(FILLERS, " "))];
  const ranked = entries.map((found) => {
    const names = [found.title, ...found.names].map(wordsOf);
    // Every key's name has a K, an E and a Y in its prefix.
    if (!/[+,]/.test(found.action)) names.push(wordsOf(found.action.replace(/^KEY_/, "")));
    const distances = names.flatMap((name) => [distanceOf(typed, name), distanceOf(bare, name) + 0.5]);
    const isSpread = bare.length > 1 && distanceOf(bare, names.flat()) < NO_MATCH;
    const isSpelt = found.action.toLowerCase() === text;
    return { found, distance: isSpelt ? 0 : Math.min(...distances, isSpread ? 5 : NO_MATCH) };
  });
  return ranked.filter(({ distance }) => distance < NO_MATCH).sort((one, other) => one.distance - other.distance);
}

/** @param {string} text */
function wordsOf(text) {
  return text.toLowerCase().split(/[\s_:()←→↑↓]|\b[-/]\b/).filter(Boolean);
}

/**
 * 0 for the same name, however it is spaced.
 * @param {string[]} typed
 * @param {string[]} name
 */
function distanceOf(typed, name) {
  const [part, whole] = [typed.join(""), name.join("")];
  if (part === "") return NO_MATCH;
  const tests = [
    whole === part,
    typed.every((word) => name.includes(word)),
    whole.startsWith(part),
    typed.every((word) => name.some((other) => other.startsWith(word))),
    part.length > 2 && whole.includes(part),
  ];
  return tests.includes(true) ? tests.indexOf(true) : NO_MATCH;
}

/**
 * The key that types it, wherever the desktop's layout has that.
 * @param {string} text
 */
function character(text) {
  if ([...text].length !== 1) return [];
  const [name] = Object.entries(CHARACTER_NAMES).find(([, sign]) => sign === text) || [text];
  const made = entry(`char:${name}`);
  return [{ ...made, title: `${made.title}, on any keyboard layout` }];
}

/**
 * A shortcut means its letter and not that letter's place, so the version by character is first.
 * @param {Entry[]} entries
 * @param {string} text
 */
function combinations(entries, text) {
  const parts = text.split(/\s*\+\s*(?=.)/).filter(Boolean);
  for (let match; (match = LEADING_MODIFIER.exec(parts[parts.length - 1] || "")); ) {
    parts.splice(-1, 1, match[1], match.input.slice(match[0].length));
  }
  if (parts.length < 2) return [];
  const single = entries.filter(({ action }) => kindOf(action) === "button" && !action.includes("+"));
  const keys = parts.map((part) => rank(single, part).slice(0, 3).map(({ found }) => found));
  const last = parts[parts.length - 1];
  const endings = [...(/\d/.test(last) ? [] : character(last)), ...(keys.pop() || []).slice(0, last[1] ? 3 : 1)];
  if (keys.some((found) => found.length === 0)) return [];
  return endings.map(({ action }) => entry([...keys.map(([best]) => best.action), action].join("+")));
}

/** @param {string} text */
function layer(text) {
  const [, name] = /^layer[ :]+([a-z0-9_-]{1,20})$/.exec(text) || [];
  return name ? [entry(`layer:${name}`)] : [];
}

// The form for a profile's name, motion, gamepad and grid. The host's table says which motion settings there are.
import { element } from "../shared/dom.js";
import { choiceField, flagField, numberField } from "./fields.js";
import { Stepper, button, changedFields, labelled, section, textInput } from "./forms.js";
import { areaOf, sizeOf, withOneLayout, withSize } from "./grid.js";

/**
 * @typedef {import("../shared/host.js").Profile} Profile
 * @typedef {import("./fields.js").Draft} Draft
 *
 * @typedef {object} MotionField
 * @property {string} key
 * @property {string} group
 * @property {string} label
 * @property {"number" | "flag" | "choice"} type
 * @property {import("../shared/host.js").Setting} default Null if it may be left unset.
 * @property {number} [minimum]
 * @property {number} [maximum]
 * @property {string[]} [choices]
 */

/** The settings that stand in the open. All others are folded away, by group. */
const FIRST = ["mode", "sensitivity", "invertY"];
/** @type {Record<string, string>} */
const GROUPS = {
  general: "More about motion",
  gyro: "Gyro aim",
  pointer: "Pointer",
  tilt: "Tilt as a stick",
  gyroStick: "Gyro as a stick",
  shake: "Shake",
};

/**
 * @param {import("./forms.js").Form} form
 * @param {import("./editor.js").Options} options
 * @param {import("./grid.js").Layout} layout
 */
export function fillSettings(form, { motion, limits }, layout) {
  const { profile } = form.edits;
  const name = textInput(profile.name, { required: "" });
  const advice = element("p", { hidden: "" }, "Under another name it is saved as a new profile.");
  name.addEventListener("input", () => (advice.hidden = false));
  /** @type {Draft} */
  const values = { ...profile.motion };
  const top = { gamepad: profile.gamepad };
  const fieldsOf = (/** @type {MotionField[]} */ some) => some.map((field) => setting(field, values));
  const rest = motion.filter(({ key }) => !FIRST.includes(key));
  const groups = [...new Set(rest.map(({ group }) => group))].map((group) => {
    const { root, body } = section(GROUPS[group] || group);
    body.append(...fieldsOf(rest.filter((field) => field.group === group)));
    return root;
  });
  const grid = gridSection(profile, layout, limits);
  form.fields.append(
    labelled("Name", name),
    advice,
    ...fieldsOf(motion.filter(({ key }) => FIRST.includes(key))),
    choiceField("Gamepad that games see", top, "gamepad", { dualsense: "DualSense" }, "Xbox"),
    element("div", {}, ...groups, grid.root)
  );

  const readTop = () => ({ name: name.value.trim(), ...top });
  const before = readTop();
  form.offerSave(
    (latest) => ({
      ...grid.applyTo(latest),
      ...changedFields(before, readTop()),
      motion: { ...latest.motion, ...changedFields(/** @type {Draft} */ (profile.motion), values) },
    }),
    profile.builtIn ? [] : [deletion(form, profile.name)]
  );
}

/**
 * @param {MotionField} field
 * @param {Draft} values
 */
function setting({ type, label, key, choices = [], minimum, maximum, default: standard }, values) {
  if (type === "flag") return flagField(label, values, key, standard === true);
  if (type === "number") return numberField(label, values, key, { minimum, maximum, standard });
  const names = choices.map((choice) => [choice, choice[0].toUpperCase() + choice.slice(1)]);
  const [title, unset] = key === "mode" ? ["Motion mode", "The host's"] : [label, "Not set"];
  return choiceField(title, values, key, Object.fromEntries(names), unset);
}

/**
 * @param {Profile} profile
 * @param {import("./grid.js").Layout} layout
 * @param {import("../shared/host.js").GridSize} limits
 */
function gridSection(profile, layout, limits) {
  const size = sizeOf(profile, layout);
  const areas = profile.controls.map((control) => areaOf(control, layout));
  const columns = new Stepper("Columns", size.columns, Math.max(1, ...areas.map((a) => a.x + a.width)), limits.columns);
  const rows = new Stepper("Rows", size.rows, Math.max(1, ...areas.map((a) => a.y + a.height)), limits.rows);
  const { root, body } = section(profile.sideways ? `The ${layout} grid` : "The grid");
  body.append(element("div", { class: "pair" }, columns.root, rows.root));
  const wishes = { isOnly: false };
  if (profile.sideways) body.append(flagField("Keep only this layout", wishes, "isOnly"));
  const applyTo = (/** @type {Profile} */ latest) => {
    const sized = withSize(latest, layout, changedFields(size, { columns: columns.value, rows: rows.value }));
    return wishes.isOnly ? withOneLayout(sized, layout) : sized;
  };
  return { root, applyTo };
}

/**
 * It asks twice, because Undo cannot bring a profile back.
 * @param {import("./forms.js").Form} form
 * @param {string} name
 */
function deletion(form, name) {
  const question = "Really delete?";
  const made = button("Delete profile", () => {
    if (made.textContent === question) form.attempt(() => form.edits.host.call("profile.delete", { name }));
    made.textContent = question;
  });
  made.className = "danger";
  return made;
}

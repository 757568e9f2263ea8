// The form for a profile's name, grid and motion settings. The host's table says which settings there are.
import { element } from "../shared/dom.js";
import { Stepper, button, changedFields, labelled, textInput } from "./forms.js";
import { bottom } from "./grid.js";

/**
 * @typedef {import("../shared/host.js").Setting} Setting
 *
 * @typedef {object} MotionField
 * @property {string} key
 * @property {string} group
 * @property {string} label
 * @property {"number" | "flag" | "choice"} type
 * @property {Setting} default Null if it may be left unset.
 * @property {number} [minimum]
 * @property {number} [maximum]
 * @property {string[]} [choices]
 */

/** @type {Record<string, string>} */
const GROUPS = { general: "Motion", gyro: "Gyro aim", pointer: "Pointer", tilt: "Tilt as a stick" };

/**
 * @param {import("./forms.js").Form} form
 * @param {import("./editor.js").Options} options
 */
export function fillSettings(form, { motion, limits }) {
  const { profile } = form.edits;
  const name = textInput(profile.name, { required: "" });
  const widest = Math.max(1, ...profile.controls.map(({ x, width }) => x + width));
  const columns = new Stepper("Columns", profile.columns, widest, limits.columns);
  const rows = new Stepper("Rows", profile.rows, bottom(profile.controls), limits.rows);
  const advice = element("p", {}, "Under another name it is saved as a new profile.");
  form.fields.append(labelled("Name", name), advice, element("div", { class: "pair" }, columns.root, rows.root));

  const settings = motion.map((field, index) => {
    const { root, read } = setting(field, field.key in profile.motion ? profile.motion[field.key] : field.default);
    const startsGroup = index === 0 || motion[index - 1].group !== field.group;
    if (startsGroup) form.fields.append(element("h3", {}, GROUPS[field.group] || field.group));
    root.classList.add("setting");
    form.fields.append(root);
    return { key: field.key, read };
  });

  const readHeading = () => ({ name: name.value.trim(), columns: columns.value, rows: rows.value });
  const readMotion = () => Object.fromEntries(settings.map(({ key, read }) => [key, read()]));
  const [heading, values] = [readHeading(), readMotion()];
  form.offerSave(
    (latest) => ({
      ...latest,
      ...changedFields(heading, readHeading()),
      motion: /** @type {Record<string, Setting>} */ ({ ...latest.motion, ...changedFields(values, readMotion()) }),
    }),
    profile.builtIn ? [] : [deletion(form, profile.name)]
  );
}

/**
 * @param {MotionField} field
 * @param {Setting} value
 * @returns {{root: HTMLElement, read: () => Setting}}
 */
function setting(field, value) {
  if (field.type === "flag") {
    const box = element("input", { type: "checkbox" });
    box.checked = value === true;
    return { root: labelled(field.label, box), read: () => box.checked };
  }
  if (field.type === "choice") {
    const options = (field.choices || []).map((choice) => element("option", {}, choice));
    const list = element("select", {}, element("option", { value: "" }, "Not set"), ...options);
    list.value = String(value || "");
    return { root: labelled(field.label, list), read: () => list.value || null };
  }
  const range = { min: String(field.minimum), max: String(field.maximum), step: "any" };
  const input = element("input", { type: "number", inputmode: "decimal", ...range });
  input.value = value === null ? "" : String(value);
  input.placeholder = field.default === null ? "Not set" : String(field.default);
  return { root: labelled(field.label, input), read: () => (input.value === "" ? null : input.valueAsNumber) };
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

// The form for one control: to change it, to add it, or only to read it.
import { ActionPicker } from "./action-picker.js";
import { element } from "../shared/dom.js";
import { Stepper, button, changedFields, labelled, textInput } from "./forms.js";
import { add, change, remove } from "./grid.js";

/**
 * @typedef {import("../shared/host.js").Control} Control
 * @typedef {import("./forms.js").Form} Form
 */

const COMMAND = /^command:/i;

export class ControlForm {
  /**
   * @param {Form} form
   * @param {Control | null} control Null for a new one.
   * @param {import("./editor.js").Options} options
   */
  constructor(form, control, { keys, limits }) {
    const { columns } = form.edits.profile;
    const shown = control || { label: "", action: "", arguments: undefined, width: Math.ceil(columns / 4), height: 2 };
    this.form = form;
    this.control = control;
    this.label = textInput(shown.label, { autocapitalize: "sentences" });
    this.given = textInput(shown.arguments ? JSON.stringify(shown.arguments) : "", { class: "code" });
    this.given.placeholder = '{"name": "garage"}';
    this.givenField = labelled("Arguments", this.given);
    this.action = new ActionPicker(shown.action, keys, (action) => (this.givenField.hidden = !COMMAND.test(action)));
    this.width = new Stepper("Width", shown.width, 1, columns);
    this.height = new Stepper("Height", shown.height, 1, limits.rows);
    const size = element("div", { class: "pair" }, this.width.root, this.height.root);
    form.fields.append(labelled("Label", this.label), this.action.field, this.givenField, ...this.action.helpers, size);
  }

  offerChanges() {
    const { form, control } = this;
    if (!control) return form.offerSave((profile) => add(profile, this.read()), []);
    const { label, action, width, height } = control;
    const before = { label, action, arguments: control.arguments, width, height };
    const deletion = button("Delete", () => form.save((profile) => remove(profile, control.id)), { class: "danger" });
    return form.offerSave((profile) => change(profile, control.id, changedFields(before, this.read())), [deletion]);
  }

  /** Without the admin right, a control that runs a command can only be moved, resized and deleted. */
  lockCommand() {
    if (!this.control || !COMMAND.test(this.control.action)) return;
    const { fields } = this.form;
    for (const part of [...this.action.helpers, ...fields.querySelectorAll("select"), this.givenField]) part.remove();
    this.label.readOnly = this.action.input.readOnly = true;
    fields.append(element("p", {}, "Only an admin can change its label or its command."));
  }

  makeReadOnly() {
    const { root, footer } = this.form;
    for (const part of [...this.action.helpers, ...root.querySelectorAll("button, select")]) part.remove();
    for (const input of root.querySelectorAll("input")) input.readOnly = true;
    footer.append(element("p", {}, "Choose Edit to change it."));
  }

  read() {
    const action = this.action.value;
    const given = COMMAND.test(action) ? this.readArguments() : undefined;
    return { label: this.label.value, action, arguments: given, width: this.width.value, height: this.height.value };
  }

  /** @returns {object | undefined} */
  readArguments() {
    try {
      return this.given.value.trim() === "" ? undefined : JSON.parse(this.given.value);
    } catch (error) {
      throw new Error(`The arguments must be JSON, such as ${this.given.placeholder}.`);
    }
  }
}

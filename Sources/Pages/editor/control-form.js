// The form for one control: to change it, to add it, or only to read it.
import { isCommand, runsCommand } from "../shared/bindings.js";
import { element, setChildren } from "../shared/dom.js";
import { actionField } from "./action-field.js";
import { argumentFields, innerBinding, relabel, settingFields } from "./binding-form.js";
import { kindOf, layersOf, setAction, settingsFor } from "./binding-rules.js";
import { catalogue } from "./catalogue.js";
import { Stepper, button, changedFields, copyOf, labelled, section, textInput } from "./forms.js";
import { add, areaOf, change, place, remove, sizeOf } from "./grid.js";
import { colourField, iconField, shapeField } from "./look-fields.js";

/** @typedef {import("../shared/host.js").Control} Control */

const EXTRAS = ["toggle", "turbo", "longPress", "doubleTap", "shake", "speed", "deadZone", "curve", "touch", "pad"];

export class ControlForm {
  /**
   * @param {import("./forms.js").Form} form
   * @param {Control | null} control Null for a new one.
   * @param {{keys: string[], layout: import("./grid.js").Layout, isAdmin: boolean}} page
   */
  constructor(form, control, { keys, layout, isAdmin }) {
    this.form = form;
    this.control = control;
    this.layout = layout;
    /** @type {import("./binding-rules.js").Binding} A whole copy, so that fields which no form shows are kept. */
    this.draft = { label: "", action: "", ...copyOf(control) };
    this.layers = { ...this.draft.layers };
    this.setup = { form, isAdmin, entries: () => catalogue(keys, this.layerNames) };

    const { draft } = this;
    this.label = textInput(draft.label, { autocapitalize: "sentences" });
    this.label.addEventListener("input", () => (draft.label = this.label.value));
    this.action = element("div", { class: "stack" });
    this.extras = section("More ways to use it", EXTRAS.some((key) => key in draft));
    this.inLayers = section("Layers", "layers" in draft);
    const [look, icons] = [section(control ? "Size and look" : "Look"), element("fieldset", {}, iconField(draft))];
    look.body.append(this.sizeFields(), colourField(draft), shapeField(draft), icons);
    const main = element("fieldset", { class: "main" }, labelled("Label", this.label), this.action);
    const rest = element("fieldset", { class: "sections" }, this.extras.root, this.inLayers.root);
    this.all = element("fieldset", {}, main, element("div", {}, look.root, rest));
    form.fields.append(this.all);
    this.draw();

    if (isAdmin || !control || !runsCommand(control)) return;
    main.disabled = rest.disabled = icons.disabled = true;
    main.append(element("p", {}, "Only an admin can change its label or what it does."));
  }

  get layerNames() {
    return layersOf([...this.form.edits.profile.controls, this.draft]).all;
  }

  /** A new control gets the size that there is room for. */
  sizeFields() {
    if (!this.control) return "";
    const { columns, rows } = sizeOf(this.form.edits.profile, this.layout);
    const { width, height } = areaOf(this.control, this.layout);
    this.size = { width: new Stepper("Width", width, 1, columns), height: new Stepper("Height", height, 1, rows) };
    return element("div", { class: "pair" }, this.size.width.root, this.size.height.root);
  }

  /** Draws what depends on the action. */
  draw() {
    const { draft, setup } = this;
    const field = actionField(this.form, draft.action, {
      title: "Action",
      entries: setup.entries,
      isOptional: false,
      fits: (action) => setup.isAdmin || !isCommand(action),
      onChange: (action, label) => {
        if (kindOf(action) !== kindOf(draft.action)) this.layers = {};
        relabel(draft, action, label);
        setAction(draft, "control", action);
        this.label.value = draft.label;
        this.draw();
        this.action.querySelectorAll("button")[0].focus({ preventScroll: true });
      },
    });
    setChildren(this.action, [field, ...(setup.isAdmin ? argumentFields(draft) : [])]);
    setChildren(this.extras.body, settingFields(setup, draft, "control"));
    this.extras.root.hidden = !this.extras.body.firstChild;

    const kind = kindOf(draft.action);
    const layers = this.layerNames.map((name) =>
      innerBinding(setup, `In layer ${name}`, this.layers, name, "layer", kind)
    );
    const advice = "Give a button the action New layer. While that is on, other controls can do something else.";
    setChildren(this.inLayers.body, layers.length > 0 ? layers : [element("p", {}, advice)]);
    this.inLayers.root.hidden = !settingsFor(draft.action, "control").layers;
  }

  offerChanges() {
    const { form, control, layout } = this;
    if (!control) return form.offerSave((profile) => add(profile, this.read()), []);
    const { width, height } = areaOf(control, layout);
    const deletion = button("Delete", () => form.save((profile) => remove(profile, control.id)), { class: "danger" });
    return form.offerSave((profile) => {
      const changed = change(profile, control.id, changedFields(control, /** @type {Control} */ (this.read())));
      const size = this.size ? { width: this.size.width.value, height: this.size.height.value } : { width, height };
      return place(changed, control.id, layout, changedFields({ width, height }, size));
    }, [deletion]);
  }

  askForAction() {
    this.action.querySelectorAll("button")[0].click();
  }

  makeReadOnly() {
    this.all.disabled = true;
    this.form.footer.append(element("p", {}, "Choose Edit to change it."));
  }

  /** @returns {Partial<Control>} */
  read() {
    const { draft } = this;
    if (!draft.action) throw new Error("Choose an action first.");
    const layers = Object.keys(this.layers).length > 0 ? this.layers : undefined;
    return copyOf({ ...draft, kind: kindOf(draft.action), layers });
  }
}

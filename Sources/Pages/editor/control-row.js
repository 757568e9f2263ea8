// One control in the editor's list.
import { describeAction } from "../shared/actions.js";
import { element, setText } from "../shared/dom.js";
import { button } from "./forms.js";
import { remove } from "./grid.js";

export class ControlRow {
  /**
   * @param {import("../shared/host.js").Control} control
   * @param {import("./editor.js").Editor} editor
   */
  constructor(control, editor) {
    this.control = control;
    this.swatch = element("i");
    this.label = element("b");
    this.action = element("small");
    this.opener = button("", () => editor.inspect(this.control, this.opener));
    this.opener.append(this.swatch, this.label, this.action);
    this.deletion = button("Delete", () => editor.save((profile) => remove(profile, control.id)), { class: "danger" });
    this.root = element("li", {}, this.opener, this.deletion);
  }

  /** @param {import("../shared/host.js").Control} control */
  update(control) {
    const name = control.label || control.id;
    this.control = control;
    setText(this.label, name);
    setText(this.action, describeAction(control.action).words);
    this.swatch.style.background = control.colour || "";
    this.opener.dataset.tone = describeAction(control.action).tone;
    this.deletion.setAttribute("aria-description", name);
  }
}

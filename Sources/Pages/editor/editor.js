// The layout editor: its tools, and which form opens where.
import { Arranger } from "./arranger.js";
import { ControlForm } from "./control-form.js";
import { ControlRow } from "./control-row.js";
import { ViewList, byId, element, messageOf, putInOrder, setText, tell } from "../shared/dom.js";
import { Edits } from "./edits.js";
import { Form, button } from "./forms.js";
import { Popover } from "./popover.js";
import { fillSettings } from "./settings-form.js";

/**
 * @typedef {import("../shared/host.js").Profile} Profile
 * @typedef {import("../shared/host.js").Control} Control
 *
 * @typedef {object} Options The result of `profile.options`.
 * @property {string[]} keys
 * @property {import("./settings-form.js").MotionField[]} motion
 * @property {{columns: number, rows: number}} limits
 */

export function loadStyles() {
  const sheet = element("link", { rel: "stylesheet", href: "/editor/editor.css" });
  document.head.append(sheet);
  return new Promise((loaded, failed) => Object.assign(sheet, { onload: loaded, onerror: failed }));
}

export class Editor {
  /**
   * @param {import("../shared/profile-panel.js").ProfilePanel} panel
   * @param {Profile} profile
   * @param {Options} options
   */
  constructor(panel, profile, options) {
    this.panel = panel;
    this.options = options;
    this.showsDetails = panel.page.isDashboard;
    this.editing = false;
    this.grid = panel.controller.root;
    this.edits = new Edits(panel.host, profile, (stored) => panel.use(stored));
    this.popover = new Popover(this.grid);
    this.arranger = new Arranger(panel.controller, this);
    this.list = element("ul", { class: "control-list", "aria-label": "List of controls", hidden: "" });
    this.rows = new ViewList(this.list, ({ id }) => id, (/** @type {Control} */ each) => new ControlRow(each, this));
    this.grid.after(this.list);

    const adding = button("Add", () => this.inspect(null, adding));
    const settings = button("Settings", () => this.openSettings(settings));
    this.listing = button("List", () => this.setListed(this.list.hidden));
    this.undoing = button("Undo", () => this.report(this.edits.undo()));
    this.advice = element("p");
    this.tools = byId("edit-tools");
    this.tools.append(adding, this.listing, this.undoing, settings, this.advice);
    window.addEventListener("keydown", (event) => {
      const isUndo = event.key === "z" && (event.ctrlKey || event.metaKey);
      if (isUndo && this.editing && !this.popover.anchor) this.report(this.edits.undo());
    });
    this.show(profile);
  }

  get takesTaps() {
    return this.editing || this.showsDetails;
  }

  /** @param {Profile} profile */
  show(profile) {
    // Details that can only be read would now be out of date.
    if (!this.editing && profile.revision !== this.edits.profile.revision) this.popover.close();
    this.edits.profile = profile;
    this.undoing.disabled = !this.edits.canUndo;
    this.rows.show(profile.controls);
    // A row that Undo brings back returns to its old place.
    putInOrder(this.list, profile.controls.map(({ id }) => /** @type {ControlRow} */ (this.rows.views.get(id)).root));
    this.popover.place();
    const shared = profile.builtIn ? "A change is saved as a copy." : "Changes are saved at once.";
    const saving = this.panel.isAdmin ? shared : "Changes are for this phone only.";
    setText(this.advice, `Drag a control to move it, or its corner to resize it. ${saving}`);
  }

  /** @param {boolean} editing */
  setEditing(editing) {
    this.editing = editing;
    this.tools.hidden = !editing;
    this.popover.close();
    this.arranger.cancel();
    this.setListed(false);
  }

  /** @param {boolean} listed */
  setListed(listed) {
    this.list.hidden = !listed;
    this.grid.hidden = listed;
    this.listing.setAttribute("aria-pressed", String(listed));
  }

  /**
   * @param {Control | null} control Null for a new one.
   * @param {HTMLElement} anchor
   */
  inspect(control, anchor) {
    if (!this.takesTaps) return;
    const form = this.newForm();
    const details = new ControlForm(form, control, this.options);
    if (!this.panel.isAdmin) details.lockCommand();
    if (this.editing) details.offerChanges();
    else details.makeReadOnly();
    this.popover.open(anchor, control ? `Control ${control.id}` : "New control", form.root);
  }

  /** @param {HTMLElement} anchor */
  openSettings(anchor) {
    const form = this.newForm();
    fillSettings(form, this.options);
    this.popover.open(anchor, "Profile settings", form.root);
  }

  newForm() {
    tell(byId("notice"), "");
    return new Form(this.edits, () => this.popover.close());
  }

  /**
   * @param {import("./edits.js").Change} change
   * @param {Promise<Profile>} [seen]
   */
  save(change, seen) {
    return this.report(this.edits.apply(change, seen));
  }

  /** @param {Promise<void>} work */
  async report(work) {
    tell(byId("notice"), await work.then(() => "", messageOf));
    this.undoing.disabled = !this.edits.canUndo;
  }
}

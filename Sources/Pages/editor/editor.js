// The layout editor: its tools, and which form opens where.
import { ViewList, byId, element, messageOf, putInOrder, setText, tell } from "../shared/dom.js";
import { isWide, suitsSideways } from "../shared/layout.js";
import { Arranger } from "./arranger.js";
import { layersOf } from "./binding-rules.js";
import { ControlForm } from "./control-form.js";
import { ControlRow } from "./control-row.js";
import { Edits } from "./edits.js";
import { fillFileForm } from "./file-form.js";
import { Form, button } from "./forms.js";
import { overlapping, withTwoLayouts } from "./grid.js";
import { Popover } from "./popover.js";
import { fillSettings } from "./settings-form.js";
import { EditScreen } from "./edit-screen.js";

/**
 * @typedef {import("../shared/host.js").Profile} Profile
 * @typedef {import("../shared/host.js").Control} Control
 * @typedef {import("./grid.js").Layout} Layout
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
    this.editing = false;
    /** @type {Layout | null} Null outside Edit, where the page chooses. */
    this.chosen = null;
    this.grid = panel.controller.root;
    this.stage = panel.page.isDashboard ? null : new EditScreen(this.grid);
    this.edits = new Edits(panel.host, profile, (stored) => panel.use(stored));
    this.popover = new Popover(this.grid);
    this.arranger = new Arranger(panel.controller, this);
    this.list = element("ul", { class: "control-list", "aria-label": "List of controls", hidden: "" });
    this.rows = new ViewList(this.list, ({ id }) => id, (/** @type {Control} */ each) => new ControlRow(each, this));
    if (this.stage) this.stage.canvas.append(this.list);
    else this.grid.after(this.list);

    this.upright = button("Upright", () => this.setLayout("upright"));
    this.sideways = button("Sideways", () => this.setLayout("sideways"));
    this.splitting = button("Make two layouts", () => this.save(withTwoLayouts));
    const layouts = element("div", { class: "segments layouts", role: "group", "aria-label": "Layout" });
    layouts.append(this.upright, this.sideways, this.splitting);
    const adding = button("Add", () => this.inspect(null, adding));
    const settings = button("Settings", () => this.openSettings(settings));
    const filing = button("File", () => this.openFileForm(filing));
    this.listing = button("List", () => this.setListed(this.list.hidden));
    this.undoing = button("Undo", () => this.report(this.edits.undo()));
    this.advice = element("p", { class: "advice" });
    this.notice = element("p", { class: "notice", role: "alert", hidden: "" });
    this.notice.addEventListener("click", () => tell(this.notice, ""));
    this.tools = this.stage ? this.stage.tools : byId("edit-tools");
    this.tools.classList.add("edit-tools");
    const buttons = element("div", { class: "verbs" }, adding, this.listing, this.undoing, settings, filing);
    this.tools.append(layouts, buttons, this.advice, this.notice);
    if (this.stage) buttons.after(button("Done", () => panel.setEditing(false), { class: "primary" }));

    window.addEventListener("keydown", (event) => {
      const isUndo = event.key === "z" && (event.ctrlKey || event.metaKey);
      if (isUndo && this.editing && !this.popover.anchor) this.report(this.edits.undo());
    });
    this.landscape = matchMedia("(orientation: landscape)");
    // A form keeps its layout, since the on-screen keyboard can make an upright page wider than it is tall.
    this.landscape.addListener(() => this.stage && this.editing && !this.popover.anchor && this.resetLayout());
    this.show(profile);
  }

  /** @returns {Layout} */
  get layout() {
    return this.chosen || (suitsSideways(this.edits.profile) ? "sideways" : "upright");
  }

  /** The dashboard shows a control's details outside Edit too. */
  get takesTaps() {
    return this.editing || !this.stage;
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

    this.upright.hidden = this.sideways.hidden = !profile.sideways;
    this.splitting.hidden = Boolean(profile.sideways);
    this.upright.setAttribute("aria-pressed", String(this.layout === "upright"));
    this.sideways.setAttribute("aria-pressed", String(this.layout === "sideways"));
    const lone = isWide(profile) ? "sideways" : "any";
    if (this.stage) this.stage.canvas.dataset.layout = profile.sideways ? this.layout : lone;

    const crowded = this.editing ? overlapping(profile, this.layout) : new Set();
    const { cells, controls } = this.panel.controller;
    cells.forEach((cell, index) => cell.classList.toggle("overlapping", crowded.has(controls[index].id)));
    setText(this.advice, `${profile.name}: ${this.adviceOn(profile, crowded.size > 0)}`);
    this.popover.place();
  }

  /**
   * @param {Profile} profile
   * @param {boolean} isCrowded
   */
  adviceOn(profile, isCrowded) {
    const { reached, filled } = layersOf(profile.controls);
    const empty = reached.find((name) => !filled.includes(name));
    const closed = filled.find((name) => !reached.includes(name));
    if (empty) return `Layer ${empty} changes nothing yet. Tap another control, and open Layers.`;
    if (closed) return `No button leads to layer ${closed}. Give one the action Layer ${closed}.`;
    if (isCrowded) return "The outlined controls overlap. The smaller one lies on top, and gets the touch.";
    const shared = profile.builtIn ? "A change is saved as a copy." : "Changes are saved at once.";
    const saving = this.panel.isAdmin ? shared : "Changes are for this phone only.";
    return `Drag a control to move it, or its corner to resize it. ${saving}`;
  }

  /** @param {boolean} editing */
  setEditing(editing) {
    this.editing = editing;
    this.tools.hidden = !editing;
    tell(this.notice, "");
    this.setListed(false);
    if (this.stage) this.stage.setShown(editing);
    this.resetLayout();
  }

  /** A phone starts with the layout for how it is held, and the dashboard with the one that it showed. */
  resetLayout() {
    const held = this.landscape.matches ? "sideways" : "upright";
    this.setLayout(!this.editing ? null : this.stage ? held : this.layout);
  }

  /** @param {Layout | null} layout */
  setLayout(layout) {
    const { controller } = this.panel;
    this.popover.close();
    this.arranger.cancel();
    // A page of 0.1.0 that was open during the upgrade gets this editor, and draws the first grid only.
    const drawsBoth = Boolean(controller.showLayout);
    this.chosen = drawsBoth ? layout : "upright";
    if (drawsBoth) controller.showLayout(layout);
    this.show(this.edits.profile);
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
    const { layout, options, panel } = this;
    const details = new ControlForm(form, control, { keys: options.keys, layout, isAdmin: panel.isAdmin });
    if (this.editing) details.offerChanges();
    else details.makeReadOnly();
    this.popover.open(anchor, control ? `Control ${control.id}` : "New control", form.root);
    if (!control) details.askForAction();
  }

  /** @param {HTMLElement} anchor */
  openSettings(anchor) {
    const form = this.newForm();
    fillSettings(form, this.options, this.layout);
    this.popover.open(anchor, "Profile settings", form.root);
  }

  /** @param {HTMLElement} anchor */
  openFileForm(anchor) {
    const form = this.newForm();
    fillFileForm(form, (name) => this.edits.host.call(this.stage ? "profile.choose" : "profile.use", { name }));
    this.popover.open(anchor, "Profile file", form.root);
  }

  newForm() {
    tell(this.notice, "");
    return new Form(this.edits, () => this.popover.close(), (message) => this.warn(message));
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
    this.warn(await work.then(() => "", messageOf));
    this.undoing.disabled = !this.edits.canUndo;
  }

  /** @param {string} message A refusal may come after Done. */
  warn(message) {
    tell(this.editing ? this.notice : byId("notice"), message);
  }
}

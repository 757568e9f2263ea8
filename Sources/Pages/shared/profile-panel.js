// The profile's picker and the Edit button, on the phone and on the dashboard. The editor loads when first needed.
import { byId, element, field, messageOf, setChildren, setText, tell } from "./dom.js";
import { may } from "./host.js";

/** @typedef {import("./host.js").Profile} Profile */

export class ProfilePanel {
  /**
   * @param {import("./host.js").Host} host
   * @param {import("./controller.js").Controller} controller
   * @param {object} page
   * @param {boolean} page.isDashboard It chooses for the host, and shows a control's details outside Edit.
   * @param {(profile: Profile) => void} page.draw
   * @param {() => void} [page.onEditing]
   */
  constructor(host, controller, page) {
    this.host = host;
    this.controller = controller;
    this.page = page;
    this.picker = field("profile");
    /** @type {Profile | null} */
    this.profile = null;
    this.isOwn = false;
    this.isAdmin = false;
    /** @type {{name: string}[]} */
    this.listed = [];
    this.drawn = "";
    this.editing = false;
    /** @type {import("../editor/editor.js").Editor | null} */
    this.editor = null;
    /** @type {Promise<void> | null} */
    this.loading = null;

    // No event tells of a profile that was imported or deleted elsewhere.
    for (const name of ["focus", "pointerdown"]) this.picker.addEventListener(name, () => this.list());
    this.picker.addEventListener("change", () => this.choose(this.picker.value));
    byId("edit").addEventListener("click", () => this.setEditing(!this.editing));
  }

  /** @param {import("./host.js").Device} device */
  show(device) {
    if (!device.profile) return;
    this.isOwn = device.hasOwnProfile || this.page.isDashboard;
    this.isAdmin = may(device, "admin");
    this.use(device.profile);
    if (this.page.isDashboard) this.load();
  }

  /** @param {Profile} profile */
  use(profile) {
    const isAnother = !this.profile || this.profile.name !== profile.name;
    this.profile = profile;
    this.page.draw(profile);
    if (this.editor) this.editor.show(profile);
    this.drawPicker();
    if (isAnother) this.list();
  }

  async list() {
    this.listed = await this.host.call("profile.list").catch(() => this.listed);
    this.drawPicker();
  }

  drawPicker() {
    if (!this.profile) return;
    const current = this.profile.name;
    const names = [...new Set([...this.listed.map(({ name }) => name), current])];
    const options = names.map((name) => [name, name]);
    if (!this.page.isDashboard) options.unshift(["", this.isOwn ? "Same as the host" : `${current} (host's)`]);
    const chosen = this.isOwn ? current : "";
    const description = JSON.stringify([options, chosen]);
    // An open list would close if its options were replaced.
    if (description === this.drawn) return;
    this.drawn = description;
    setChildren(this.picker, options.map(([value, text]) => element("option", { value }, text)));
    this.picker.value = chosen;
  }

  /** @param {string} name Empty for the host's. */
  async choose(name) {
    try {
      await this.host.call(this.page.isDashboard ? "profile.use" : "profile.choose", name ? { name } : {});
      tell(byId("notice"), "");
    } catch (error) {
      tell(byId("notice"), `The profile was not changed. ${messageOf(error)}`);
      this.drawn = "";
      this.list();
    }
  }

  /** @param {boolean} editing */
  setEditing(editing) {
    if (editing === this.editing) return;
    this.editing = editing;
    setText(byId("edit"), editing ? "Done" : "Edit");
    byId("edit").classList.toggle("primary", editing);
    document.body.classList.toggle("editing", editing);
    if (this.editor) this.editor.setEditing(editing);
    else if (editing) this.load();
    // Only now does the page have its own layout back.
    if (this.page.onEditing) this.page.onEditing();
  }

  load() {
    this.loading = this.loading || this.fetchEditor().catch(() => {
      this.loading = null;
      this.setEditing(false);
      tell(byId("notice"), "The editor could not be loaded. Check that the host is running, and reload the page.");
    });
  }

  async fetchEditor() {
    const [{ Editor, loadStyles }, options] = await Promise.all([
      import("../editor/editor.js"),
      this.host.call("profile.options"),
    ]);
    await loadStyles();
    this.editor = new Editor(this, /** @type {Profile} */ (this.profile), options);
    this.editor.setEditing(this.editing);
  }
}

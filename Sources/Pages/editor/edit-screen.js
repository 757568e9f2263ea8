// The phone's editing screen. It covers the page, and borrows its grid of controls.
import { element } from "../shared/dom.js";

export class EditScreen {
  /** @param {HTMLElement} grid */
  constructor(grid) {
    this.grid = grid;
    this.home = document.createComment("");
    this.tools = element("div", { class: "edit-tools" });
    this.canvas = element("div", { class: "edit-canvas" });
    this.root = element("div", { class: "edit-stage" }, this.tools, this.canvas);
  }

  /** @param {boolean} shown */
  setShown(shown) {
    if (shown === this.root.isConnected) return;
    document.body.classList.toggle("behind-stage", shown);
    if (shown) {
      this.grid.replaceWith(this.home);
      this.canvas.prepend(this.grid);
      document.body.append(this.root);
    } else {
      this.home.replaceWith(this.grid);
      this.root.remove();
    }
  }
}

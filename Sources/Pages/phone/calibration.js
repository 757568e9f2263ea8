// Fits the pointer to the screen: the player points at two of its corners.
import { byId, messageOf, setText, tell } from "../shared/dom.js";

const CORNERS = { topLeft: "top left", bottomRight: "bottom right" };

export class Calibration {
  /**
   * @param {import("../shared/host.js").Host} host
   * @param {(news: string) => void} onDone
   */
  constructor(host, onDone) {
    this.host = host;
    this.onDone = onDone;
    this.root = byId("calibration");
    /** @type {keyof typeof CORNERS} */
    this.corner = "topLeft";
    this.busy = false;
    byId("calibrate").addEventListener("click", () => this.ask("topLeft"));
    byId("mark-corner").addEventListener("click", () => this.mark());
    byId("forget-calibration").addEventListener("click", () => this.forget());
    byId("stop-calibrating").addEventListener("click", () => this.close());
  }

  /** @param {keyof typeof CORNERS} corner */
  ask(corner) {
    this.corner = corner;
    this.root.dataset.corner = corner;
    this.root.hidden = false;
    setText(byId("corner"), CORNERS[corner]);
  }

  close() {
    this.root.hidden = true;
  }

  async forget() {
    try {
      await this.host.call("pointer.reset");
      this.close();
      this.onDone("The calibration is forgotten.");
    } catch (error) {
      tell(byId("notice"), messageOf(error));
    }
  }

  async mark() {
    if (this.busy) return;
    this.busy = true;
    try {
      await this.host.call("pointer.calibrate", { corner: this.corner });
      tell(byId("notice"), "");
      if (this.corner === "bottomRight") {
        this.close();
        this.onDone("The pointer now fits the screen.");
      } else if (!this.root.hidden) {
        this.ask("bottomRight");
      }
    } catch (error) {
      tell(byId("notice"), messageOf(error));
      if (!this.root.hidden) this.ask("topLeft");
    } finally {
      this.busy = false;
    }
  }
}

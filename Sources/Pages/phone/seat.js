// The player's own part of the settings: their colour, and the way to seat 1.
import { byId, element, messageOf, setChildren, tell } from "../shared/dom.js";
import { may } from "../shared/host.js";

const COLOUR_NAMES = ["Blue", "Red", "Green", "Yellow", "Violet", "Orange", "Pink", "White"];

export class SeatSettings {
  /** @param {import("../shared/connection.js").Connection} connection */
  constructor(connection) {
    this.host = connection.host;
    /** @type {HTMLButtonElement[]} */
    this.swatches = [];
    byId("first-seat").addEventListener("click", () => this.ask("player.seat", { player: 1 }));
    connection.on("device", (device) => this.show(device));
  }

  /** @param {import("../shared/host.js").Device} device */
  show(device) {
    const { colour, colours, mayTakeFirstSeat } = device;
    document.body.classList.toggle("guest", !may(device, "control"));
    if (this.swatches.length === 0) {
      this.swatches = colours.map((value, index) => {
        const swatch = element("button", { value, "aria-label": COLOUR_NAMES[index] || value });
        swatch.style.background = value;
        swatch.addEventListener("click", () => this.ask("device.set", { colour: value }));
        return swatch;
      });
      setChildren(byId("colours"), this.swatches);
    }
    for (const swatch of this.swatches) swatch.setAttribute("aria-pressed", String(swatch.value === colour));
    byId("first-seat").hidden = !mayTakeFirstSeat;
  }

  /**
   * @param {string} command
   * @param {object} parameters
   */
  async ask(command, parameters) {
    tell(byId("notice"), await this.host.call(command, parameters).then(() => "", messageOf));
  }
}

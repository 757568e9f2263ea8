// One paired device in the dashboard's list.
import { element, setText } from "../shared/dom.js";

/** @typedef {{id: string, name: string, rights: string[], connected: boolean}} PairedDevice */

const RIGHTS = ["control", "relay", "admin"];

export class DeviceRow {
  /**
   * @param {PairedDevice} device
   * @param {(command: string, parameters: object) => Promise<unknown>} run
   */
  constructor(device, run) {
    const id = device.id;
    this.device = device;
    this.name = element("b");
    this.presence = element("span", { class: "badge" });
    this.boxes = RIGHTS.map((right) => element("input", { type: "checkbox", value: right }));
    const labels = this.boxes.map((box) => element("label", {}, box, box.value));
    const rights = element("div", { class: "rights" }, ...labels);
    const revoke = element("button", { class: "danger" }, "Revoke");
    this.root = element("li", {}, this.name, this.presence, rights, revoke);

    const restore = () => this.update(this.device);
    rights.addEventListener("change", () => {
      const ticked = this.boxes.filter((box) => box.checked).map((box) => box.value);
      run("devices.grant", { id, rights: ticked }).catch(restore);
    });
    revoke.addEventListener("click", () => run("devices.revoke", { id }).catch(restore));
  }

  /** @param {PairedDevice} device */
  update(device) {
    this.device = device;
    setText(this.name, device.name);
    setText(this.presence, device.connected ? "online" : "away");
    this.presence.dataset.tone = device.connected ? "good" : "";
    for (const box of this.boxes) box.checked = device.rights.includes(box.value);
  }
}

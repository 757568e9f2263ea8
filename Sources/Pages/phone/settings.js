// The sheet behind the Settings button. Play goes on under it, so that a change can be tried at once.
import { byId, field, messageOf, tell } from "../shared/dom.js";
import { SensitivitySlider } from "../shared/widgets.js";

/** A thumb that was on a control this few milliseconds ago has only strayed onto the button. */
const STRAY = 350;

export class Settings {
  /**
   * @param {import("../shared/host.js").Host} host
   * @param {import("./fingers.js").Fingers} fingers
   * @param {(device: import("../shared/host.js").Device) => void} onSaved
   */
  constructor(host, fingers, onSaved) {
    this.host = host;
    this.fingers = fingers;
    this.onSaved = onSaved;
    this.root = byId("settings");
    this.slider = new SensitivitySlider((sensitivity) => this.save({ sensitivity }));
    this.modes = [...byId("modes").querySelectorAll("button")];
    /** @type {import("../shared/host.js").Device | null} */
    this.device = null;

    let isMeant = false;
    byId("open-settings").addEventListener("pointerdown", () => (isMeant = fingers.idleTime > STRAY));
    byId("open-settings").addEventListener("click", ({ detail }) => (isMeant || detail === 0) && this.setOpen(true));
    byId("close-settings").addEventListener("click", () => this.setOpen(false));
    this.root.addEventListener("keydown", ({ key }) => key === "Escape" && this.setOpen(false));
    for (const button of this.modes) {
      button.addEventListener("click", () => this.save({ mode: button.value }).catch(() => null));
    }
    const name = field("name");
    name.addEventListener("keydown", (event) => event.key === "Enter" && name.blur());
    const restoreName = () => (name.value = this.device ? this.device.name : "");
    name.addEventListener("change", () => this.save({ name: name.value.trim() }).catch(restoreName));
  }

  /** @param {boolean} isOpen */
  setOpen(isOpen) {
    if (this.root.hidden !== isOpen) return;
    this.fingers.liftAll();
    this.root.hidden = !isOpen;
    for (const covered of ["glass", "hud"]) byId(covered).toggleAttribute("inert", isOpen);
    if (isOpen) this.root.focus();
  }

  /** @param {import("../shared/host.js").Device} device */
  show(device) {
    this.device = device;
    this.root.dataset.mode = device.mode;
    this.slider.show(device.sensitivity);
    for (const button of this.modes) button.setAttribute("aria-pressed", String(button.value === device.mode));
    if (document.activeElement !== field("name")) field("name").value = device.name;
  }

  /** @param {object} settings */
  async save(settings) {
    try {
      const before = this.device;
      const saved = await this.host.call("device.set", settings);
      // The host's event may have come first, and may be newer than this answer.
      if (this.device === before) this.onSaved(saved);
      tell(byId("notice"), "");
    } catch (error) {
      tell(byId("notice"), `That was not saved. ${messageOf(error)}`);
      throw error;
    }
  }
}

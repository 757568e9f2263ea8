// Shows a DualSense's light and player lights, or why the player has an Xbox pad instead.
import { element } from "../shared/dom.js";

/** By the acknowledgement's number. */
const OBSTACLES = ["", "has no /dev/uhid", "may not use /dev/uhid", "lacks the DualSense's driver"];

export class PadLights {
  /**
   * @param {HTMLElement} glass
   * @param {(text: string) => void} warn
   */
  constructor(glass, warn) {
    this.dots = Array.from({ length: 5 }, () => element("i"));
    this.root = element("div", { id: "pad-lights", "aria-hidden": "true", hidden: "" }, ...this.dots);
    this.warn = warn;
    this.obstacle = 0;
    glass.append(this.root);
  }

  /** @param {import("../shared/frame.js").DualSenseStatus | undefined} status */
  show(status) {
    const obstacle = status ? status.obstacle : 0;
    if (obstacle !== this.obstacle) this.warn(obstacle ? explain(obstacle) : "");
    this.obstacle = obstacle;
    this.root.hidden = !status || obstacle !== 0;
    if (!status) return;
    // Games choose dim colours, which an LED shows well and a dark page does not.
    const peak = Math.max(...status.light, 1);
    const hue = status.light.map((part) => Math.round((255 * part) / peak));
    this.root.style.setProperty("--light", `rgba(${hue}, ${Math.sqrt(Math.max(...status.light) / 255).toFixed(2)})`);
    this.dots.forEach((dot, i) => dot.classList.toggle("lit", Boolean(status.playerLights & (1 << i))));
  }
}

/** @param {number} obstacle */
function explain(obstacle) {
  const cause = OBSTACLES[obstacle] || "cannot make a DualSense";
  return `Games see an Xbox pad, without motion, because the computer ${cause}. Run 'tiltwire doctor' there.`;
}

// One player on the dashboard: their buttons, how they hold the phone, and their latency.
import { DEGREE } from "../shared/attitude.js";
import { Controller } from "../shared/controller.js";
import { element, setText } from "../shared/dom.js";
import { LatencyPlot } from "./latency-plot.js";
import { percent, transportName } from "../shared/widgets.js";
import { LinkTest } from "./link-test.js";

/**
 * @typedef {object} PlayerStatus
 * @property {number} id
 * @property {number} player
 * @property {string} name
 * @property {string} [colour]
 * @property {string} address
 * @property {string} transport
 * @property {string} [device]
 * @property {string} profile
 * @property {number} [gamepad]
 * @property {number} packetRate
 * @property {string[]} held
 * @property {{roll: number, pitch: number, yaw: number}} [attitude]
 * @property {number} [roundTripMs]
 * @property {string} mode
 * @property {number} sensitivity
 */

const ANGLES = /** @type {const} */ (["yaw", "pitch", "roll"]);

export class PlayerCard {
  /**
   * @param {import("../shared/host.js").Host} host
   * @param {(name: string) => import("../shared/host.js").Profile | null} profile
   */
  constructor(host, profile) {
    this.profile = profile;
    this.name = element("h2");
    this.number = element("span", { class: "badge number" });
    this.transport = element("span", { class: "badge" });
    this.mirror = new Controller(element("div", { class: "mirror" }), "div");
    this.model = element("i");
    this.angles = ANGLES.map((angle) => element("dd", { "data-angle": angle }));
    this.plot = new LatencyPlot();
    this.test = new LinkTest(host);
    this.facts = element("p", { class: "hint" });

    const readings = ANGLES.map((angle, i) => element("div", {}, element("dt", {}, angle), this.angles[i]));
    const model = element("div", { class: "model" }, this.model);
    const attitude = element("div", { class: "attitude" }, model, element("dl", {}, ...readings));
    const header = element("header", {}, this.name, this.number, this.transport);
    this.root = element("section", { class: "card player" });
    this.root.append(header, this.mirror.root, attitude, this.plot.root, this.facts, this.test.root);
  }

  /** @param {PlayerStatus} player */
  update(player) {
    const { attitude, mode, sensitivity, packetRate, address } = player;
    const profile = this.profile(player.profile);
    if (profile) this.mirror.draw(profile);
    this.mirror.showHeld((id) => player.held.includes(id));
    this.root.setAttribute("aria-label", player.name);
    this.root.style.setProperty("--player", player.colour || "");
    this.root.style.order = String(player.player);
    setText(this.name, player.name);
    setText(this.number, `Player ${player.player}`);
    setText(this.transport, transportName(player.transport));
    const motion = mode === "aim" || mode === "pointer" ? `${mode} mode at ${percent(sensitivity)}` : `${mode} mode`;
    const pad = player.gamepad ? [`gamepad ${player.gamepad}`] : [];
    setText(this.facts, [player.profile, ...pad, motion, `${Math.round(packetRate)} packets/s`, address].join(" · "));
    ANGLES.forEach((angle, i) => setText(this.angles[i], attitude ? `${Math.round(attitude[angle] / DEGREE)}°` : "–"));
    // The page's y points down, which reverses the turns about the other two axes.
    const { yaw, pitch, roll } = attitude || { yaw: 0, pitch: 0, roll: 0 };
    this.model.style.transform = `rotateX(50deg) rotateZ(${-yaw}rad) rotateX(${-pitch}rad) rotateY(${roll}rad)`;
    this.test.update(player, transportName(player.transport));
    this.plot.add(player.roundTripMs, performance.now());
  }
}

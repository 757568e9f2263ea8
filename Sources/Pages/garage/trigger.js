// One relay's Trigger button, and what became of the last tap on it.
import { element, setText } from "../shared/dom.js";
import { TapGuard } from "./taps.js";
import { pixelLabel } from "../shared/widgets.js";

/** @typedef {import("../shared/host.js").Relay} Relay */

/** @type {Record<Relay["state"], string>} */
export const RELAY_STATES = {
  disconnected: "Disconnected",
  connecting: "Connecting",
  authenticating: "Authenticating",
  identifying: "Identifying",
  ready: "Connected",
  failed: "Not connected",
};
const UNKNOWN = "Outcome unknown: the relay may or may not have pulsed. Look at the door before you tap again.";
const COUNTDOWN_STEP = 100;

export class Trigger {
  /**
   * @param {import("../shared/host.js").Host} host
   * @param {import("./taps.js").HostClock} clock
   * @param {Relay} relay
   */
  constructor(host, clock, relay) {
    this.host = host;
    this.clock = clock;
    this.relay = relay;
    this.guard = new TapGuard();
    this.online = false;
    this.timer = 0;

    this.state = element("span", { class: "badge" });
    this.cooldown = element("small");
    this.button = element("button", { class: "trigger", "aria-label": "Trigger" }, ...pixelLabel("Trigger"));
    this.button.append(this.cooldown);
    this.outcome = element("p", { class: "outcome", "aria-live": "polite" });
    const header = element("header", {}, element("h2", {}, relay.name), this.state);
    this.root = element("section", { class: "card relay", "aria-label": relay.name });
    this.root.append(header, this.button, this.outcome);
    this.button.addEventListener("click", (event) => this.tap(event.timeStamp));
  }

  /** @param {Relay} relay */
  update(relay) {
    this.relay = relay;
    this.guard.coolDown(relay.cooldownRemainingMs, performance.now());
    this.draw();
  }

  /** @param {boolean} online */
  setOnline(online) {
    this.online = online;
    this.draw();
  }

  /** @param {number} time */
  async tap(time) {
    if (!this.guard.admit(time)) return;
    this.tell("pending", "Sending…");
    // The id makes it harmless when the browser itself resends the request over a broken connection.
    const query = { tap: crypto.getRandomValues(new Uint32Array(4)).join("-"), ...this.clock.stamp(time) };
    try {
      const pulse = await this.host.call("relay.pulse", { name: this.relay.name }, { query });
      this.guard.coolDown(pulse.cooldownRemainingMs, performance.now());
      this.tell("good", `Pulse confirmed at ${new Date().toLocaleTimeString()}`);
    } catch (error) {
      const { code, message } = /** @type {import("../shared/host.js").HostError} */ (error);
      if (code === "no_answer" || code === "outcome_unknown") this.tell("unknown", UNKNOWN);
      else this.tell("bad", message);
    }
    this.guard.answered(performance.now());
    this.draw();
  }

  /**
   * @param {"pending" | "good" | "unknown" | "bad"} kind
   * @param {string} message
   */
  tell(kind, message) {
    this.root.dataset.outcome = kind;
    setText(this.outcome, message);
    this.draw();
  }

  draw() {
    const now = performance.now();
    const cooling = this.guard.coolUntil - now;
    const ready = this.online && this.relay.state === "ready";
    this.button.disabled = !ready || !this.guard.isOpen(now);
    this.state.dataset.tone = ready ? "good" : "bad";
    setText(this.state, this.online ? RELAY_STATES[this.relay.state] : "Out of reach");
    setText(this.cooldown, cooling > 0 ? `Cooling down, ${Math.ceil(cooling / 1000)} s` : "");
    clearTimeout(this.timer);
    if (cooling > 0 || now < this.guard.quietUntil) this.timer = setTimeout(() => this.draw(), COUNTDOWN_STEP);
  }
}

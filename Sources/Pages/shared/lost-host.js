// Says what to do when the host cannot be reached. A script cannot tell a stopped host from one at a new address, nor
// from a renewed certificate, so it names all three.
import { element } from "./dom.js";

/** @type {Record<string, number>} How long each state may last unexplained, in ms. A time-out has taken 4 s already. */
const GRACE = { disconnected: 2500, connecting: 4500, "timed-out": 0 };
const RETRY = 2000;

export class LostHost {
  /**
   * @param {import("./connection.js").Connection} connection
   * @param {string} atNewAddress What to do if the computer's address has changed.
   * @param {() => boolean} isPlaying A data channel may outlive the connection. Call `follow` when this changes.
   */
  constructor(connection, atNewAddress, isPlaying = () => false) {
    this.isPlaying = isPlaying;
    this.connection = connection;
    this.timer = 0;
    this.restTimer = 0;
    /** @type {number | null} */
    this.since = null;
    const reload = element("button", {}, "Reload");
    this.buttons = element("fieldset", {}, reload);
    const steps = [
      "Check that Tiltwire is running, and that this device is on the computer's network. The page keeps trying.",
      "If so, tap Reload. The browser may want you to accept a new certificate.",
      atNewAddress,
    ];
    this.root = element("section", { id: "lost-host", class: "card", "aria-live": "assertive", hidden: "" });
    this.root.append(element("h2", {}, "The computer does not answer"));
    this.root.append(element("ol", { class: "steps" }, ...steps.map((step) => element("li", {}, step))), this.buttons);
    document.body.append(this.root);

    reload.addEventListener("click", () => location.reload());
    /** @param {Event} event */
    const isOnButton = ({ target }) => !this.buttons.disabled && this.buttons.contains(/** @type {Node} */ (target));
    window.addEventListener("pointerdown", (event) => this.root.hidden || isOnButton(event) || this.awaitRest(), true);
    connection.on("state", () => this.follow());
    document.addEventListener("visibilitychange", () => this.follow());
  }

  follow() {
    const { state, wanted } = this.connection;
    clearTimeout(this.timer);
    if (!wanted || document.hidden || this.isPlaying() || !(state in GRACE)) {
      this.since = null;
      this.root.hidden = true;
      return;
    }
    if (this.since === null) this.since = performance.now();
    this.timer = setTimeout(() => this.show(), this.since + GRACE[state] - performance.now());
  }

  /**
   * For a request that is made without the connection.
   * @template T
   * @param {Promise<T>} request
   */
  async during(request) {
    const timer = setTimeout(() => this.show(), GRACE.connecting);
    try {
      const answer = await request;
      this.root.hidden = true;
      return answer;
    } catch (error) {
      if (/** @type {import("./host.js").HostError} */ (error).status === 0) this.showUntilAnswered();
      else this.root.hidden = true;
      throw error;
    } finally {
      clearTimeout(timer);
    }
  }

  async showUntilAnswered() {
    const { host, probe } = this.connection;
    this.show();
    while (!this.root.hidden && !this.connection.wanted) {
      await new Promise((resolve) => setTimeout(resolve, RETRY));
      const status = await host.call(probe, {}, { patience: RETRY }).then(() => 200, (error) => error.status);
      if (status !== 0) this.root.hidden = true;
    }
  }

  show() {
    if (!this.root.hidden) return;
    this.root.hidden = false;
    this.awaitRest();
  }

  /** It may appear under thumbs that go on playing, so its buttons work only after a second without a touch. */
  awaitRest() {
    this.buttons.disabled = true;
    clearTimeout(this.restTimer);
    this.restTimer = setTimeout(() => (this.buttons.disabled = false), 1000);
  }
}

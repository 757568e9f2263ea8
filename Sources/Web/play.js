// The screen with the controller on it.
import { Controller } from "./controller.js";
import { byId, field, messageOf, setText, tell } from "./dom.js";
import { Fingers } from "./fingers.js";
import { Player } from "./player.js";
import { WakeLock } from "./wake-lock.js";
import { SensitivitySlider, milliseconds } from "./widgets.js";

const SENSOR_ADVICE = {
  waiting: "",
  working: "",
  denied:
    "The motion sensors were denied, but the buttons work. " +
    "To aim, allow them in the site's settings, or reopen the browser.",
  missing:
    "No motion sensor answers, but the buttons work. " +
    "This device has none, or the site's settings block it.",
};
const ROUND_TRIP_REFRESH = 500;

export class PlayScreen {
  /**
   * @param {import("./link.js").Link} link
   * @param {() => void} onChange Of the session's state.
   */
  constructor(link, onChange) {
    this.host = link.host;
    this.player = new Player(link, () => {
      tell(byId("sensor-advice"), SENSOR_ADVICE[this.player.sensors.state]);
      this.showRoundTrip();
      onChange();
    });
    this.controller = new Controller(byId("controller"), "button");
    this.fingers = new Fingers(this.controller, (control, down) => this.player.set(control, down));
    this.wakeLock = new WakeLock();
    this.slider = new SensitivitySlider((sensitivity) => this.save({ sensitivity }));
    this.modes = [...byId("modes").querySelectorAll("button")];
    this.name = "";
    this.refresh = 0;

    // No click comes while another finger is down, as it is in the middle of a game.
    byId("recentre").addEventListener("pointerdown", () => this.player.recentre());
    byId("recentre").addEventListener("click", (event) => event.detail === 0 && this.player.recentre());
    for (const button of this.modes) {
      button.addEventListener("click", () => this.save({ mode: button.value }).catch(() => null));
    }
    const name = field("name");
    name.addEventListener("keydown", (event) => event.key === "Enter" && name.blur());
    name.addEventListener("change", () => this.save({ name: name.value.trim() }).catch(() => (name.value = this.name)));
  }

  /** Call it straight from a tap, which both the sensors and the wake lock need. */
  prepare() {
    this.player.sensors.ask();
    this.wakeLock.set(true);
  }

  /** @param {boolean} shown */
  setShown(shown) {
    clearInterval(this.refresh);
    if (shown) {
      this.refresh = setInterval(() => this.showRoundTrip(), ROUND_TRIP_REFRESH);
    } else {
      this.fingers.liftAll();
      this.wakeLock.set(false);
    }
    this.player.setPlaying(shown);
  }

  /** @param {import("./host.js").Device} device */
  show(device) {
    if (this.controller.draw(device.profile)) this.fingers.liftAll();
    this.player.session.useRevision(device.profile.revision, performance.now());
    this.slider.show(device.sensitivity);
    for (const button of this.modes) button.setAttribute("aria-pressed", String(button.value === device.mode));
    this.name = device.name;
    if (document.activeElement !== field("name")) field("name").value = device.name;
  }

  showRoundTrip() {
    const { state, roundTrip } = this.player.session;
    setText(byId("round-trip"), state === "connected" ? milliseconds(roundTrip) : "");
  }

  /** @param {object} settings */
  async save(settings) {
    try {
      this.show(await this.host.call("device.set", settings));
      tell(byId("notice"), "");
    } catch (error) {
      tell(byId("notice"), `That was not saved. ${messageOf(error)}`);
      throw error;
    }
  }
}

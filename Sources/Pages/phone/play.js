// The screen with the controller on it.
import { Calibration } from "./calibration.js";
import { Controller } from "../shared/controller.js";
import { byId, field, messageOf, setText, tell } from "../shared/dom.js";
import { Fingers } from "./fingers.js";
import { Player } from "./player.js";
import { ProfilePanel } from "../shared/profile-panel.js";
import { Rumble } from "./rumble.js";
import { WakeLock } from "./wake-lock.js";
import { SensitivitySlider, milliseconds, transportName } from "../shared/widgets.js";

const SENSOR_ADVICE = {
  waiting: "",
  working: "",
  tiltOnly: "This phone feels only its tilt. It can steer, but not aim or point.",
  denied:
    "The motion sensors were denied, but the buttons work. " +
    "To aim, allow them in the site's settings, or reopen the browser.",
  missing:
    "No motion sensor answers, but the buttons work. " +
    "This device has none, or the site's settings block it.",
};
const ROUND_TRIP_REFRESH = 500;
const NEWS_SHOWN = 3000;

export class PlayScreen {
  /**
   * @param {import("../shared/connection.js").Connection} connection
   * @param {() => void} onChange Of the session's state.
   */
  constructor(connection, onChange) {
    this.host = connection.host;
    this.player = new Player(connection, new Rumble(byId("rumble")), () => {
      tell(byId("sensor-advice"), SENSOR_ADVICE[this.player.sensors.state]);
      this.showSession();
      onChange();
    });
    this.controller = new Controller(byId("controller"), "button");
    this.fingers = new Fingers(this.controller, this.player);
    this.calibration = new Calibration(this.host, (news) => this.announce(news));
    this.profiles = new ProfilePanel(this.host, this.controller, {
      isDashboard: false,
      draw: (profile) => this.draw(profile),
      onEditing: () => {
        this.pauseOrPlay();
        onChange();
      },
    });
    this.wakeLock = new WakeLock();
    this.slider = new SensitivitySlider((sensitivity) => this.save({ sensitivity }));
    this.modes = [...byId("modes").querySelectorAll("button")];
    /** @type {import("../shared/host.js").Device | null} */
    this.device = null;
    this.shown = false;
    this.refresh = 0;
    this.newsTimer = 0;
    connection.on("outcome", (outcome) => this.showOutcome(outcome));

    // No click comes while another finger is down, as it is in the middle of a game.
    byId("recentre").addEventListener("pointerdown", () => this.player.recentre());
    byId("recentre").addEventListener("click", (event) => event.detail === 0 && this.player.recentre());
    for (const button of this.modes) {
      button.addEventListener("click", () => this.save({ mode: button.value }).catch(() => null));
    }
    const name = field("name");
    name.addEventListener("keydown", (event) => event.key === "Enter" && name.blur());
    const restoreName = () => (name.value = this.device ? this.device.name : "");
    name.addEventListener("change", () => this.save({ name: name.value.trim() }).catch(restoreName));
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
      this.refresh = setInterval(() => this.showSession(), ROUND_TRIP_REFRESH);
    } else {
      this.wakeLock.set(false);
    }
    this.shown = shown;
    if (!shown) this.profiles.setEditing(false);
    this.pauseOrPlay();
  }

  /** Editing ends the session, so that neither a touch nor a turn can reach the game. */
  pauseOrPlay() {
    const playing = this.shown && !this.profiles.editing;
    if (!playing) {
      this.fingers.liftAll();
      this.calibration.close();
    }
    this.player.setPlaying(playing);
  }

  /** @param {import("../shared/host.js").Profile} profile */
  draw(profile) {
    if (profile.revision !== this.controller.revision) this.fingers.forget();
    this.controller.draw(profile);
    this.player.session.useRevision(profile.revision, performance.now());
  }

  /** @param {import("../shared/host.js").Device} device */
  show(device) {
    this.profiles.show(device);
    byId("forget-calibration").hidden = !device.isCalibrated;
    byId("tools").dataset.mode = device.mode;
    if (device.mode !== "pointer") this.calibration.close();
    this.slider.show(device.sensitivity);
    for (const button of this.modes) button.setAttribute("aria-pressed", String(button.value === device.mode));
    this.device = device;
    if (document.activeElement !== field("name")) field("name").value = device.name;
  }

  showSession() {
    const { session, title, path } = this.player;
    const isLive = session.state === "connected";
    setText(byId("round-trip"), isLive ? milliseconds(session.roundTrip) : "");
    setText(byId("path"), isLive ? transportName(path) : "");
    byId("path").dataset.transport = isLive ? path : "";
    tell(byId("player"), isLive ? title : "");
  }

  /** @param {{control: string, label: string, error?: import("../shared/host.js").Failure}} outcome */
  showOutcome({ control, label, error }) {
    tell(byId("notice"), error ? `${label || control}: ${error.message}` : "");
    this.announce(error ? "" : `${label || control}: done.`);
  }

  /** @param {string} news Good news, which goes away by itself. */
  announce(news) {
    tell(byId("news"), news);
    clearTimeout(this.newsTimer);
    this.newsTimer = setTimeout(() => tell(byId("news"), ""), NEWS_SHOWN);
  }

  /** @param {object} settings */
  async save(settings) {
    try {
      const before = this.device;
      const saved = await this.host.call("device.set", settings);
      // The host's event may have come first, and may be newer than this answer.
      if (this.device === before) this.show(saved);
      tell(byId("notice"), "");
    } catch (error) {
      tell(byId("notice"), `That was not saved. ${messageOf(error)}`);
      throw error;
    }
  }
}

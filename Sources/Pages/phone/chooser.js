// The pictures on the start screen, from which a phone takes its profile.
import { byId, field, setText } from "../shared/dom.js";
import { may } from "../shared/host.js";

/** @typedef {import("../shared/host.js").Device} Device */

/** @type {Record<string, string>} */
const ADVICE = {
  desktop: "Point the phone at the screen, or use its touchpad.",
  gamepad: "Hold the phone sideways. Games see a gamepad.",
  shooter: "Hold the phone sideways, and turn it to aim.",
  wheel: "Hold the phone sideways, and steer with it.",
  slides: "Two large buttons that you can find without looking.",
};
const FOR_GUESTS = ["gamepad", "wheel"];

export class Chooser {
  /** @param {import("../shared/host.js").Host} host */
  constructor(host) {
    this.host = host;
    this.root = byId("choices");
    this.inputs = [...this.root.querySelectorAll("input")];
    this.isTouched = false;
    this.hostHasChosen = false;
    /** A guest may only be a gamepad. */
    this.isGuest = false;
    /** The profile that the phone has chosen before, if it has. */
    this.own = "";
    /** @type {Promise<unknown>} */
    this.asking = Promise.resolve();
    this.root.addEventListener("click", () => {
      this.isTouched = true;
      this.advise();
    });
  }

  get preselected() {
    return this.isGuest ? "gamepad" : "desktop";
  }

  get choice() {
    const checked = this.inputs.find((input) => input.checked);
    return checked && !this.root.hidden ? checked.value : "";
  }

  /** @param {Device | null} device Null if the page has a link, and may yet be paired from before. */
  offer(device) {
    this.isTouched = false;
    const welcome = fetch(this.host.url("/welcome")).then((response) => response.json());
    const known = device || this.host.call("device.get").catch(() => null);
    this.asking = Promise.all([welcome.catch(() => ({})), known]).then(([facts, found]) => {
      this.hostHasChosen = Boolean(facts.hasChosenProfile);
      this.own = found && found.hasOwnProfile && found.profile ? found.profile.name : "";
      this.isGuest = device ? !may(device, "control") : new URLSearchParams(location.search).has("gamepad");
      if (found && may(found, "control")) this.isGuest = false;
      byId("first-name").hidden = Boolean(found);
      this.draw();
    });
  }

  /** @param {Device} device What pairing has made of the phone. One from another address brings its profile. */
  async recognise(device) {
    await this.asking;
    if (!device.hasOwnProfile || !device.profile) return;
    this.own = device.profile.name;
    this.draw();
  }

  draw() {
    const isOther = this.own !== "" && !Object.keys(ADVICE).includes(this.own);
    field("own-choice").value = isOther ? this.own : "";
    setText(byId("own-name"), this.own);
    for (const input of this.inputs) {
      const isOffered = input.id === "own-choice" ? isOther : !this.isGuest || FOR_GUESTS.includes(input.value);
      /** @type {HTMLElement} */ (input.parentElement).hidden = !isOffered;
      if (!this.isTouched) input.checked = input.value === (this.own || this.preselected);
    }
    this.root.hidden = this.hostHasChosen && this.own === "";
    this.advise();
  }

  advise() {
    const other = this.root.hidden ? "The computer has chosen the controls." : "The controls that you had last time.";
    setText(byId("how-to-play"), Object.keys(ADVICE).includes(this.choice) ? ADVICE[this.choice] : other);
  }

  /**
   * The preselected one gives way to any profile that the host chooses later, as for a game.
   * @returns {Promise<Device | null>} Null if the phone has its choice already.
   */
  async apply() {
    await this.asking;
    const name = this.choice;
    if (name === "" || name === this.own) return null;
    const givesWay = name === this.preselected && !this.hostHasChosen;
    await this.host.call("profile.choose", givesWay ? { fallback: true } : { name });
    return this.host.call("device.get");
  }
}

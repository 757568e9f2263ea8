// Parts that the phone page and the dashboard both have.
import { byId, element, field, setChildren, setText } from "./dom.js";
import { pixelText } from "./font.js";
import { icon } from "./icons.js";

const STATES = {
  ready: "Ready",
  connecting: "Connecting",
  connected: "Connected",
  "timed-out": "Timed out",
  disconnected: "Disconnected",
  "not-paired": "Not paired",
  full: "Host is full",
};

/** @type {Record<string, string>} */
const TRANSPORTS = { classic: "Classic UDP", websocket: "WebSocket", post: "POST", dtls: "DTLS", webrtc: "WebRTC" };

/** @param {string} transport As the host's status spells it. */
export function transportName(transport) {
  return TRANSPORTS[transport] || transport;
}

/** @param {keyof typeof STATES} state */
export function showState(state) {
  document.body.dataset.state = state;
  setText(byId("state"), STATES[state]);
}

/** Redraws the headings that are marked for it in the pixel font. */
export function drawHeadings() {
  for (const heading of document.querySelectorAll("[data-pixels]")) {
    setChildren(heading, pixelLabel(heading.textContent || ""));
  }
}

/** Puts each icon that the page names before its element's text. */
export function drawIcons() {
  for (const place of document.querySelectorAll("[data-icon]")) {
    place.prepend(icon(place.getAttribute("data-icon") || "") || "");
  }
}

/**
 * Pixel capitals for the eye, and the words themselves for screen readers.
 * @param {string} text
 */
export function pixelLabel(text) {
  return [pixelText(text.toUpperCase()), element("span", { class: "spoken" }, text)];
}

/** @param {number} value */
export function milliseconds(value) {
  return `${value.toFixed(value < 10 ? 1 : 0)} ms`;
}

/** @param {number} fraction */
export function percent(fraction) {
  return `${Math.round(100 * fraction)}%`;
}

/** Milliseconds between saves while the slider moves. */
const SLIDER_PACE = 150;
/** Pixels, as in base.css. */
const KNOB = 22;

export class SensitivitySlider {
  /** @param {(sensitivity: number) => Promise<unknown>} save Called during a drag too, so that it can be felt. */
  constructor(save) {
    this.save = save;
    this.input = field("sensitivity");
    this.saved = 0.5;
    this.dragging = false;
    this.saving = false;
    this.input.addEventListener("pointerdown", () => (this.dragging = true));
    for (const end of ["pointerup", "pointercancel"]) window.addEventListener(end, () => (this.dragging = false));
    this.input.addEventListener("input", () => this.moved());
    // Chromium's own slider ignores a finger on a page that has turned itself.
    this.input.addEventListener("pointermove", ({ pointerType, offsetX }) => {
      if (pointerType !== "touch") return;
      this.input.valueAsNumber = (offsetX - KNOB / 2) / (this.input.offsetWidth - KNOB);
      this.moved();
    });
  }

  moved() {
    this.draw();
    if (!this.saving) this.keepSaving();
  }

  /** Saves go one after another, so that the last one wins. */
  async keepSaving() {
    this.saving = true;
    for (let value = NaN; value !== this.input.valueAsNumber; ) {
      value = this.input.valueAsNumber;
      await this.save(value).then(() => (this.saved = value), () => null);
      await new Promise((done) => setTimeout(done, SLIDER_PACE));
    }
    this.saving = false;
    this.show(this.saved);
  }

  /** @param {number} sensitivity The host's value, which waits while the user is moving the slider. */
  show(sensitivity) {
    this.saved = sensitivity;
    if (this.dragging || this.saving) return;
    this.input.valueAsNumber = sensitivity;
    this.draw();
  }

  draw() {
    setText(byId("sensitivity-value"), percent(this.input.valueAsNumber));
    this.input.style.setProperty("--filled", percent(this.input.valueAsNumber));
  }
}

// Parts that the phone page and the dashboard both have.
import { byId, element, field, setChildren, setText } from "./dom.js";
import { pixelText } from "./font.js";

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

export class SensitivitySlider {
  /** @param {(sensitivity: number) => Promise<unknown>} save */
  constructor(save) {
    this.input = field("sensitivity");
    this.saved = 0.5;
    this.dragging = false;
    this.saving = 0;
    /** Saves go one after another, so that the last one wins. */
    let queue = Promise.resolve();
    this.input.addEventListener("input", () => {
      this.dragging = true;
      this.draw();
    });
    // A drag that ends where it began brings no `change`.
    this.input.addEventListener("pointerup", () => (this.dragging = false));
    this.input.addEventListener("change", () => {
      const value = this.input.valueAsNumber;
      this.dragging = false;
      this.saving++;
      queue = queue.then(async () => {
        const kept = await save(value).then(
          () => value,
          () => this.saved
        );
        this.saving--;
        this.show(kept);
      });
    });
  }

  /** @param {number} sensitivity The host's value, which waits while the user is moving the slider. */
  show(sensitivity) {
    this.saved = sensitivity;
    if (this.dragging || this.saving > 0) return;
    this.input.valueAsNumber = sensitivity;
    this.draw();
  }

  draw() {
    setText(byId("sensitivity-value"), percent(this.input.valueAsNumber));
    this.input.style.setProperty("--filled", percent(this.input.valueAsNumber));
  }
}

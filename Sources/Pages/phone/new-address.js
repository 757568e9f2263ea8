// The ways back for a phone whose host has a new address, to which the browser shows no cookie.
import { element } from "../shared/dom.js";

const STORED = "spare-link";

/** Keeps a link that carries this device over to the host's name, and offers it while the host is lost. */
export class SpareLink {
  /**
   * @param {import("../shared/connection.js").Connection} connection
   * @param {HTMLElement} place For its button.
   */
  constructor(connection, place) {
    this.host = connection.host;
    this.button = element("button", { hidden: "" });
    this.isAsking = false;
    /** @type {{device: string, url: string} | null} */
    this.spare = null;
    try {
      this.spare = JSON.parse(localStorage.getItem(STORED) || "null");
    } catch (refusal) {
      // Without storage, each visit asks for another.
    }
    this.draw();
    place.append(this.button);
    this.button.addEventListener("click", () => this.spare && location.assign(this.spare.url));
    connection.on("device", ({ id }) => this.provide(id));
  }

  /** @param {string} device */
  async provide(device) {
    if (this.isAsking || (this.spare && this.spare.device === device)) return;
    this.isAsking = true;
    const answer = await this.host.call("device.spare").catch(() => null);
    this.isAsking = false;
    if (answer) this.keep({ device, url: answer.url });
  }

  /** @param {{device: string, url: string} | null} spare Null after pairing, since a new key voids it. */
  keep(spare) {
    this.spare = spare;
    this.draw();
    try {
      localStorage.setItem(STORED, JSON.stringify(spare));
    } catch (refusal) {
      // It still serves this visit.
    }
  }

  draw() {
    const name = this.spare ? new URL(this.spare.url).hostname : location.hostname;
    this.button.hidden = name === location.hostname;
    this.button.textContent = `Try ${name}`;
  }
}

/**
 * Asks which of the phones that paired at a lost address this one is.
 * @param {{id: string, name: string, colour: string}[]} candidates
 * @returns {Promise<string | undefined>} The id, unless it is none of them.
 */
export function askWhichPhone(candidates) {
  const root = element("section", { id: "which-phone", class: "card", role: "dialog", "aria-label": "Welcome back" });
  const answers = element("div");
  const question = "The computer has a new address. If this phone was paired before, tap its name to carry on.";
  root.append(element("h2", {}, "Welcome back?"), element("p", {}, question), answers);
  document.body.append(root);
  return new Promise((resolve) => {
    for (const { id, name, colour } of [...candidates, { id: undefined, name: "This is a new phone", colour: "" }]) {
      const button = answers.appendChild(element("button", id ? { class: "primary" } : {}, name));
      button.style.background = button.style.borderColor = colour;
      button.addEventListener("click", () => {
        root.remove();
        resolve(id);
      });
    }
  });
}

// The dashboard's QR code, replaced whenever the link in it stops working.
import { byId, drawing, setChildren, setText } from "../shared/dom.js";
import { squares } from "../shared/font.js";

/** @type {Record<string, string>} */
const TERMS = {
  control: "Any number of phones may use this code. Playing equals typing on this computer's keyboard.",
  relay: "This code works once. That phone may trigger saved relays, and nothing else.",
  admin: "This code works once. That phone may play, set up relays and manage pairings.",
};
/** The white border that scanners need, in modules. */
const QUIET_ZONE = 4;
/** The part of its life after which a link is replaced, so that a late scan still has time. */
const SHOWN_FOR = 0.8;

export class Invitation {
  /** @param {(command: string, parameters: object) => Promise<any>} run */
  constructor(run) {
    this.run = run;
    this.right = "control";
    this.requests = 0;
    this.timer = 0;
    /** @type {import("./device-row.js").PairedDevice[] | null} */
    this.devices = null;
    this.kinds = [...byId("kinds").querySelectorAll("button")];
    for (const button of this.kinds) button.addEventListener("click", () => this.renew(button.value));
    byId("renew").addEventListener("click", () => this.renew(this.right));
  }

  /** @param {boolean} online */
  setOnline(online) {
    this.devices = null;
    if (online) this.renew(this.right);
    else this.clear();
  }

  /**
   * Revoking voids every open link, and pairing spends one that works once.
   * @param {import("./device-row.js").PairedDevice[]} devices
   */
  noteDevices(devices) {
    const before = this.devices;
    this.devices = devices;
    if (!before) return;
    const revoked = before.some(({ id }) => !devices.some((device) => device.id === id));
    const [had, has] = [before, devices].map((list) => list.filter(({ rights }) => rights.includes(this.right)).length);
    if (revoked || (this.right !== "control" && has > had)) this.renew("control");
  }

  clear() {
    this.requests++;
    clearTimeout(this.timer);
    setChildren(byId("qr"), []);
    setText(byId("code"), "");
  }

  /** @param {string} right */
  async renew(right) {
    this.clear();
    this.right = right;
    for (const button of this.kinds) button.setAttribute("aria-pressed", String(button.value === right));
    setText(byId("terms"), TERMS[right]);

    const request = this.requests;
    const offer = await this.run("pair", { rights: [right] }).catch(() => null);
    if (!offer || request !== this.requests) return;
    const side = offer.qr.length + 2 * QUIET_ZONE;
    setChildren(byId("qr"), [drawing(`${-QUIET_ZONE} ${-QUIET_ZONE} ${side} ${side}`, squares(offer.qr, 1, 1))]);
    setText(byId("address"), new URL(offer.url).host);
    setText(byId("code"), offer.code);
    // A screen left alone never goes on offering more than play.
    this.timer = setTimeout(() => this.renew("control"), offer.expiresIn * 1000 * SHOWN_FOR);
  }
}

// The garage screen: a trigger for each saved relay, and their settings for an admin.
import { ViewList, byId } from "../shared/dom.js";
import { may } from "../shared/host.js";
import { RelayForm } from "./relay-form.js";
import { HostClock } from "./taps.js";
import { Trigger } from "./trigger.js";

/** @typedef {import("../shared/host.js").Relay} Relay */

export class GarageScreen {
  /** @param {import("../shared/connection.js").Connection} connection */
  constructor(connection) {
    const clock = new HostClock();
    const form = new RelayForm(connection.host);
    const triggers = new ViewList(
      byId("triggers"),
      (/** @type {Relay} */ relay) => relay.name,
      (relay) => new Trigger(connection.host, clock, relay)
    );
    // After a break, both the relays' states and the host's clock must be heard anew before a tap counts.
    const heard = { clock: false, relays: false };
    const showOnline = () => triggers.views.forEach((trigger) => trigger.setOnline(heard.clock && heard.relays));

    connection.on("state", (state) => {
      heard.clock = heard.relays = false;
      showOnline();
      form.setOnline(state === "connected");
    });
    connection.on("clock", (reading) => {
      clock.set(reading, performance.now());
      heard.clock = true;
      showOnline();
    });
    connection.on("relays", (/** @type {Relay[]} */ relays) => {
      heard.relays = true;
      triggers.show(relays);
      showOnline();
      form.show(relays);
      byId("no-relays").hidden = relays.length > 0;
    });
    connection.on("device", (device) => {
      byId("relay-form").hidden = byId("advice-for-admins").hidden = !may(device, "admin");
      byId("garage").classList.toggle("with-settings", may(device, "admin"));
      byId("advice-for-others").hidden = may(device, "admin");
    });
  }
}

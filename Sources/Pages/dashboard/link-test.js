// "Test my link": asks a player's page for its round trips, shows them, and offers them as a file.
import { element, messageOf, setText, tell } from "../shared/dom.js";
import { milliseconds } from "../shared/widgets.js";

/**
 * @typedef {{frames: number, roundTripsMs: number[], sensorRate: number}} Measured The result of `phone.measure`.
 * @typedef {{isRunning: boolean, message: string, file: string}} Test `file` is an address, or empty.
 */

const SECONDS = 10;
/** As in Benchmarks/Measurement/Lineup.swift. */
const PLOTTED = [1, 2, 5, 10, 20, 30, 40, 50, 60, 70, 80, 90, 95, 98, 99, 99.5, 99.8, 99.9];
/** @type {Test} */
const UNTESTED = { isRunning: false, message: "", file: "" };
/** @type {Map<string | undefined, Test>} By device, since on a bad network a test outlasts sessions and their cards. */
const tests = new Map();

export class LinkTest {
  /** @param {import("../shared/host.js").Host} host */
  constructor(host) {
    this.host = host;
    this.button = element("button", {}, "Test my link");
    this.message = element("p", { "aria-live": "polite" });
    this.save = element("a", { download: "tiltwire-link.json" }, "Save");
    this.root = element("div", { class: "link-test" }, this.button, this.message, this.save);
  }

  /**
   * @param {import("./player-card.js").PlayerStatus} player
   * @param {string} path What its transport is called.
   */
  update(player, path) {
    const { isRunning, message, file } = tests.get(player.device) || UNTESTED;
    this.root.hidden = player.transport === "classic" || player.transport === "dtls";
    this.button.disabled = isRunning;
    this.button.onclick = () => this.run(player, path);
    setText(this.message, message);
    tell(this.save, file && "Save");
    if (file && this.save.href !== file) this.save.href = file;
  }

  /**
   * @param {import("./player-card.js").PlayerStatus} player
   * @param {string} path
   */
  async run(player, path) {
    const { device } = player;
    URL.revokeObjectURL((tests.get(device) || UNTESTED).file);
    const message = `Measuring for ${SECONDS} seconds. Keep the phone moving.`;
    tests.set(device, { isRunning: true, message, file: "" });
    try {
      const { version } = await this.host.call("status");
      const patience = 3000 * SECONDS;
      /** @type {Measured} */
      const measured = await this.host.call("phone.measure", { device, seconds: SECONDS }, { patience });
      const report = JSON.stringify(reportOf(measured, version, player, path));
      const file = URL.createObjectURL(new Blob([report], { type: "application/json" }));
      tests.set(device, { isRunning: false, message: describe(measured), file });
    } catch (error) {
      tests.set(device, { isRunning: false, message: messageOf(error), file: "" });
    }
  }
}

/**
 * By nearest rank, as the benchmark takes them.
 * @param {Measured} measured
 * @param {number} percent
 */
function percentile({ roundTripsMs }, percent) {
  const sorted = [...roundTripsMs].sort((a, b) => a - b);
  return sorted[Math.ceil((percent / 100) * sorted.length - 1e-9) - 1];
}

/** @param {Measured} measured */
function lossOf({ frames, roundTripsMs }) {
  return (100 * (frames - roundTripsMs.length)) / frames;
}

/** @param {Measured} measured */
function describe(measured) {
  const [p50, p99, worst] = [50, 99, 100].map((percent) => milliseconds(percentile(measured, percent)));
  const loss = `${lossOf(measured).toFixed(1)}% of ${measured.frames} frames lost`;
  return `Round trip p50 ${p50}, p99 ${p99}, worst ${worst}\n${loss}, sensors at ${Math.round(measured.sensorRate)} Hz`;
}

/**
 * The saved file of docs/development/benchmarks.md.
 * @param {Measured} measured
 * @param {string} version
 * @param {import("./player-card.js").PlayerStatus} player
 * @param {string} path
 */
function reportOf(measured, version, player, path) {
  // A browser's clock may be too coarse for a round trip, and the plot's axis is logarithmic.
  const time = (/** @type {number} */ percent) => Math.max(Math.round(1000 * percentile(measured, percent)), 1);
  const frames = {
    id: "frames",
    name: "A frame of the page",
    microseconds: { p50: time(50), p99: time(99), p999: time(99.9) },
    ratio: { p50: 1, p99: 1, p999: 1 },
    runRatios: [1],
    distribution: PLOTTED.map((percent) => ({ percentile: percent, microseconds: time(percent) })),
    targets: {},
  };
  const lineup = { id: "phone", title: "Round trip to the acknowledged event", output: "page", emulated: false };
  return {
    format: 1,
    version: `tiltwire ${version}`,
    date: new Date().toISOString().slice(0, 10),
    quick: false,
    machine: { processor: "unknown", processors: 1, kernel: "unknown", system: "unknown", load: 0 },
    remoteHost: location.host,
    phone: `${player.name} over ${path}`,
    lineups: [{ ...lineup, runs: 1, samples: measured.roundTripsMs.length, contenders: [frames] }],
    figures: [
      { id: "link.worst", name: "Slowest round trip", value: percentile(measured, 100), unit: "ms" },
      { id: "link.loss", name: `Frames left unanswered, of ${measured.frames}`, value: lossOf(measured), unit: "%" },
      { id: "link.sensors", name: "Sensor samples", value: measured.sensorRate, unit: "Hz" },
    ],
    notes: [],
  };
}

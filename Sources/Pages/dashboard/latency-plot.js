// A player's round-trip time over the last seconds.
import { drawing, element, setText } from "../shared/dom.js";
import { milliseconds } from "../shared/widgets.js";

const SPAN = 10000;
const STEP = 100;
const SCALES = [5, 10, 20, 50, 100, 200, 500, 1000, 2000];

export class LatencyPlot {
  constructor() {
    /** @type {{time: number, value: number}[]} */
    this.samples = [];
    this.latest = element("b");
    this.scale = element("small");
    const picture = drawing(`0 0 ${SPAN} 100`, "");
    picture.setAttribute("preserveAspectRatio", "none");
    this.line = /** @type {Element} */ (picture.firstElementChild);
    const caption = element("figcaption", {}, `Round trip, ${SPAN / 1000} s`, this.latest);
    this.root = element("figure", { class: "latency" }, caption, element("div", {}, picture, this.scale));
  }

  /**
   * @param {number | undefined} value Classic clients report none.
   * @param {number} now
   */
  add(value, now) {
    if (value === undefined) {
      setText(this.latest, "unknown");
      return;
    }
    const last = this.samples[this.samples.length - 1];
    if (last && now - last.time < STEP) {
      last.value = Math.max(last.value, value);
      return;
    }
    this.samples = [...this.samples.filter(({ time }) => now - time <= SPAN), { time: now, value }];
    const highest = Math.max(...this.samples.map((sample) => sample.value));
    const top = SCALES.find((scale) => scale >= highest) || Math.ceil(highest);
    const points = this.samples.map((sample) => `${SPAN - (now - sample.time)} ${100 - (100 * sample.value) / top}`);
    this.line.setAttribute("d", `M${points.join("L")}`);
    setText(this.latest, milliseconds(value));
    setText(this.scale, `${top} ms`);
  }
}

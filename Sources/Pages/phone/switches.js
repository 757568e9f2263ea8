// Shows what is toggled on and which layers are active, as the host's acknowledgements tell it.
import { describeAction } from "../shared/actions.js";
import { touchNumber } from "../shared/bindings.js";
import { tell } from "../shared/dom.js";

export class Switches {
  /**
   * @param {import("../shared/controller.js").Controller} controller
   * @param {HTMLElement} badge It names the layers.
   */
  constructor(controller, badge) {
    this.controller = controller;
    this.badge = badge;
    /** @type {Map<number, string>} The layer whose caption a control shows. */
    this.captions = new Map();
    this.shown = "";
  }

  /** @param {number[]} record As docs/reference/frames.md lays it out. Empty while nothing is on. */
  show(record) {
    if (record.join() === this.shown) return;
    this.shown = record.join();
    const { controls, cells } = this.controller;
    const names = [...new Set(controls.flatMap(({ layers }) => Object.keys(layers || {})))].sort();
    const numbers = record.slice(0, 4).flatMap((byte) => [byte & 15, byte >> 4]);
    const active = numbers.map((number) => names[number - 1]).filter(Boolean);
    const isOn = (/** @type {number} */ number) => ((record[4 + (number >> 3)] >> (number & 7)) & 1) === 1;
    tell(this.badge, [...active].reverse().join(" + "));
    controls.forEach((control, index) => {
      const layers = new Map(Object.entries(control.layers || {}));
      const name = active.find((each) => layers.has(each)) || "";
      cells[index].classList.toggle("on", isOn(index) || Boolean(control.touch && isOn(touchNumber(controls, index))));
      if (name === (this.captions.get(index) || "")) return;
      this.captions.set(index, name);
      const layer = layers.get(name);
      // The icon, the label and the other ways to press it all belong to the meaning that the layer replaces.
      const bare = { ...control, icon: undefined, longPress: undefined, doubleTap: undefined };
      const drawn = layer ? { ...bare, label: describeAction(layer.action).words, ...layer } : control;
      this.controller.fill(cells[index], drawn);
      cells[index].classList.toggle("layered", Boolean(layer));
    });
  }
}

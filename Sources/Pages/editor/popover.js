// A panel that points at the element it is about. A touch outside it, or Escape, closes it.
import { element, setChildren } from "../shared/dom.js";
import { clamp } from "./grid.js";

/** Pixels. */
const MARGIN = 8;
const ARROW = 8;
const CORNER = 22;
const LEAST_HEIGHT = 280;
/** As above a sideways phone's keyboard. */
const CRAMPED = 200;

export class Popover {
  /** @param {HTMLElement} grid A touch on it that closes the popover does nothing else. */
  constructor(grid) {
    this.root = element("div", { class: "popover", role: "dialog", tabindex: "-1" });
    /** @type {HTMLElement | null} */
    this.anchor = null;
    this.sizes = new ResizeObserver(() => requestAnimationFrame(() => this.place()));

    const touched = (/** @type {Event} */ event) => {
      const target = /** @type {Node} */ (event.target);
      if (!this.anchor || this.root.contains(target)) return;
      this.close();
      if (grid.contains(target)) event.stopPropagation();
    };
    window.addEventListener("pointerdown", touched, true);
    window.addEventListener("keydown", (event) => event.key === "Escape" && this.close());
    document.addEventListener("focusin", (event) => {
      if (event.target !== this.anchor && !this.root.contains(/** @type {Node} */ (event.target))) this.close();
    });
    // Both may bring more than fits, which changes no size.
    this.root.addEventListener("toggle", () => this.place(), true);
    this.root.addEventListener("click", () => this.place());
    window.addEventListener("scroll", () => this.place());
    // The on-screen keyboard shrinks only the visual viewport.
    for (const name of ["resize", "scroll"]) viewport().addEventListener(name, () => this.place());
  }

  /**
   * @param {HTMLElement} anchor
   * @param {string} title
   * @param {HTMLElement} content
   */
  open(anchor, title, content) {
    this.close();
    this.anchor = anchor;
    anchor.classList.add("chosen");
    this.root.setAttribute("aria-label", title);
    setChildren(this.root, [content]);
    document.body.append(this.root);
    this.place();
    this.sizes.observe(content);
    // On a phone, focus in a field would bring up the keyboard unasked.
    const inputs = matchMedia("(pointer: fine)").matches ? [...content.querySelectorAll("input")] : [];
    const first = inputs.find((input) => input.matches("input:not([type]):enabled"));
    (first || this.root).focus({ preventScroll: true });
    if (first) first.select();
  }

  close() {
    const anchor = this.anchor;
    if (!anchor) return;
    this.anchor = null;
    const hadFocus = this.root.contains(document.activeElement) || document.activeElement === document.body;
    this.sizes.disconnect();
    this.root.remove();
    anchor.classList.remove("chosen");
    if (hadFocus) anchor.focus({ preventScroll: true });
  }

  /** Beside the anchor where there is room, and otherwise on the taller of its other sides. */
  place() {
    if (!this.anchor || !this.anchor.isConnected) return;
    const { offsetLeft, offsetTop, width: viewWidth, height: viewHeight } = viewport();
    const [left, right] = [offsetLeft + MARGIN, offsetLeft + viewWidth - MARGIN];
    const [top, bottom] = [offsetTop + MARGIN, offsetTop + viewHeight - MARGIN];
    const box = this.anchor.getBoundingClientRect();
    const { style, offsetWidth: width } = this.root;
    const room = {
      right: right - box.right - ARROW,
      left: box.left - left - ARROW,
      below: bottom - box.bottom - ARROW,
      above: box.top - top - ARROW,
    };
    const upright = room.below >= room.above ? "below" : "above";
    const wider = room.right >= room.left ? "right" : "left";
    const isBeside = room[wider] >= width || (room[upright] < LEAST_HEIGHT && viewWidth > viewHeight * 1.5);
    const side = isBeside ? wider : upright;
    // A long list or an unfolded section needs the height more than the anchor needs to be seen.
    const covers = room[upright] < LEAST_HEIGHT || this.root.querySelector("details[open], .chooser");
    const tallest = isBeside || covers ? bottom - top : Math.min(room[upright], bottom - top);
    style.setProperty("--tallest", `${tallest - 2}px`);
    this.root.classList.toggle("cramped", tallest < CRAMPED);

    const height = this.root.offsetHeight;
    const [middleX, middleY] = [box.left + box.width / 2, box.top + box.height / 2];
    const [wantedX, wantedY] = {
      right: [box.right + ARROW, middleY - height / 2],
      left: [box.left - ARROW - width, middleY - height / 2],
      below: [middleX - width / 2, box.bottom + ARROW],
      above: [middleX - width / 2, box.top - ARROW - height],
    }[side];
    const [x, y] = [clamp(wantedX, left, right - width), clamp(wantedY, top, bottom - height)];
    const along = isBeside ? clamp(middleY - y, CORNER, height - CORNER) : clamp(middleX - x, CORNER, width - CORNER);
    const isClear = Math.abs(isBeside ? x - wantedX : y - wantedY) < 1;
    this.root.dataset.side = isClear ? side : "over";
    style.left = `${x}px`;
    style.top = `${y}px`;
    style.setProperty("--along", `${along}px`);
  }
}

function viewport() {
  return /** @type {VisualViewport} */ (window.visualViewport);
}

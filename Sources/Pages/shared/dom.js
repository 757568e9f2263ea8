// Small helpers for building pages. Strings always become text, never markup.

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, string>} attributes
 * @param {(Node | string)[]} children
 */
export function element(tag, attributes = {}, ...children) {
  const made = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.append(...children);
  return made;
}

/**
 * A picture made of one path.
 * @param {string} viewBox
 * @param {string} outline
 */
export function drawing(viewBox, outline) {
  const namespace = "http://www.w3.org/2000/svg";
  const svg = document.createElementNS(namespace, "svg");
  svg.setAttribute("viewBox", viewBox);
  svg.setAttribute("aria-hidden", "true");
  svg.appendChild(document.createElementNS(namespace, "path")).setAttribute("d", outline);
  return svg;
}

/** @param {string} id */
export function byId(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/** @param {string} id Of an input, a list or a button. */
export function field(id) {
  return /** @type {HTMLInputElement} */ (byId(id));
}

/**
 * Leaves equal text alone, which a screen reader would announce again.
 * @param {Element} target
 * @param {string} text
 */
export function setText(target, text) {
  if (target.textContent !== text) target.textContent = text;
}

/**
 * @param {Element} parent
 * @param {Node[]} children
 */
export function setChildren(parent, children) {
  parent.textContent = "";
  parent.append(...children);
}

/**
 * Moves only the children that are out of place, since moving one takes its focus away.
 * @param {Element} parent
 * @param {Element[]} children
 */
export function putInOrder(parent, children) {
  children.forEach((child, index) => {
    if (parent.children[index] !== child) parent.insertBefore(child, parent.children[index] || null);
  });
}

/**
 * Shows a message, or hides its place if there is none.
 * @param {HTMLElement} target
 * @param {string} message
 */
export function tell(target, message) {
  setText(target, message);
  target.hidden = message === "";
}

/** @param {unknown} error */
export function messageOf(error) {
  return /** @type {Error} */ (error).message;
}

/**
 * Keeps one view for each item of a list, so that an update disturbs neither focus nor a finger.
 * @template Item
 * @template {{root: HTMLElement, update: (item: Item) => void}} View
 */
export class ViewList {
  /**
   * @param {HTMLElement} parent
   * @param {(item: Item) => string | number} keyOf
   * @param {(item: Item) => View} make
   */
  constructor(parent, keyOf, make) {
    this.parent = parent;
    this.keyOf = keyOf;
    this.make = make;
    /** @type {Map<string | number, View>} */
    this.views = new Map();
  }

  /** @param {Item[]} items */
  show(items) {
    const keys = new Set(items.map(this.keyOf));
    for (const [key, view] of this.views) {
      if (keys.has(key)) continue;
      view.root.remove();
      this.views.delete(key);
    }
    for (const item of items) {
      const view = this.views.get(this.keyOf(item)) || this.make(item);
      if (!view.root.parentNode) this.parent.append(view.root);
      this.views.set(this.keyOf(item), view);
      view.update(item);
    }
  }
}

// The sheet that covers the page while a service needs the phone's holder.
import { element, setChildren } from "../shared/dom.js";

/**
 * @typedef {object} RunningTask What every handler is given beside its arguments.
 * @property {AbortSignal} signal Fires when the host no longer waits.
 * @property {() => void} letGo
 * @property {import("../shared/session.js").Session} session
 */

/** A thumb that was hammering a control must not agree to what appears beneath it. */
const ARMING = 700;

const styled = new Promise((done) => {
  const styles = element("link", { rel: "stylesheet", href: "/services/services.css" });
  styles.onload = styles.onerror = done;
  document.head.append(styles);
});

/** Its code and message go back to whoever gave the command. */
export class ServiceError extends Error {
  /**
   * @param {"unsupported" | "declined" | "busy" | "failed"} code
   * @param {string} message
   */
  constructor(code, message) {
    super(message);
    this.code = code;
  }
}

export const declined = () => new ServiceError("declined", "The phone's holder declined.");

/** @type {Sheet | null} */
let current = null;

export class Sheet {
  /**
   * Shows a sheet for as long as `work` takes, or longer if that calls `leaveUp`.
   * @template T
   * @param {RunningTask} task
   * @param {(sheet: Sheet) => Promise<T>} work
   */
  static async during(task, work) {
    await styled;
    if (task.signal.aborted) throw declined();
    if (current && !current.isLeftUp) {
      throw new ServiceError("busy", "The phone is showing another request. Try again when that has ended.");
    }
    if (current) current.close();
    task.letGo();
    const sheet = (current = new Sheet(task.signal));
    try {
      return await work(sheet);
    } finally {
      if (!sheet.isLeftUp) sheet.close();
    }
  }

  /** @param {AbortSignal} signal */
  constructor(signal) {
    this.isLeftUp = false;
    this.form = element("form", { class: "card", role: "dialog", "aria-modal": "true", tabindex: "-1" });
    this.root = element("div", { id: "service" }, this.form);
    this.dismiss = () => {};
    /** @type {Promise<never>} Race whatever takes time against it. */
    this.withdrawn = new Promise((_, reject) => signal.addEventListener("abort", () => reject(declined())));
    this.withdrawn.catch(() => null);
    this.root.addEventListener("keydown", (event) => event.key === "Escape" && this.dismiss());
    document.body.append(this.root);
  }

  /**
   * Resolves once the holder agrees. `onAgree` runs inside that tap, which is when a browser lets sound start.
   * @param {string} title
   * @param {(Node | string)[]} body
   * @param {{yes: string, no: string, onAgree?: () => void}} choices
   * @returns {Promise<void>}
   */
  ask(title, body, { yes, no, onAgree = () => {} }) {
    const agree = element("button", { class: "primary", disabled: "" }, yes);
    setTimeout(() => (agree.disabled = false), ARMING);
    const refused = this.show(title, body, no, agree);
    /** @type {Promise<void>} */
    const agreed = new Promise((resolve) => {
      this.form.onsubmit = (event) => {
        event.preventDefault();
        onAgree();
        resolve();
      };
    });
    return Promise.race([agreed, refused.then(() => Promise.reject(declined())), this.withdrawn]);
  }

  /**
   * Resolves when the holder takes the way out.
   * @param {string} title
   * @param {(Node | string)[]} body
   * @param {string} exit Its label.
   * @param {Node[]} buttons
   * @returns {Promise<void>}
   */
  show(title, body, exit, ...buttons) {
    const leave = element("button", { type: "button" }, exit);
    this.form.setAttribute("aria-label", title);
    setChildren(this.form, [
      element("h2", {}, title),
      ...body.map((part) => (typeof part === "string" ? element("p", {}, part) : part)),
      element("div", { class: "choices" }, leave, ...buttons),
    ]);
    this.form.focus();
    return new Promise((resolve) => (this.dismiss = leave.onclick = () => resolve()));
  }

  /**
   * Waits for `work`, unless the holder cancels or the host gives up.
   * @template T
   * @param {string} title
   * @param {Promise<T>} work
   */
  waitFor(title, work) {
    const cancelled = this.show(title, [element("progress", { "aria-label": title })], "Cancel");
    return Promise.race([work, cancelled.then(() => Promise.reject(declined())), this.withdrawn]);
  }

  /**
   * Shows a result until the holder closes it, or another task comes.
   * @param {string} title
   * @param {Node[]} body
   */
  leaveUp(title, body) {
    this.isLeftUp = true;
    this.show(title, body, "Close").then(() => this.close());
  }

  close() {
    this.root.remove();
    if (current === this) current = null;
  }
}

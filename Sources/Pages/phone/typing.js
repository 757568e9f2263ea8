// Brings what is typed to the host once and in order: one call at a time, each a tap that may safely be repeated.
import { HostClock } from "../garage/taps.js";

/**
 * @typedef {object} Edit Done in this order. Its characters are code points.
 * @property {string[]} erased
 * @property {string[]} added
 * @property {string} [keys]
 */

/** Characters in a call. With few, a paste can be stopped, and other phones get their turn. */
const PART = 32;
const ANSWER_WITHIN = 1500;
const RETRY_AFTER = 150;
/** Any later, and the text may land in another window. */
const GIVE_UP_AFTER = 10000;
const LOST = "The end of what you typed may not have arrived. Look at the screen before you go on.";

export class Typing {
  /**
   * @param {import("../shared/connection.js").Connection} connection
   * @param {{untypable: (characters: string[], layout: string) => void, failed: (message: string) => void,
   *   progress: () => void}} listener
   */
  constructor(connection, listener) {
    this.host = connection.host;
    this.listener = listener;
    this.clock = new HostClock();
    connection.on("clock", (reading) => this.clock.set(reading, performance.now()));
    /** @type {Edit[]} */
    this.waiting = [];
    this.isSending = false;
    /** @type {Set<string>} These never reached the desktop, so taking one back takes no Backspace. */
    this.untypable = new Set();
  }

  /** Whether more is waiting than would be gone in a moment. */
  get isBehind() {
    return this.waiting.reduce((sum, { erased, added }) => sum + erased.length + added.length, 0) > PART;
  }

  /**
   * Turns the text before the desktop's cursor from one into the other.
   * @param {string} before
   * @param {string} after
   */
  change(before, after) {
    const [from, to] = [[...before.normalize()], [...after.normalize()]];
    let same = 0;
    while (same < from.length && from[same] === to[same]) same++;
    let edit = this.waiting[this.waiting.length - 1];
    if (!edit || edit.keys) this.waiting.push((edit = { erased: [], added: [] }));
    for (const character of from.slice(same).reverse()) {
      if (edit.added.pop() === undefined) edit.erased.push(character);
    }
    edit.added = edit.added.concat(to.slice(same));
    this.send();
  }

  /** @param {string} keys Such as KEY_LEFTCTRL+char:z. */
  press(keys) {
    this.waiting.push({ erased: [], added: [], keys });
    this.send();
  }

  /** Drops what has not left yet. */
  stop() {
    this.waiting = [];
    this.listener.progress();
  }

  async send() {
    if (this.isSending) return;
    this.isSending = true;
    try {
      while (this.waiting.length > 0) await this.sendPart();
    } catch (error) {
      this.stop();
      this.listener.failed(/** @type {Error} */ (error).message);
    }
    this.isSending = false;
  }

  async sendPart() {
    const { erased, added, keys } = this.waiting[0];
    const erase = erased.splice(0, PART).filter((character) => !this.untypable.has(character)).length;
    const text = erased.length === 0 ? added.splice(0, PART) : [];
    if (erased.length + added.length === 0) this.waiting.shift();
    this.listener.progress();
    const { untypable, layout } = await this.deliver(keys ? { keys } : { erase, text: text.join("") });
    for (const character of text) this.untypable.delete(character);
    for (const character of untypable) this.untypable.add(character);
    if (untypable.length > 0) this.listener.untypable(untypable, layout);
  }

  /**
   * @param {object} request
   * @returns {Promise<{untypable: string[], layout: string}>}
   */
  async deliver(request) {
    const began = performance.now();
    /** @type {Record<string, string> | null} */
    let query = null;
    // A host that has restarted cannot know what it typed before, so it is not asked again.
    let run = "";
    while (performance.now() - began < GIVE_UP_AFTER && (!run || run === this.clock.run)) {
      run = this.clock.run;
      const tap = crypto.getRandomValues(new Uint32Array(4)).join("-");
      query = query || { tap, ...this.clock.stamp(performance.now()) };
      try {
        return await this.host.call("input.type", request, { query, patience: ANSWER_WITHIN });
      } catch (error) {
        const { code } = /** @type {import("../shared/host.js").HostError} */ (error);
        // These two promise that nothing was typed. Without an answer, only the same tap is safe.
        if (code === "expired" || code === "busy") query = null;
        else if (code !== "no_answer") throw error;
      }
      await new Promise((done) => setTimeout(done, RETRY_AFTER));
    }
    throw new Error(LOST);
  }
}

// Keeps the screen on during play, where the browser can.

export class WakeLock {
  constructor() {
    this.wanted = false;
    /** @type {Promise<{release: () => void} | null>} */
    this.lock = Promise.resolve(null);
    // The browser takes the lock away whenever the page is hidden.
    document.addEventListener("visibilitychange", () => this.set(this.wanted));
  }

  /** @param {boolean} wanted */
  set(wanted) {
    this.wanted = wanted;
    this.lock.then((held) => held && held.release());
    const locks = /** @type {any} */ (navigator).wakeLock;
    // A refusal, as in battery saving, only means that the screen dims as usual.
    this.lock = wanted && locks && !document.hidden ? locks.request("screen").catch(() => null) : Promise.resolve(null);
  }
}

// Shows the picture the way up that play has latched. Where the browser cannot be locked, the page turns itself.

/** By quarter turns, for a casing that is taller than wide. */
const LOCKS = ["portrait-primary", "landscape-primary", "portrait-secondary", "landscape-secondary"];

export class Stage {
  /**
   * @param {import("./rotation.js").Rotation} rotation
   * @param {() => void} onChange
   */
  constructor(rotation, onChange) {
    this.rotation = rotation;
    this.isWanted = false;
    this.locked = "";
    rotation.onChange(() => {
      this.turn();
      onChange();
    });
    document.addEventListener("fullscreenchange", () => this.turn());
    // Android's back gesture and every switch of apps end full screen, and only a touch may ask for it again.
    window.addEventListener("pointerup", () => this.isWanted && this.fillScreen());
    this.turn();
  }

  /** Call it straight from a tap. An iPhone has no full screen, and a computer's window is left alone. */
  fillScreen() {
    this.isWanted = true;
    if (!document.fullscreenEnabled || document.fullscreenElement || !matchMedia("(pointer: coarse)").matches) return;
    document.documentElement.requestFullscreen({ navigationUI: "hide" }).catch(() => null);
  }

  leaveFullScreen() {
    this.isWanted = false;
    if (document.fullscreenElement) document.exitFullscreen().catch(() => null);
  }

  turn() {
    const { pageTurns, isSideways, latched } = this.rotation;
    const { dataset, style } = document.body;
    Object.assign(dataset, { turn: pageTurns, shape: isSideways ? "sideways" : "upright" });
    // On an iPhone, 100vh includes what the toolbars cover.
    style.setProperty("--window-width", `${window.innerWidth}px`);
    style.setProperty("--window-height", `${window.innerHeight}px`);
    // A tablet's casing may be wider than tall.
    const isWideCasing = isSideways === (latched === 0 || latched === 2);
    this.lock(latched === null || !document.fullscreenElement ? "" : LOCKS[(latched + (isWideCasing ? 1 : 0)) & 3]);
  }

  /** @param {string} wanted Empty for none. If the browser does otherwise, the page's own turn makes it good. */
  async lock(wanted) {
    if (wanted === this.locked) return;
    this.locked = wanted;
    const orientation = /** @type {any} */ (screen.orientation);
    try {
      await (wanted ? orientation.lock(wanted) : orientation.unlock());
    } catch (_) {
      // Safari lacks both calls.
    }
  }
}

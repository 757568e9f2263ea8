// Shows the picture the way up that play has latched. Where the browser cannot be locked, the page turns itself.

/** In the order of a casing's anticlockwise quarter turns. */
const LOCKS = ["portrait-primary", "landscape-primary", "portrait-secondary", "landscape-secondary"];
/** Milliseconds. A browser that turns tells of its new angle and its new size at different times. */
const SETTLING = 600;

export class Stage {
  /**
   * @param {import("./rotation.js").Rotation} rotation
   * @param {() => void} onChange
   */
  constructor(rotation, onChange) {
    this.rotation = rotation;
    this.onChange = onChange;
    this.isWanted = false;
    this.locked = "";
    this.latched = rotation.latched;
    this.isSideways = rotation.isSideways;
    this.timer = 0;
    rotation.onChange(() => this.follow());
    document.addEventListener("fullscreenchange", () => this.turn());
    // Android's back gesture and every switch of apps end full screen, and only a touch may ask for it again.
    window.addEventListener("pointerup", () => this.isWanted && this.fillScreen());
    this.turn();
  }

  /** Call it straight from a tap. Safari's full screen cannot be locked, and a computer's window is left alone. */
  fillScreen() {
    this.isWanted = true;
    const canLock = screen.orientation && "lock" in screen.orientation && matchMedia("(pointer: coarse)").matches;
    if (!canLock || !document.fullscreenEnabled || document.fullscreenElement) return;
    document.documentElement.requestFullscreen({ navigationUI: "hide" }).catch(() => null);
  }

  leaveFullScreen() {
    this.isWanted = false;
    if (document.fullscreenElement) document.exitFullscreen().catch(() => null);
  }

  /** A change of layout lifts the fingers, so under one latch the picture's shape changes only if that lasts. */
  follow(hasSettled = false) {
    const { latched, isSideways } = this.rotation;
    clearTimeout(this.timer);
    if (hasSettled || latched === null || latched !== this.latched) this.isSideways = isSideways;
    else if (isSideways !== this.isSideways) this.timer = setTimeout(() => this.follow(true), SETTLING);
    this.latched = latched;
    this.turn();
    this.onChange();
  }

  turn() {
    const { pageTurns, latched } = this.rotation;
    const { dataset, style } = document.body;
    Object.assign(dataset, { turn: pageTurns, shape: this.isSideways ? "sideways" : "upright" });
    // On an iPhone, 100vh includes what the toolbars cover.
    style.setProperty("--window-width", `${window.innerWidth}px`);
    style.setProperty("--window-height", `${window.innerHeight}px`);
    this.lock(latched === null || !document.fullscreenElement ? "" : lockFor(latched));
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

/**
 * A tablet's casing may be wider than tall, so this counts on from where the browser is.
 * @param {number} turns
 */
function lockFor(turns) {
  const { type, angle } = screen.orientation;
  return LOCKS[(LOCKS.indexOf(type) + turns - angle / 90) & 3];
}

// The row of seats: who has which number. Dragging one onto another, or an arrow key, exchanges the two.
import { byId, element, setText } from "../shared/dom.js";

/** @typedef {{player: number, name: string, colour?: string, playing: boolean, keptFor?: number}} SeatedPlayer */

const SEATS = { fewest: 4, most: 16 };
/** How far a pointer must move before it drags, in pixels. */
const SLACK = 6;
/** @type {Record<string, number>} */
const ARROWS = { ArrowLeft: -1, ArrowUp: -1, ArrowRight: 1, ArrowDown: 1 };

export class Seats {
  /** @param {(command: string, parameters: object) => Promise<any>} run */
  constructor(run) {
    this.run = run;
    /** @type {SeatedPlayer[]} */
    this.players = [];
    this.toldAt = 0;
    this.timer = 0;
    this.isMoving = false;
    this.tiles = Array.from({ length: SEATS.most }, (_, index) => this.makeTile(index + 1));
    byId("seats").append(...this.tiles.map(({ root }) => root));
  }

  /** @param {number} number */
  makeTile(number) {
    const [name, state] = [element("b"), element("small")];
    const root = element("button", { class: "seat", "aria-describedby": "seating-hint" });
    root.append(element("span", { class: "number" }, String(number)), name, state);
    root.addEventListener("pointerdown", (event) => event.button === 0 && this.drag(number, event));
    root.addEventListener("keydown", (event) => {
      if (!(event.key in ARROWS)) return;
      event.preventDefault();
      this.move(number, number + ARROWS[event.key]);
    });
    return { root, name, state };
  }

  /** @param {SeatedPlayer[]} players */
  show(players) {
    this.players = players;
    this.toldAt = performance.now();
    this.draw();
  }

  /** The host tells nothing while nobody plays, so the page counts a kept seat's time down itself. */
  draw() {
    const passed = (performance.now() - this.toldAt) / 1000;
    const players = this.players.filter(({ playing, keptFor = 0 }) => playing || keptFor > passed);
    const shown = Math.max(SEATS.fewest, ...players.map(({ player }) => player + 1));
    byId("seating").hidden = players.length === 0;
    this.tiles.forEach(({ root, name, state }, index) => {
      const player = players.find((each) => each.player === index + 1);
      const minutes = player && !player.playing ? Math.ceil((Number(player.keptFor) - passed) / 60) : 0;
      root.hidden = index >= shown;
      root.disabled = !player;
      root.classList.toggle("away", minutes > 0);
      root.style.setProperty("--player", (player && player.colour) || "");
      setText(name, player ? player.name : "Free");
      setText(state, minutes ? `away, kept for ${minutes} min` : "");
    });
    clearTimeout(this.timer);
    if (players.some(({ playing }) => !playing)) this.timer = setTimeout(() => this.draw(), 1000);
  }

  /**
   * @param {number} number
   * @param {PointerEvent} start
   */
  drag(number, start) {
    const { root } = this.tiles[number - 1];
    if (root.disabled) return;
    const stop = new AbortController();
    let target = 0;
    const aim = (/** @type {number} */ next) => {
      target = next;
      this.tiles.forEach((tile, index) => tile.root.classList.toggle("target", index + 1 === next));
    };
    const end = (/** @type {boolean} */ drops) => {
      if (drops && target) this.move(number, target);
      stop.abort();
      aim(0);
      root.classList.remove("dragged");
      root.style.transform = "";
    };
    const follow = (/** @type {PointerEvent} */ { clientX: x, clientY: y }) => {
      const [dx, dy] = [x - start.clientX, y - start.clientY];
      if (!root.classList.contains("dragged") && Math.hypot(dx, dy) < SLACK) return;
      root.classList.add("dragged");
      root.style.transform = `translate(${dx}px, ${dy}px)`;
      const under = document.elementsFromPoint(x, y);
      aim(1 + this.tiles.findIndex((tile) => tile.root !== root && under.includes(tile.root)));
    };
    const options = { signal: stop.signal };
    root.setPointerCapture(start.pointerId);
    root.addEventListener("pointermove", follow, options);
    root.addEventListener("pointerup", () => end(true), options);
    root.addEventListener("lostpointercapture", () => end(false), options);
    window.addEventListener("keydown", (event) => event.key === "Escape" && end(false), options);
  }

  /**
   * One at a time, or a repeating key would exchange the same two again.
   * @param {number} player
   * @param {number} to
   */
  async move(player, to) {
    if (this.isMoving || to < 1 || to > SEATS.most) return;
    this.isMoving = true;
    const name = this.tiles[player - 1].name.textContent;
    const players = await this.run("players.move", { player, to }).catch(() => null);
    this.isMoving = false;
    if (!players) return;
    this.show(players);
    this.tiles[to - 1].root.focus();
    setText(byId("seating-news"), `${name} is now player ${to}.`);
  }
}

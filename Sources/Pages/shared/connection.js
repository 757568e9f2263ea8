// Keeps a connection to the host for as long as the page is in view.
import { openSocket, openStream } from "./transport.js";

/**
 * @typedef {"connecting" | "connected" | "timed-out" | "disconnected" | "not-paired"} ConnectionState
 * @typedef {import("./transport.js").Transport} Transport
 */

/** The host sends its clock every second, so this much silence means a dead connection. */
const SILENCE = 4000;
const RETRY = { first: 100, longest: 2000 };
/** A WebSocket that hangs costs the whole silence, so for this long the page then tries the stream first. */
const HANG = { key: "socket-hung-at", remembered: 24 * 3600 * 1000 };

/**
 * Its listeners get the host's events by name, and also `state`, `ack`, `probed` with an answer that came before
 * any event, and `leaving` before it hangs up. That one is told whether the page means to stay away.
 */
export class Connection {
  /**
   * @param {import("./host.js").Host} host
   * @param {string} probe A harmless command. A failed socket does not say why; a failed command does.
   */
  constructor(host, probe) {
    this.host = host;
    this.probe = probe;
    /** @type {ConnectionState} */
    this.state = "disconnected";
    /** @type {Transport | null} */
    this.transport = null;
    /** @type {Map<string, ((data: any) => void)[]>} */
    this.listeners = new Map();
    this.wanted = false;
    this.attempt = 0;
    this.timer = 0;
    this.delay = RETRY.first;

    this.on("revoked", () => this.close("not-paired"));
    const resume = () => this.wanted && !document.hidden && this.state === "disconnected" && this.open();
    const suspend = () => this.wanted && this.hangUp("disconnected", true);
    document.addEventListener("visibilitychange", () => (document.hidden ? suspend() : resume()));
    document.addEventListener("freeze", suspend);
    document.addEventListener("resume", resume);
    window.addEventListener("pagehide", suspend);
    window.addEventListener("pageshow", resume);
    window.addEventListener("online", resume);
  }

  /**
   * @param {string} name
   * @param {(data: any) => void} listener
   */
  on(name, listener) {
    this.listeners.set(name, [...(this.listeners.get(name) || []), listener]);
  }

  open() {
    this.wanted = true;
    this.hangUp("connecting");
    this.dial(true);
  }

  /** @param {ConnectionState} state */
  close(state) {
    this.wanted = false;
    this.hangUp(state, true);
  }

  /** @param {ConnectionState} state Shown until the connection is back. */
  retry(state) {
    this.hangUp(state);
    this.timer = setTimeout(() => this.dial(), this.delay);
    this.delay = Math.min(2 * this.delay, RETRY.longest);
  }

  /** @param {boolean} isFirst Then it connects without waiting for the probe, which saves a round trip. */
  async dial(isFirst = false) {
    const attempt = this.attempt;
    const ways = socketHungLately() ? [openStream, openSocket] : [openSocket, openStream];
    if (isFirst) this.connect(ways);
    const error = await this.host.call(this.probe, {}, { patience: SILENCE }).then(
      (answer) => {
        if (attempt === this.attempt && this.state !== "connected") this.emit("probed", answer);
        return null;
      },
      (/** @type {import("./host.js").HostError} */ failure) => failure
    );
    if (attempt !== this.attempt) return;
    if (error && error.isUnpaired) this.close("not-paired");
    else if (error && this.state !== "connected") this.retry(this.state === "timed-out" ? "timed-out" : "disconnected");
    else if (!isFirst) this.connect(ways);
  }

  /**
   * @param {(typeof openSocket)[]} ways The next is tried if the first brings no event.
   * @param {boolean} followsHang Whether the way before these brought nothing at all.
   */
  connect([way, ...others], followsHang = false) {
    /** @param {ConnectionState} state */
    const fail = (state) => {
      if (this.state === "connected" || others.length === 0) return this.retry(state);
      this.drop();
      return this.connect(others, state === "timed-out");
    };
    const watch = () => {
      clearTimeout(this.timer);
      this.timer = setTimeout(() => fail("timed-out"), SILENCE);
    };
    watch();
    try {
      this.transport = way(this.host, {
        event: (text) => {
          watch();
          this.delay = RETRY.first;
          if (this.state !== "connected" && (followsHang || way === openSocket)) noteSocket(way !== openSocket);
          this.setState("connected");
          const { event, data } = JSON.parse(text);
          this.emit(event, data);
        },
        ack: (bytes) => this.emit("ack", bytes),
        closed: () => fail("disconnected"),
      });
    } catch (refusal) {
      fail("disconnected");
    }
  }

  /**
   * @param {ConnectionState} state
   * @param {boolean} staysAway
   */
  hangUp(state, staysAway = false) {
    this.emit("leaving", staysAway);
    this.attempt++;
    this.drop();
    this.setState(state);
  }

  drop() {
    clearTimeout(this.timer);
    if (this.transport) this.transport.close();
    this.transport = null;
  }

  /** @param {ConnectionState} state */
  setState(state) {
    if (state === this.state) return;
    this.state = state;
    this.emit("state", state);
  }

  /**
   * @param {string} name
   * @param {unknown} data
   */
  emit(name, data) {
    for (const listener of this.listeners.get(name) || []) listener(data);
  }
}

function socketHungLately() {
  try {
    return Math.abs(Date.now() - Number(localStorage.getItem(HANG.key))) < HANG.remembered;
  } catch (refusal) {
    return false;
  }
}

/** @param {boolean} hung */
function noteSocket(hung) {
  try {
    if (hung) localStorage.setItem(HANG.key, String(Date.now()));
    else localStorage.removeItem(HANG.key);
  } catch (refusal) {
    // Without storage, each return waits for the socket.
  }
}

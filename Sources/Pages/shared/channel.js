// Keeps a data channel to the host, and judges it by its answers: a browser's own states come and go under loss.
import { createPeer, introduce } from "./peer.js";
import { SILENCE } from "./session.js";
import { MOST_BUFFERED } from "./transport.js";

/** How long an answer may be missing before frames take the other path too, and before the channel is replaced. */
const FALTERING = 100;
const DEAD = 2000;
const SET_UP = 10000;
const RETRY = { first: 100, longest: 30000 };
/**
 * Random loss almost never takes this many frames in a row. 400 ms into an outage a browser's window shrinks to about
 * eight frames, and once they are spent it sends nothing until 1.2 s, and then 2.8 s. So they are spread out.
 */
const OUTAGE = { frames: 12, time: 300, interval: 125 };

export class Channel {
  /**
   * @param {import("./host.js").Host} host
   * @param {(bytes: ArrayBuffer) => void} onAck
   */
  constructor(host, onAck) {
    this.host = host;
    this.onAck = onAck;
    /** @type {ReturnType<typeof createPeer> | null} */
    this.current = null;
    this.timer = 0;
    this.delay = RETRY.first;
    this.answeredAt = -Infinity;
    this.sentAt = 0;
    /** The frames that asked for an answer since the last, and when the first of them left. */
    this.unanswered = 0;
    this.waitingSince = 0;
  }

  get isLive() {
    return performance.now() - this.answeredAt < SILENCE;
  }

  /** Whether frames need no other path. */
  get isSteady() {
    return this.isLive && this.waited < FALTERING;
  }

  get waited() {
    return this.unanswered === 0 ? 0 : performance.now() - this.waitingSince;
  }

  open() {
    this.close();
    try {
      this.current = createPeer();
    } catch (refusal) {
      return;
    }
    const { peer, pipe } = this.current;
    const fail = () => this.current && this.current.peer === peer && this.retry();
    this.timer = setTimeout(fail, SET_UP);
    pipe.onopen = () => clearTimeout(this.timer);
    pipe.onclose = fail;
    pipe.onmessage = ({ data }) => {
      this.answeredAt = performance.now();
      this.unanswered = 0;
      this.delay = RETRY.first;
      this.onAck(data);
    };
    introduce(peer, this.host).catch(fail);
  }

  close() {
    clearTimeout(this.timer);
    if (this.current) {
      const { peer, pipe } = this.current;
      pipe.onopen = pipe.onclose = pipe.onmessage = null;
      peer.close();
    }
    this.current = null;
    this.answeredAt = -Infinity;
    this.unanswered = 0;
  }

  retry() {
    this.close();
    this.timer = setTimeout(() => this.open(), this.delay);
    this.delay = Math.min(2 * this.delay, RETRY.longest);
  }

  replaceIfDead() {
    if (this.waited > DEAD) this.retry();
  }

  /** @param {boolean} urgent */
  hasRoom(urgent) {
    if (!this.current || this.current.pipe.readyState !== "open") return false;
    const isOut = this.unanswered >= OUTAGE.frames && this.waited > OUTAGE.time;
    if (isOut && performance.now() - this.sentAt < OUTAGE.interval) return false;
    return urgent || this.current.pipe.bufferedAmount < MOST_BUFFERED;
  }

  /**
   * @param {Uint8Array} frame
   * @param {boolean} needsNoAnswer
   */
  send(frame, needsNoAnswer = false) {
    if (!this.current) return;
    this.sentAt = performance.now();
    if (!needsNoAnswer && this.unanswered++ === 0) this.waitingSince = this.sentAt;
    try {
      this.current.pipe.send(frame);
    } catch (refusal) {
      // It is lost, as it could be on the way. A channel that refuses them all is replaced.
    }
  }
}

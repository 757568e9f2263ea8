// The client's half of a session: which presses the host is owed, and when they are too old to send.
// Times are milliseconds, passed in.
import { MOST_EDGES, Status } from "./frame.js";

/** @typedef {"connecting" | "connected" | "timed-out" | "full"} SessionState */

/** Either side gives a session up after this much silence. */
export const SILENCE = 1500;
/** Slower than any real clock drifts, so that the page's idea of the host's clock never gets ahead. */
const CLOCK_RATE = 0.999;
/** For this long after an answer, frames of motion need no other. That spares the Wi-Fi most of the host's packets. */
const ANSWER_INTERVAL = 50;

export class Session {
  /** @param {number} client Tells this page from others of the same device. */
  constructor(client) {
    this.client = client;
    this.id = 0;
    /** @type {SessionState} */
    this.state = "connecting";
    this.revision = 0;
    this.recentreCount = 0;
    /** Smoothed, and 0 while unknown. */
    this.roundTrip = 0;
    /** @type {number[]} */
    this.held = [];
    /** @type {Map<number, {x: number, y: number}>} By control. One that is left out is at rest. */
    this.axes = new Map();
    /**
     * @type {Map<number, {points: {x: number, y: number}[], since: number}>} By control, where fingers landed and
     *   lifted that the host has not confirmed. Frames show the first, from the sequence number `since` on.
     */
    this.touches = new Map();
    /** @type {import("./frame.js").Edge[]} */
    this.edges = [];
    this.firstEdge = 0;
    this.sequence = 0;
    /** @type {Map<number, number>} When each unanswered frame left, by sequence number. */
    this.unanswered = new Map();
    /** When the last answered frame left. An answer that sat in a queue says nothing of the present. */
    this.provenAt = 0;
    /** Until when the last answer will do. One with rumble does not, since the next may end it. */
    this.contentUntil = 0;
    /** @type {{time: number, at: number} | null} What the host's clock read, and when the page heard of it. */
    this.told = null;
    /** @type {Record<"sent" | "answered", (sequence: number, now: number) => void> | null} Told of every frame. */
    this.observer = null;
  }

  /**
   * Forgets the session, with the presses that it still owed, and asks for another.
   * @param {number} now
   * @param {SessionState} state
   */
  restart(now, state = "connecting") {
    this.id = 0;
    this.state = state;
    this.edges = [];
    this.touches.clear();
    this.firstEdge = 0;
    this.roundTrip = 0;
    this.unanswered.clear();
    this.provenAt = now;
    this.contentUntil = 0;
  }

  /**
   * @param {number} control
   * @param {boolean} down
   * @param {number} now
   */
  set(control, down, now) {
    if (this.held.includes(control) === down) return;
    this.held = down ? [...this.held, control] : this.held.filter((other) => other !== control);
    this.expire(now);
    if (this.edges.length === MOST_EDGES) this.restart(now);
    if (this.id !== 0) this.edges.push({ control, down });
  }

  /**
   * Axes are not repeated as edges are, so on datagrams a tap on a d-pad or a trigger would be lost with its frames.
   * @param {number} control A stick, a d-pad or a trigger.
   * @param {{x: number, y: number}} point
   * @param {boolean} isTouch Whether a finger has landed or lifted, and not just moved.
   */
  deflect(control, point, isTouch) {
    this.axes.set(control, point);
    const owed = this.touches.get(control);
    if (owed) owed.points[owed.points.length - Number(!isTouch)] = point;
    else if (isTouch && this.id !== 0) this.touches.set(control, { points: [point], since: this.sequence + 1 });
  }

  /** Whether a landing or a lift has come to its turn, and is in no frame yet. */
  get hasUnsentTouch() {
    return [...this.touches.values()].some(({ since }) => since > this.sequence);
  }

  /** Whether the host has yet to confirm a press or a release. */
  get isOwing() {
    return this.edges.length > 0 || this.touches.size > 0;
  }

  /** @param {number} now */
  needsNoAnswer(now) {
    return now < this.contentUntil && !this.isOwing && !this.observer;
  }

  /**
   * Controls are sent as positions in the profile, so none may carry over into another.
   * @param {number} revision
   * @param {number} now
   */
  useRevision(revision, now) {
    if (revision === this.revision) return;
    this.revision = revision;
    this.held = [];
    this.axes.clear();
    this.touches.clear();
    if (this.edges.length > 0) this.restart(now);
  }

  recentre() {
    this.recentreCount = (this.recentreCount + 1) % 256;
  }

  /**
   * The session's part of the next frame.
   * @param {number} now
   */
  nextFrame(now) {
    this.expire(now);
    this.unanswered.set(++this.sequence, now);
    if (this.observer) this.observer.sent(this.sequence, now);
    return {
      client: this.client,
      session: this.id,
      sequence: this.sequence,
      revision: this.revision,
      date: this.hostTime(now),
      needsNoAnswer: this.needsNoAnswer(now),
      roundTrip: Math.min(Math.ceil(this.roundTrip * 10), 0xffff),
      recentreCount: this.recentreCount,
      axes: [...this.axes].map(([control, latest]) => {
        const owed = this.touches.get(control);
        const { x, y } = owed ? owed.points[0] : latest;
        return { control, x: Math.round(x), y: Math.round(y) };
      }),
      held: this.held,
      firstEdge: this.firstEdge,
      edges: this.edges.slice(),
    };
  }

  /**
   * @param {import("./frame.js").Ack} ack
   * @param {number} now
   * @returns {boolean} Whether it is news of a live session.
   */
  acknowledge(ack, now) {
    this.expire(now);
    if (this.observer && ack.client === this.client) this.observer.answered(ack.sequence, now);
    const sentAt = this.unanswered.get(ack.sequence);
    if (ack.client !== this.client || sentAt === undefined) return false;
    for (const sequence of this.unanswered.keys()) {
      if (sequence > ack.sequence) break;
      this.unanswered.delete(sequence);
    }
    // A reading that is behind was delayed, unless it may come from another host. The clock wraps at 32 bits.
    if (ack.time !== undefined && (this.id === 0 || ((ack.time - Number(this.hostTime(now))) | 0) >= 0)) {
      this.told = { time: ack.time, at: now };
    }
    if (ack.status !== Status.live) {
      this.restart(now, ack.status === Status.full ? "full" : "connecting");
      return false;
    }
    if (this.id === 0) {
      this.id = ack.session;
      this.state = "connected";
      // The rest were requests for a session too, and their answers no longer matter.
      this.unanswered.clear();
    }
    this.provenAt = sentAt;
    this.contentUntil = ack.strongRumble || ack.weakRumble ? 0 : now + ANSWER_INTERVAL;
    const sample = now - sentAt;
    this.roundTrip = this.roundTrip === 0 ? sample : this.roundTrip + (sample - this.roundTrip) / 4;
    this.firstEdge += this.edges.splice(0, ack.edgesTaken - this.firstEdge).length;
    for (const [control, owed] of this.touches) {
      if (ack.sequence < owed.since) continue;
      owed.points.shift();
      owed.since = this.sequence + 1;
      if (owed.points.length === 0) this.touches.delete(control);
    }
    return true;
  }

  /**
   * What the host's clock reads at least.
   * @param {number} now
   */
  hostTime(now) {
    return this.told && (this.told.time + (now - this.told.at) * CLOCK_RATE) >>> 0;
  }

  /** @param {number} now */
  expire(now) {
    if (now - this.provenAt > SILENCE) this.restart(now, "timed-out");
  }
}

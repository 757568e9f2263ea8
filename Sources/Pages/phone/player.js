// Turns presses and motion into frames, on the data channel or else on the connection.
import { Channel } from "../shared/channel.js";
import { decodeAck, encodeFrame } from "../shared/frame.js";
import { GestureSums } from "./gesture-sums.js";
import { Motion } from "./motion.js";
import { PadRecords } from "./pad-records.js";
import { Rotation } from "./rotation.js";
import { Sensors } from "./sensors.js";
import { SILENCE, Session } from "../shared/session.js";

const TICK = 16;
const FULL_DEFLECTION = 32767;
/** With the tick's delay, still within the 100 ms that the protocol allows between frames. */
const HEARTBEAT = 70;
/** Events may still come down a connection that carries nothing up. */
const STALLED = 2 * SILENCE;
/** The channel never retransmits, so an edge leaves again this long after it, and then at each tick. */
const REPEATS = [4, 8, 12];

export class Player {
  /**
   * @param {import("../shared/connection.js").Connection} connection
   * @param {import("./rumble.js").Rumble} rumble
   * @param {() => void} onChange Of the session's state, the sensors', the path, the title, the switches or the lights.
   */
  constructor(connection, rumble, onChange) {
    this.connection = connection;
    this.channel = new Channel(connection.host, (bytes) => this.receive(bytes));
    this.rumble = rumble;
    this.onChange = onChange;
    this.session = new Session(crypto.getRandomValues(new Uint32Array(1))[0] || 1);
    this.gestures = new GestureSums();
    this.motion = new Motion();
    this.rotation = new Rotation();
    this.sensors = new Sensors(this.motion, () => this.send(), onChange);
    this.padRecords = new PadRecords();
    /** @type {import("../shared/frame.js").DualSenseStatus | undefined} */
    this.dualSense = undefined;
    this.playing = false;
    this.isTyping = false;
    /** Such as "Player 2". With a gamepad it is "Gamepad 2", as games call it. */
    this.title = "";
    /** @type {number[]} The host's record of the layers and toggles that are on. */
    this.switches = [];
    this.ticker = 0;
    /** @type {number[]} */
    this.repeaters = [];
    this.tickedAt = 0;
    this.thawedAt = -Infinity;
    this.sentAt = 0;
    this.answeredAt = 0;
    /** Whether something happened that the connection had no room for. */
    this.behind = false;
    this.reportedState = this.session.state;
    this.reportedPath = "";

    connection.on("state", (state) => state === "connected" && this.playing && this.begin());
    connection.on("leaving", (staysAway) => (staysAway || !this.channel.isLive) && this.end());
    connection.on("ack", (bytes) => this.receive(bytes));
    window.addEventListener("blur", () => this.motion.pause());
  }

  /** Whether it sends frames, which with a data channel goes on while the connection is down. */
  get isRunning() {
    return this.ticker !== 0;
  }

  /** The path in use, as the host's status names it. */
  get path() {
    const { transport } = this.connection;
    return this.channel.isLive ? "webrtc" : transport ? transport.name : "";
  }

  /** The connection's transport, once it has brought an event. */
  get fallback() {
    return this.connection.state === "connected" ? this.connection.transport : null;
  }

  /** @param {boolean} playing */
  setPlaying(playing) {
    if (playing === this.playing) return;
    this.playing = playing;
    if (!playing) this.end();
    else if (this.connection.state === "connected") this.begin();
  }

  /**
   * @param {number} control
   * @param {boolean} down
   */
  set(control, down) {
    this.session.set(control, down, performance.now());
    this.sendAndRepeat();
  }

  /**
   * Lets go without an edge. The host then finds the control no longer held, and makes no tap of it.
   * @param {number} control
   */
  drop(control) {
    this.session.held = this.session.held.filter((other) => other !== control);
    this.sendAndRepeat();
  }

  sendAndRepeat() {
    this.send(true);
    this.repeaters.forEach(clearTimeout);
    this.repeaters = REPEATS.map((delay) => setTimeout(() => this.repeat(), delay));
  }

  /**
   * @param {number} control A stick, a d-pad or a trigger.
   * @param {import("../shared/analogue.js").Point} deflection
   * @param {boolean} isTouch Whether a finger has landed or lifted.
   */
  deflect(control, { x, y }, isTouch) {
    this.session.deflect(control, { x: x * FULL_DEFLECTION, y: y * FULL_DEFLECTION }, isTouch);
    if (isTouch) this.sendAndRepeat();
    else this.send();
  }

  /**
   * Frames carry a touchpad's summed travel, so a lost one loses none. Writing it wraps it to 16 bits.
   * @param {number} control
   * @param {import("../shared/analogue.js").Point} counts
   */
  slide(control, counts) {
    const { x, y } = this.session.axes.get(control) || { x: 0, y: 0 };
    this.session.axes.set(control, { x: x + counts.x, y: y + counts.y });
    this.send();
  }

  /** @param {import("./gesture-sums.js").Gesture} gesture */
  gesture(gesture) {
    this.gestures.add(gesture, this.session.id);
    this.send(Boolean(gesture.rightClicks || gesture.landings));
  }

  recentre() {
    this.session.recentre();
    this.send(true);
  }

  /** @param {boolean} isTyping Meanwhile the phone is held for reading, and must not move the cursor. */
  setTyping(isTyping) {
    this.isTyping = isTyping;
    if (this.ticker) this.listen();
  }

  listen() {
    if (this.isTyping) this.sensors.stop();
    else this.sensors.start();
  }

  begin() {
    if (this.ticker) return;
    this.tickedAt = this.answeredAt = performance.now();
    this.session.restart(this.tickedAt);
    this.listen();
    this.ticker = setInterval(() => this.tick(), TICK);
    this.send();
    this.channel.open();
  }

  end() {
    if (!this.ticker) return;
    clearInterval(this.ticker);
    this.ticker = 0;
    this.sensors.stop();
    this.rumble.set(0, 0);
    if (this.session.id !== 0) {
      const goodbye = this.nextFrame(true);
      if (this.channel.isLive) this.channel.send(goodbye);
      if (this.fallback) this.fallback.send(goodbye, true);
    }
    this.rotation.feel(null);
    this.channel.close();
    this.session.restart(performance.now());
    this.report();
  }

  tick() {
    const now = performance.now();
    if (now - this.tickedAt > SILENCE) {
      // The page was frozen, which is no fault of the connection.
      this.answeredAt = this.thawedAt = now;
      this.listen();
    }
    this.tickedAt = now;
    this.session.expire(now);
    this.channel.replaceIfDead();
    if (!this.fallback && !this.channel.isLive) this.end();
    else if (now - this.answeredAt > STALLED) this.connection.retry("timed-out");
    else if (this.motion.coast(now) || this.behind || now - this.sentAt >= HEARTBEAT) this.send();
    else if (now - this.sentAt >= REPEATS[0]) this.repeat();
    this.report();
  }

  /** @param {boolean} urgent */
  send(urgent = false) {
    if (!this.ticker) return;
    // A host without a place for this phone need not hear of every movement.
    if (this.session.state === "full" && performance.now() - this.sentAt < SILENCE / 3) return;
    const { channel, fallback } = this;
    const byChannel = channel.hasRoom(urgent);
    const byFallback = fallback && !(byChannel && channel.isSteady) && fallback.hasRoom(urgent);
    this.behind = !byChannel && !byFallback;
    if (this.behind) return;
    // The host takes whichever copy comes first.
    const frame = this.nextFrame(false);
    if (byChannel) channel.send(frame, this.session.needsNoAnswer(this.sentAt));
    if (byFallback) fallback.send(frame, false);
  }

  /** Only the channel needs repeats. They hold the heartbeat back, so they too take both paths once it falters. */
  repeat() {
    if (this.session.isOwing && this.channel.hasRoom(false)) this.send();
  }

  /** @param {boolean} goodbye */
  nextFrame(goodbye) {
    this.sentAt = performance.now();
    this.rotation.feel(this.motion.up);
    this.motion.quarterTurns = this.rotation.turns;
    const frame = this.session.nextFrame(this.sentAt);
    const records = [...this.gestures.records(frame.session), ...this.padRecords.forFrame(frame.sequence)];
    return encodeFrame({ ...frame, ...this.motion.forFrame(), records, goodbye });
  }

  /** @param {ArrayBuffer} bytes */
  receive(bytes) {
    const ack = decodeAck(bytes);
    if (!ack || !this.ticker) return;
    this.answeredAt = performance.now();
    const isLive = this.session.acknowledge(ack, this.answeredAt);
    if (isLive) this.feel(ack);
    const hasLifted = isLive && this.padRecords.acknowledge(ack);
    // A new session is told at once where the phone points, so that it measures from there.
    const isNew = this.session.state !== this.reportedState;
    if (this.behind || isNew || hasLifted || this.session.hasUnsentTouch) this.send();
    this.report();
  }

  /** @param {import("../shared/frame.js").Ack} ack */
  feel({ player, gamepad, strongRumble, weakRumble, revision, switches = [], dualSense }) {
    this.rumble.set(strongRumble, weakRumble);
    const title = gamepad ? `Gamepad ${gamepad}` : player ? `Player ${player}` : "";
    const known = revision === this.session.revision ? switches : [];
    const shown = JSON.stringify([this.title, this.switches, this.dualSense]);
    if (JSON.stringify([title, known, dualSense]) === shown) return;
    this.dualSense = dualSense;
    this.title = title;
    this.switches = known;
    this.onChange();
  }

  report() {
    if (this.session.state === this.reportedState && this.path === this.reportedPath) return;
    this.reportedPath = this.path;
    this.reportedState = this.session.state;
    this.onChange();
  }
}

// The frame and its acknowledgement, as docs/reference/frames.md lays them out.

/**
 * @typedef {object} Frame
 * @property {number} client
 * @property {number} session 0 asks for one.
 * @property {number} sequence
 * @property {number} revision Of the profile that the controls are counted in.
 * @property {boolean} goodbye
 * @property {boolean} needsNoAnswer
 * @property {number | null} date When it was made, in milliseconds of the host's clock.
 * @property {number} pictureRotation In quarter turns.
 * @property {number} sensorTime Microseconds.
 * @property {number[] | null} attitude w, x, y, z.
 * @property {number[] | null} rates Radians a second.
 * @property {number[] | null} rotationSum Radians since the start. It comes with the rates.
 * @property {number[] | null} acceleration With gravity, in g.
 * @property {number} roundTrip Tenths of a millisecond, or 0.
 * @property {number} recentreCount
 * @property {{control: number, x: number, y: number}[]} axes
 * @property {number[]} held In the order pressed.
 * @property {number} firstEdge
 * @property {Edge[]} edges
 * @property {FrameRecord[]} [records] Only for a host that tells its time: release 0.1.0 drops such frames.
 *
 * @typedef {{type: number, bytes: number[]}} FrameRecord
 *
 * @typedef {{control: number, down: boolean}} Edge
 *
 * @typedef {object} Ack
 * @property {number} status
 * @property {number} gamepad
 * @property {number} client
 * @property {number} session
 * @property {number} sequence
 * @property {number} revision
 * @property {number} edgesTaken
 * @property {number} strongRumble
 * @property {number} weakRumble
 * @property {number} [time] When it left, in milliseconds of the host's clock.
 * @property {number} [player] The player's number.
 * @property {DualSenseStatus} [dualSense] If the profile asks for that gamepad.
 * @property {number[]} [switches] The record that tells the active layers and what is toggled on.
 *
 * @typedef {{obstacle: number, light: number[], playerLights: number}} DualSenseStatus
 */

export const Status = { live: 0, over: 1, full: 2 };
export const MOST_EDGES = 255;
export const RecordType = { battery: 1, touches: 2, gestures: 3 };

const VERSION = 1;
const Type = { input: 1, ack: 2 };
const Flag = { attitude: 1, rates: 2, acceleration: 4, goodbye: 8, dated: 16, records: 32, needsNoAnswer: 128 };
const AckRecord = { dualSense: 1, switches: 2 };
const DATE_MARK = 255;
const FIXED_SIZE = 102;
const ACK_SIZE = 26;

/** @param {Frame} frame */
export function encodeFrame(frame) {
  const { attitude, rates, rotationSum, acceleration, axes, held, edges } = frame;
  const dated = typeof frame.date === "number";
  const axisCount = axes.length + (dated ? 1 : 0);
  const records = (frame.records || []).flatMap(({ type, bytes }) => [type, bytes.length, ...bytes]);
  const bytes = new Uint8Array(FIXED_SIZE + 5 * axisCount + held.length + 2 * edges.length + records.length);
  const view = new DataView(bytes.buffer);
  const flags =
    (attitude ? Flag.attitude : 0) |
    (rates ? Flag.rates : 0) |
    (acceleration ? Flag.acceleration : 0) |
    (frame.goodbye ? Flag.goodbye : 0) |
    (frame.needsNoAnswer ? Flag.needsNoAnswer : 0) |
    (records.length > 0 ? Flag.records : 0) |
    (dated ? Flag.dated : 0);
  bytes.set([VERSION, Type.input, flags, frame.pictureRotation]);

  const time = [frame.sensorTime % 2 ** 32, Math.floor(frame.sensorTime / 2 ** 32)];
  const words = [frame.client, frame.session, frame.sequence, frame.revision, frame.firstEdge, ...time];
  words.forEach((word, i) => view.setUint32(4 + 4 * i, word, true));

  if (attitude) attitude.forEach((value, i) => view.setFloat32(32 + 4 * i, value, true));
  if (acceleration) acceleration.forEach((value, i) => view.setFloat32(60 + 4 * i, value, true));
  if (rates) rates.forEach((value, i) => view.setFloat32(48 + 4 * i, value, true));
  if (rotationSum) rotationSum.forEach((value, i) => view.setFloat64(72 + 8 * i, value, true));
  view.setUint16(96, frame.roundTrip, true);
  bytes.set([frame.recentreCount, axisCount, held.length, edges.length], 98);

  let offset = FIXED_SIZE;
  if (dated) {
    bytes[offset] = DATE_MARK;
    view.setUint32(offset + 1, Number(frame.date), true);
    offset += 5;
  }
  for (const axis of axes) {
    bytes[offset] = axis.control;
    view.setInt16(offset + 1, axis.x, true);
    view.setInt16(offset + 3, axis.y, true);
    offset += 5;
  }
  for (const control of held) bytes[offset++] = control;
  for (const edge of edges) {
    bytes[offset++] = edge.control;
    bytes[offset++] = edge.down ? 1 : 0;
  }
  bytes.set(records, offset);
  return bytes;
}

/**
 * @param {ArrayBuffer} ack
 * @param {number} type
 * @param {number} size The least that is of use.
 * @returns {number[] | null} The bytes of its first record of that type.
 */
function recordIn(ack, type, size) {
  const bytes = new Uint8Array(ack);
  for (let start = ACK_SIZE + 5; start + 2 <= bytes.length; start += 2 + bytes[start + 1]) {
    if (bytes[start] !== type) continue;
    const found = [...bytes.subarray(start + 2, start + 2 + bytes[start + 1])];
    return found.length >= size ? found : null;
  }
  return null;
}

/**
 * @param {ArrayBuffer} buffer
 * @returns {Ack | null} Null if it is no acknowledgement.
 */
export function decodeAck(buffer) {
  const view = new DataView(buffer);
  if (view.byteLength < ACK_SIZE || view.getUint8(0) !== VERSION || view.getUint8(1) !== Type.ack) return null;
  if (view.getUint8(2) > Status.full) return null;
  const pad = recordIn(buffer, AckRecord.dualSense, 5);
  const switches = recordIn(buffer, AckRecord.switches, 36);
  return {
    status: view.getUint8(2),
    gamepad: view.getUint8(3),
    client: view.getUint32(4, true),
    session: view.getUint32(8, true),
    sequence: view.getUint32(12, true),
    revision: view.getUint32(16, true),
    edgesTaken: view.getUint32(20, true),
    strongRumble: view.getUint8(24),
    weakRumble: view.getUint8(25),
    ...(view.byteLength >= ACK_SIZE + 4 && { time: view.getUint32(ACK_SIZE, true) }),
    ...(view.byteLength >= ACK_SIZE + 5 && { player: view.getUint8(ACK_SIZE + 4) }),
    ...(pad && { dualSense: { obstacle: pad[0], light: pad.slice(1, 4), playerLights: pad[4] } }),
    ...(switches && { switches }),
  };
}

// The two ways over TCP to carry frames up, and acknowledgements and events down.
import { post } from "./host.js";
import { SILENCE } from "./session.js";

/**
 * @typedef {object} Receiver
 * @property {(text: string) => void} event
 * @property {(bytes: ArrayBuffer) => void} ack
 * @property {() => void} closed
 *
 * @typedef {object} Transport
 * @property {"websocket" | "post"} name
 * @property {(urgent: boolean) => boolean} hasRoom Motion is skipped, not queued, while the way is busy.
 * @property {(frame: Uint8Array, last: boolean) => void} send The last frame must outlive the page.
 * @property {() => void} close
 */

export const MOST_BUFFERED = 1024;

/**
 * @param {import("./host.js").Host} host
 * @param {Receiver} receiver
 * @returns {Transport}
 */
export function openSocket(host, receiver) {
  const socket = new WebSocket(host.url("/socket").replace("http", "ws"));
  socket.binaryType = "arraybuffer";
  socket.onmessage = ({ data }) => (typeof data === "string" ? receiver.event(data) : receiver.ack(data));
  socket.onclose = receiver.closed;
  return {
    name: "websocket",
    hasRoom: (urgent) => socket.readyState === WebSocket.OPEN && (urgent || socket.bufferedAmount < MOST_BUFFERED),
    send: (frame) => socket.send(frame),
    close() {
      socket.onmessage = socket.onclose = null;
      socket.close();
    },
  };
}

/**
 * For browsers that refuse `wss` to a certificate that was only clicked through.
 * @param {import("./host.js").Host} host
 * @param {Receiver} receiver
 * @returns {Transport}
 */
export function openStream(host, receiver) {
  const stream = new EventSource(host.url("/events"));
  stream.onmessage = ({ data }) => receiver.event(data);
  stream.onerror = receiver.closed;
  let underWay = 0;
  return {
    name: "post",
    // A press may overtake a slow request: it repeats all that the other one carried.
    hasRoom: (urgent) => underWay < (urgent ? 3 : 1),
    async send(frame, last) {
      underWay++;
      const request = { headers: { "Content-Type": "application/octet-stream" }, body: frame, keepalive: last };
      // A lost frame needs no handling, since the next one makes up for it.
      const ack = await post(host.url("/frame"), request, SILENCE, (reply) => reply.arrayBuffer()).catch(() => null);
      underWay--;
      if (ack && stream.readyState === EventSource.OPEN) receiver.ack(ack);
    },
    close: () => stream.close(),
  };
}

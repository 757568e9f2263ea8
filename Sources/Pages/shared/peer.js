// Sets up one WebRTC data channel to the host, which is unordered and never retransmits.

/** @typedef {{ufrag: string, password: string, fingerprint: string, address: string, port: number}} Answer */

/** The longest frame fits, and so does one packet. */
const LONGEST_MESSAGE = 1100;

/** Throws where WebRTC is missing or switched off. */
export function createPeer() {
  const peer = new RTCPeerConnection({ iceServers: [] });
  const pipe = peer.createDataChannel("", { negotiated: true, id: 0, ordered: false, maxRetransmits: 0 });
  pipe.binaryType = "arraybuffer";
  return { peer, pipe };
}

/**
 * The host learns the page's address from its first check, so no candidate is waited for.
 * @param {RTCPeerConnection} peer
 * @param {import("./host.js").Host} host
 */
export async function introduce(peer, host) {
  const offer = await peer.createOffer();
  await peer.setLocalDescription(offer);
  const [, fingerprint] = /^a=fingerprint:sha-256 (\S+)/im.exec(offer.sdp || "") || [];
  const [, mid] = /^a=mid:(\S+)/m.exec(offer.sdp || "") || [];
  await peer.setRemoteDescription({ type: "answer", sdp: describe(await host.openChannel(fingerprint), mid) });
}

/**
 * @param {Answer} answer
 * @param {string} mid
 */
function describe({ ufrag, password, fingerprint, address, port }, mid) {
  const lines = [
    "v=0",
    "o=- 1 1 IN IP4 0.0.0.0",
    "s=-",
    "t=0 0",
    "a=ice-lite",
    `a=group:BUNDLE ${mid}`,
    "m=application 9 UDP/DTLS/SCTP webrtc-datachannel",
    "c=IN IP4 0.0.0.0",
    `a=mid:${mid}`,
    `a=ice-ufrag:${ufrag}`,
    `a=ice-pwd:${password}`,
    `a=fingerprint:sha-256 ${fingerprint}`,
    // The host starts the handshake, because under loss a browser backs off for seconds.
    "a=setup:active",
    "a=sctp-port:5000",
    `a=max-message-size:${LONGEST_MESSAGE}`,
    `a=candidate:1 1 udp 2130706431 ${address} ${port} typ host`,
    "a=end-of-candidates",
  ];
  return lines.map((line) => `${line}\r\n`).join("");
}

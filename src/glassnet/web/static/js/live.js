/** The frame socket. Components ask for feeds; the server answers with binary frames as credit allows. */

import { onUnmounted, watch } from "vue";
import { reload } from "./reloading.js";

const ACK_EVERY = 5;
/** @type {Record<string, new (buffer: ArrayBuffer, offset: number, length: number) => ArrayLike<number>>} */
const ARRAYS = { B: Uint8Array, b: Int8Array, H: Uint16Array, f: Float32Array }; // by NumPy's letters

/** @type {Map<string, {ask: object, receive: (data: any) => void}>} */
const subscriptions = new Map();
/** @type {WebSocket | undefined} */
let socket;
let lastId = 0;
let unacknowledged = 0;
let askingSoon = false;

/** Open the socket to a workbench, and keep it open. @param {string} bench */
export function connect(bench) {
  const opened = new WebSocket(`${location.origin.replace(/^http/, "ws")}/frames/${bench}`);
  socket = opened;
  unacknowledged = 0;
  opened.binaryType = "arraybuffer";
  opened.onopen = sendAsks;
  opened.onmessage = (event) => receive(event.data);
  opened.onclose = (event) => {
    if (event.code === 4404)
      reload(); // the server no longer holds the run: reopen its last save
    else setTimeout(() => connect(bench), 1000);
  };
}

/** @param {object} message */
function send(message) {
  if (socket?.readyState === WebSocket.OPEN) socket.send(JSON.stringify(message));
}

function sendAsks() {
  askingSoon = false;
  send({ watch: Object.fromEntries([...subscriptions].map(([id, { ask }]) => [id, ask])) });
}

function askSoon() {
  if (!askingSoon) setTimeout(sendAsks);
  askingSoon = true;
}

/** A frame is the length of a JSON text, that text, then the arrays that it points at. @param {ArrayBuffer} buffer */
function receive(buffer) {
  const start = 4 + new DataView(buffer).getUint32(0, true);
  const text = new TextDecoder().decode(new Uint8Array(buffer, 4, start - 4));
  const frame = JSON.parse(text, (_, value) => {
    if (!value?.$array) return value;
    const [kind, offset, length] = value.$array;
    return new ARRAYS[kind](buffer, start + offset, length);
  });
  for (const [id, data] of Object.entries(frame)) subscriptions.get(id)?.receive(data);
  // Credit returns only once the browser paints, so a hidden or stalled page gets no more frames.
  if (++unacknowledged === ACK_EVERY) {
    unacknowledged = 0;
    requestAnimationFrame(() => send({ ack: ACK_EVERY }));
  }
}

/**
 * Receive a feed while the calling component is mounted.
 * @param {() => ({feed: string} & Record<string, unknown>) | null} asking the feed and its options; null for none
 * @param {(data: any) => void} receive
 */
export function useFeed(asking, receive) {
  const id = String(++lastId);
  watch(
    () => JSON.stringify(asking()),
    (text) => {
      const ask = JSON.parse(text);
      if (ask) subscriptions.set(id, { ask, receive });
      else subscriptions.delete(id);
      askSoon();
    },
    { immediate: true },
  );
  onUnmounted(() => {
    subscriptions.delete(id);
    askSoon();
  });
}

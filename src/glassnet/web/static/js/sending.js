/** Posting files to a component's address on the server. The other end is web/transfers.py. */

import { computed, ref } from "vue";

/** @typedef {{ bytes: number, files: number }} Limits */

export const senderProps = /** @type {const} */ ({
  address: { type: String, required: true },
  limits: { type: /** @type {import("vue").PropType<Limits>} */ (Object), required: true },
});

/** @param {File[]} files */
const namesOf = (files) => files[0].name + (files.length > 1 ? ` and ${files.length - 1} more` : "");

/** Why the server would refuse these files unread, if it would. @param {File[]} files @param {Limits} limits */
function tooMuch(files, limits) {
  const bytes = files.reduce((sum, file) => sum + file.size, 0);
  const twice = files.find((file, at) => files.findIndex((other) => other.name === file.name) < at);
  if (files.length > limits.files) return `These are ${files.length} files. Choose up to ${limits.files} at a time.`;
  if (twice) return `Two files are called ${twice.name}. Rename one.`;
  if (bytes <= limits.bytes) return "";
  return `${namesOf(files)}: ${Math.ceil(bytes / 1e5) / 10} MB is more than the ${limits.bytes / 1e6} MB that this server takes. Use a smaller file, or the command line.`;
}

/** @param {{ address: string, limits: Limits }} props */
export function useSender(props) {
  const sending = ref("");
  const share = ref(0);
  const error = ref("");
  const busy = computed(() => sending.value && `${share.value < 1 ? "Sending" : "Reading"} ${sending.value}…`);

  /** Resolves to whether the server took the files. @param {File[]} files */
  async function send(files) {
    if (sending.value) return false;
    error.value = tooMuch(files, props.limits);
    if (error.value) return false;
    sending.value = namesOf(files);
    share.value = 0;
    const form = new FormData();
    for (const file of files) form.append("file", file);
    const request = new XMLHttpRequest(); // unlike fetch, it reports progress
    request.open("POST", props.address);
    request.responseType = "json";
    request.upload.onprogress = (event) => (share.value = event.loaded / event.total);
    await new Promise((resolve) => {
      request.onloadend = resolve;
      request.send(form);
    });
    const failed = request.status
      ? "could not be taken by the server"
      : "did not arrive. Check that it is a file, and the connection";
    if (request.status !== 204) error.value = request.response?.error ?? `${sending.value} ${failed}.`;
    sending.value = "";
    return !error.value;
  }
  return { send, busy, share, error };
}

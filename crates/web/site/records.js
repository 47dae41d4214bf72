// The simulation's view of the stored worlds, which the page keeps for it in `storage.js`.
// `src/viewer/session/backup/browser/record.rs` is the other side.

import { offerFile } from "./host.js";

let listed = [];

export function offerRecords(records) {
  listed = records.map(({ key, cells, checkpoint, time, ...rest }) => {
    const checkpointPath = checkpoint && `${key}/checkpoint`;
    if (cells) offerFile(key, new Blob([cells]));
    if (checkpoint) offerFile(checkpointPath, new Blob([checkpoint]));
    return JSON.stringify({ ...rest, key, checkpoint: checkpointPath, age: Math.max(0, Date.now() - time) || 0 });
  });
}

export function listRecords() {
  return listed;
}

/** `randomUUID` would need a secure address. */
export function randomName() {
  return crypto.getRandomValues(new Uint32Array(4)).join("-");
}

export function newKey() {
  return `unsaved/${randomName()}`;
}

const store = (key, fields) => postMessage({ type: "store", key, fields });

export function storeStart(key, description, cells, link) {
  store(key, { ...JSON.parse(description), cells, link, checkpoint: undefined, time: Date.now() });
}

export function storeDescription(key, description) {
  store(key, JSON.parse(description));
}

export function storeCheckpoint(key, checkpoint) {
  store(key, { checkpoint });
}

export function removeRecord(key) {
  postMessage({ type: "remove", key });
}

export function releaseRecord(key) {
  postMessage({ type: "release", key });
}

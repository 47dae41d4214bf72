// What the program asks of a browser in place of an operating system. `crates/core/src/platform/browser` is the
// other side. It runs in the page and in its workers, which have to ask the page for some of it.

import { showCrash as coverWithCrash } from "./cover.js";

const IS_WORKER = typeof document === "undefined";

export function showCrash(cause) {
  if (IS_WORKER) postMessage({ type: "crash", cause });
  else coverWithCrash(cause);
}

const offered = new Map();

/** Lets the program open a file by a path, in place of any other file there. */
export function offerFile(path, file) {
  offered.set(path, file);
}

export function offeredFile(path) {
  return offered.get(path);
}

/** Only a worker is offered files. */
export function readPart(file, start, end) {
  return new Uint8Array(new FileReaderSync().readAsArrayBuffer(file.slice(start, end)));
}

/** A file that is being written. */
export class Draft {
  parts = [];

  add(bytes) {
    this.parts.push(new Blob([bytes]));
  }

  finish() {
    return new Blob(this.parts, { type: "application/octet-stream" });
  }
}

export function download(name, file) {
  if (IS_WORKER) return postMessage({ type: "download", name, file });
  const link = document.createElement("a");
  link.download = name;
  link.href = URL.createObjectURL(file);
  link.click();
  // Nothing says when the browser has finished with it.
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

/** A worker's copy of the page's local storage. */
export const texts = new Map();

export function storedText(key) {
  return IS_WORKER ? texts.get(key) : localStorage.getItem(key);
}

export function storeText(key, text) {
  if (IS_WORKER) {
    texts.set(key, text);
    postMessage({ type: "text", key, text });
  } else if (text === undefined) {
    localStorage.removeItem(key);
  } else {
    localStorage.setItem(key, text);
  }
}

let copy;

/** Those of a WebGPU canvas, once all the work that was submitted before is done. */
export function readPixels(canvas) {
  const { width, height } = canvas;
  copy ??= new OffscreenCanvas(1, 1).getContext("2d", { willReadFrequently: true });
  Object.assign(copy.canvas, { width, height });
  copy.drawImage(canvas, 0, 0);
  return new Uint8Array(copy.getImageData(0, 0, width, height).data.buffer);
}

// What the program asks of a browser in place of an operating system. `src/platform/browser` is the other side.

export { showCrash } from "./cover.js";

// A message, unlike a timer, is not held back for 4 ms.
const channel = new MessageChannel();
const waiting = [];
channel.port1.onmessage = () => waiting.shift()();

/** Resolves once the browser has had a turn. */
export function nextTask() {
  channel.port2.postMessage(null);
  return new Promise((resolve) => waiting.push(resolve));
}

/** A wait that ends when `end` is called, or after so many milliseconds if they are given. */
export class Wait {
  constructor(milliseconds) {
    this.promise = new Promise((resolve) => (this.resolve = resolve));
    if (milliseconds !== undefined) this.timer = setTimeout(this.resolve, milliseconds);
  }

  end() {
    clearTimeout(this.timer);
    this.resolve();
  }
}

/** wgpu knows only an adapter's description, which most browsers leave empty. */
export async function adapterName() {
  const { info } = await navigator.gpu.requestAdapter({ powerPreference: "high-performance" });
  return info.description || `${info.vendor} ${info.architecture}`.trim() || "An unnamed GPU";
}

const offered = new Map();

/** Lets the program open a file by a path, in place of any other file there. */
export function offerFile(path, file) {
  offered.set(path, file);
}

export function offeredFile(path) {
  return offered.get(path);
}

export async function readPart(file, start, end) {
  return new Uint8Array(await file.slice(start, end).arrayBuffer());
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
  const link = document.createElement("a");
  link.download = name;
  link.href = URL.createObjectURL(file);
  link.click();
  // Nothing says when the browser has finished with it.
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

export function storedText(key) {
  return localStorage.getItem(key);
}

export function storeText(key, text) {
  if (text === undefined) localStorage.removeItem(key);
  else localStorage.setItem(key, text);
}

// How a worker waits. `crates/core/src/platform/browser/waiting.rs` is the other side.

const HAS_JSPI = "Suspending" in WebAssembly;
/** A timer that is set for longer goes off at once. */
const LONGEST_TIMER = 2 ** 31 - 1;

let endWait = () => {};
let hasBeenWoken = false;

const nextWake = () => new Promise((resolve) => (endWait = resolve));

export function wake() {
  hasBeenWoken = true;
  endWait();
}

export function canSuspend() {
  return HAS_JSPI;
}

function refuse() {
  throw new Error("this browser cannot wait for a callback");
}

export const suspend = HAS_JSPI ? new WebAssembly.Suspending(nextWake) : refuse;

/** Calls one of the module's own exports, which may suspend. */
export async function call(exported) {
  return HAS_JSPI ? WebAssembly.promising(exported)() : exported();
}

let channel;

/** Lets the browser deliver what it has, and then waits so long, unless there has been a `wake` since the last sleep. */
export async function sleep(milliseconds) {
  if (hasBeenWoken || milliseconds <= 0) {
    // A message, unlike a timer, is not held back for 4 ms.
    channel ??= new MessageChannel();
    channel.port2.postMessage(null);
    await new Promise((resolve) => (channel.port1.onmessage = resolve));
  } else {
    const timer = milliseconds < LONGEST_TIMER ? setTimeout(wake, Math.ceil(milliseconds)) : undefined;
    await nextWake();
    clearTimeout(timer);
  }
  hasBeenWoken = false;
}

// The messages that the simulation has yet to read. `src/viewer/worker/web/server.rs` is the other side.

import { FlagWatcher } from "./flag.js";

const queue = [];
const [work, stop] = [new FlagWatcher(), new FlagWatcher()];

export function receive(envelope) {
  queue.push(envelope);
  work.watch(envelope.workFlag);
  stop.watch(envelope.stopFlag);
}

export function nextMessage() {
  work.postpone();
  stop.postpone();
  return queue.shift()?.message;
}

export function isWorkOnItsWay() {
  return queue.some(({ isWork }) => isWork) || work.isRaised;
}

export function isStopOnItsWay() {
  return queue.some(({ isStop }) => isStop) || stop.isRaised;
}

export function reply(message) {
  postMessage({ type: "message", message }, [message.buffer]);
}

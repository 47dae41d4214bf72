// The page's end of the simulation's worker. `src/viewer/worker/web/client.rs` writes and reads its messages.

import { Flag } from "./flag.js";

export class Simulation {
  #worker = new Worker(new URL("simulation-worker.js", import.meta.url), { type: "module" });
  #work = new Flag();
  #stop = new Flag();

  /** `start` is for `simulation-worker.js`. `handlers` has a function for each type of message that comes back. */
  constructor(start, handlers) {
    this.#worker.onmessage = ({ data }) => handlers[data.type](data);
    this.#worker.onerror = (event) => handlers.crash({ cause: event.message ?? "its worker could not be loaded" });
    this.#worker.postMessage({ type: "start", ...start });
  }

  send(message, isWork, isStop) {
    if (isWork) this.#work.raise();
    if (isStop) this.#stop.raise();
    const [workFlag, stopFlag] = [this.#work.address, this.#stop.address];
    this.#worker.postMessage({ type: "message", message, isWork, isStop, workFlag, stopFlag }, [message.buffer]);
  }

  offerFile(path, file) {
    this.#worker.postMessage({ type: "file", path, file });
  }

  /** While it rests it does nothing at all. */
  rest(isResting) {
    this.#worker.postMessage({ type: "rest", isResting });
  }

  terminate() {
    this.#worker.onmessage = null;
    this.#worker.terminate();
  }
}

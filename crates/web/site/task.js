// Work beside the simulation, in a worker of its own. `src/viewer/session/task/web_worker.rs` is the other side.

const BETWEEN_REPORTS = 50;

let module;

/** Gives tasks the compiled program. */
export function prepareTasks(compiled) {
  module = compiled;
}

export class Task {
  done = 0n;
  #worker = new Worker(new URL("task-worker.js", import.meta.url), { type: "module" });
  #outcome;
  #failure;

  constructor(name, work) {
    this.#worker.onerror = (event) => {
      event.preventDefault();
      this.#failure ??= event.message ?? "its script could not be loaded";
    };
    this.#worker.onmessage = ({ data }) => {
      if (data.type === "progress") this.done = data.done;
      if (data.type === "outcome") this.#outcome = data.outcome;
      if (data.type === "crash") this.#failure ??= data.cause;
    };
    this.#worker.postMessage({ module, name, work }, [work.buffer]);
  }

  outcome() {
    if (this.#failure) throw new Error(this.#failure);
    return this.#outcome;
  }

  cancel() {
    this.#worker.terminate();
  }
}

let reportedAt = 0;

export function reportProgress(done) {
  if (performance.now() - reportedAt < BETWEEN_REPORTS) return;
  reportedAt = performance.now();
  postMessage({ type: "progress", done });
}

/** Does some work at once if it has not been done lately, and otherwise soon. */
export class Throttle {
  #work;
  #interval;
  #doneAt = -Infinity;
  #timer;

  constructor(milliseconds, work) {
    this.#interval = milliseconds;
    this.#work = work;
  }

  get isWaiting() {
    return this.#timer !== undefined;
  }

  request() {
    const wait = this.#doneAt + this.#interval - performance.now();
    if (wait <= 0) this.now();
    else this.#timer ??= setTimeout(() => this.now(), wait);
  }

  now() {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    this.#doneAt = performance.now();
    this.#work();
  }
}

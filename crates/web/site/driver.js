// Starts the viewer and its worker, gives the viewer its turns, and starts both afresh if a device is lost.

import { Failure, showCrash, showFailure } from "./cover.js";
import { download, storeText } from "./host.js";
import { Page } from "./page.js";
import { Simulation } from "./simulation.js";

/** How often the viewer hears from its simulation in a tab that is out of sight. */
const HIDDEN_FRAME = 250;
/** A timer that is set for longer goes off at once. */
const LONGEST_TIMER = 2 ** 31 - 1;
/** What the engines have measured. */
const CACHE = /^torus-life\/[^/]*\.json$/;
/** A world that costs nothing, for stored tabs to take the place of. */
const EMPTY = "#v=1&soup=0&size=16";

/** For a visitor who comes with nothing. A phone can run it too. */
function freshSoup(runs) {
  return `#v=1&soup=0.5&seed=${Math.floor(Math.random() * 1e9)}&size=2048${runs ? "&run" : ""}`;
}

export class Driver {
  #page;
  #program;
  #module;
  #viewer;
  #simulation;
  #mayUseGpu = true;
  #hasDrawn = false;
  #isEnding = false;
  #isResting = false;
  #frame;
  #timer;

  constructor({ program, module }) {
    this.#program = program;
    this.#module = module;
    this.#page = new Page(this);
  }

  async start() {
    await this.#page.storage?.open();
    this.#page.link ||= freshSoup(!this.#page.isEmbedded);
    this.#open();
  }

  /** There is a `loss` if the GPU was lost. Otherwise it was WebGL's context. */
  restart(loss, hasKeptEdits) {
    this.#close();
    this.#page.replaceCanvas();
    this.#mayUseGpu &&= !loss;
    const cause = loss ? `${loss}, so the cells are now computed on the CPU` : "the browser reset its graphics";
    const edits = hasKeptEdits ? "" : " The latest edits are lost.";
    this.#page.send({ type: "warning", text: `${cause}. Undo starts from here.${edits}` });
    this.#open();
  }

  offerFile(path, file) {
    this.#simulation?.offerFile(path, file);
  }

  rest(isResting) {
    this.#isResting = isResting;
    this.#simulation?.rest(isResting);
  }

  requestTurn() {
    if (this.#frame !== undefined) return;
    clearTimeout(this.#timer);
    this.#frame = requestAnimationFrame(() => this.#takeTurn());
    this.#timer = setTimeout(() => this.#takeTurn(), HIDDEN_FRAME);
  }

  #open() {
    const page = this.#page;
    const records = page.storage?.takeRecords() ?? [];
    const start = { module: this.#module, records, storedTexts: this.#cache(), mayUseGpu: this.#mayUseGpu };
    this.#simulation = new Simulation(start, this.#handlers());
    this.#simulation.rest(this.#isResting);
    this.#isEnding = false;
    if (records.some(({ bookmark }) => bookmark)) [page.link, page.isPlain] = [EMPTY, false];
    page.canvas.addEventListener("webglcontextlost", () => this.requestTurn());
    try {
      this.#viewer = new this.#program.Viewer(page, this.#simulation);
    } catch (error) {
      const advice = "Turn on graphics acceleration in the browser's settings, or use the desktop program.";
      this.#fail(new Failure("This browser has no WebGL2 to draw with", error.message, advice));
    }
  }

  #handlers() {
    const page = this.#page;
    return {
      message: ({ message }) => {
        this.#guarded(() => this.#viewer.hear(message));
        this.requestTurn();
      },
      gpu: ({ name, lack }) => {
        const text = name ? `WebGPU is at hand, on ${name}` : `${lack}, so the cells are computed on the CPU`;
        if (!page.isEmbedded) page.send({ type: "info", text });
      },
      store: ({ key, fields }) => page.storage.store(key, fields),
      remove: ({ key }) => page.storage.remove(key),
      release: ({ key }) => page.storage.release(key),
      download: ({ name, file }) => download(name, file),
      text: ({ key, text }) => {
        try {
          if (!page.isEmbedded) storeText(key, text);
        } catch {
          // It is only a cache.
        }
      },
      crash: ({ cause }) => this.#fail(new Error(cause)),
    };
  }

  #cache() {
    try {
      return Object.entries(localStorage).filter(([key]) => CACHE.test(key));
    } catch {
      return [];
    }
  }

  #takeTurn() {
    cancelAnimationFrame(this.#frame);
    clearTimeout(this.#timer);
    this.#frame = undefined;
    if (!this.#viewer || this.#isEnding) return;
    if (this.#page.canvas.getContext("webgl2").isContextLost()) return this.#end();
    const wait = this.#guarded(() => this.#viewer.takeTurn());
    this.#hasDrawn ||= document.getElementById("cover").hidden;
    if (wait === 0) this.requestTurn();
    else if (wait < LONGEST_TIMER && this.#frame === undefined) {
      this.#timer = setTimeout(() => this.requestTurn(), wait);
    }
  }

  /** The worker stores its worlds, and the viewer then asks for a `restart`. */
  #end() {
    if (this.#isEnding) return;
    this.#isEnding = true;
    this.#viewer?.end();
  }

  #guarded(work) {
    try {
      return work();
    } catch (error) {
      if (!this.#isEnding && this.#page.canvas.getContext("webgl2").isContextLost()) return this.#end();
      this.#fail(error);
    }
  }

  #close() {
    this.#page.stopListening();
    this.#simulation.terminate();
    this.#viewer?.free();
    this.#viewer = undefined;
  }

  #fail(error) {
    // After a panic the viewer cannot even be freed.
    this.#viewer = undefined;
    this.#close();
    const wayOut = !this.#page.isEmbedded && { text: "Start on a new soup", address: freshSoup(true) };
    if (error instanceof Failure) showFailure(error);
    else if (this.#hasDrawn) showCrash(error.message, wayOut);
    else showFailure(new Failure("torus-life cannot start", error.message, "", wayOut));
  }
}

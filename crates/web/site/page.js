// The page, as the viewer sees it. `src/viewer/page/host.rs` is the other side.

import { uncover } from "./cover.js";
import { listenToKeys, listenToPointers, listenToTransfers, sendFile } from "./input.js";

/** How often the viewer hears from its simulation in a tab that is out of sight. */
const HIDDEN_FRAME = 250;

export class Page {
  canvas = document.getElementById("cells");
  isEmbedded = document.body.classList.contains("embedded");
  hasStarted = false;
  /** Whether leaving now would lose something. */
  guardsLeaving = false;
  /** Whether every edit was stored, once the viewer has failed. */
  hasKeptEdits;

  #typing = document.getElementById("typing");
  #play = document.getElementById("play");
  #notice = document.getElementById("notice");
  #send;
  #shownFragment = location.hash;
  #device;

  get fragment() {
    return location.hash;
  }

  get isHidden() {
    return document.hidden;
  }

  get scale() {
    return devicePixelRatio;
  }

  get width() {
    return Math.round(this.canvas.getBoundingClientRect().width * devicePixelRatio);
  }

  get height() {
    return Math.round(this.canvas.getBoundingClientRect().height * devicePixelRatio);
  }

  listen(receive) {
    const send = (event) => receive(JSON.stringify(event));
    this.#send = send;
    listenToKeys(send, this.#typing);
    listenToPointers(send, this.canvas, this.isEmbedded);
    if (!this.isEmbedded) listenToTransfers(send);

    const changed = () => send({ type: "change" });
    new ResizeObserver(changed).observe(this.canvas);
    document.addEventListener("visibilitychange", changed);
    const watchScale = () => {
      matchMedia(`(resolution: ${devicePixelRatio}dppx)`).addEventListener("change", watchScale, { once: true });
      changed();
    };
    watchScale();

    this.#play?.addEventListener("click", () => send({ type: "play" }));
    window.addEventListener("hashchange", () => {
      if (location.hash) send({ type: "fragment", text: location.hash });
      // The address changes once the link has opened, which it may never do.
      this.showFragment(this.#shownFragment);
    });
    window.addEventListener("beforeunload", (event) => this.guardsLeaving && event.preventDefault());
    this.hasStarted = true;
  }

  nextFrame() {
    return new Promise((resolve) => {
      const timer = setTimeout(resolve, HIDDEN_FRAME);
      requestAnimationFrame(() => resolve(clearTimeout(timer)));
    });
  }

  /** Called once the picture that goes with the title has been drawn. */
  showTitle(title, isRunning) {
    uncover();
    if (!this.#device) this.#watchDevice();
    document.title = title;
    this.#play?.setAttribute("aria-label", isRunning ? "Pause" : "Run");
  }

  showFragment(fragment) {
    this.#shownFragment = fragment;
    const address = new URL(location.href);
    address.hash = fragment;
    history.replaceState(null, "", address);
  }

  showNotice(text) {
    if (this.#notice.textContent !== text) this.#notice.textContent = text;
  }

  showCursor(name) {
    this.canvas.style.cursor = name;
  }

  showKeyboard(isWanted) {
    if (isWanted) this.#typing?.focus({ preventScroll: true });
    else this.#typing?.blur();
  }

  async readClipboard() {
    return navigator.clipboard.readText();
  }

  copy(text) {
    navigator.clipboard.writeText(text).catch((error) => this.#complain("nothing was copied", error));
  }

  /** The whole address of one of the site's pages. */
  address(page) {
    return new URL(page, location.href).href;
  }

  openInNewTab(address) {
    window.open(address, "_blank", "noopener");
  }

  pickFile() {
    const picker = document.createElement("input");
    picker.type = "file";
    picker.onchange = () => sendFile(this.#send, picker.files[0]);
    picker.click();
  }

  toggleFullScreen() {
    const toggle = async () =>
      document.fullscreenElement ? document.exitFullscreen() : document.documentElement.requestFullscreen();
    toggle().catch((error) => this.#complain("the browser refused the full screen", error));
  }

  /** A paused viewer would sleep through its loss. */
  #watchDevice() {
    this.#device = this.canvas.getContext("webgpu").getConfiguration()?.device;
    this.#device?.lost.then(() => this.#send({ type: "change" }));
  }

  #complain(what, error) {
    this.#send({ type: "error", text: `${what}: ${error.message}` });
  }
}

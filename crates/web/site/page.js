// The page, as the viewer sees it. `src/viewer/page/host.rs` is the other side.

import { copy, readClipboard } from "./clipboard.js";
import { uncover } from "./cover.js";
import { listenToKeys, listenToPointers, listenToTransfers } from "./input.js";
import { Storage } from "./storage.js";
import { Throttle } from "./throttle.js";

/** Safari allows a page 100 changes of its address in 30 seconds. */
const BETWEEN_ADDRESSES = 310;

const element = (id) => document.getElementById(id);

export class Page {
  canvas = element("cells");
  isEmbedded = document.body.classList.contains("embedded");
  isTouch = matchMedia("(pointer: coarse)").matches;
  isInView = true;
  /** What the viewer starts on. */
  link = location.hash;
  isPlain = !location.hash;
  fields = [];
  /** An embedded page stores nothing. */
  storage = this.isEmbedded ? undefined : new Storage(this.#showWork.bind(this), this.#warnOfStorage.bind(this));

  #stage = element("stage");
  #typing = element("typing");
  #driver;
  #receive;
  /** Notices that came before the viewer listened. */
  #early = [];
  #fragment = location.hash.slice(1);
  #addressWriter = new Throttle(BETWEEN_ADDRESSES, () => this.#writeAddress());
  #work = { hasUnsaved: false, hasUnstored: false, isSettled: false };
  #hasWarnedOfStorage = false;

  /** `driver` is that of `viewer.js`. */
  constructor(driver) {
    this.#driver = driver;
    const send = (event) => this.send(event);
    listenToKeys(send, this.#typing);
    listenToPointers(send, this.#stage, this.isEmbedded, (x, y) => this.#raiseKeyboardAt(x, y));
    this.#watchSize();
    if (this.isEmbedded) {
      this.#beAGuest();
    } else {
      listenToTransfers(send, (files) => this.#openFiles(files));
      window.addEventListener("beforeunload", (event) => this.#wouldLoseWork && event.preventDefault());
    }
    window.addEventListener("hashchange", ({ newURL }) => {
      if (!this.#receive) return location.reload();
      // The page may have written its own address since.
      const { hash } = new URL(newURL);
      if (hash) send({ type: "fragment", text: hash });
      if (this.isEmbedded) return (this.link = hash || this.link);
      // The address changes once the link has opened, which it may never do.
      this.#addressWriter.now();
    });
  }

  get theme() {
    return this.storage?.list.theme;
  }

  get isHidden() {
    return document.hidden || !this.isInView;
  }

  get scale() {
    return devicePixelRatio;
  }

  get width() {
    return Math.round(this.#stage.getBoundingClientRect().width * devicePixelRatio);
  }

  get height() {
    return Math.round(this.#stage.getBoundingClientRect().height * devicePixelRatio);
  }

  /** Returns whether the viewer has a use for it. */
  send(event) {
    this.#driver.requestTurn();
    if (!this.#receive && ["info", "warning"].includes(event.type)) this.#early.push(event);
    return this.#receive?.(JSON.stringify(event)) ?? false;
  }

  listen(receive) {
    this.#receive = receive;
    for (const event of this.#early.splice(0)) this.send(event);
    if (!this.isEmbedded) this.#addressWriter.now();
  }

  /** For a viewer that has ended. */
  stopListening() {
    this.#receive = undefined;
    this.#work.hasUnstored = false;
  }

  /** A canvas never gets a second context. */
  replaceCanvas() {
    const fresh = this.canvas.cloneNode();
    this.canvas.replaceWith(fresh);
    this.canvas = fresh;
  }

  restart(loss, hasKeptEdits) {
    // The viewer is in the middle of a call.
    queueMicrotask(() => this.#driver.restart(loss, hasKeptEdits));
  }

  keepTabs(keys, bookmarks, theme) {
    this.storage?.keepTabs({ theme, tabs: keys.map((key, place) => ({ key, bookmark: bookmarks[place] })) });
  }

  noteWork(hasUnsaved, hasUnstored, isSettled) {
    this.#work = { hasUnsaved, hasUnstored, isSettled };
    this.#showWork();
  }

  /** Called once the picture that goes with the title has been drawn. */
  showTitle(title, isRunning) {
    uncover();
    document.title = title;
    element("play")?.setAttribute("aria-label", isRunning ? "Pause" : "Run");
  }

  showFragment(fragment) {
    if (this.isEmbedded || fragment === this.#fragment) return;
    this.#fragment = fragment;
    this.#addressWriter.request();
  }

  showNotice(text) {
    if (element("notice").textContent !== text) element("notice").textContent = text;
  }

  showCursor(name) {
    this.#stage.style.cursor = name;
  }

  showKeyboard(isWanted) {
    if (isWanted) this.#typing?.focus({ preventScroll: true });
    else this.#typing?.blur();
  }

  readClipboard(type) {
    readClipboard((event) => this.send(event), type);
  }

  copy(text, notice) {
    copy((event) => this.send(event), text, notice);
  }

  /** The whole address of one of the site's pages. */
  address(page) {
    return new URL(page, location.href).href;
  }

  openInNewTab(address) {
    window.open(address, "_blank", "noopener");
  }

  pickFile(isToPlace) {
    const picker = document.createElement("input");
    picker.type = "file";
    picker.multiple = !isToPlace;
    picker.onchange = () => this.#openFiles([...picker.files], isToPlace);
    picker.click();
  }

  async toggleFullScreen() {
    try {
      await (document.fullscreenElement ? document.exitFullscreen() : document.documentElement.requestFullscreen());
    } catch {
      this.send({ type: "error", text: "the browser refused the full screen" });
    }
  }

  get #wouldLoseWork() {
    const { hasUnsaved, hasUnstored } = this.#work;
    return hasUnstored || (hasUnsaved && !(this.storage.hasRecords && this.storage.isLasting));
  }

  /** A script can tell from this when a reload would bring everything back. */
  #showWork() {
    const { hasUnstored, isSettled } = this.#work;
    const isStored = isSettled && !hasUnstored && this.storage?.isIdle && !this.#addressWriter.isWaiting;
    document.body.toggleAttribute("data-stored", Boolean(isStored));
  }

  #warnOfStorage(error) {
    if (this.#hasWarnedOfStorage) return;
    this.#hasWarnedOfStorage = true;
    const cause = error?.message || error?.name || "it is full";
    this.send({ type: "warning", text: `a reload will not bring everything back: the browser's storage: ${cause}` });
  }

  #writeAddress() {
    const address = new URL(location.href);
    address.hash = this.#fragment;
    history.replaceState({ list: this.storage.listName }, "", address);
    this.#showWork();
  }

  #openFiles(files, isToPlace = false) {
    for (const file of files) this.#driver.offerFile(file.name, file);
    return this.send({ type: "files", paths: files.map((file) => file.name), isToPlace });
  }

  /** A phone shows its keyboard only for a field that gains the focus during a tap. */
  #raiseKeyboardAt(x, y) {
    for (let start = 0; start < this.fields.length; start += 4) {
      const [left, top, right, bottom] = this.fields.slice(start, start + 4);
      if (left <= x && x <= right && top <= y && y <= bottom) {
        this.showKeyboard(false);
        this.showKeyboard(true);
      }
    }
  }

  #watchSize() {
    const changed = () => this.send({ type: "change" });
    new ResizeObserver(changed).observe(this.#stage);
    document.addEventListener("visibilitychange", changed);
    const watchScale = () => {
      matchMedia(`(resolution: ${devicePixelRatio}dppx)`).addEventListener("change", watchScale, { once: true });
      changed();
    };
    watchScale();
    if (this.isEmbedded) return;
    // A phone's keyboard covers the page without making it any smaller.
    visualViewport.addEventListener("resize", () => {
      this.#stage.style.maxHeight = `${Math.round(visualViewport.height * visualViewport.scale)}px`;
    });
  }

  #beAGuest() {
    element("play").onclick = () => this.send({ type: "play" });
    element("step").onclick = () => this.send({ type: "step" });
    element("again").onclick = () => this.send({ type: "open", text: this.link });
    element("whole").onclick = () => this.openInNewTab(this.address(`./${this.link}`));
    const restIfHidden = () => {
      this.#driver.rest(this.isHidden);
      this.send({ type: "change" });
    };
    document.addEventListener("visibilitychange", restIfHidden);
    new IntersectionObserver((entries) => {
      this.isInView = entries.at(-1).isIntersecting;
      restIfHidden();
    }).observe(this.#stage);
  }
}

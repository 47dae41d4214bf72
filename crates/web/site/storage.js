// All that a page keeps, so that it can come back as it was: a record of each world, and a list of its tabs.
// It holds a lock on each of its own, so one that can be locked has been left behind.

import * as database from "./database.js";
import { RELOAD_TIMEOUT, claimList, pruneLists, readList, writeList } from "./tab-lists.js";
import { Throttle } from "./throttle.js";

export class Storage {
  /** That of this page's list, if the browser lets it have one. */
  listName;
  list = { tabs: [] };
  /** Whether the browser has promised not to clear it. In a private window it never does. */
  isLasting = false;

  /** This page's records, which outlive its worker even if they cannot be stored. */
  #records = new Map();
  #locks = new Map();
  #orphans = [];
  #failed = new Set();
  #writes = Promise.resolve();
  #writesPending = 0;
  #listWriter = new Throttle(300, () => this.#writeList());
  #hasAskedToLast = false;
  #onChange;
  #onFailure;

  constructor(onChange, onFailure) {
    this.#onChange = onChange;
    this.#onFailure = onFailure;
    // A phone ends a page that is out of sight without a word.
    document.addEventListener("visibilitychange", () => this.#listWriter.now());
    window.addEventListener("pagehide", () => this.#listWriter.now());
    window.addEventListener("beforeunload", () => this.#listWriter.now());
  }

  /** Whether all that it has been given is stored. */
  get hasRecords() {
    return this.#writesPending === 0 && this.#failed.size === 0;
  }

  get isIdle() {
    return this.hasRecords && !this.#listWriter.isWaiting;
  }

  /** Takes over this page's tabs, and the edits that other pages have left behind. */
  async open() {
    try {
      this.listName = await claimList();
      this.list = readList(this.listName) ?? this.list;
      for (const { key } of this.list.tabs) await this.#take(key, RELOAD_TIMEOUT);
      const listed = await pruneLists();
      for (const key of await database.allKeys()) {
        if (!this.#records.has(key)) await this.#consider(key, listed.has(key));
      }
      this.isLasting = (await navigator.storage?.persisted?.()) ?? false;
    } catch (error) {
      this.#onFailure(error);
    }
  }

  /** For a worker that is starting. Edits that were left behind are offered only once. */
  takeRecords() {
    const tabs = this.list.tabs.filter(({ key }) => this.#records.has(key));
    return [...tabs, ...this.#orphans.splice(0)].map((entry) => ({ ...this.#records.get(entry.key), ...entry }));
  }

  keepTabs(list) {
    if (JSON.stringify(list) === JSON.stringify(this.list)) return;
    this.list = list;
    this.#listWriter.request();
  }

  store(key, fields) {
    const record = { ...this.#records.get(key), ...fields };
    this.#records.set(key, record);
    if (!this.#locks.has(key)) this.#locks.set(key, database.lock(key));
    if (!record.isSaved) this.#askToLast();
    const locked = this.#locks.get(key);
    this.#write(key, () => locked.then(() => database.put(key, record)));
  }

  remove(key) {
    this.#write(key, () => database.remove(key));
  }

  release(key) {
    const locked = this.#locks.get(key);
    this.#records.delete(key);
    this.#locks.delete(key);
    this.#write(key, async () => (await locked)?.());
  }

  async #take(key, milliseconds) {
    const release = await database.lock(key, milliseconds);
    const record = release && (await database.get(key));
    if (!record) return release?.();
    this.#records.set(key, record);
    this.#locks.set(key, Promise.resolve(release));
    return record;
  }

  /** One with no edits is wanted only while some page's list has it. */
  async #consider(key, isListed) {
    const record = await this.#take(key);
    if (!record) return;
    if (!record.isSaved || record.isDownloaded) return this.#orphans.push({ key });
    if (!isListed) this.remove(key);
    this.release(key);
  }

  #write(key, change) {
    this.#writesPending++;
    this.#onChange();
    this.#writes = this.#writes.then(async () => {
      try {
        await change();
        this.#failed.delete(key);
      } catch (error) {
        this.#failed.add(key);
        this.#onFailure(error);
      }
      this.#writesPending--;
      this.#listWriter.request();
      this.#onChange();
    });
  }

  #writeList() {
    try {
      // A bookmark means nothing in an earlier copy of its world.
      if (this.listName && this.list.tabs.length > 0 && this.hasRecords) writeList(this.listName, this.list);
    } catch (error) {
      this.#onFailure(error);
    }
    this.#onChange();
  }

  async #askToLast() {
    if (this.isLasting || this.#hasAskedToLast) return;
    this.#hasAskedToLast = true;
    this.isLasting = (await navigator.storage?.persist?.().catch(() => false)) ?? false;
  }
}

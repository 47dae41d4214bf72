// Each page's list of its tabs, in local storage, which can still be written while the page is closing.

import { HAS_LOCKS, lock } from "./database.js";
import { randomName } from "./records.js";

const PREFIX = "torus-life/tabs/";
const LAST_IN_THIS_BROWSER_TAB = "torus-life/page";
const MOST_LISTS = 20;
/** The page that this one replaces lets go of its locks at about the time that this one starts. */
export const RELOAD_TIMEOUT = 2000;

export function readList(name) {
  try {
    const list = JSON.parse(localStorage.getItem(name));
    return Array.isArray(list?.tabs) ? list : undefined;
  } catch {
    return undefined;
  }
}

export function writeList(name, list) {
  localStorage.setItem(name, JSON.stringify({ ...list, address: location.hash, time: Date.now() }));
}

/** The latest first. */
function allNames() {
  const names = Object.keys(localStorage).filter((name) => name.startsWith(PREFIX));
  const times = new Map(names.map((name) => [name, readList(name)?.time ?? 0]));
  return names.sort((one, other) => times.get(other) - times.get(one));
}

async function findList() {
  const last = sessionStorage.getItem(LAST_IN_THIS_BROWSER_TAB);
  const isTheLastAgain = !location.hash || location.hash === readList(last)?.address;
  // The history has it after a reload, Back, or a restart of a browser that reopens its own tabs.
  const own = history.state?.list ?? (isTheLastAgain ? last : null);
  if (own) return (await lock(own, RELOAD_TIMEOUT)) && own;
  if (location.hash || !HAS_LOCKS) return undefined;
  for (const name of allNames()) {
    if (await lock(name)) return name;
  }
  return undefined;
}

/** Locks the list that this page goes on with, or else a new one, and returns its name. */
export async function claimList() {
  let name = await findList();
  if (!name) {
    name = PREFIX + randomName();
    await lock(name);
  }
  sessionStorage.setItem(LAST_IN_THIS_BROWSER_TAB, name);
  return name;
}

/** Forgets the oldest lists, and returns the keys of the records that the rest have. */
export async function pruneLists() {
  for (const name of allNames().slice(MOST_LISTS)) {
    const release = await lock(name);
    if (release) localStorage.removeItem(name);
    release?.();
  }
  return new Set(allNames().flatMap((name) => readList(name)?.tabs.map(({ key }) => key) ?? []));
}

// The records of worlds in IndexedDB, and the locks by which pages keep out of each other's way.

const STORE = "unsaved";
/** Safari's private windows refuse a blob, so only a file that is too large to copy is stored as one. */
const LARGEST_BUFFER = 16 << 20;

let database;

function openDatabase() {
  return new Promise((resolve, reject) => {
    const request = indexedDB.open("torus-life", 1);
    request.onupgradeneeded = () => request.result.createObjectStore(STORE);
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
}

async function transact(mode, makeRequest) {
  database ??= openDatabase();
  const transaction = (await database).transaction(STORE, mode);
  const request = makeRequest(transaction.objectStore(STORE));
  return new Promise((resolve, reject) => {
    transaction.oncomplete = () => resolve(request.result);
    transaction.onabort = () => reject(transaction.error);
  });
}

export const allKeys = () => transact("readonly", (store) => store.getAllKeys());
export const get = (key) => transact("readonly", (store) => store.get(key));
export const remove = (key) => transact("readwrite", (store) => store.delete(key));

export async function put(key, record) {
  const storable = (file) => (file instanceof Blob && file.size <= LARGEST_BUFFER ? file.arrayBuffer() : file);
  const [cells, checkpoint] = await Promise.all([record.cells, record.checkpoint].map(storable));
  await transact("readwrite", (store) => store.put({ ...record, cells, checkpoint }, key));
}

/** Only a page with a secure address has them. */
export const HAS_LOCKS = "locks" in navigator;

/** Resolves to a function that gives the lock up, or to nothing if another page still has it after so long. */
export function lock(name, milliseconds) {
  if (!HAS_LOCKS) return Promise.resolve(() => {});
  const options = milliseconds ? { signal: AbortSignal.timeout(milliseconds) } : { ifAvailable: true };
  return new Promise((resolve) => {
    const hold = (held) => (held ? new Promise((release) => resolve(release)) : resolve());
    navigator.locks.request(name, options, hold).catch(() => resolve());
  });
}

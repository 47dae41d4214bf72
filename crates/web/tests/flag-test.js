// A worker that never returns to the browser until its flag is raised.

import { FlagWatcher } from "./flag.js";

self.onmessage = ({ data }) => {
  const watcher = new FlagWatcher();
  watcher.watch(data);
  const watchFor = (milliseconds) => {
    for (const end = performance.now() + milliseconds; performance.now() < end && !watcher.isRaised;);
    postMessage(watcher.isRaised);
  };
  watchFor(200);
  watchFor(20_000);
};

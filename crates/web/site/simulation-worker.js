// Runs the simulation. `simulation.js` is the page's end.

import { offerFile, showCrash, texts } from "./host.js";
import { receive } from "./inbox.js";
import { offerRecords } from "./records.js";
import { prepareTasks } from "./task.js";
import instantiate from "./torus-life.js";
import { call, sleep, wake } from "./waiting.js";
import { openGpu } from "./webgpu.js";

let isResting = false;

async function run({ module, records, storedTexts, mayUseGpu }) {
  offerRecords(records);
  for (const [key, text] of storedTexts) texts.set(key, text);
  prepareTasks(module);
  const { simulate } = await instantiate({ module_or_path: module });
  if (mayUseGpu) {
    const outcome = await openGpu(true).then(
      (name) => ({ name }),
      (error) => ({ lack: error.message }),
    );
    postMessage({ type: "gpu", ...outcome });
  }
  for (;;) await sleep(isResting ? Infinity : await call(simulate));
}

self.onmessage = ({ data }) => {
  if (data.type === "start") run(data).catch((error) => showCrash(error.message));
  if (data.type === "message") receive(data);
  if (data.type === "file") offerFile(data.path, data.file);
  if (data.type === "rest") isResting = data.isResting;
  wake();
};

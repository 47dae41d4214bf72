// Does one `Task`.

import { showCrash } from "./host.js";
import instantiate, { performTask } from "./torus-life.js";

self.onmessage = async ({ data: { module, name, work } }) => {
  try {
    await instantiate({ module_or_path: module });
    postMessage({ type: "outcome", outcome: performTask(name, work) });
  } catch (error) {
    showCrash(error.message);
  }
};

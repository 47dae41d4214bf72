// The page that tests the visitor's GPU.

import { showFailure, uncover } from "./cover.js";
import { load } from "./load.js";

const element = (id) => document.getElementById(id);

function showRunning(isRunning) {
  element("start").disabled = isRunning;
  element("cancel").hidden = !isRunning;
  element("progress").hidden = !isRunning;
}

function test(module) {
  const worker = new Worker(new URL("report-worker.js", import.meta.url), { type: "module" });
  const end = (text) => {
    worker.onmessage = null;
    worker.terminate();
    element("stage").textContent = text;
    showRunning(false);
  };
  const handlers = {
    stage: ({ text }) => {
      element("stage").textContent = `${text}…`;
      element("progress").removeAttribute("value");
    },
    progress: ({ share }) => (element("progress").value = share),
    report: ({ markdown, isWell }) => {
      element("result").textContent = markdown;
      element("result").hidden = element("copy").hidden = false;
      end(isWell ? "All is well." : "Something is wrong. Please post this report.");
    },
    crash: ({ cause }) => end(`The test could not be run: ${cause}`),
  };
  worker.onmessage = ({ data }) => handlers[data.type]?.(data);
  worker.onerror = (event) => handlers.crash({ cause: event.message ?? "its worker could not be loaded" });
  element("cancel").onclick = () => end("Cancelled.");
  element("result").hidden = element("copy").hidden = true;
  showRunning(true);
  // As `--inject-fault`, to see the check fail.
  worker.postMessage({ module, fault: new URLSearchParams(location.hash.slice(1)).get("inject-fault") });
}

async function copy() {
  try {
    await navigator.clipboard.writeText(element("result").textContent);
    element("stage").textContent = "Copied.";
  } catch (error) {
    element("stage").textContent = `Nothing was copied: ${error.message}`;
  }
}

load().then(([{ module }]) => {
  element("start").onclick = () => test(module);
  element("copy").onclick = copy;
  uncover();
}, showFailure);

// Runs `torus-life report` on the visitor's GPU.

import { showFailure, uncover } from "./cover.js";
import { load } from "./load.js";

const element = (id) => document.getElementById(id);

/** What the program reports to. `src/report/page.rs` is the other side. */
class Sheet {
  browser = navigator.userAgent;
  /** As `--inject-fault`, to see the check fail. */
  fault = new URLSearchParams(location.hash.slice(1)).get("inject-fault");

  showStage(text) {
    element("stage").textContent = `${text}…`;
    element("progress").removeAttribute("value");
  }

  showProgress(share) {
    element("progress").value = share;
  }

  showReport(markdown, isWell) {
    element("stage").textContent = isWell ? "All is well." : "Something is wrong. Please post this report.";
    element("result").textContent = markdown;
    element("result").hidden = false;
    element("copy").hidden = false;
  }
}

async function test(program) {
  element("start").disabled = true;
  element("progress").hidden = false;
  element("result").hidden = true;
  element("copy").hidden = true;
  try {
    await program.report(new Sheet());
  } catch (error) {
    element("stage").textContent = `The test could not be run: ${error.message}`;
  }
  element("progress").hidden = true;
  element("start").disabled = false;
}

async function copy() {
  try {
    await navigator.clipboard.writeText(element("result").textContent);
    element("stage").textContent = "Copied.";
  } catch (error) {
    element("stage").textContent = `Nothing was copied: ${error.message}`;
  }
}

load().then((program) => {
  element("start").onclick = () => test(program);
  element("copy").onclick = copy;
  uncover();
}, showFailure);

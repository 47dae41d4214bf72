// Runs `torus-life report` on the visitor's GPU. `src/report/page.rs` is the other side.

import instantiate from "./torus-life.js";
import { call } from "./waiting.js";
import { openGpu } from "./webgpu.js";

const BETWEEN_REPORTS = 50;

class ReportPage {
  browser = navigator.userAgent;
  #reportedAt = 0;

  constructor(fault) {
    this.fault = fault;
  }

  showStage(text) {
    postMessage({ type: "stage", text });
  }

  showProgress(share) {
    if (performance.now() - this.#reportedAt < BETWEEN_REPORTS) return;
    this.#reportedAt = performance.now();
    postMessage({ type: "progress", share });
  }

  showReport(markdown, isWell) {
    postMessage({ type: "report", markdown, isWell });
  }

  showFailure(cause) {
    postMessage({ type: "crash", cause });
  }
}

self.onmessage = async ({ data: { module, fault } }) => {
  self.reportPage = new ReportPage(fault);
  try {
    const { report } = await instantiate({ module_or_path: module });
    await openGpu(false);
    await call(report);
  } catch (error) {
    self.reportPage.showFailure(error.message);
  }
};

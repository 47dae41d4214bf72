// Opens a worker's GPU.

import { openWebGpu } from "./torus-life.js";

/** Returns its name. Throws why there is none. */
export async function openGpu(hasWindow) {
  if (!isSecureContext) throw new Error("browsers offer WebGPU only over https://");
  if (!navigator.gpu) throw new Error("this browser has no WebGPU");
  const adapter = await navigator.gpu.requestAdapter({ powerPreference: "high-performance" });
  if (!adapter) throw new Error("this browser offers no GPU for WebGPU");
  const { description, vendor = "", architecture = "" } = adapter.info ?? {};
  const name = description || `${vendor} ${architecture}`.trim() || "an unnamed GPU";
  await openWebGpu(name, hasWindow);
  return name;
}

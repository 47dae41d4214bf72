import { after, describe } from "node:test";
import { testTheBasics } from "./basics.js";
import { Site } from "./rig.js";

for (const [browser, lacks] of [
  ["Chromium", []],
  ["Chromium without JSPI", ["jspi"]],
  ["Chromium without WebGPU or JSPI", ["webgpu", "jspi"]],
]) {
  describe(browser, () => {
    let site;
    after(() => site?.stop());
    const open = async (t, fragment) => (await (site ??= await Site.start(...lacks)).visitorFor(t)).open(fragment);
    testTheBasics(browser, open, { hasWebGpu: !lacks.includes("webgpu") });
  });
}

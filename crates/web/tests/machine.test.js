import assert from "node:assert/strict";
import { readFileSync, readdirSync, statSync } from "node:fs";
import path from "node:path";
import { after, test } from "node:test";
import { TIMEOUT, Site, eventually, setting } from "./rig.js";

const site = await Site.start();
after(() => site.stop());

const filesIn = (folder) => readdirSync(folder).map((name) => path.join(folder, name));

test("the whole site is under 5 MB, whether or not its host compresses it", () => {
  const bytes = filesIn(setting("SITE")).reduce((sum, file) => sum + statSync(file).size, 0);
  assert.ok(bytes < 5e6, `${bytes} bytes`);
});

test("Chromium accepts every shader", async (t) => {
  const shaders = filesIn(setting("SHADERS_FOR_CHROMIUM"))
    .filter((file) => file.endsWith(".wgsl"))
    .map((file) => readFileSync(file, "utf8"));
  assert.ok(["@compute", "@fragment"].every((stage) => shaders.some((code) => code.includes(stage))));
  const tab = await (await site.visitorFor(t)).goTo("report.html");
  const compile = async (shaders) => {
    const device = await (await navigator.gpu.requestAdapter()).requestDevice();
    const complaints = [];
    for (const code of shaders) {
      const { messages } = await device.createShaderModule({ code }).getCompilationInfo();
      complaints.push(...messages.map((it) => `${code.split("\n")[0]}, line ${it.lineNum}: ${it.message}`));
    }
    return complaints;
  };
  assert.deepEqual(await tab.page.evaluate(compile, shaders), []);
  assert.notDeepEqual(await tab.page.evaluate(compile, ["const mixed = 1 & 2 | 3;"]), []);
});

async function report(t, fragment) {
  const tab = await (await site.visitorFor(t)).goTo(`report.html${fragment}`);
  await tab.page.getByRole("button", { name: "Start" }).click();
  await tab.page.locator("#start:enabled").waitFor({ timeout: 10 * TIMEOUT });
  return tab.page.locator("main").innerText();
}

test("the report runs verify's suite on WebGPU, and times it to the desktop's digests", async (t) => {
  const text = await report(t, "");
  assert.match(text, /all is well[^]*on WebGPU[^]*every cell is right in \d\d+ cases/);
  assert.match(text, /1024x1024 \| gpu .* f53545d2a7686ee7/);
  assert.match(text, /1024x1024 \| cpu .*simd128.* f53545d2a7686ee7/);
});

test("the report finds a wrong cell", async (t) => {
  assert.match(await report(t, "#inject-fault=1:0,0"), /SOMETHING IS WRONG[^]*generation 1, at cell \(0, 0\)/);
});

test("the report can be cancelled", async (t) => {
  const tab = await (await site.visitorFor(t)).goTo("report.html");
  await tab.page.getByRole("button", { name: "Start" }).click();
  await tab.page.getByText("Verifying").waitFor();
  await tab.page.getByRole("button", { name: "Cancel" }).click();
  await tab.page.getByText("Cancelled").waitFor();
  await eventually(() => tab.page.workers().length === 0);
});

test("a browser with nothing to draw with is told so, and what to do", async (t) => {
  const visitor = await site.visitorFor(t);
  await visitor.context.addInitScript(() => (HTMLCanvasElement.prototype.getContext = () => null));
  assert.match(await (await visitor.goTo("")).failure(), /no WebGL2[^]*graphics acceleration/);
});

test("a script that is blocked is never waited for in silence", async (t) => {
  for (const [script, words] of [
    ["page.js", "could not be loaded"],
    ["simulation-worker.js", "could not be loaded"],
    ["viewer.js", "scripts have not started"],
  ]) {
    const visitor = await site.visitorFor(t);
    await visitor.context.route(`**/${script}`, (route) => route.abort());
    await (await visitor.goTo("")).page.getByText(words).waitFor();
  }
});

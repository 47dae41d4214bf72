// What must work in every browser.

import assert from "node:assert/strict";
import { test } from "node:test";
import { desktop, eventually } from "./rig.js";

const BRIGHT = 400;

/** `open` takes a test and a fragment, and gives a tab whose page is 800 by 600, with nothing stored. */
export function testTheBasics(browser, open, { hasWebGpu }) {
  const engines = hasWebGpu ? ["gpu", "cpu"] : ["cpu"];

  test(`${browser}: it draws, steps, saves, reloads and follows a link`, async (t) => {
    // Its cells are 30 pixels across. With no WebGPU, a link that names `gpu` still opens.
    const tab = await open(t, "#v=1&soup=0&size=16&engine=gpu");
    await tab.noticed(hasWebGpu ? "WebGPU is at hand" : "computed on the CPU");
    const [row, above] = [340, 310];
    assert.ok((await tab.brightness(415, row)) < BRIGHT);
    for (const x of [385, 415, 445]) await tab.page.mouse.click(x, row);
    await tab.titled("population 3");
    await tab.page.mouse.move(10, 10);
    await eventually(async () => (await tab.brightness(445, row)) > BRIGHT);
    assert.ok((await tab.brightness(415, above)) < BRIGHT);

    await tab.press("Space");
    await tab.titled("generation 1 - population 3");
    await eventually(async () => (await tab.brightness(415, above)) > BRIGHT);
    assert.ok((await tab.brightness(445, row)) < BRIGHT);
    assert.match((await tab.save("blinker.rle")).toString(), /rule = B3\/S23:T16,16\no\$o\$o!/);

    await tab.isStored();
    await tab.page.reload();
    await tab.titled("- blinker.rle - generation 1 - population 3");
    assert.ok((await tab.brightness(415, above)) > BRIGHT);

    await tab.page.evaluate(() => (location.hash = "v=1&pattern=acorn&go=10"));
    await tab.titled("acorn - generation 10 - population 30");
  });

  for (const engine of engines) {
    test(`${browser}: a seeded soup on ${engine} has the desktop's digest`, async (t) => {
      const tab = await open(t, `#v=1&soup=0.375&seed=77&size=700x300&engine=${engine}&go=100`);
      await tab.titled("generation 100 - ");
      const soup = ["--soup", "0.375", "--seed", "77", "--size", "700x300", "--engine", "cpu", "-g", "100"];
      assert.equal(desktop(["-", "-g", "0"], await tab.save("soup.rle")).digest, desktop(soup).digest);
    });
  }

  test(`${browser}: a leap that would never end is stopped, and a task runs beside the world`, async (t) => {
    const tab = await open(t, "#v=1&soup=0.3&size=300&grid=T0,0&rule=B2/S&engine=hashlife&go=1e15");
    await tab.press("Escape");
    await tab.titled("paused");
    await tab.page.evaluate(() => (location.hash = "v=1&pattern=r-pentomino&go=2000"));
    await tab.noticed("settled at generation 1,103");
  });

  test(`${browser}: a busy worker is told that a message is on its way`, async (t) => {
    const tab = await open(t, "#v=1&pattern=glider");
    const answers = await tab.page.evaluate(async () => {
      const { Flag } = await import(new URL("flag.js", location.href));
      const [flag, worker] = [new Flag(), new Worker("flag-test.js", { type: "module" })];
      const answer = () => new Promise((resolve) => (worker.onmessage = ({ data }) => resolve(data)));
      worker.postMessage(flag.address);
      const before = await answer();
      flag.raise();
      return [before, await answer()];
    });
    assert.deepEqual(answers, [false, true]);
  });
}

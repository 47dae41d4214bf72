import assert from "node:assert/strict";
import { after, test } from "node:test";
import { Site, desktop, eventually } from "./rig.js";

const site = await Site.start();
after(() => site.stop());

test("a share link gives the same cells in another browser and on the desktop", async (t) => {
  const tab = await (await site.visitorFor(t)).open("#v=1&soup=0.3&seed=9&rule=HighLife:K40*,30&go=7");
  await tab.titled("generation 7 - ");
  await tab.page.mouse.click(400, 300);
  await tab.titled("*");
  const link = await tab.copied("Alt+L");
  assert.ok(link.startsWith(`${site.address}#v=1&`), link);
  const saved = await tab.save("first.rle");

  const other = await (await site.visitorFor(t)).open(link);
  assert.deepEqual(await other.save("second.rle"), saved);
  const [linked, inFile] = [desktop([link, "-g", "0"]), desktop(["-", "-g", "0"], saved)];
  assert.deepEqual([linked.digest, linked.rule, linked.generation], [inFile.digest, inFile.rule, 7]);
});

test("a link that is followed or pasted asks before it replaces edits", async (t) => {
  const tab = await (await site.visitorFor(t)).open("#v=1&soup=0&size=16");
  await tab.page.mouse.click(415, 340);
  await tab.titled("population 1");
  const before = await tab.brightness(5, 5);
  await tab.page.evaluate(() => (location.hash = "v=1&pattern=acorn"));
  await eventually(async () => (await tab.brightness(5, 5)) < before);
  await tab.titled("population 1");
  assert.equal(tab.page.url(), site.address);
  await tab.press("d");
  await tab.titled("acorn - generation 0");
  assert.equal(tab.page.url(), `${site.address}#v=1&pattern=acorn`);
  await tab.paste("https://example.org/#v=1&pattern=glider&go=4");
  await tab.titled("glider - generation 4");
  await tab.page.evaluate(() => (location.hash = "top"));
  await tab.noticed("does not start with v=1");
  assert.equal(tab.page.url(), `${site.address}#v=1&pattern=glider&go=4`);
});

test("the embedded page plays by its button, and edits and stores nothing", async (t) => {
  const visitor = await site.visitorFor(t);
  const source = await visitor.open("#v=1&pattern=glider");
  const html = await source.copied("Alt+W", "End", "ArrowUp", "Enter");
  const forum = await visitor.goTo("style.css");
  await forum.page.setContent(html);
  const frame = await eventually(() => forum.page.frame({ url: /embed/ }));
  await frame.locator("#cover").waitFor({ state: "hidden" });

  await forum.page.mouse.click(100, 100);
  await forum.press("Control+A", "Delete", "c", "Space");
  await frame.waitForFunction(() => document.title.includes("generation 1 - population 5 - paused"));
  await frame.getByRole("button", { name: "Run" }).click();
  await frame.waitForFunction(() => /generation \d\d+ - population 5$/.test(document.title));
  await frame.getByRole("button", { name: "Pause" }).click();
  await frame.waitForFunction(() => document.title.endsWith("paused"));
  assert.equal(await frame.evaluate(() => localStorage.length), 0);
});

test("a bad link is refused with the cause, as text", async (t) => {
  const visitor = await site.visitorFor(t);
  for (const [fragment, cause] of [
    ["v=1&sum=12345678&soup=0.5&size=64", /cut short or changed/],
    [`v=1&cells=${"A".repeat(200_000)}`, /limit is 100,000/],
    ["v=1&pattern=%3Cb%3Ebold", /called '<b>bold'/],
    ["v=1&soup=0.5&size=1000000", /needs .* of memory/],
  ]) {
    const tab = await visitor.goTo(`#${fragment}`);
    assert.match(await tab.failure(), cause);
    assert.equal(await tab.page.locator("b").count(), 0);
  }
});

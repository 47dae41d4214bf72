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
  assert.doesNotMatch(tab.page.url(), /acorn/);
  await tab.press("d");
  await tab.titled("acorn - generation 0");
  await eventually(() => tab.page.url() === `${site.address}#v=1&pattern=acorn`);
  await tab.paste("Look at this!\n**https://example.org/#v=1&pattern=glider&go=4**\nBye");
  await tab.titled("glider - generation 4");
  await tab.isStored();
  await tab.page.evaluate(() => (location.hash = "top"));
  await tab.noticed("does not start with v=1");
  assert.equal(tab.page.url(), `${site.address}#v=1&pattern=glider&go=4`);
});

test("a link carries the speed, the theme and what is followed, and a lone ship is", async (t) => {
  const visitor = await site.visitorFor(t);
  const tab = await visitor.open("#v=1&pattern=glider&run&step=4&theme=paper");
  await tab.page.waitForFunction(() => /generation \d{4}/.test(document.title));
  await tab.press("Escape");
  await tab.titled("paused");
  const link = await tab.copied("Alt+L");
  const [left, top, width, height] = (await tab.linked("view")).split(",").map(Number);
  const [x, y] = (await tab.linked("follow")).split(",").map(Number);
  assert.ok(x > 200 && left < x && x < left + width && top < y && y < top + height, link);
  assert.match(link, /step=4&follow=[^&]*&theme=paper/);
  assert.equal(await (await (await site.visitorFor(t)).open(link)).copied("Alt+L"), link);
});

/** A long page with a narrow column, and in that the world of the link. */
async function embedded(t, fragment) {
  const source = await (await site.visitorFor(t)).open(fragment);
  const html = await source.copied("Alt+W", "End", "Enter");
  const forum = await (await site.visitorFor(t)).goTo("style.css");
  await forum.page.setContent(`<!doctype html><body style="margin:0;width:320px;height:4000px">${html}`);
  const frame = await eventually(() => forum.page.frame({ url: /embed/ }));
  await frame.locator("#cover").waitFor({ state: "hidden" });
  return [forum, frame];
}

test("an embedded page plays by its buttons, fits its column, and edits and stores nothing", async (t) => {
  const [forum, frame] = await embedded(t, "#v=1&pattern=glider");
  assert.equal(await frame.evaluate(() => innerWidth), 320);
  await forum.page.mouse.click(100, 100);
  await forum.press("Control+A", "Delete", "c", "Space");
  await frame.getByRole("button", { name: "Step" }).click();
  await frame.waitForFunction(() => document.title.includes("generation 2 - population 5 - paused"));
  await frame.getByRole("button", { name: "Run" }).click();
  await frame.waitForFunction(() => /generation \d\d+ - population 5$/.test(document.title));
  await frame.getByRole("button", { name: "Back to the start" }).click();
  await frame.waitForFunction(() => document.title.includes("generation 0 - population 5 - paused"));
  assert.deepEqual(await frame.evaluate(async () => [localStorage.length, await indexedDB.databases()]), [0, []]);
});

test("an embedded page never traps scrolling, and rests while it is out of view", async (t) => {
  const [forum, frame] = await embedded(t, "#v=1&pattern=gosper-glider-gun");
  const generation = async () => Number((await frame.title()).match(/generation (\d+)/)[1]);
  const scrolled = () => forum.page.evaluate(() => scrollY);
  await frame.getByRole("button", { name: "Run" }).click();
  await forum.page.mouse.click(100, 200);
  await forum.press("ArrowDown");
  await eventually(async () => (await scrolled()) > 0);
  // A browser drops a turn of the wheel that comes while a key's scroll is still gliding.
  await eventually(() => forum.page.mouse.wheel(0, 2000).then(async () => (await scrolled()) > 1900));

  await forum.page.waitForTimeout(1000);
  const resting = await generation();
  await forum.page.waitForTimeout(1000);
  assert.equal(await generation(), resting);
  await forum.page.evaluate(() => scrollTo(0, 0));
  await eventually(async () => (await generation()) > resting + 10);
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

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { PNG } from "pngjs";
import { Site, desktop, eventually } from "./rig.js";

const site = await Site.start();
after(() => site.stop());

/** Its cells are 30 pixels across. */
const EMPTY = "#v=1&soup=0&size=16";
const GLIDER = "x = 3, y = 3\nbo$2bo$3o!";

test("a pattern is pasted, copied and saved", async (t) => {
  const tab = await (await site.visitorFor(t)).open(EMPTY);
  await tab.paste(GLIDER);
  await tab.press("Enter");
  await tab.titled("*untitled - generation 0 - population 5");
  assert.match(await tab.copied("a", "Shift+S", "Control+C"), /x = 3, y = 3.*\nbo\$2bo\$3o!/);

  const { name, bytes } = await tab.download("Control+S", "my glider");
  assert.equal(name, "my glider.rle");
  assert.match(bytes.toString(), /rule = B3\/S23:T16,16\nbo\$2bo\$3o!/);
  await tab.titled("- my glider.rle");

  assert.equal(PNG.sync.read((await tab.download("Alt+P", "picture")).bytes).width, 800);
  await tab.answer("Alt+G", "film");
  const [film] = await Promise.all([tab.page.waitForEvent("download"), tab.press("Space", "Space", "Alt+G")]);
  assert.equal(film.suggestedFilename(), "film.gif");
  await tab.noticed("Saved 3 frames");
});

test("a file is opened by the picker and by a drop, and its text stays text", async (t) => {
  const tab = await (await site.visitorFor(t)).open(EMPTY);
  const picking = tab.page.waitForEvent("filechooser");
  // Chromium is told to hand over its pickers in the background, and a key could overtake that.
  await tab.page.evaluate(() => new Promise(requestAnimationFrame));
  await tab.press("Control+O");
  const picker = await picking;
  const buffer = Buffer.from(`\ufeff#N <b>bold</b>\r\n${GLIDER}`, "utf16le");
  await picker.setFiles({ name: "glider.rle", mimeType: "text/plain", buffer });
  await tab.titled("<b>bold</b> - generation 0 - population 5");

  await tab.drop(["<b>.rle", "x = 1, y = 1, rule = none\no!"]);
  await tab.noticed("<b>.rle");
  assert.equal(await tab.page.locator("b").count(), 0);
  await tab.drop(["block.cells", "OO\nOO\n"]);
  await tab.titled("block.cells - generation 0 - population 4");
});

test("a file is placed, its outcome is foreseen, and the result is credited and drawn", async (t) => {
  const tab = await (await site.visitorFor(t)).open("#v=1&pattern=block");
  const picking = tab.page.waitForEvent("filechooser");
  await tab.page.evaluate(() => new Promise(requestAnimationFrame));
  await tab.press("Shift+P");
  await tab.page.mouse.move(200, 200);
  await (await picking).setFiles({ name: "blinker.rle", mimeType: "text/plain", buffer: Buffer.from("3o!") });
  await tab.noticed("It oscillates, with period 2");
  await tab.press("Enter");
  await tab.titled("population 7");
  await tab.answer("Alt+K", "<Mine>");
  await tab.noticed("Copied 7 cells");
  assert.match(await tab.page.evaluate(() => navigator.clipboard.readText()), /^#N <Mine>\nx = /);
  assert.match((await tab.download("Alt+P", "still.svg")).bytes.toString(), /<title>&lt;Mine&gt;<\/title>/);
});

for (const [engine, rule] of [
  ["cpu", "B2-a/S12"],
  ["gpu", "345/2/4"],
  ["cpu", "Bosco"],
]) {
  test(`a seeded soup of ${rule} on ${engine} has the desktop's digest`, async (t) => {
    const link = `#v=1&soup=0.375&seed=77&size=700x300&rule=${rule}&engine=${engine}&go=100`;
    const tab = await (await site.visitorFor(t)).open(link);
    await tab.titled("generation 100 - ");
    const soup = ["--soup", "0.375", "--seed", "77", "--size", "700x300", "--rule", rule, "--engine", "cpu"];
    assert.equal(desktop(["-", "-g", "0"], await tab.save("soup.rle")).digest, desktop([...soup, "-g", "100"]).digest);
  });
}

test("hashlife leaps", async (t) => {
  const gun = await (await site.visitorFor(t)).open("#v=1&pattern=gosper-glider-gun&engine=hashlife&go=1e15");
  const { population } = desktop(["gosper-glider-gun", "-g", "1e15"]);
  await gun.titled(`generation 1000000000000000 - population ${population}`);
});

test("a folder that is dropped is named, and a rule comes before the pattern that needs it", async (t) => {
  const tab = await (await site.visitorFor(t)).open(EMPTY);
  const tools = await tab.page.context().newCDPSession(tab.page);
  const data = { items: [], files: [import.meta.dirname], dragOperationsMask: 1 };
  for (const type of ["dragEnter", "dragOver", "drop"]) {
    await tools.send("Input.dispatchDragEvent", { type, x: 300, y: 300, data });
  }
  await tab.noticed("“tests” is a folder");

  const rule = "@RULE Blink\n@TABLE\nn_states:3\nneighborhood:vonNeumann\nsymmetries:none\n1,0,0,0,0,2\n";
  await tab.drop(["dot.rle", "x = 1, y = 1, rule = Blink\nA!"], ["Blink.rule", rule]);
  await tab.titled("dot.rle");
  await tab.press("Space");
  await tab.titled("generation 1");
  assert.match((await tab.save("later.rle")).toString(), /rule = Blink\nB!/);
});

test("a census and an identification run beside the viewer", async (t) => {
  const tab = await (await site.visitorFor(t)).open("#v=1&pattern=r-pentomino&go=2000");
  await tab.noticed("settled at generation 1,103");
  await tab.press("Shift+I", "Shift+C");
  await eventually(async () => {
    await tab.press("n", "Control+C");
    return (await tab.page.evaluate(() => navigator.clipboard.readText())).includes("x = ");
  });
});

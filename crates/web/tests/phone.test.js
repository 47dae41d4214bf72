import assert from "node:assert/strict";
import { after, test } from "node:test";
import { Site, eventually } from "./rig.js";

const site = await Site.start("webgpu", "jspi");
after(() => site.stop());

const PHONE = { viewport: { width: 320, height: 640 }, deviceScaleFactor: 2, hasTouch: true, isMobile: true };
/** Its cells are 16 points across. */
const EMPTY = "#v=1&soup=0&size=200&view=-10,-10,20,20";
const [WORLD, PATTERNS, UNDO, SLIDER, GENERATION] = [
  [30, 22],
  [294, 22],
  [26, 64],
  [226, 578],
  [50, 620],
];

async function onAPhone(t, fragment) {
  const visitor = await site.visitorFor(t, PHONE);
  const tab = await visitor.open(fragment);
  const screen = await visitor.context.newCDPSession(tab.page);
  tab.tap = async (place) => {
    await tab.page.touchscreen.tap(...place);
    await tab.frames(6);
  };
  /** Each step gives every finger's column, or null for one that is not down. */
  tab.gesture = async (...steps) => {
    let down = [];
    for (const columns of [...steps, []]) {
      const now = columns.flatMap((x, id) => (x === null ? [] : [{ x, y: 400, id }]));
      const lifted = down.filter(({ id }) => !now.some((finger) => finger.id === id));
      const type = lifted.length > 0 ? "touchEnd" : now.length > down.length ? "touchStart" : "touchMove";
      await screen.send("Input.dispatchTouchEvent", { type, touchPoints: lifted.length > 0 ? lifted : now });
      await tab.frames(2);
      down = now;
    }
  };
  tab.view = async () => (await tab.linked("view")).split(",").map(Number);
  return tab;
}

test("one finger draws, Undo is at hand, and two fingers never draw however they come and go", async (t) => {
  const tab = await onAPhone(t, EMPTY);
  await tab.tap([168, 300]);
  await tab.titled("population 1 ");
  await tab.gesture([168], [200], [232]);
  await tab.titled("population 6 ");
  await tab.tap(UNDO);
  await tab.titled("population 1 ");

  const [left, , width] = await tab.view();
  await tab.gesture([200, 280], [150, 230], [100, 180]);
  await eventually(async () => (await tab.view())[0] >= left + 4);
  // The first finger slides before the second lands, and the second slides on after the first has left.
  await tab.gesture([160], [152], [130], [130, 180], [100, 210], [70, 240], [null, 240], [null, 280]);
  await eventually(async () => (await tab.view())[2] < width / 2);
  await tab.gesture([100], [100, 200], [100], [140]);
  await tab.isStored();
  await tab.titled("population 1 ");
  await tab.tap(UNDO);
  await tab.titled("- untitled - generation 0 - population 0 ");
});

test("a tap outside a menu closes it and does nothing else, and a tap moves the slider", async (t) => {
  const tab = await onAPhone(t, EMPTY);
  await tab.tap(WORLD);
  await tab.tap([310, 400]);
  await tab.tap([168, 300]);
  await tab.titled("population 1 ");
  await tab.tap(SLIDER);
  await eventually(async () => Number(await tab.linked("speed")) < 30 && (await tab.linked("speed")));
});

test("a paste that is dragged lands where the finger lifts", async (t) => {
  const tab = await onAPhone(t, EMPTY);
  await tab.paste("2o$2o!");
  await tab.isStored();
  await tab.gesture([40], [100], [264]);
  await tab.titled("population 4 ");
  assert.match((await tab.save("block.rle")).toString(), /Pos=6,/);
});

test("the keyboard comes for a field, comes back on a tap, and stays away from a gallery", async (t) => {
  const tab = await onAPhone(t, EMPTY);
  await tab.tap(PATTERNS);
  assert.ok(!(await tab.isTyping()));
  await tab.press("Escape");
  await tab.frames(6);

  await tab.tap(GENERATION);
  await eventually(() => tab.isTyping());
  await tab.page.evaluate(() => document.activeElement.blur());
  await tab.tap([160, 305]);
  assert.ok(await tab.isTyping());
  // A phone's keyboard types without any keys.
  await tab.page.keyboard.insertText("12");
  await tab.press("Enter");
  await tab.titled("generation 12 ");
});

test("where the clipboard is denied, nothing is said to be copied, and a box serves instead", async (t) => {
  const tab = await (await site.visitorFor(t, { ...PHONE, permissions: [] })).open("#v=1&pattern=glider");
  await tab.press("Alt+L");
  const box = tab.page.getByLabel("Copy this yourself");
  assert.match(await box.inputValue(), /#v=1&sum=.*&cells=/);
  await tab.noticed("would not let this page copy");
  await tab.press("Control+C");
  await tab.page.getByRole("button", { name: "Close" }).tap();

  await tab.press("Space", "Control+Shift+O");
  await tab.titled("generation 1 ");
  await tab.page.getByLabel("Paste here").press("Control+V");
  await tab.titled("generation 0 ");
});

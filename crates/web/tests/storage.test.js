import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { after, test } from "node:test";
import { inflateSync } from "node:zlib";
import { Site, desktop, eventually } from "./rig.js";

const site = await Site.start();
after(() => site.stop());

const EMPTY = "#v=1&soup=0&size=16";
const GLIDER = "x = 3, y = 3\nbo$2bo$3o!";

async function withACell(visitor, fragment = EMPTY) {
  const tab = await visitor.open(fragment);
  await tab.page.mouse.click(415, 340);
  await tab.titled("population 1");
  await tab.isStored();
  return tab;
}

async function close(tab, visitor) {
  await tab.page.close();
  const other = await visitor.goTo("style.css");
  await other.page.waitForFunction(async () => (await navigator.locks.query()).held.length === 0);
  await other.page.close();
}

test("a reload, Back and a new visit each bring back every tab as it was", async (t) => {
  const visitor = await site.visitorFor(t);
  let tab = await withACell(visitor);
  await tab.drop(["a.rle", GLIDER], ["b.cells", "OOO"], ["c.cells", "OO\nOO"]);
  await tab.titled("c.cells");
  await tab.press("Alt+PageUp", "Alt+PageUp", "Space", "Space", "Space", "-", "c", "[");
  await tab.titled("a.rle - generation 3");
  await tab.frames(20);
  const link = await tab.copied("Alt+L");
  assert.match(link, /speed=30&theme=classic/);

  const comingsBack = [
    () => tab.page.reload(),
    () => tab.page.goto(`${site.address}report.html`).then(() => tab.page.goBack()),
    () => close(tab, visitor).then(async () => (tab = await visitor.goTo(""))),
  ];
  for (const comeBack of comingsBack) {
    await tab.isStored();
    await comeBack();
    await tab.titled("- a.rle - generation 3 - population 5");
    assert.equal(await tab.copied("Alt+L"), link);
    for (const title of ["- b.cells", "- c.cells", "*untitled - generation 0 - population 1", "- a.rle"]) {
      await tab.press("Alt+PageDown");
      await tab.titled(title);
    }
  }
});

test("a world that runs comes back running, from where it had got to", async (t) => {
  const tab = await (await site.visitorFor(t)).open("#v=1&soup=0.4&seed=3&size=200&grid=T0,0&go=500");
  await tab.titled("generation 500 ");
  await tab.page.mouse.click(400, 300);
  await tab.titled("*");
  const saved = await tab.save("edited.rle");
  await tab.press("Enter");
  await tab.page.waitForFunction(() => /generation 5[3-9]\d|generation [6-9]\d\d/.test(document.title));
  await tab.page.reload();
  await tab.page.waitForFunction(() => /generation (5[3-9]\d|[6-9]\d\d) - population \d+$/.test(document.title));
  await tab.press("Escape");
  await tab.titled("paused");
  const later = desktop(["-", "-g", "0"], await tab.save("later.rle"));
  assert.equal(desktop(["-", "-g", String(later.generation - 500)], saved).digest, later.digest);
});

test("a world that took long to reach comes back from a checkpoint", async (t) => {
  const tab = await (await site.visitorFor(t)).open("#v=1&soup=0.3&size=1024&rule=Seeds&engine=cpu&flat-out&run");
  const hasACheckpoint = async () => {
    const database = await import(new URL("database.js", location.href));
    return Boolean((await database.get((await database.allKeys())[0])).checkpoint);
  };
  await eventually(async () => {
    await tab.page.waitForTimeout(1500);
    await tab.press("Escape");
    await tab.titled("paused");
    await tab.isStored();
    return (await tab.page.evaluate(hasACheckpoint)) || tab.press("Enter");
  });
  const saved = await tab.save("before.rle");
  await tab.titled("before.rle");
  const title = await tab.page.title();
  await tab.isStored();
  await tab.page.reload();
  await tab.titled("generation");
  assert.equal(await tab.page.title(), title);
  assert.deepEqual(await tab.save("after.rle"), saved);
  await tab.press("Alt+R");
  await tab.titled("generation 0 ");
});

test("the address names what is shown, or nothing", async (t) => {
  const tab = await withACell(await site.visitorFor(t));
  assert.equal(desktop([tab.page.url(), "-g", "0"]).population, 1);
  await tab.drop(["a.rle", GLIDER], ["large.cells", `${"O".repeat(100)}\n`.repeat(100)]);
  await tab.titled("large.cells");
  await tab.isStored();
  assert.equal(tab.page.url(), site.address);
  await tab.press("Alt+PageUp", "Space");
  await tab.titled("a.rle - generation 1");
  await eventually(() => tab.page.url().includes("#") && desktop([tab.page.url(), "-g", "0"]).generation === 1);
});

test("a download deletes no copy, and one that is left behind is offered until it is deleted", async (t) => {
  const visitor = await site.visitorFor(t);
  const tab = await withACell(visitor);
  await tab.save("dot.rle");
  await tab.press("Shift+H");
  await tab.frames(20);
  await tab.isStored();
  await tab.paste("#v=1&pattern=glider");
  await tab.titled("glider");
  await tab.isStored();
  await tab.page.reload();
  await tab.titled("glider");
  await tab.press("Enter");
  await tab.titled("*dot.rle - generation 0 - population 1");
});

test("an edited pattern's address names nobody, and a name of one's own outlasts a reload", async (t) => {
  const tab = await (await site.visitorFor(t)).open("#v=1&pattern=glider");
  const fileOfAddress = () => {
    const cells = new URLSearchParams(new URL(tab.page.url()).hash).get("cells");
    return cells ? inflateSync(Buffer.from(cells, "base64url")).toString() : "";
  };
  await tab.page.mouse.click(200, 200);
  assert.doesNotMatch(await eventually(fileOfAddress), /#[NO] /);
  await tab.answer("Alt+K", "Mine");
  await eventually(() => fileOfAddress().includes("#N Mine"));
  await tab.isStored();
  await tab.page.reload();
  await tab.titled("*Mine");
  assert.match(await tab.copied("Alt+K"), /^#N Mine\n/);
});

test("a page leaves alone the worlds of another that is open", async (t) => {
  const visitor = await site.visitorFor(t);
  const first = await withACell(visitor);
  const second = await visitor.open("#v=1&pattern=glider");
  await second.press("Space");
  await second.titled("glider - generation 1");
  assert.match(await (await visitor.open("")).page.title(), /soup, seed/);
  await first.page.reload();
  await first.titled("*untitled - generation 0 - population 1");
});

for (const version of [1, 2]) {
  test(`what a page stored in version ${version} opens`, async (t) => {
    const fixture = new URL(`../../../tests/fixtures/page-storage-${version}.json`, import.meta.url);
    const visitor = await site.visitorFor(t);
    const before = await visitor.goTo("report.html");
    await before.page.evaluate(
      async ({ records, lists }) => {
        const request = indexedDB.open("torus-life", 1);
        request.onupgradeneeded = () => {
          const store = request.result.createObjectStore("unsaved");
          for (const [key, { cells, ...rest }] of Object.entries(records)) {
            store.put({ ...rest, cells: cells && new Blob([cells]) }, key);
          }
        };
        await new Promise((resolve) => (request.onsuccess = resolve));
        for (const [name, list] of Object.entries(lists ?? {})) localStorage.setItem(name, JSON.stringify(list));
      },
      JSON.parse(readFileSync(fixture, "utf8")),
    );

    const tab = await visitor.open(version === 1 ? EMPTY : "");
    if (version === 2) {
      await tab.titled("- 30% soup, seed 5 - generation 12 - ");
      assert.match(await tab.copied("Alt+L"), /view=-50,-\d+,10[01],\d+&speed=8&theme=ink/);
    }
    await tab.press(version === 1 ? "Enter" : "Alt+PageDown");
    await tab.titled("*my glider - generation 4 - population 5");
  });
}

test("it asks before it closes on edits, unless the browser has promised to keep them", async (t) => {
  for (const isLasting of [false, true]) {
    const visitor = await site.visitorFor(t);
    await visitor.context.addInitScript((isLasting) => {
      if (navigator.storage) navigator.storage.persist = navigator.storage.persisted = async () => isLasting;
    }, isLasting);
    const tab = await withACell(visitor);
    assert.equal(await tab.asksBeforeClosing(), !isLasting);

    await tab.page.evaluate(() => {
      IDBObjectStore.prototype.put = () => {
        throw new DOMException("", "QuotaExceededError");
      };
    });
    await tab.page.mouse.click(385, 340);
    await tab.noticed("QuotaExceededError");
    assert.ok(await tab.asksBeforeClosing());
  }
});

test("a lost GPU and a lost canvas each lose no cells, and the world goes on", async (t) => {
  const visitor = await site.visitorFor(t);
  await visitor.context.route("**/webgpu.js", async (route) => {
    const spy = `const { requestDevice } = GPUAdapter.prototype;
      GPUAdapter.prototype.requestDevice = async function (it) { return (self.device = await requestDevice.call(this, it)); };`;
    await route.fulfill({ contentType: "text/javascript", body: spy + (await (await route.fetch()).text()) });
  });
  const tab = await visitor.open(`${EMPTY}&engine=gpu`);
  for (const x of [385, 415, 445]) await tab.page.mouse.click(x, 340);
  await tab.press("Space");
  await tab.titled("generation 1 - population 3");
  await tab.answer("u", "Life:T200000,200000");
  await tab.noticed("of memory");
  await tab.press("Escape");
  await tab.isStored();

  await tab.page.workers()[0].evaluate(() => self.device.destroy());
  await tab.noticed("now computed on the CPU. Undo starts from here.");
  await tab.press("Space");
  await tab.titled("*untitled - generation 2 - population 3");

  await tab.page.evaluate(() => {
    document.getElementById("cells").getContext("webgl2").getExtension("WEBGL_lose_context").loseContext();
  });
  await tab.noticed("reset its graphics");
  await tab.press("Space");
  await tab.titled("*untitled - generation 3 - population 3");
  await tab.page.mouse.move(10, 10);
  await eventually(async () => (await tab.brightness(415, 310)) > 400);
});

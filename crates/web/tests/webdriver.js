// Firefox and WebKit as their makers ship them, behind the few calls of Playwright's that a `Tab` makes.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtemp, readFile, readdir, rm } from "node:fs/promises";
import { createServer } from "node:net";
import { tmpdir } from "node:os";
import path from "node:path";
import { PNG } from "pngjs";
import { Tab, eventually, setting } from "./rig.js";

const KEYS = { Control: "\uE009", Shift: "\uE008", Alt: "\uE00A", Enter: "\uE007", Escape: "\uE00C", Space: " " };

const BROWSERS = {
  Firefox: (downloads, prefs) => ({
    driver: setting("GECKODRIVER"),
    capabilities: {
      "moz:firefoxOptions": {
        binary: setting("FIREFOX"),
        prefs: {
          "browser.download.folderList": 2,
          "browser.download.dir": downloads,
          "browser.download.alwaysOpenPanel": false,
          "dom.storageManager.prompt.testing": true,
          ...prefs,
        },
      },
    },
  }),
  WebKit: () => ({ driver: "WebKitWebDriver", capabilities: {} }),
};

async function freePort() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address();
  await new Promise((resolve) => server.close(resolve));
  return port;
}

/** A browser of its own, with nothing stored, whose page is of this size. It needs a display. */
export async function launch(browser, size, prefs = {}) {
  const downloads = await mkdtemp(path.join(tmpdir(), "downloads-"));
  const { driver, capabilities } = BROWSERS[browser](downloads, prefs);
  const port = await freePort();
  const process = spawn(driver, [`--port=${port}`], { stdio: "ignore" });
  const headers = { "Content-Type": "application/json" };
  const ask = async (method, route, body) => {
    const response = await fetch(`http://127.0.0.1:${port}${route}`, { method, headers, body: JSON.stringify(body) });
    const { value } = await response.json();
    if (!response.ok) throw new Error(`${route}: ${value.error}: ${value.message}`);
    return value;
  };
  await eventually(() => ask("GET", "/status").catch(() => false));
  const { sessionId } = await ask("POST", "/session", { capabilities: { alwaysMatch: capabilities } }).catch(
    (error) => {
      process.kill();
      throw error;
    },
  );
  const page = new Page((method, route, body) => ask(method, `/session/${sessionId}${route}`, body));
  await page.resize(size);
  const tab = new DrivenTab(page, browser === "Firefox" ? downloads : undefined);
  tab.quit = async () => {
    await ask("DELETE", `/session/${sessionId}`).finally(() => process.kill());
    await rm(downloads, { recursive: true });
  };
  return tab;
}

class Page {
  constructor(ask) {
    this.ask = ask;
    const act = (source) => ask("POST", "/actions", { actions: [source] });
    const point = (x, y, ...more) =>
      act({ type: "pointer", id: "mouse", actions: [{ type: "pointerMove", x, y }, ...more] });
    const strike = (keys) => {
      const actions = [...keys.map((value) => ({ type: "keyDown", value }))];
      actions.push(...keys.toReversed().map((value) => ({ type: "keyUp", value })));
      return act({ type: "key", id: "keys", actions });
    };
    this.mouse = {
      move: point,
      click: (x, y) => point(x, y, { type: "pointerDown", button: 0 }, { type: "pointerUp", button: 0 }),
    };
    this.keyboard = {
      press: (chord) => strike(chord.split("+").map((key) => KEYS[key] ?? key.toLowerCase())),
      type: async (text) => {
        for (const letter of text) await strike([letter]);
      },
    };
  }

  async resize({ width, height }) {
    await this.ask("POST", "/window/rect", { width: 900, height: 700 });
    const inner = () => this.evaluate(() => [innerWidth, innerHeight]);
    const [innerWidth, innerHeight] = await eventually(async () => {
      const size = await inner();
      return size[0] > 860 && size[0] <= 900 && size;
    });
    await this.ask("POST", "/window/rect", { width: width + 900 - innerWidth, height: height + 700 - innerHeight });
    await eventually(async () => (await inner())[1] === height);
  }

  goto(url) {
    return this.ask("POST", "/url", { url });
  }

  reload() {
    return this.ask("POST", "/refresh", {});
  }

  async evaluate(work, argument = null) {
    const script = `const [argument, answer] = arguments;
      (async () => (${work})(argument))().then((value) => answer({ value }), (error) => answer({ thrown: String(error) }));`;
    const { value, thrown } = await this.ask("POST", "/execute/async", { script, args: [argument] });
    if (thrown) throw new Error(thrown);
    return value;
  }

  async screenshot() {
    return Buffer.from(await this.ask("GET", "/screenshot"), "base64");
  }
}

class DrivenTab extends Tab {
  /** With no folder for downloads, a file is caught on its way there. WebKit's own browser would ask for a name. */
  constructor(page, downloads) {
    super(page);
    this.downloads = downloads;
  }

  async brightness(x, y) {
    const { data, width } = PNG.sync.read(await this.page.screenshot());
    const start = 4 * (y * width + x);
    return data[start] + data[start + 1] + data[start + 2];
  }

  async download(key, name) {
    if (this.downloads) {
      await this.answer(key, name);
      await eventually(async () => (await readdir(this.downloads)).every((file) => !file.endsWith(".part")));
      const read = () =>
        readFile(path.join(this.downloads, name)).then(
          (bytes) => bytes.length && bytes,
          () => false,
        );
      return { name, bytes: await eventually(read) };
    }
    await this.page.evaluate(() => {
      HTMLAnchorElement.prototype.click = async function () {
        window.caught = await (await fetch(this.href)).text();
      };
    });
    await this.answer(key, name);
    return { name, bytes: Buffer.from(await eventually(() => this.page.evaluate(() => window.caught))) };
  }
}

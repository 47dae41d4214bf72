// The built site on a server of its own, in a real browser, worked through real input and read back as pixels.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import path from "node:path";
import { chromium } from "playwright-core";
import { PNG } from "pngjs";

/** Only a test that is about to fail waits this long. */
export const TIMEOUT = Number(process.env.TIMEOUT ?? 90_000);

/** WebGPU on the software adapter that Chromium comes with. */
const SWIFTSHADER = [
  "--enable-unsafe-webgpu",
  "--enable-features=Vulkan",
  "--use-vulkan=swiftshader",
  "--use-angle=swiftshader",
  "--use-webgpu-adapter=swiftshader",
  "--enable-unsafe-swiftshader",
];
/** What a browser can be made to lack. Chromium has no flag for the second, so the server takes both away. */
const REMOVALS = {
  webgpu: "delete Object.getPrototypeOf(navigator).gpu;",
  jspi: "delete WebAssembly.Suspending; delete WebAssembly.promising;",
};
/** A host's sub-path, so that any absolute address in the site fails. */
const FOLDER = "/some/folder/";
const TYPES = { ".html": "text/html", ".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml" };

export function setting(name) {
  assert.ok(process.env[name], `${name} is not set: scripts/test-web sets it`);
  return process.env[name];
}

async function serve(site, request, response) {
  const name = request.url.startsWith(FOLDER) ? request.url.slice(FOLDER.length) || "index.html" : "";
  const folder = name === "flag-test.js" ? import.meta.dirname : setting("SITE");
  let body = await readFile(path.join(folder, path.basename(name))).catch(() => null);
  // Every thread imports it, and it is the first to look for either.
  if (name === "waiting.js") body = Buffer.from(site.lacks.map((it) => REMOVALS[it]).join("") + body);
  const type = TYPES[path.extname(name)] ?? "application/octet-stream";
  response.writeHead(body ? 200 : 404, { "Content-Type": type, "Content-Length": body?.length ?? 0 }).end(body);
}

export class Site {
  /** With no browser yet. It is made to lack the `REMOVALS` that are named. */
  static async serve(...lacks) {
    const site = new Site();
    site.lacks = lacks;
    site.server = createServer(serve.bind(null, site)).listen(0, "127.0.0.1");
    await once(site.server, "listening");
    site.address = `http://127.0.0.1:${site.server.address().port}${FOLDER}`;
    return site;
  }

  /** As `serve`, with Chromium. */
  static async start(...lacks) {
    const site = await Site.serve(...lacks);
    site.browser = await chromium.launch({ executablePath: setting("CHROMIUM"), args: SWIFTSHADER });
    return site;
  }

  async stop() {
    await this.browser?.close();
    this.server.close();
    this.server.closeAllConnections();
  }

  /** A browser's profile with nothing in it. */
  async newVisitor(options = {}) {
    const permissions = ["clipboard-read", "clipboard-write"];
    const context = await this.browser.newContext({ viewport: { width: 800, height: 600 }, permissions, ...options });
    context.setDefaultTimeout(TIMEOUT);
    return new Visitor(this, context);
  }

  /** As `newVisitor`, for a test, which fails if a script does or if anybody else is contacted. */
  async visitorFor(test, options) {
    const visitor = await this.newVisitor(options);
    test.after(async () => {
      await visitor.context.close();
      assert.deepEqual(visitor.complaints, []);
    });
    return visitor;
  }
}

class Visitor {
  complaints = [];

  constructor(site, context) {
    this.site = site;
    this.context = context;
    context.on("dialog", (dialog) => dialog.accept());
    context.on("weberror", (error) => this.complaints.push(error.error().stack));
    context.on("request", (request) => {
      if (
        !request
          .url()
          .replace(/^blob:/, "")
          .startsWith(new URL(site.address).origin)
      ) {
        this.complaints.push(`contacted ${request.url()}`);
      }
    });
  }

  /** Does not wait for the viewer. */
  async goTo(address) {
    const tab = new Tab(await this.context.newPage());
    await tab.page.goto(new URL(address, this.site.address).href);
    return tab;
  }

  async open(address) {
    const tab = await this.goTo(address);
    await tab.titled("generation");
    return tab;
  }
}

export class Tab {
  constructor(page) {
    this.page = page;
  }

  /** Waits until the title has this text. By then the picture that goes with it has been drawn. */
  async titled(text) {
    let title, cause;
    const isThere = async () => {
      [title, cause] = await this.page.evaluate(() => [document.title, document.getElementById("cause").textContent]);
      return title.includes(text) || cause;
    };
    await eventually(isThere, () => `the title stayed '${title}', without '${text}'`);
    assert.equal(cause, "");
  }

  async noticed(text) {
    let notice;
    const isThere = async () => {
      notice = await this.page.evaluate(() => document.getElementById("notice").textContent);
      return notice.includes(text);
    };
    await eventually(isThere, () => `the notice stayed '${notice}', without '${text}'`);
  }

  /** All that the cover says, once it has a failure to show. */
  async failure() {
    await this.page.locator("#cause:not(:empty)").waitFor();
    return this.page.locator("#cover").innerText();
  }

  async press(...keys) {
    for (const key of keys) await this.page.keyboard.press(key);
  }

  /** Opens a dialog by its key, types over its first field, and confirms. */
  async answer(key, text) {
    await this.press(key);
    await eventually(() => this.isTyping());
    await this.page.keyboard.type(text);
    await this.press("Enter");
  }

  isTyping() {
    return this.page.evaluate(() => document.activeElement.id === "typing");
  }

  async download(key, name) {
    const [download] = await Promise.all([this.page.waitForEvent("download"), this.answer(key, name)]);
    return { name: download.suggestedFilename(), bytes: await readFile(await download.path()) };
  }

  async save(name) {
    return (await this.download("Control+Shift+S", name)).bytes;
  }

  /** What the keys put on the clipboard. */
  async copied(...keys) {
    await this.page.evaluate(() => navigator.clipboard.writeText(""));
    await this.press(...keys);
    return eventually(() => this.page.evaluate(() => navigator.clipboard.readText()));
  }

  async paste(text) {
    await this.page.evaluate((text) => navigator.clipboard.writeText(text), text);
    await this.press("Control+V");
  }

  /** The sum of a pixel's red, green and blue. */
  async brightness(x, y) {
    const { data } = PNG.sync.read(await this.page.screenshot({ clip: { x, y, width: 1, height: 1 } }));
    return data[0] + data[1] + data[2];
  }

  /** Waits until a reload would bring everything back. */
  async isStored() {
    await this.frames(2);
    await eventually(() => this.page.evaluate(() => document.body.hasAttribute("data-stored")));
  }

  async frames(count) {
    for (let frame = 0; frame < count; frame++) await this.page.evaluate(() => new Promise(requestAnimationFrame));
  }

  asksBeforeClosing() {
    return this.page.evaluate(() => !window.dispatchEvent(new Event("beforeunload", { cancelable: true })));
  }

  /** A field of the link that Alt+L copies. */
  async linked(name) {
    return new URLSearchParams(new URL(await this.copied("Alt+L")).hash.slice(1)).get(name);
  }

  /** Each file is its name and its text. */
  drop(...files) {
    return this.page.evaluate((files) => {
      const dataTransfer = new DataTransfer();
      for (const [name, text] of files) dataTransfer.items.add(new File([text], name));
      document.getElementById("cells").dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
    }, files);
  }
}

/** The first answer that is not empty or false. */
export async function eventually(ask, complaint = () => `this never came true: ${ask}`) {
  for (const deadline = Date.now() + TIMEOUT; Date.now() < deadline;) {
    const answer = await ask();
    if (answer) return answer;
    await new Promise((resolve) => setTimeout(resolve, 20));
  }
  assert.fail(complaint());
}

/** What the desktop's `run --json` prints. */
export function desktop(words, input) {
  const options = { input, stdio: "pipe" };
  return JSON.parse(execFileSync(setting("TORUS_LIFE"), ["run", "--json", ...words], options));
}

// Checks that the browser can run the program, and downloads it.

import { Failure, showDownload } from "./cover.js";

const WHAT_TO_USE = "Use a recent Chrome or Edge, or install the desktop program, which needs no browser.";

async function checkBrowser() {
  if (!window.isSecureContext) {
    const cause = "Browsers offer WebGPU only to pages from https:// or from localhost.";
    throw new Failure("This page needs a secure address", cause, "Open it with https:// in front.");
  }
  if (!navigator.gpu) {
    const cause = "torus-life computes and draws its cells with WebGPU.";
    throw new Failure("This browser has no WebGPU", cause, WHAT_TO_USE);
  }
  if (!(await navigator.gpu.requestAdapter())) {
    const advice =
      "Turn on graphics acceleration in the browser's settings, and update the graphics driver. " +
      "Chrome on Linux may also need chrome://flags/#enable-unsafe-webgpu and #enable-vulkan.";
    throw new Failure("WebGPU is turned off", "The browser has WebGPU, but offers no GPU to use it on.", advice);
  }
  if (!("Suspending" in WebAssembly)) {
    const cause = "It has WebGPU, but not WebAssembly's promise integration (JSPI), with which long work is sliced.";
    throw new Failure("This browser is too old", cause, WHAT_TO_USE);
  }
}

async function download() {
  const response = await fetch(new URL("torus-life.bin", import.meta.url));
  if (!response.ok) throw new Error(`the server answered ${response.status} for torus-life.bin`);
  const total = Number(response.headers.get("Content-Length"));
  let done = 0;
  const meter = new TransformStream({
    transform(chunk, stream) {
      done += chunk.length;
      showDownload(done, total);
      stream.enqueue(chunk);
    },
  });
  const unpacked = response.body.pipeThrough(meter).pipeThrough(new DecompressionStream("gzip"));
  return new Response(unpacked, { headers: { "Content-Type": "application/wasm" } });
}

/** Returns the program's exports. Throws a `Failure`. */
export async function load() {
  await checkBrowser();
  try {
    const [program, code] = await Promise.all([import("./torus-life.js"), download()]);
    await program.default({ module_or_path: code });
    return program;
  } catch (error) {
    throw new Failure("torus-life could not be loaded", error.message, "Check the connection, and reload the page.");
  }
}

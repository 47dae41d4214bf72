// Downloads the program.

import { Failure, showDownload } from "./cover.js";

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

async function loadProgram() {
  const [program, module] = await Promise.all([import("./torus-life.js"), WebAssembly.compileStreaming(download())]);
  await program.default({ module_or_path: module });
  return { program, module };
}

/** Returns the program's exports with its compiled module, and then what `loadMore` gives. Throws a `Failure`. */
export async function load(loadMore) {
  document.getElementById("stalled").remove();
  const advice = "Use a browser from 2023 or later, or the desktop program.";
  const tooOld = (cause) => new Failure("This browser is too old", cause, advice);
  if (!window.WebAssembly || !window.DecompressionStream) throw tooOld("It cannot unpack or run WebAssembly.");
  try {
    return await Promise.all([loadProgram(), loadMore?.()]);
  } catch (error) {
    if (error instanceof WebAssembly.CompileError) throw tooOld(error.message);
    throw new Failure("torus-life could not be loaded", error.message, "Check the connection, and reload the page.");
  }
}

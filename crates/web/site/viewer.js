// Starts the viewer, whole or embedded.

import { Failure, showCrash, showFailure } from "./cover.js";
import { load } from "./load.js";
import { Page } from "./page.js";

const page = new Page();
try {
  const program = await load();
  await program.view(page);
} catch (error) {
  if (error instanceof Failure) {
    showFailure(error);
  } else if (page.hasStarted) {
    showCrash(error.message, page.hasKeptEdits);
  } else {
    const wayOut = location.hash && !page.isEmbedded && { text: "Start without the link", address: "./" };
    showFailure(new Failure("torus-life cannot start", error.message, "", wayOut));
  }
  // The next link may be a better one.
  window.addEventListener("hashchange", () => location.reload());
}

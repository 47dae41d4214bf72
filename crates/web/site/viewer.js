// Starts the viewer, whole or embedded.

import { showFailure } from "./cover.js";
import { load } from "./load.js";

// A page that has been set aside has lost its locks, and another may have gone on with its worlds.
window.addEventListener("pageshow", ({ persisted }) => persisted && location.reload());

load(() => import("./driver.js")).then(([loaded, { Driver }]) => new Driver(loaded).start(), showFailure);

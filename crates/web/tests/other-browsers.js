// Run by `scripts/test-platforms browsers`.

import { after } from "node:test";
import { testTheBasics } from "./basics.js";
import { Site } from "./rig.js";
import { launch } from "./webdriver.js";

const site = await Site.serve();
after(() => site.stop());

for (const browser of ["Firefox", "WebKit"]) {
  const open = async (t, fragment) => {
    const tab = await launch(browser, { width: 800, height: 600 });
    t.after(tab.quit);
    await tab.page.goto(site.address + fragment);
    await tab.titled("generation");
    return tab;
  };
  testTheBasics(browser, open, { hasWebGpu: false });
}

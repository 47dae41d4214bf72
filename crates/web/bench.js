// The rate of a soup that runs flat out while it is drawn, against its rate while nothing is; the longest that the page
// goes without answering; and what a paused page costs. Run it with `scripts/bench-web`.

import { setTimeout as sleep } from "node:timers/promises";
import { Site } from "./tests/rig.js";

/** Large enough not to settle while they are timed, so that no tile is skipped. */
const SOUPS = [
  ["gpu", 8192],
  ["gpu", 16384],
  ["cpu", 16384],
];
const ROUNDS = 3;
const SECONDS = 4;

const site = await Site.start();
const visitor = await site.newVisitor({ viewport: { width: 1280, height: 800 } });

/** Runs in the page. A viewer that takes itself to be hidden steps on, and draws nothing. */
function setHidden(value) {
  Object.defineProperty(document, "hidden", { value, configurable: true });
  document.dispatchEvent(new Event("visibilitychange"));
}

/** Runs in the page. Both ends of the timing are changes of the title. */
async function generationsASecond(seconds) {
  const title = document.querySelector("title");
  const nextTitle = async () => {
    await new Promise((resolve) => new MutationObserver(resolve).observe(title, { childList: true }));
    return [Number(document.title.match(/generation (\d+)/)[1]), performance.now()];
  };
  const [from, start] = await nextTitle();
  await new Promise((resolve) => setTimeout(resolve, 1000 * seconds));
  const [to, end] = await nextTitle();
  return (1000 * (to - from)) / (end - start);
}

/** Runs in the page. */
async function longestWait(seconds) {
  let longest = 0;
  for (const end = performance.now() + 1000 * seconds; performance.now() < end;) {
    const start = performance.now();
    await new Promise((resolve) => setTimeout(resolve));
    longest = Math.max(longest, performance.now() - start);
  }
  return longest;
}

const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

async function timeFreshSoup(engine, side) {
  const { page } = await visitor.open(`#v=1&soup=0.5&size=${side}&engine=${engine}&flat-out&run`);
  const rate = async (isHidden) => {
    await page.evaluate(setHidden, isHidden);
    await sleep(1000);
    return page.evaluate(generationsASecond, SECONDS);
  };
  // Calibration takes its share after the first seconds, so each goes both before the other and after it.
  const [drawnFirst, undrawnFirst] = [await rate(false), await rate(true)];
  const undrawn = (undrawnFirst + (await rate(true))) / 2;
  const drawn = (drawnFirst + (await rate(false))) / 2;
  const wait = await page.evaluate(longestWait, 1);
  await page.close();
  return { updates: undrawn * side * side, share: Math.round((100 * drawn) / undrawn), wait };
}

async function measureRunning(engine, side) {
  const rounds = [];
  for (let round = 0; round < ROUNDS; round++) rounds.push(await timeFreshSoup(engine, side));
  const [updates, shares, waits] = ["updates", "share", "wait"].map((name) => rounds.map((round) => round[name]));
  console.log(`${engine}, ${side}x${side}: ${median(updates).toExponential(1)} updates a second undrawn`);
  console.log(`  ${median(shares)}% of that while drawn (${shares.join(", ")})`);
  console.log(`  the longest wait for a timer is ${Math.round(Math.max(...waits))} ms`);
}

/** A soup that explodes fills HashLife's tables, which then have to grow and be collected. */
async function measureHashLife() {
  const { page } = await visitor.open("#v=1&soup=0.3&size=300&grid=T0,0&rule=B34/S34&engine=hashlife&flat-out&run");
  await sleep(1000);
  console.log(`hashlife: the longest wait for a timer is ${Math.round(await page.evaluate(longestWait, 30))} ms`);
  await page.close();
}

async function measurePaused() {
  const { page } = await visitor.open("#v=1&soup=0.5&size=1024");
  const tools = await visitor.context.newCDPSession(page);
  await tools.send("Performance.enable");
  const busySeconds = async () => {
    const { metrics } = await tools.send("Performance.getMetrics");
    return metrics.find(({ name }) => name === "TaskDuration").value;
  };
  await sleep(1000 * SECONDS);
  const before = await busySeconds();
  await sleep(1000 * SECONDS);
  console.log(`paused: busy for ${Math.round(1000 * ((await busySeconds()) - before))} ms in ${SECONDS} s`);
}

for (const [engine, side] of SOUPS) await measureRunning(engine, side);
await measureHashLife();
await measurePaused();
await site.stop();

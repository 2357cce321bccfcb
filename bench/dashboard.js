// node bench/dashboard.js: the dashboard in Chromium at 1,000 tasks, beside 100. docs/internals/measurements.md has the method.
import { once } from "node:events";
import os from "node:os";
import { findProgram } from "../dist/services/system/environment.js";
import { launchBrowser } from "../test/system/support/chromium.js";
import { longRun } from "./speed/long-run.js";
import { inTurn, timed, withProject } from "./speed/temporary-project.js";

const CALLS_PER_TASK = 5;
const ROUNDS = 9;

function withRun(tasks, browser, use) {
  return withProject(1, async (project) => {
    const { events } = await longRun(project, tasks, CALLS_PER_TASK);
    const server = project.cli("ui", "--json");
    try {
      const { url } = JSON.parse((await once(server.stdout, "data"))[0]);
      const page = await browser.newPage({ viewport: { width: 1440, height: 900 } });
      return await use({ page, url, events, moves: 0 });
    } finally {
      server.kill();
      await server;
    }
  });
}

/** Waits for the frame after the one in which the page shows this event. */
async function shown(page, seq) {
  await page.waitForFunction(
    (text) => globalThis.document.querySelector(".moment")?.textContent.startsWith(text),
    `#${seq} of`,
  );
  await page.evaluate(() => new Promise((resolve) => globalThis.requestAnimationFrame(() => setTimeout(resolve))));
}

const STEPS = {
  async open({ page, url, events }) {
    await page.goto("about:blank");
    return timed(() => page.goto(url).then(() => shown(page, events)));
  },
  "jump with the slider"(run) {
    const seq = Math.ceil(run.events * ((++run.moves * 0.618) % 1));
    return timed(() =>
      run.page
        .locator("input[type=range]")
        .fill(`${seq}`)
        .then(() => shown(run.page, seq)),
    );
  },
};

const browser = await launchBrowser(findProgram("chromium"));
try {
  await withRun(1000, browser, (large) =>
    withRun(100, browser, async (small) => {
      console.log(
        `Chromium ${browser.version()}, no GPU, ${os.availableParallelism()} cores, load ${os.loadavg()[0]}\n`,
      );
      console.log(
        `| step | 1,000 tasks, ${large.events} events | 100 tasks, ${small.events} events | ratio |\n| --- | --- | --- | --- |`,
      );
      for (const [name, step] of Object.entries(STEPS)) {
        const { ours, theirs } = await inTurn(
          ROUNDS,
          () => step(large),
          () => step(small),
        );
        console.log(`| ${name} | ${Math.round(ours)} ms | ${Math.round(theirs)} ms | ${(ours / theirs).toFixed(1)} |`);
      }
    }),
  );
} finally {
  await browser.close();
}

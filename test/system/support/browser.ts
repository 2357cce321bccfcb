// The dashboard of a test's world, in a browser.
import { expect, onTestFinished } from "vitest";

/** Starts `countersign ui` and returns its address. */
export function serve(world, ...args) {
  return readAddress(world.cli("ui", "--json", ...args));
}

export async function readAddress(child) {
  const line = await Promise.race([
    new Promise((resolve) => child.stdout.once("data", resolve)),
    child.then(({ stderr }) => Promise.reject(new Error(stderr))),
  ]);
  return JSON.parse(`${line}`).url;
}

/** The test fails if the page throws, breaks its content policy, opens a dialog or asks another origin for anything. */
export async function openPage(browser, url, options = {}) {
  const context = await browser.newContext({ viewport: { width: 1440, height: 900 }, ...options });
  const page = await context.newPage();
  const faults = [];
  page.on("pageerror", (error) => faults.push(error.stack));
  page.on("dialog", (dialog) => faults.push(dialog.message()));
  page.on("console", (message) => /Content Security|Trusted/.test(message.text()) && faults.push(message.text()));
  page.on("request", (request) => new URL(request.url()).origin === new URL(url).origin || faults.push(request.url()));
  onTestFinished(async () => {
    await context.close();
    expect(faults).toEqual([]);
  });
  await page.goto(url);
  return page;
}

/** Waits for a task to have this status in the graph. */
export function taskIs(page, id, status) {
  return page.getByRole("button", { name: `${id}: ${status}`, exact: true }).waitFor();
}

export const textOf = (locator) => expect.poll(() => locator.innerText(), { timeout: 30_000 });
export const button = (scope, name) => scope.getByRole("button", { name, exact: true });

/** With SCREENSHOTS=FOLDER, saves the page there: light and dark, wide and narrow. */
export async function saveScreenshots(page, name) {
  if (!process.env.SCREENSHOTS) return;
  for (const colorScheme of ["dark", "light"]) {
    for (const width of [390, 1440]) {
      await page.emulateMedia({ colorScheme });
      await page.setViewportSize({ width, height: 900 });
      await page.screenshot({ path: `${process.env.SCREENSHOTS}/${name}-${colorScheme}-${width}.png`, fullPage: true });
    }
  }
}

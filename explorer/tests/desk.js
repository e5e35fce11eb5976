// Starts `endlore serve` from the PATH with an empty folder of tables, and Chromium to drive it.
// With PAGE_FROM_DISK=1 the page's files come from page/, so that an edit needs no new build.

/** @import { BrowserContextOptions, Page } from "playwright-core" */
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { createInterface } from "node:readline";
import { chromium } from "playwright-core";

const PATIENCE_MS = 20_000;

/** @param {string} program */
function onPath(program) {
  const found = (process.env.PATH ?? "")
    .split(delimiter)
    .map((folder) => join(folder, program))
    .find(existsSync);
  assert(found, `${program} is not on the PATH`);
  return found;
}

/** @param {string} [keptTables] a folder to use in place of an empty one */
export async function openDesk(keptTables) {
  const scratch = mkdtempSync(join(tmpdir(), "endlore-"));
  const options = ["serve", "--port", "0", "--tables", keptTables ?? scratch];
  const server = spawn(onPath("endlore"), options, { stdio: ["ignore", "pipe", "inherit"] });
  process.on("exit", () => server.kill());
  const [url] = await once(createInterface(server.stdout), "line");
  const browser = await chromium.launch({ executablePath: onPath("chromium"), args: ["--disable-gpu"] });
  /** @type {string[]} what the pages have thrown, and what they have asked of any other server */
  const faults = [];
  return {
    url,
    faults,
    /**
     * Opens an address in a browser that has never seen the page.
     * @param {string} hash
     * @param {BrowserContextOptions} [options]
     */
    async visit(hash, options = {}) {
      const usual = { viewport: { width: 1280, height: 860 }, reducedMotion: /** @type {const} */ ("reduce") };
      const page = await browser.newPage({ ...usual, ...options });
      page.setDefaultTimeout(PATIENCE_MS);
      page.on("pageerror", (error) => faults.push(String(error.stack)));
      page.on("request", (request) => request.url().startsWith(url) || faults.push(request.url()));
      if (process.env.PAGE_FROM_DISK) await serveFromDisk(page);
      await page.goto(`${url}/${hash}`);
      return page;
    },
    /** Closes the pages, and fails if any of them has gone wrong. */
    async tidy() {
      for (const context of browser.contexts()) await context.close();
      assert.deepEqual(faults.splice(0), []);
    },
    async close() {
      await browser.close();
      server.kill();
      await once(server, "exit");
      rmSync(scratch, { recursive: true });
    },
  };
}

/** @param {Page} page */
function serveFromDisk(page) {
  return page.route(
    ({ pathname }) => !pathname.startsWith("/api/"),
    (route) => {
      const name = new URL(route.request().url()).pathname.slice(1) || "index.html";
      return route.fulfill({ path: join(import.meta.dirname, "../page", name) });
    },
  );
}

/**
 * @param {Page} page
 * @param {string} square
 */
export const cell = (page, square) => page.locator(`[data-square=${square}]`);

/**
 * @param {Page} page
 * @param {string} square
 * @returns {Promise<[number, number]>}
 */
export async function centre(page, square) {
  await cell(page, square).scrollIntoViewIfNeeded();
  const box = await cell(page, square).boundingBox();
  assert(box);
  return [box.x + box.width / 2, box.y + box.height / 2];
}

/**
 * @param {Page} page
 * @param {string} square
 */
export async function tap(page, square) {
  await page.mouse.click(...(await centre(page, square)));
}

/**
 * @param {Page} page
 * @param {string} from
 * @param {string} to
 */
export async function drag(page, from, to) {
  await page.locator("#board:not([data-movable=none])").waitFor();
  await page.mouse.move(...(await centre(page, from)));
  await page.mouse.down();
  await page.mouse.move(...(await centre(page, to)), { steps: 3 });
  await page.evaluate(() => new Promise(requestAnimationFrame));
  await page.mouse.up();
}

/**
 * @param {Page} page
 * @param {string | RegExp} name
 */
export const press = (page, name) => page.getByRole("button", { name }).first().click();

/**
 * Waits until the page shows some words.
 * @param {Page} page
 * @param {string | RegExp} text
 */
export const sees = (page, text) => page.locator("main").getByText(text).first().waitFor();

/**
 * Waits until a screen reader would read a square so.
 * @param {Page} page
 * @param {string | RegExp} name
 */
export const reads = (page, name) => page.getByRole("gridcell", { name, exact: true }).first().waitFor();

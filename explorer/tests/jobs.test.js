// Each of the five jobs, as a user does it.

import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { after, afterEach, test } from "node:test";
import { cell, centre, drag, openDesk, press, reads, sees, tap } from "./desk.js";

const desk = await openDesk();
after(() => desk.close());
afterEach(() => desk.tidy());

const ROOK = "7k/8/8/8/8/8/8/R6K_w";
const MARKUP = "<img src=x onerror=alert(1)>";

test("explore: moves with their reasons, branches, the address, and the scoring", async () => {
  const page = await desk.visit("");
  await sees(page, "Black wins in 3");
  await page.getByRole("button", { name: /^Rh3 leaves White in zugzwang.*Win 2$/ }).waitFor();
  await page.locator(".cg-shapes line").first().waitFor({ state: "attached" });
  await drag(page, "h7", "h4");
  await sees(page, "Black wins in 9");
  await press(page, "One move back");
  await press(page, /^Rh3/);
  await sees(page, "Black wins in 2");
  assert.equal(await page.locator("#notation .branch").innerText(), "1… Rh3");

  await press(page, "Flip the board");
  await page.reload();
  await reads(page, "h3, black rook");
  assert.equal(await page.getByRole("gridcell").first().getAttribute("data-square"), "h1");
  await page.goBack();
  await reads(page, "h7, black rook");

  const field = page.getByRole("textbox", { name: /^Position/ });
  await field.fill("https://lichess.org/analysis/standard/8/8/8/3k4/8/8/8/KR6_w_-_-_80_90");
  await field.press("Enter");
  await sees(page, "White wins in 15");
  await page.getByLabel("50-move rule").check();
  await sees(page, "Drawn by the 50-move rule");
  await press(page, "Black to move");
  await sees(page, "White wins in 15");
  await field.fill("8/8 w");
  await field.press("Enter");
  await sees(page, "it has 2 ranks");
  await field.fill(`[Event "x"]\n[FEN "8/P7/8/8/8/8/8/K6k w"]\n\n1. Kb2 { ${MARKUP} } Kg2 *`);
  await field.press("Enter");
  await sees(page, MARKUP);
  await page.getByLabel("What depth counts to").selectOption("dtm");
  await sees(page, "moves to mate · KPvK");
  await drag(page, "a7", "a8");
  await press(page, "white rook");
  await reads(page, "a8, white rook");
});

test("explore: the keyboard alone", async () => {
  const page = await desk.visit(`#/explore?fen=${ROOK}`);
  await sees(page, "White wins in 9");
  while (!(await cell(page, "a1").evaluate((element) => element === document.activeElement)))
    await page.keyboard.press("Tab");
  await page.keyboard.press("Enter");
  await reads(page, "g1, 8");
  for (const key of [...Array(6).fill("ArrowRight"), "Enter"]) await page.keyboard.press(key);
  await sees(page, "White wins in 8");
  assert.equal(await page.locator("#spoken").textContent(), "1. Rg1");
  await page.keyboard.press("Home");
  await reads(page, "a1, white rook");
});

test("explore: setting up a fairy man on another board, on a phone", async () => {
  const page = await desk.visit(`#/setup?fen=${ROOK}`, { viewport: { width: 360, height: 740 }, hasTouch: true });
  await page.getByLabel("Files").fill("6");
  await page.getByLabel("Ranks").fill("5");
  await page.getByLabel("More men").fill("X=WF");
  await press(page, "Use these rules");
  await page.getByRole("button", { name: "white X" }).tap();
  await page.touchscreen.tap(...(await centre(page, "b2")));
  await sees(page, "A legal position of KXvK");
  await press(page, "Explore this position");
  await sees(page, /White wins in \d+/);
  assert.equal(await page.getByRole("gridcell").count(), 30);
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 360);
});

test("explore: a missing table has a cost, a progress bar and a way to cancel, on a board past z", async () => {
  const page = await desk.visit("#/setup?fen=27k/28/28/28/28/28/28/KQ24r1_w&board=28x8");
  await sees(page, "A legal position of KQvKR");
  await drag(page, "aa1", "aa7");
  await reads(page, "aa7, black rook");
  await press(page, "Explore this position");
  await sees(page, /solving it takes about [\d.]+ \wiB of memory/);
  await press(page, "Build the table");
  await page.getByRole("progressbar", { name: "Building KQvKR 28x8" }).waitFor();

  const other = await desk.visit(`#/explore?fen=${ROOK}`);
  await sees(other, "White wins in 9");
  await press(page, "Cancel");
  await sees(page, "Cancelled.");
  await press(page, "Try again");
  await sees(page, "is not built yet");
});

test("see: a depthchart, the pen, concepts, a goal's zones, and the landmarks", async () => {
  const page = await desk.visit("#/see?fen=7k/8/8/8/8/8/8/K5R1_b");
  await sees(page, "The rook keeps Black's king on an edge");
  await reads(page, "h2, in the pen");
  await tap(page, "h8");
  await reads(page, "h1, =");
  await tap(page, "d5");
  await reads(page, /^d5, black king, 1\d$/);

  await page.goto(`${desk.url}/#/see?fen=4k3/8/8/3K4/8/8/8/R7_w`);
  await reads(page, /^d5, white king/);
  await page.getByLabel("Method", { exact: true }).selectOption("krk-plain-2");
  await sees(page, /can be forced within/);
  await reads(page, /zone: /);
  await press(page, /^Play [KR]/);
  await sees(page, "It is not this strategy's move");

  await press(page, "Find the landmarks of KRvK");
  await press(page, "Open the map");
  await page.locator("dialog a").first().click();
  await page
    .getByRole("group", { name: /Leads to|Comes from/ })
    .getByRole("button")
    .first()
    .click();
  await page.locator(".tiles [aria-pressed=true]:not(:first-child)").waitFor();
  await press(page, "To the end");
  await page.locator("square.check").waitFor();
});

test("learn: a lesson on the board, and a stage to practise", async () => {
  const page = await desk.visit("#/learn");
  await press(page, /krk-plain-2/);
  await sees(page, "Rook against king");
  await press(page, "Next");
  await press(page, "The model line");
  await press(page, "To the end");
  await page.locator(".remark .note").waitFor();
  await press(page, "Practise this stage");
  await sees(page, "Your move");
  await press(page, "Hint");
  await sees(page, /Goal \d+.* can be forced within/);
  await press(page, "Lessons and practice");
  await sees(page, /2 of \d+ read/);
});

test("practise: hints, a reason after a mistake, take-back, either side, and progress", async () => {
  const page = await desk.visit("#/practice?fen=7k/8/5K2/8/8/8/8/R7_w&side=white");
  await sees(page, "best play needs 2 moves");
  await drag(page, "a1", "a7");
  await sees(page, /Ra7 still wins/);
  await sees(page, "Your move");
  await press(page, "Take back");
  await drag(page, "f6", "g6");
  await reads(page, "g8, black king");
  await sees(page, "Your move");
  for (const words of [/You can win in 1 move/, /Move the white rook on a1/, /Ra8#/]) {
    await press(page, "Hint");
    await sees(page, words);
  }
  await drag(page, "a1", "f1");
  await reads(page, "h8, black king");
  await sees(page, "Your move");
  await drag(page, "f1", "f7");
  await reads(page, "g8, black king");
  await sees(page, "Your move");
  await drag(page, "f7", "f8");
  await sees(page, "Rf8+ gives away the win");
  await sees(page, /loses the rook/);
  await press(page, "Take it back");
  await reads(page, "f7, white rook");

  await press(page, "Lessons and practice");
  await page.getByLabel("You play").selectOption("black");
  await page.getByLabel("Start from").selectOption("depth");
  await page.getByLabel("Depth", { exact: true }).fill("1");
  await press(page, "Start a game");
  await sees(page, "You have lost.");
  await page.goto(`${desk.url}/#/learn`);
  await page.reload();
  await page.getByRole("row", { name: "KRvK 1 1 1" }).waitFor();
});

test("review: a file's marks and graph, a retry, and the annotated file", async () => {
  const page = await desk.visit("#/review");
  const games = `[White "${MARKUP}"]\n[FEN "8/8/4k3/8/8/4K3/4P3/8 w"]\n\n1. Kd3 Kd5 2. e4+ Ke5 *\n\n[Event "Bad"]\n\n1. e5 *\n`;
  await page
    .locator("input[type=file]")
    .setInputFiles({ name: "club.pgn", mimeType: "text/plain", buffer: Buffer.from(games) });
  await sees(page, "turns a win into a draw");
  assert.deepEqual(await page.getByLabel("2 games").locator("option").allTextContents(), [
    `1. ${MARKUP} (1 blunder)`,
    "2. Unreadable",
  ]);
  assert.equal(await page.locator(".graph .column").count(), 4);
  await page.locator(".graph .blunder").click();
  await sees(page, "Kd3 gives away the win");

  await press(page, "Retry 1. Kd3");
  await sees(page, "Find a better move");
  await drag(page, "e3", "f3");
  await sees(page, "Kf3 gives away the win");
  await press(page, "Try again");
  await sees(page, "Find a better move");
  await drag(page, "e3", "e4");
  await sees(page, "Ke4 is best");

  const [download] = await Promise.all([page.waitForEvent("download"), press(page, "Download the annotated PGN")]);
  assert.equal(download.suggestedFilename(), "club-annotated.pgn");
  assert.match(await readFile(await download.path(), "utf8"), /1\. Kd3 \$4/);
});

test("try an idea: a mistake at its place, coverage, a counterexample and a proof", async () => {
  const page = await desk.visit("#/idea");
  const concept = page.getByLabel("Where this holds");
  await concept.fill("true and\n  on_key_sqare");
  await press(page, "Test it on every position");
  await sees(page, /Line 2, column 3: .*did you mean on_key_square/);
  assert.equal(await page.locator(".code mark").textContent(), "on_key_sqare");
  await concept.fill("on_key_square");
  await concept.press("Control+Enter");
  await sees(page, "The claim fails in 110 positions");
  await sees(page, "Coverage: 9,864 of 163,328 positions");
  await reads(page, /white pawn/);

  await press(page, "A strategy");
  await press(page, "Prove it against every defence");
  await sees(page, /^Not proved/);
  const start = await page.locator("[aria-label*='white rook']").getAttribute("data-square");
  await press(page, "To the end");
  await page.locator("#notation button:last-of-type[aria-current=true]").waitFor();
  await reads(page, `${start}, white rook`);
  await page.getByLabel("Start from").selectOption("krk-induced");
  await press(page, "Prove it against every defence");
  await sees(page, /^Proved.*175,168/);
});

// Learn: the lessons to choose from, a form that starts practice, and the progress so far.

/** @import { App, JobMaker } from "../core/app.js" */
/** @import { Colour, Shipped } from "../core/types.js" */
import { manPicture } from "../board/men.js";
import { h, put } from "../core/dom.js";
import { reading, scores } from "../core/store.js";
import { counted } from "../core/words.js";
import { button, card, field, hint, row, select } from "../parts/controls.js";
import { fill, latestOnly } from "../parts/loading.js";
import { startPractice } from "./practice.js";

/** @type {JobMaker} */
export function learn(app, life) {
  const taught = app.shelf.strategies.filter((each) => each.goals.length > 0);
  const tiles = (/** @type {Shipped[]} */ methods) =>
    h(
      "div",
      { class: "lessons" },
      methods.map((method) => lessonTile(app, method)),
    );
  const others = h(
    "details",
    {},
    h("summary", {}, "Methods in formulas, without pictures"),
    tiles(taught.filter((each) => !each.plain)),
  );
  const preface = hint(
    "Each method is a short list of pictures, proved to win, or to hold the draw, against any play.",
  );
  return {
    panel: [
      card("Lessons", preface, tiles(taught.filter((each) => each.plain)), others),
      practiceForm(app, life),
      progress(),
    ],
    show() {},
  };
}

/**
 * @param {App} app
 * @param {Shipped} method
 */
function lessonTile(app, { name, ending, goals }) {
  const [white, black] = ending.split("v");
  const men = h("span", { class: "army" }, [...white, ...black.toLowerCase()].map(manPicture));
  const { read, parts } = reading(name);
  const state = parts > 0 ? `${read.length} of ${parts} read` : counted(goals.length, "goal");
  const label = [men, h("strong", {}, name), h("span", { class: "quiet" }, state)];
  return button(label, () => app.visit("lesson", { flipped: false, extras: { strategy: name } }));
}

/**
 * @param {App} app
 * @param {AbortSignal} life
 */
function practiceForm(app, life) {
  const known = [...new Set(app.shelf.strategies.map((each) => each.ending))];
  const endings = h(
    "datalist",
    { id: "endings" },
    known.map((value) => h("option", { value })),
  );
  const ending = h("input", { value: "KRvK", list: "endings", required: true, size: 8, spellcheck: "false" });
  const side = select(
    [
      ["white", "The stronger side"],
      ["black", "The defender"],
    ],
    "white",
    () => listStarts(),
  );
  const depth = h("input", { type: "number", min: 1, max: 999, value: 5, required: true });
  const depthField = field("Depth", depth);
  const start = select([], "", () => showDepth());
  const showDepth = () => {
    depthField.hidden = start.value !== "depth";
  };
  const methods = () =>
    app.shelf.strategies.filter(
      (each) => each.side === side.value && each.ending.toLowerCase() === ending.value.toLowerCase(),
    );
  const method = () => methods().find((each) => each.plain && !each.has_start);
  const named = () => methods().find((each) => each.name === start.value);
  const listStarts = () => {
    const withStarts = methods().filter((each) => each.has_start || each.side === "black");
    const stages = ((side.value === "white" && method()?.goals) || []).map((label, place) => [
      `${place + 1}`,
      `Stage: ${label ?? `goal ${place + 1}`}`,
    ]);
    const options = [
      ["any", "Any win"],
      ["depth", "A win of some depth"],
      ["drawn", "A draw that is hard to hold"],
      ...withStarts.map(({ name }) => [name, `Where ${name} applies`]),
      ...stages.reverse(),
    ];
    const chosen = start.value;
    put(
      start,
      options.map(([value, label]) => h("option", { value }, label)),
    );
    if (options.some(([value]) => value === chosen)) start.value = chosen;
    showDepth();
  };
  ending.addEventListener("input", listStarts);
  listStarts();

  const status = h("div");
  const nextSignal = latestOnly(life);
  const onsubmit = (/** @type {Event} */ event) => {
    event.preventDefault();
    const signal = nextSignal();
    const plan = {
      ending: ending.value,
      side: /** @type {Colour} */ (side.value),
      strategy: (named() ?? method())?.name ?? "",
      own: named() ? "1" : "",
      depth: start.value === "depth" ? depth.value : "",
      drawn: start.value === "drawn" ? "1" : "",
      goal: Number(start.value) ? start.value : "",
    };
    fill(status, signal, () => startPractice(app, plan, signal));
  };
  const fields = [row(field("Ending", ending), field("You play", side)), row(field("Start from", start), depthField)];
  const submit = row(h("button", { class: "primary" }, "Start a game"));
  return card("Practise against the table", h("form", { onsubmit }, fields, endings, submit), status);
}

function progress() {
  const rows = Object.entries(scores()).map(([ending, { games, kept, unaided }]) =>
    h(
      "tr",
      {},
      h("th", { scope: "row" }, ending),
      [games, kept, unaided].map((count) => h("td", {}, String(count))),
    ),
  );
  const headings = ["Ending", "Games", "Result kept", "Without help"].map((text) => h("th", { scope: "col" }, text));
  const table = h("table", {}, h("tr", {}, headings), rows);
  return card(
    "Your progress",
    rows.length > 0 ? table : hint("Finish a game, and it is counted here. Progress stays in this browser."),
  );
}

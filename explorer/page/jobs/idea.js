// Try an idea: a concept is tested on every position, and a strategy is proved.

/** @import { App, JobMaker } from "../core/app.js" */
/** @import { Child } from "../core/dom.js" */
/** @import { CodeField } from "../parts/code.js" */
import { Refusal } from "../core/api.js";
import { h, put } from "../core/dom.js";
import { card, segments } from "../parts/controls.js";
import { fill, latestOnly } from "../parts/loading.js";
import { conceptTrial } from "./concept.js";
import { strategyTrial } from "./strategy.js";

/**
 * @typedef {object} Trial
 * @property {Child[]} fields
 * @property {Record<string, CodeField>} sources the fields, by the names that errors give them
 * @property {string} action what its button says
 * @property {() => string} ending the one whose names are listed
 * @property {(signal: AbortSignal) => Promise<Child[]>} run
 * @property {import("../core/app.js").Job["show"]} [show]
 */

/** @type {JobMaker} */
export function idea(app, life) {
  const kind = app.extras.kind === "strategy" ? "strategy" : "concept";
  const trial = kind === "strategy" ? strategyTrial(app) : conceptTrial(app);
  const kinds = segments(
    "What to try",
    [
      ["concept", "A concept"],
      ["strategy", "A strategy"],
    ],
    kind,
    (kind) => app.visit("idea", { extras: { kind } }),
  );
  const result = h("div", { class: "stack" });
  const nextSignal = latestOnly(life);
  const onsubmit = (/** @type {Event} */ event) => {
    event.preventDefault();
    const signal = nextSignal();
    for (const source of Object.values(trial.sources)) source.markMistake();
    fill(result, signal, () => trial.run(signal).catch((error) => pointOut(error, trial)));
  };
  const onkeydown = (/** @type {KeyboardEvent} */ event) => {
    if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) onsubmit(event);
  };
  const submit = h("button", { class: "primary", title: "Ctrl+Enter" }, trial.action);
  const form = h("form", { onsubmit, onkeydown }, trial.fields, h("div", { class: "row" }, submit));
  return {
    panel: [card("Try an idea", kinds, form, vocabulary(app, trial, life)), result],
    show: trial.show ?? (() => {}),
  };
}

/**
 * Shows a mistake in the field that holds it. Any other failure is passed on.
 * @param {unknown} error
 * @param {Trial} trial
 */
function pointOut(error, { sources }) {
  const place = error instanceof Refusal ? error.place : undefined;
  if (!place || !Object.hasOwn(sources, place.source)) throw error;
  sources[place.source].markMistake(place);
  return [];
}

/**
 * @param {App} app
 * @param {Trial} trial
 * @param {AbortSignal} life
 */
function vocabulary(app, trial, life) {
  const list = h("dl", { class: "vocabulary", tabindex: 0 });
  const entry = (/** @type {string} */ name, /** @type {string} */ meaning) => [
    h("dt", {}, h("code", {}, name)),
    h("dd", {}, meaning),
  ];
  const ontoggle = () => {
    put(list);
    fill(list, life, async () => {
      const { concepts, builtins } = await app.client.ask("features", { ending: trial.ending(), brief: true }, life);
      return [
        ...concepts.map((each) => entry(each.name, each.meaning)),
        ...builtins.map((each) => entry(each.signature, each.meaning)),
      ].flat();
    });
  };
  return h("details", { ontoggle }, h("summary", {}, "The names that you can use"), list);
}

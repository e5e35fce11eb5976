// A concept, tested on every position of an ending.

/** @import { App } from "../core/app.js" */
/** @import { Evidence } from "../core/types.js" */
import { miniBoard } from "../board/mini.js";
import { h } from "../core/dom.js";
import { keep, recall } from "../core/store.js";
import { counted, grouped } from "../core/words.js";
import { CodeField } from "../parts/code.js";
import { button, card, field, hint, meter, row, select } from "../parts/controls.js";

const EXAMPLE = {
  ending: "KPvK",
  turn: "white",
  concept: "rank(K) > rank(P) and files_apart(K, P) <= 1",
  claim: "",
  definitions: "",
};
const COUNTEREXAMPLES = 6;

/**
 * @param {App} app
 * @returns {import("./idea.js").Trial}
 */
export function conceptTrial(app) {
  const draft = { ...EXAMPLE, ...recall("concept", {}) };
  const ending = h("input", { value: draft.ending, required: true, size: 8, spellcheck: "false" });
  const turn = select(
    [
      ["white", "White"],
      ["black", "Black"],
      ["", "Either side"],
    ],
    draft.turn,
  );
  const concept = new CodeField("Where this holds", draft.concept);
  const claim = new CodeField("This is claimed", draft.claim, "White wins; or write, say, depth <= 10");
  const definitions = new CodeField("Your definitions, if any", draft.definitions, "define near = distance(K, P) == 1");
  return {
    fields: [row(field("Ending", ending), field("To move", turn)), concept.element, claim.element, definitions.element],
    sources: { "the concept": concept, "--claim": claim, "the concepts": definitions },
    action: "Test it on every position",
    ending: () => ending.value,
    async run(signal) {
      const written = { ending: ending.value, concept: concept.text };
      keep("concept", { ...written, turn: turn.value, claim: claim.text, definitions: definitions.text });
      const options = {
        turn: turn.value || null,
        claim: claim.text.trim() ? claim.text : null,
        examples: COUNTEREXAMPLES,
      };
      const evidence = await app.client.ask(
        "test",
        { ...written, ...options, concept_texts: [definitions.text] },
        signal,
      );
      return [findings(app, evidence)];
    },
  };
}

/**
 * @param {App} app
 * @param {Evidence} evidence
 */
function findings(app, { population, holding, coverage, precision, baseline_precision, counterexamples }) {
  if (holding.positions === 0) return card("Result", hint("It holds in no position. Loosen one of its conditions."));
  const failures = holding.positions - holding.claimed;
  const verdict =
    failures === 0
      ? "The claim holds wherever the concept does."
      : `The claim fails in ${counted(failures, "position")}.`;
  const show = async (/** @type {string} */ fen) => {
    const request = { position: fen, pgn: true };
    const { signal } = new AbortController();
    app.load({ fen, moves: [] });
    const line = await app.client
      .ask("probe", request, signal)
      .then(({ pgn }) => app.client.ask("replay", { text: pgn }, signal))
      .catch(() => null);
    if (line && app.root.fen === fen) app.load(line, "replace");
  };
  if (counterexamples.length > 0) show(counterexamples[0]);
  const tiles = counterexamples.map((fen) => button(miniBoard(fen), () => show(fen)));
  return card(
    "Result",
    h("p", { class: failures === 0 ? "note good" : "note doubtful", role: "status" }, h("strong", {}, verdict)),
    meter(`Coverage: ${grouped(holding.positions)} of ${counted(population.positions, "position")}`, coverage ?? 0),
    meter("The claim holds, with the concept", precision ?? 0),
    meter("The claim holds, in all positions", baseline_precision ?? 0),
    tiles.length > 0 && [
      hint("The first counterexample is on the board. If it is won, you can step through best play."),
      h("div", { class: "tiles", role: "group", "aria-label": "Counterexamples" }, tiles),
    ],
  );
}

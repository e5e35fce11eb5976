// A strategy, proved against every defence, or else refuted by a game on the board.

/** @import { App } from "../core/app.js" */
/** @import { Strategy } from "../core/types.js" */
import { first } from "../core/api.js";
import { h } from "../core/dom.js";
import { keep, recall } from "../core/store.js";
import { CodeField } from "../parts/code.js";
import { bullets, button, card, download, field, hint, meter, row, select } from "../parts/controls.js";
import { advice } from "../parts/goal.js";
import { fill } from "../parts/loading.js";

const NAME = "your strategy";
const EXAMPLE = `# This goes round in circles. Can you mend it?
ending KRvK
horizon 3
goal "shrink the pen" safe(3)
    seek least room(k)
`;

/**
 * @param {App} app
 * @returns {import("./idea.js").Trial}
 */
export function strategyTrial(app) {
  const code = new CodeField("Your strategy", recall("strategy", EXAMPLE));
  const shipped = app.shelf.strategies;
  /** @type {[string, string][]} */
  const names = shipped.map(({ name }) => [name, name]);
  const models = select([["", "Your own text"], ...names], "", (name) => {
    code.text = shipped.find((each) => each.name === name)?.text ?? recall("strategy", EXAMPLE);
  });
  code.element.addEventListener("input", () => keep("strategy", code.text));
  const goal = h("div", { class: "stack" });
  /** @type {Strategy | null} the one that was last proved or refuted */
  let tried = null;
  return {
    fields: [field("Start from", models), code.element],
    sources: { [NAME]: code },
    action: "Prove it against every defence",
    ending: () => code.text.match(/^ending (\w+)/m)?.[1] ?? "KRvK",
    async run(signal) {
      const strategy = { name: NAME, text: code.text };
      tried = null;
      const reply = await app.client.askAll("prove", { strategy, rule50: false }, { signal, forms: "text" });
      const { won, proved, proved_by_search, counterexample } = first(reply);
      const [verdict, ...details] = reply.text.split("\n\n")[0].split("\n");
      const replay = counterexample && app.client.ask("replay", { text: counterexample.pgn }, signal);
      const game = await replay?.catch(() => null);
      signal.throwIfAborted();
      tried = strategy;
      if (game) app.load(game);
      else app.go();
      const fault = counterexample?.pgn.match(/\{([^}]*)\}/)?.[1];
      return [
        card(
          "Result",
          h("p", { class: proved === won ? "note good" : "note bad", role: "status" }, h("strong", {}, verdict)),
          meter("Proved", proved / (won || 1)),
          meter("By the same search with no goals", proved_by_search / (won || 1)),
          bullets(details),
          row(button("Download the .lore file", () => download("strategy.lore", "text/plain", strategy.text))),
        ),
        game &&
          card(
            "Counterexample",
            h("p", {}, fault),
            hint("It is on the board. Step through it."),
            row(button("Put it back on the board", () => app.load(game))),
          ),
        counterexample &&
          !game &&
          card(
            "Counterexample",
            hint("It is on another board. Choose that board under Explore, Set up, and prove it again."),
            h("p", {}, h("code", {}, counterexample.fen)),
          ),
        card("On the board", goal),
      ];
    },
    show(_step, view, signal) {
      const strategy = tried;
      if (strategy) fill(goal, signal, () => advice(app, strategy, view, signal, (marks) => app.board.mark(marks)));
    },
  };
}

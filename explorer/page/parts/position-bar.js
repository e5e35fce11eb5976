// Where a position comes in, with the side to move and how depth is counted.

/** @import { App } from "../core/app.js" */
/** @import { Colour, View } from "../core/types.js" */
import { readAddress } from "../core/address.js";
import { first } from "../core/api.js";
import { h, put } from "../core/dom.js";
import { readDiagram, writeFen } from "../core/notation.js";
import { button, checkbox, hint, row, segments, select } from "./controls.js";
import { problem } from "./loading.js";

/** A tag other than a lone FEN, or a numbered move. */
const LOOKS_LIKE_PGN = /\[(?!FEN)\w+\s+"|(^|\s)\d+\s*\.+\s*[A-Za-z]/;

/**
 * @param {App} app
 * @param {AbortSignal} signal
 */
export function positionBar(app, signal) {
  const trouble = h("div");
  const input = h("textarea", {
    class: "fen",
    rows: 1,
    wrap: "off",
    spellcheck: "false",
    "aria-label": "Position: a FEN, a link or a PGN",
    placeholder: "Paste a FEN, a link or a PGN",
  });
  /** @param {string} text */
  const read = async (text) => {
    try {
      const games = await bringIn(app, text, signal);
      if (games > 1) put(trouble, hint(`This is the first of ${games} games. “Review games” takes them all.`));
    } catch (error) {
      if (!signal.aborted) put(trouble, problem(error));
    }
  };
  input.addEventListener("focus", () => input.select());
  input.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || event.shiftKey) return;
    event.preventDefault();
    read(input.value);
  });
  const onPaste = (/** @type {ClipboardEvent} */ event) => {
    if (event.target === input) setTimeout(() => read(input.value));
    else if (!(event.target instanceof HTMLInputElement)) read(event.clipboardData?.getData("text") ?? "");
  };
  document.addEventListener("paste", onPaste, { signal });

  const sides = h("div");
  const metrics = select(
    [
      ["dtc", "To conversion"],
      ["dtm", "To mate"],
      ["dtz", "To zeroing"],
    ],
    app.shelf.metric,
    (metric) => app.adjust({ metric }),
  );
  metrics.ariaLabel = "What depth counts to";
  const rule = checkbox("50-move rule", app.shelf.rule50, (rule50) => app.adjust({ rule50 }));
  const setUp = button("Set up", () => app.visit("setup"));
  return {
    element: h(
      "section",
      { class: "card position", "aria-label": "Position" },
      row(input, setUp),
      row(sides, metrics, rule),
      trouble,
    ),
    /** @param {View} view */
    show(view) {
      const diagram = readDiagram(view.fen);
      const giveMove = (/** @type {Colour} */ side) => {
        showSides();
        if (side !== view.turn) read(writeFen(diagram, diagram.men, side));
      };
      const showSides = () =>
        put(
          sides,
          segments(
            "Side to move",
            [
              ["white", "White to move"],
              ["black", "Black to move"],
            ],
            view.turn,
            giveMove,
          ),
        );
      showSides();
      input.value = view.fen;
      put(trouble);
    },
  };
}

/**
 * Puts some text on the board, and says how many games it has.
 * @param {App} app
 * @param {string} text
 * @param {AbortSignal} signal
 */
async function bringIn(app, text, signal) {
  const ownLink = text.trim().match(/^http\S*(#\/\w+\?\S*)$/);
  if (ownLink) return app.open(readAddress(ownLink[1])).then(() => 1);
  const request = LOOKS_LIKE_PGN.test(text) && !/^\S+\/\S+\/\S+/.test(text.trim()) ? { text } : { position: text };
  const reply = await app.client.askAll("replay", request, { signal });
  await app.load(first(reply));
  return reply.responses.length;
}

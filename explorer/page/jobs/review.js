// Review games: takes PGN in, has it marked, and hands the annotated file back.

/** @import { App, Job } from "../core/app.js" */
/** @import { Step } from "../core/tree.js" */
/** @import { Annotation, Reply, View } from "../core/types.js" */
import { isFailure } from "../core/api.js";
import { h, put } from "../core/dom.js";
import { counted } from "../core/words.js";
import { button, card, download, field, hint, row, select } from "../parts/controls.js";
import { fill, latestOnly, problem, sentence } from "../parts/loading.js";
import { GameReview } from "./game-review.js";

const SAMPLE = `[Event "A sample with mistakes"]
[FEN "8/8/4k3/8/8/4K3/4P3/8 w - - 0 1"]

1. Ke4 Kd6 2. Kf5 Kd5 3. e4+ Kd6 4. e5+ Ke7 5. Ke4 Ke6 6. Kd4 Ke7 7. Kd5 Kd8 8. Ke6 Ke8 9. Kd6 Kd8 10. e6 Ke8
11. e7 Kf7 12. Kd7 Kf6 13. e8=Q 1-0
`;
const LANGUAGES = "en de fr es it pt nl sv da no pl cs hu ru".split(" ");
const LANGUAGE_NAMES = new Intl.DisplayNames("en", { type: "language" });

/** @type {{name: string, text: string, letters: string} | null} what was last brought in, for when the user comes back */
let latest = null;

/** @implements {Job} */
export class Review {
  #text = h("textarea", { rows: 4, spellcheck: "false", placeholder: "1. e4 e5 …" });
  #letters = select(
    LANGUAGES.map((code) => [code, LANGUAGE_NAMES.of(code) ?? code]),
    latest?.letters ?? "en",
  );
  #results = h("div", { class: "stack" });
  /** @type {GameReview | null} */
  #game = null;
  #app;
  #intake;
  #nextFile;
  #nextGame;

  /**
   * @param {App} app
   * @param {AbortSignal} life
   */
  constructor(app, life) {
    this.#app = app;
    this.#nextFile = latestOnly(life);
    this.#nextGame = latestOnly(life);
    const chooser = h("input", { type: "file", accept: ".pgn,.txt", class: "unseen" });
    chooser.addEventListener("change", () => this.#open(chooser.files?.[0]));
    addEventListener("dragover", (event) => event.preventDefault(), { signal: life });
    const onDrop = (/** @type {DragEvent} */ event) => {
      event.preventDefault();
      this.#open(event.dataTransfer?.files[0]);
    };
    addEventListener("drop", onDrop, { signal: life });
    this.#intake = card(
      "Review games",
      h(
        "label",
        { class: "drop" },
        chooser,
        h("strong", {}, "Drop a PGN file here, or choose one"),
        hint("Each move that a table covers is judged."),
      ),
      field("Or paste the games", this.#text),
      field("The language of the moves", this.#letters),
      row(
        button("Review", () => this.#review("games.pgn", this.#text.value), { class: "primary" }),
        button("Try a sample", () => this.#review("sample.pgn", SAMPLE)),
      ),
    );
    this.panel = [this.#results, this.#intake];
    if (latest) this.#review(latest.name, latest.text);
  }

  /**
   * @param {Step} step
   * @param {View} _view
   * @param {AbortSignal} signal
   */
  show(step, _view, signal) {
    this.#game?.show(step, signal);
  }

  /**
   * PGN's standard says Latin-1, and most programs now write UTF-8.
   * @param {File | undefined} file
   */
  async #open(file) {
    if (!file) return;
    const bytes = new Uint8Array(await file.arrayBuffer());
    const text = new TextDecoder(bytes[0] === 0xff ? "utf-16le" : "utf-8").decode(bytes);
    this.#review(file.name, text.includes("\ufffd") ? new TextDecoder("latin1").decode(bytes) : text);
  }

  /**
   * @param {string} name
   * @param {string} text
   * @param {boolean} [buildsAll] whether tables of five men or more may be built
   */
  #review(name, text, buildsAll = false) {
    const signal = this.#nextFile();
    const letters = this.#letters.value;
    this.#game = null;
    fill(this.#results, signal, async () => {
      const request = { text, letters, with_texts: true, no_solve: false, solve_missing: buildsAll };
      const reply = await this.#app.client.askAll("annotate", request, { signal });
      if (reply.responses.length === 0) return problem("There is no game in that. Paste PGN, or try the sample.");
      latest = { name, text, letters };
      return this.#games(name, reply, () => this.#review(name, text, true));
    });
  }

  /**
   * @param {string} name
   * @param {Reply<Annotation>} reply
   * @param {() => void} buildTables
   */
  #games(name, { responses, notices }, buildTables) {
    const body = h("div", { class: "stack" });
    const choose = (/** @type {number} */ place) => {
      const signal = this.#nextGame();
      const game = responses[place];
      this.#game = null;
      this.#app.note({ game: String(place + 1) });
      if (isFailure(game)) return put(body, problem(`This game cannot be read: ${game.error}`));
      return fill(body, signal, async () => {
        if (game.moves.length === 0) return hint("No move of this game is in a table that is built.");
        this.#game = new GameReview(this.#app, game, await this.#app.client.ask("replay", { text: game.pgn }, signal));
        return this.#game.panel;
      });
    };
    /** @type {[string, string][]} */
    const options = responses.map((game, place) => [
      `${place}`,
      `${place + 1}. ${isFailure(game) ? "Unreadable" : summary(game)}`,
    ]);
    const marked = responses.flatMap((game) => (isFailure(game) ? [] : game.pgn));
    const save = () =>
      download(name.replace(/(\.\w+)?$/, "-annotated.pgn"), "application/x-chess-pgn", marked.join("\n"));
    const lacksTables = notices.some((notice) => notice.includes("--solve-missing"));
    const notes = notices.map((notice) => h("p", {}, sentence(notice.replace(/^\w+: |; --solve-missing.*/g, ""))));
    const start = Math.min(Math.max(Number(this.#app.extras.game) || 1, 1), responses.length) - 1;
    choose(start);
    return [
      card(
        name,
        field(
          counted(responses.length, "game"),
          select(options, `${start}`, (place) => choose(Number(place))),
        ),
      ),
      body,
      notes.length > 0 &&
        h(
          "div",
          { class: "note doubtful notices" },
          lacksTables && button("Build the missing tables", buildTables),
          notes,
        ),
      marked.length > 0 && row(button("Download the annotated PGN", save, { class: "primary" })),
    ];
  }
}

/** @param {Annotation} game */
function summary({ title, white, black }) {
  const lost = white.results_lost + black.results_lost;
  return `${title || "Untitled"}${lost > 0 ? ` (${counted(lost, "blunder")})` : ""}`;
}

// The tree of moves under the board, and the buttons and keys that step through it.

/** @import { App } from "../core/app.js" */
/** @import { Step } from "../core/tree.js" */
import { byId, h, put } from "../core/dom.js";
import { numbered } from "../core/words.js";
import { button, iconButton } from "./controls.js";

/** @param {App} app */
export function connectMovesPlayed(app) {
  /** @type {Record<string, () => void>} */
  const keys = {
    Home: () => app.go(app.root),
    ArrowLeft: () => app.go(app.step.parent ?? app.step),
    ArrowRight: () => app.go(app.step.children[0]),
    End: () => app.go(app.step.mainLine().at(-1)),
    f: () => app.flip(),
  };
  const backward = [
    iconButton("To the start", "M6 5v14M18 5l-8 7 8 7", keys.Home),
    iconButton("One move back", "M15 5l-8 7 8 7", keys.ArrowLeft),
  ];
  const forward = [
    iconButton("One move on", "M9 5l8 7-8 7", keys.ArrowRight),
    iconButton("To the end", "M18 5v14M6 5l8 7-8 7", keys.End),
  ];
  const flip = iconButton("Flip the board", "M8 20V5M4 9l4-4 4 4M16 4v15M12 15l4 4 4-4", keys.f);
  put(byId("toolbar"), backward, forward, flip);

  addEventListener("keydown", (event) => {
    const isTyping = event.target instanceof Element && event.target.closest("input, textarea, select, dialog");
    const action = keys[event.key === "F" ? "f" : event.key];
    if (!action || isTyping || event.altKey || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    action();
  });
  app.addEventListener("change", () => {
    for (const each of backward) each.ariaDisabled = String(!app.step.parent);
    for (const each of forward) each.ariaDisabled = String(app.step.children.length === 0);
    const notation = byId("notation");
    const played = line(app, app.root.children[0]);
    put(notation, played.length > 0 ? played : h("span", { class: "quiet" }, "Moves that you play are listed here."));
    const current = notation.querySelector("[aria-current=true]");
    if (current instanceof HTMLElement) notation.scrollTop = current.offsetTop - notation.clientHeight / 2;
  });
}

/**
 * A move and its main line, with each branch in brackets after the move that it replaces.
 * @param {App} app
 * @param {Step | undefined} first
 * @returns {HTMLElement[]}
 */
function line(app, first) {
  const items = [];
  let needsNumber = true;
  for (const step of first?.mainLine() ?? []) {
    if (!step.ply) continue;
    const text = (needsNumber || step.ply.side === "white" ? numbered(step.ply) : step.ply.san) + step.glyph;
    items.push(button(text, () => app.go(step), { "aria-current": step === app.step, "data-glyph": step.glyph }));
    const comment = (step.ply.comments ?? [])
      .join(" ")
      .replace(/\[%[^\]]*\]/g, "")
      .trim();
    if (comment) items.push(h("span", { class: "comment" }, comment));
    const [main, ...branches] = step.parent?.children ?? [];
    const shown = step === main ? branches : [];
    items.push(...shown.map((branch) => h("span", { class: "branch" }, line(app, branch))));
    needsNumber = shown.length > 0 || comment !== "";
  }
  return items;
}

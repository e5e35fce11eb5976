// The moves that have been played, with their branches.

/** @import { Ply } from "./types.js" */

/** One position of the tree. Its first child is the main line. */
export class Step {
  /** @type {Step[]} */
  children = [];
  /** Such as `?`, after the move. */
  glyph = "";

  /**
   * @param {string} fen
   * @param {Step | null} parent
   * @param {Ply | null} ply the move that leads here
   */
  constructor(fen, parent = null, ply = null) {
    this.fen = fen;
    this.parent = parent;
    this.ply = ply;
  }

  /**
   * The step after a move, which is a new branch unless it has been played before.
   * @param {Ply} ply
   */
  after(ply) {
    const known = this.children.find((child) => child.ply?.uci === ply.uci);
    if (known) return known;
    const child = new Step(ply.fen, this, ply);
    this.children.push(child);
    return child;
  }

  /**
   * Adds a line with its variations, and gives its last step.
   * @param {Ply[]} plies
   * @returns {Step}
   */
  grow(plies) {
    /** @type {Step} */
    let step = this;
    for (const ply of plies) {
      const next = step.after(ply);
      for (const variation of ply.variations ?? []) step.grow(variation);
      step = next;
    }
    return step;
  }

  /** The steps from the root to this one, with both. */
  path() {
    const steps = [];
    for (let /** @type {Step | null} */ step = this; step; step = step.parent) steps.push(step);
    return steps.reverse();
  }

  /** The moves from the root to this step, in UCI. */
  moves() {
    return this.path().flatMap((step) => step.ply?.uci ?? []);
  }

  /** This step, and those of its main line. */
  mainLine() {
    const steps = [];
    for (let /** @type {Step | undefined} */ step = this; step; step = step.children[0]) steps.push(step);
    return steps;
  }

  /**
   * The step that some moves lead to, if they have all been played.
   * @param {string[]} moves in UCI
   */
  find(moves) {
    /** @type {Step | undefined} */
    let step = this;
    for (const uci of moves) step = step?.children.find((child) => child.ply?.uci === uci);
    return step;
  }
}

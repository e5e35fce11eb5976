// The live board. Chessgroundx draws, drags and animates the men and the arrows, over our own squares.

/** @import { DrawBrushes } from "chessgroundx/draw.js" */
/** @import { Key, Piece, Role } from "chessgroundx/types.js" */
/** @import { Men, Size } from "../core/notation.js" */
/** @import { Colour, Marks } from "../core/types.js" */
import { h, say } from "../core/dom.js";
import { colourOf, coordinates, squareName } from "../core/notation.js";
import { Chessground, files, ranks } from "../vendor/chessgroundx.js";
import { manName } from "./men.js";
import { Squares } from "./squares.js";

/**
 * What the user may do on the board.
 * @typedef {object} Handling
 * @property {{from: string, to: string}[]} [moves] the only ones allowed; with none, a man may go anywhere
 * @property {Colour | "both"} [side] whose men may be lifted; with none, nobody's
 * @property {(from: string, to: string) => void} [onMove]
 * @property {(square: string | null) => void} [onLift] has the square of the man in hand, or none
 * @property {(square: string) => void} [onTap]
 * @property {(men: Men) => void} [onEdit] also lets men be dragged on and off
 */

const LONGEST_SIDE = 40;
/** The library's key for a man who is being dragged on from outside. */
const OFF_BOARD = "a0";

/** Thinner than the arrow of a move, for the moves that its reason speaks of. */
const REASON_BRUSHES = {
  paleGreen: { key: "pg", color: "#15781b", opacity: 0.85, lineWidth: 7 },
  paleRed: { key: "pr", color: "#b01818", opacity: 0.85, lineWidth: 7 },
};

// The library names 16 files and ranks, each by the next character, and its arithmetic holds for more.
for (let line = files.length; line < LONGEST_SIDE; line++) {
  files.push(String.fromCharCode("a".charCodeAt(0) + line));
  ranks.push(String.fromCharCode("1".charCodeAt(0) + line));
}

/** @param {string} square */
function keyOf(square) {
  const { file, rank } = coordinates(square);
  return /** @type {Key} */ (files[file] + ranks[rank]);
}

/** @param {string} key */
const squareOf = (key) => squareName(files.indexOf(key[0]), ranks.indexOf(key[1]));

/**
 * @param {string} man
 * @returns {Piece}
 */
const pieceOf = (man) => ({ role: /** @type {Role} */ (`${man.toLowerCase()}-piece`), color: colourOf(man) });

/** @param {Piece} piece */
const manOf = ({ role, color }) => (color === "white" ? role[0].toUpperCase() : role[0]);

export class Board {
  flipped = false;
  /** @type {Size} */
  #size = { files: 8, ranks: 8 };
  /** @type {Men} */
  #men = new Map();
  /** @type {Marks} */
  #marks = {};
  /** @type {Handling} */
  #handling = {};
  /** @type {string | null} */
  #lifted = null;
  #element;
  #squares;
  #ground;

  /** @param {HTMLElement} element */
  constructor(element) {
    this.#element = element;
    this.#squares = this.#newSquares();
    this.#ground = this.#newGround();
    for (const name of ["mousedown", "touchstart"]) {
      // The library remembers where the board is, and the page may have shifted since.
      element.addEventListener(name, () => this.#ground.state.dom.bounds.clear(), { capture: true, passive: true });
    }
    for (const name of ["mouseup", "touchend"]) {
      addEventListener(name, () => setTimeout(() => this.#noticeLift()));
    }
  }

  #newSquares() {
    return new Squares(this.#size, this.flipped, (square) => {
      this.#ground.selectSquare(square === null ? null : keyOf(square));
      this.#noticeLift();
    });
  }

  #newGround() {
    const host = h("div", { "aria-hidden": true });
    document.body.style.setProperty("--files", String(this.#size.files));
    document.body.style.setProperty("--ranks", String(this.#size.ranks));
    this.#element.replaceChildren(this.#squares.element, host);
    return Chessground(host, {
      fen: "1",
      dimensions: { width: this.#size.files, height: this.#size.ranks },
      orientation: this.flipped ? "black" : "white",
      coordinates: false,
      autoCastle: false,
      addDimensionsCssVarsTo: this.#element,
      animation: { enabled: !matchMedia("(prefers-reduced-motion)").matches, duration: 180 },
      drawable: { brushes: /** @type {DrawBrushes} */ (REASON_BRUSHES) },
      premovable: { enabled: false },
      movable: {
        rookCastle: false,
        events: { after: (from, to) => this.#handling.onMove?.(squareOf(from), squareOf(to)) },
      },
      events: {
        select: (key) => {
          this.#handling.onTap?.(squareOf(key));
          this.#noticeLift();
        },
        change: () => this.#handling.onEdit?.(this.#menAsDragged()),
      },
    });
  }

  #menAsDragged() {
    const pieces = [...this.#ground.state.boardState.pieces].filter(([key]) => key !== OFF_BOARD);
    return new Map(pieces.map(([key, piece]) => [squareOf(key), manOf(piece)]));
  }

  #noticeLift() {
    const selected = this.#ground.state.selectable.selected;
    const square = typeof selected === "string" ? squareOf(selected) : null;
    if (square === this.#lifted) return;
    this.#lifted = square;
    const man = square && this.#men.get(square);
    if (man) say(`Lifted the ${manName(man)} on ${square}`);
    this.#handling.onLift?.(square);
  }

  /** @param {boolean} flipped */
  setFlipped(flipped) {
    if (flipped === this.flipped) return;
    this.flipped = flipped;
    const old = this.#squares.element;
    this.#squares = this.#newSquares();
    old.replaceWith(this.#squares.element);
    this.#ground.toggleOrientation();
    this.mark(this.#marks);
  }

  /**
   * Sets the men out, with no marks, and none of them movable.
   * @param {Size & {men: Men}} diagram
   * @param {{from: string, to: string} | null} [last] the move that led to it
   */
  show({ files, ranks, men }, last = null) {
    if (files !== this.#size.files || ranks !== this.#size.ranks) {
      this.#size = { files, ranks };
      this.#ground.destroy();
      this.#squares = this.#newSquares();
      this.#ground = this.#newGround();
    }
    this.#men = men;
    this.#lifted = null;
    this.#ground.cancelMove();
    /** @type {Map<Key, Piece | undefined>} */
    const changes = new Map([...this.#ground.state.boardState.pieces.keys()].map((key) => [key, undefined]));
    for (const [square, man] of men) changes.set(keyOf(square), pieceOf(man));
    this.#ground.setPieces(changes);
    this.#ground.setShapes([]);
    this.#ground.set({ lastMove: last ? [keyOf(last.from), keyOf(last.to)] : undefined, check: false });
    this.allow({});
    this.mark({});
  }

  /** @param {string | null} king the square of the one who is in check */
  showCheck(king) {
    this.#ground.set({ check: king ? [keyOf(king)] : false });
  }

  /** @param {Handling} handling */
  allow(handling) {
    const { moves, side, onEdit, onTap } = handling;
    this.#handling = handling;
    /** @type {Map<Key, Key[]>} */
    const dests = new Map();
    for (const { from, to } of moves ?? []) dests.set(keyOf(from), [...(dests.get(keyOf(from)) ?? []), keyOf(to)]);
    this.#ground.set({
      turnColor: side === "black" ? "black" : "white",
      movable: { color: side, free: moves === undefined, dests },
      // A touch that is left to the browser comes again as a click, and would count as two taps.
      blockTouchScroll: onTap !== undefined,
      draggable: { deleteOnDropOff: onEdit !== undefined },
    });
    this.#element.dataset.movable = side ?? "none";
  }

  /**
   * Replaces all that is drawn besides the men.
   * @param {Marks} marks
   */
  mark(marks) {
    this.#marks = marks;
    this.#squares.draw(this.#men, marks);
    const arrows = (marks.arrows ?? []).map(({ from, to, brush }) => ({ orig: keyOf(from), dest: keyOf(to), brush }));
    const circles = (marks.circles ?? []).map(({ square, brush }) => ({ orig: keyOf(square), brush }));
    this.#ground.setAutoShapes([...arrows, ...circles]);
  }

  /**
   * Starts dragging a new man onto the board.
   * @param {string} man
   * @param {MouseEvent | TouchEvent} event
   */
  dragOn(man, event) {
    this.#ground.state.dom.bounds.clear();
    this.#ground.dragNewPiece(pieceOf(man), false, /** @type {MouseEvent} */ (event), true);
  }
}

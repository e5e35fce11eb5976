// A small diagram that stands still.

import { h } from "../core/dom.js";
import { coordinates, readDiagram } from "../core/notation.js";
import { manName, manPicture } from "./men.js";

/** @param {string} fen */
export function miniBoard(fen) {
  const { files, ranks, men } = readDiagram(fen);
  const label = [...men].map(([square, man]) => `${manName(man)} ${square}`).join(", ");
  const board = h("span", {
    class: "mini",
    role: "img",
    "aria-label": label,
    style: `--files: ${files}; --ranks: ${ranks}`,
  });
  for (const [square, man] of men) {
    const { file, rank } = coordinates(square);
    const picture = board.appendChild(manPicture(man));
    picture.style.gridArea = `${ranks - rank} / ${file + 1}`;
  }
  return board;
}

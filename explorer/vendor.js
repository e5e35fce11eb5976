// Writes page/vendor/ from the version of chessgroundx in package.json.

import { readFile, writeFile } from "node:fs/promises";
import { build } from "esbuild";

const source = "node_modules/chessgroundx";
const { version } = JSON.parse(await readFile(`${source}/package.json`, "utf8"));
const credit = `/* From chessgroundx ${version}, GPL-3.0-or-later. See CREDITS.txt. \`npm run vendor\` writes this file. */`;
const LETTERS = { king: "k", queen: "q", rook: "r", bishop: "b", knight: "n", pawn: "p" };

await build({
  stdin: {
    contents: `export { Chessground } from "chessgroundx/chessground.js";
               export { files, ranks } from "chessgroundx/types.js";`,
    resolveDir: ".",
  },
  bundle: true,
  minify: true,
  format: "esm",
  banner: { js: credit },
  outfile: "page/vendor/chessgroundx.js",
});

// Each image becomes a variable, such as --white-n, so that fairy men can be made of two.
const pieces = await readFile(`${source}/assets/chessground.cburnett.css`, "utf8");
const images = [];
for (const [name, letter] of Object.entries(LETTERS)) {
  for (const colour of ["white", "black"]) {
    const image = pieces.match(new RegExp(`piece\\.${name}\\.${colour} \\{\\s*background-image: (url\\(.*\\));`));
    if (!image) throw new Error(`chessgroundx has no image of the ${colour} ${name}`);
    images.push(`  --${colour}-${letter}: ${image[1]};`);
  }
}
const base = await readFile(`${source}/assets/chessground.base.css`, "utf8");
await writeFile("page/vendor/chessgroundx.css", `${credit}\n${base}\n:root {\n${images.join("\n")}\n}\n`);

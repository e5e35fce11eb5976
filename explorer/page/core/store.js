// What the browser keeps between visits: the theme, drafts, and progress in lessons and practice.

/**
 * @template T
 * @param {string} key
 * @param {T} initial
 * @returns {T}
 */
export function recall(key, initial) {
  try {
    return JSON.parse(localStorage.getItem(`endlore.${key}`) ?? "null") ?? initial;
  } catch {
    return initial;
  }
}

/**
 * @param {string} key
 * @param {unknown} value
 */
export function keep(key, value) {
  try {
    localStorage.setItem(`endlore.${key}`, JSON.stringify(value));
  } catch {
    // A browser may forbid storage, and the page works without it.
  }
}

/** @typedef {{games: number, kept: number, unaided: number}} Score */

/** @returns {Record<string, Score>} by ending */
export const scores = () => recall("practice", {});

/**
 * @param {string} ending
 * @param {{kept: boolean, unaided: boolean}} game whether the result was kept, and with no hint or take-back
 */
export function addGame(ending, { kept, unaided }) {
  const all = scores();
  const score = all[ending] ?? { games: 0, kept: 0, unaided: 0 };
  score.games += 1;
  score.kept += Number(kept);
  score.unaided += Number(kept && unaided);
  keep("practice", { ...all, [ending]: score });
}

/**
 * @param {string} strategy
 * @returns {{read: number[], parts: number}}
 */
export const reading = (strategy) => recall(`lesson.${strategy}`, { read: [], parts: 0 });

/**
 * @param {string} strategy
 * @param {number} part
 * @param {number} parts
 */
export function markRead(strategy, part, parts) {
  keep(`lesson.${strategy}`, { read: [...new Set([...reading(strategy).read, part])], parts });
}

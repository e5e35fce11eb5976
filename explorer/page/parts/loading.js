// The states of a part of the page that waits for the server: loading, filled, or failed with a way on.

/** @import { Child } from "../core/dom.js" */
import { TableWanted } from "../core/client.js";
import { h, put } from "../core/dom.js";
import { button, hint } from "./controls.js";

/**
 * A message in which `code` stands between backticks.
 * @param {string} message
 */
export function sentence(message) {
  const text = message.replace(/^[a-z]/, (letter) => letter.toUpperCase());
  return text.split("`").map((part, place) => (place % 2 === 1 ? h("code", {}, part) : part));
}

/**
 * What went wrong, and a button to try again.
 * @param {unknown} error
 * @param {() => unknown} [retry]
 */
export function problem(error, retry) {
  const isCancelled = error instanceof DOMException && error.name === "AbortError";
  const message = isCancelled ? "Cancelled." : error instanceof Error ? error.message : String(error);
  const again = retry && button("Try again", retry);
  return h("div", { class: isCancelled ? "note" : "note bad", role: "alert" }, h("p", {}, sentence(message)), again);
}

/**
 * Fills an element with what some work makes. What it held stays, dimmed, until then.
 * @param {HTMLElement} element
 * @param {AbortSignal} signal once this ends, the element is left alone
 * @param {() => Promise<Child | Child[]>} work
 * @param {() => unknown} [retry] what a failure offers to do
 * @returns {Promise<void>}
 */
export async function fill(element, signal, work, retry = () => fill(element, signal, work)) {
  const awaitTable = (/** @type {Promise<unknown>} */ build) => {
    put(element, hint("The table is being built. The answer will appear here."));
    fill(element, signal, () => build.then(() => (signal.aborted ? null : work())), retry);
  };
  element.ariaBusy = "true";
  let content;
  try {
    content = await work();
  } catch (error) {
    if (error instanceof TableWanted && error.under && !signal.aborted) return awaitTable(error.under);
    content = error instanceof TableWanted ? error.offer(awaitTable) : problem(error, retry);
  }
  if (signal.aborted) return;
  element.ariaBusy = "false";
  put(element, content);
}

/**
 * Gives signals of which each ends the one before, for work that a later request makes stale.
 * @param {AbortSignal} outer ends them all
 */
export function latestOnly(outer) {
  let life = new AbortController();
  return () => {
    life.abort();
    life = new AbortController();
    return AbortSignal.any([outer, life.signal]);
  };
}

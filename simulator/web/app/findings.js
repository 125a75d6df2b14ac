/** Shows slow work as it goes, with a way to stop it, and then what it found. */

import { button, fill, h } from "../../table/dom.js";
import { call, resultOf } from "./api.js";

/** @import { Block, Job } from "./types.js" */

/**
 * @param {HTMLElement} place
 * @param {string} what Such as "Comparing".
 * @param {Job} job
 * @param {AbortSignal} signal
 * @param {(result: any) => unknown} [onSoFar]
 */
export async function follow(place, what, job, signal, onSoFar) {
  const [bar, words] = [h("progress", { "aria-label": what }), h("span", { role: "status" })];
  const row = h(
    "div",
    { class: "working" },
    words,
    bar,
    button("Stop", () => call("DELETE", `jobs/${job.job}`)),
  );
  fill(place, row);
  try {
    const result = await resultOf(job, signal, ({ state, progress, result: soFar }) => {
      const text = state === "waiting" ? "Waiting for earlier work…" : `${what}…`;
      if (words.textContent !== text) fill(words, text);
      if (progress) bar.value = Math.min(progress, 1);
      if (soFar) onSoFar?.(soFar);
    });
    return row.isConnected ? result : undefined; // Otherwise newer work has taken its place.
  } finally {
    row.remove();
  }
}

/** @param {{blocks: Block[], more: Block[]}} found */
export function drawFindings({ blocks, more }) {
  const summary = h("summary", {}, "How this was worked out");
  return [...blocks.map(drawBlock), h("details", {}, summary, more.map(drawBlock))];
}

/** @param {Block} block */
function drawBlock(block) {
  if (block.kind === "table") return drawTable(block);
  if (block.kind === "picture") return h("img", { src: block.source, alt: block.text });
  return h("p", { class: block.kind }, block.text);
}

/** @param {Extract<Block, {kind: "table"}>} table */
function drawTable({ title, header, rows, labels }) {
  /** @param {number} at */
  const kind = (at) => ({ class: at < labels && "name" });
  const head = header.map((text, at) =>
    text ? h("th", { scope: "col", ...kind(at) }, text) : h("td"),
  );
  const body = rows.map((row) =>
    h(
      "tr",
      {},
      row.map((text, at) => h("td", kind(at), text)),
    ),
  );
  const table = h(
    "table",
    {},
    h("caption", {}, title),
    h("thead", {}, h("tr", {}, head)),
    h("tbody", {}, body),
  );
  return h("div", { class: "scrolls", tabindex: 0, role: "group", "aria-label": title }, table);
}

/** The player's games: their progress, their dearest kinds of mistake, and the list. */

import { drawChart } from "../../table/chart.js";
import { button, counted, fill, h } from "../../table/dom.js";
import { call, newName } from "./api.js";
import { confirmed, download, revealing, uploader } from "./parts.js";

/** @import { Game, Listed, Progress, Visit } from "./types.js" */

const OUTCOMES = { won: "Won", lost: "Lost", over: "Over" };
const PAGE = 30;

/**
 * @param {Game[]} games
 * @param {string} name
 */
function titleOf(games, name) {
  return games.find((each) => each.name === name)?.title ?? name;
}

/**
 * @param {Game[]} games
 * @param {Listed} listed
 */
export function describeGame(games, { game, begun, rules, others }) {
  const when = new Date(begun).toLocaleString(undefined, {
    dateStyle: "medium",
    timeStyle: "short",
  });
  const against = `${others.length + 1} players, against ${[...new Set(others)].join(", ")}`;
  return h(
    "div",
    { class: "about" },
    h("b", {}, `${titleOf(games, game)}, ${rules}`),
    h("span", { class: "muted" }, `${against} · ${when}`),
  );
}

/**
 * @param {Game[]} games
 * @param {Progress} progress
 */
function drawProgress(games, { game, unit, costs, kinds }) {
  const top = Number((1.15 * Math.max(...costs.map(([value]) => value), 0.01)).toPrecision(2));
  const points = costs.map((y, x) => ({ x, y, mark: costs.length <= PAGE ? "game" : "" }));
  const label = `The mean cost of a move in ${unit}, over ${counted(costs.length, "game")}. Lower is better.`;
  const chart = drawChart(points, {
    label,
    last: costs.length - 1,
    ticks: [0, top / 2, top].map((y) => [y, String(y)]),
  });
  const bars = kinds.map(({ kind, moves, share }) =>
    h(
      "li",
      { "--share": share / kinds[0].share },
      h("span", {}, kind, " ", h("small", {}, `(${counted(moves, "move")})`)),
      h("b", {}, `${Math.round(100 * share)}%`),
    ),
  );
  return h(
    "section",
    { class: "panel progress" },
    h("div", {}, h("h2", {}, titleOf(games, game)), h("p", { class: "muted" }, label), chart),
    h(
      "div",
      {},
      h("h3", {}, "What costs you most"),
      h("p", { class: "muted" }, "The share of all that your moves cost, roughly."),
      h("ul", { class: "bars" }, bars),
    ),
  );
}

/**
 * @param {Game[]} games
 * @param {Listed} listed
 * @param {() => unknown} redraw
 */
function drawEntry(games, listed, redraw) {
  const { id, outcome, summary } = listed;
  const takeOut = async () => {
    const file = await revealing(`games/${id}/file`, "Download it anyway");
    if (file) download(file);
  };
  const remove = async () => {
    if (await confirmed("Delete this game for good?", "Delete"))
      await call("DELETE", `games/${id}`).then(redraw);
  };
  const standing = [
    outcome ? OUTCOMES[outcome] : "Not finished",
    summary && counted(summary.mistakes, "mistake"),
  ];
  return h(
    "li",
    { class: "panel entry" },
    describeGame(games, listed),
    h("span", { class: `outcome is-${outcome}` }, standing.filter(Boolean).join(" · ")),
    h(
      "div",
      { class: "row" },
      !outcome && h("a", { class: "uc-button is-main", href: `#/play/${id}` }, "Carry on"),
      h("a", { class: "uc-button", href: `#/review/${id}` }, "Review"),
      button("Download", takeOut),
      button("Delete", remove),
    ),
  );
}

/** @param {Visit} visit */
export async function showGames({ main, games }) {
  const content = h("div", { class: "stack" });
  const draw = async (shown = PAGE) => {
    /** @type {{games: Listed[], progress: Progress[]}} */
    const found = await call("GET", "games");
    const entries = found.games
      .slice(-shown)
      .reverse()
      .map((each) => drawEntry(games, each, () => draw(shown)));
    fill(
      content,
      found.progress.map((each) => drawProgress(games, each)),
      entries.length
        ? h("ul", { class: "stack" }, entries)
        : h(
            "p",
            { class: "panel" },
            "No games yet. ",
            h("a", { href: "#/" }, "Play one"),
            ", and your progress will show here.",
          ),
      found.games.length > shown && button("Show more", () => draw(shown + PAGE)),
    );
  };
  const bringIn = uploader(
    "Import saved games",
    (file) => call("PUT", `games/${newName()}/file`, file).then(() => draw()),
    true,
  );
  fill(main, h("div", { class: "row between" }, h("h1", {}, "Your games"), bringIn), content);
  await draw();
}

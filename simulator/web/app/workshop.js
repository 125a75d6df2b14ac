/** The questions that can be asked of some rules: compare them, get a guide, or design better. */

import { button, fill, h } from "../../table/dom.js";
import { call } from "./api.js";
import { drawFindings, follow } from "./findings.js";
import { keyOf, labelled, remembered, ruleSets, select } from "./parts.js";

/** @import { Game, Job, Keys } from "./types.js" */
/** @typedef {{game: string, rules: {name: string, keys: Keys}, players: number}} Asked */

/** @type {Record<string, [string, string][]>} Each wish's goals, as `design` takes them. */
const WISHES = {
  Length: [
    ["", "any"],
    ["minutes<=0.75x", "a quarter shorter"],
    ["minutes<=0.5x", "half as long"],
    ["minutes>=1.25x", "a quarter longer"],
  ],
  Skill: [
    ["", "any"],
    ["skill>=0.9x", "about as much"],
    ["skill>=1.2x", "counts for more"],
    ["skill<=0.8x", "counts for less"],
  ],
  Comebacks: [
    ["", "any"],
    ["comeback>=1x", "no fewer"],
    ["comeback>=1.15x", "more"],
  ],
  "A beginner wins": [
    ["", "(none plays)"],
    ["win_rate[0]>=1x", "no less often"],
    ["win_rate[0]>=1.15x", "more often"],
  ],
};
const BEGINNER = 1;
/** @type {Record<string, string>} */
const DOING = { compare: "Comparing", guide: "Finding tips", design: "Trying changes" };

/**
 * @param {Game} game
 * @param {() => Asked} asked The rules as they stand in the form.
 * @param {(changes: Keys) => unknown} onAdopt
 * @param {AbortSignal} signal
 */
export function drawWorkshop(game, asked, onAdopt, signal) {
  const answer = h("div");
  const last = remembered(`work ${game.name}`, {
    what: "",
    job: "",
    keys: /** @type {Keys} */ ({}),
  });
  /** @param {Job} job */
  const show = async (job) => {
    const { keys } = last;
    const found = await follow(answer, DOING[last.what], job, signal);
    if (!found) return;
    const adopters = (found.designs ?? []).map(
      (/** @type {Keys} */ changes, /** @type {number} */ at) =>
        button(`Use design ${at + 1}`, () => onAdopt({ ...keys, ...changes })),
    );
    const [verdict, ...rest] = drawFindings(found);
    const choices = h("div", { class: "row" }, adopters);
    fill(answer, h("div", { class: "panel findings" }, verdict, choices, rest));
  };
  /**
   * @param {string} what
   * @param {object} more
   */
  const start = async (what, more) => {
    const request = asked();
    const job = await call("POST", what, { ...request, ...more });
    Object.assign(last, { what, job: job.job, keys: { ...request.rules.keys } });
    const shown = show(job);
    answer.scrollIntoView({ block: "center", behavior: "smooth" });
    await shown;
  };
  // A reload finds its work again, unless the server has been started anew.
  if (last.job) call("GET", `jobs/${last.job}`).then(show, () => {});
  const tasks = [comparing(game, start), guiding(start), designing(game, start)];
  return [h("div", { class: "tasks" }, tasks), answer];
}

/** @typedef {(what: string, more: object) => unknown} Start */

/**
 * @param {string} title
 * @param {string} words
 * @param {import("../../table/dom.js").Child[]} controls
 */
function task(title, words, ...controls) {
  return h(
    "section",
    { class: "panel stack" },
    h("h2", {}, title),
    h("p", { class: "muted" }, words),
    controls,
  );
}

/**
 * @param {Game} game
 * @param {Start} start
 */
function comparing(game, start) {
  const other = select(
    ruleSets(game).map((each) => [keyOf(each), each.name]),
    game.presets[0].name,
    () => {},
  );
  const compare = () =>
    start("compare", {
      others: ruleSets(game)
        .filter((each) => keyOf(each) === other.value)
        .map(({ name, keys }) => ({ name, keys })),
    });
  return task(
    "Compare",
    "Do these rules add skill, or only length?",
    labelled("With", other),
    button("Compare", compare),
  );
}

/** @param {Start} start */
function guiding(start) {
  return task(
    "Guide",
    "The few tips that are worth most under these rules.",
    button("Get a guide", () => start("guide", {})),
  );
}

/**
 * @param {Game} game
 * @param {Start} start
 */
function designing(game, start) {
  const wishes = Object.entries(WISHES).map(([label, goals], at) => ({
    label,
    chosen: select(goals, goals[Number(at === 0)][0], () => {}),
  }));
  const design = () => {
    const goals = wishes.map(({ chosen }) => chosen.value).filter(Boolean);
    const ordinary = game.opponents.find(({ name }) => name === "Ordinary")?.spec;
    const seats = goals.some((goal) => goal.startsWith("win_rate"))
      ? [game.opponents[BEGINNER].spec, ordinary]
      : [];
    return start("design", { goals, seats, most: 3 });
  };
  const fields = h(
    "div",
    { class: "row" },
    wishes.map(({ label, chosen }) => labelled(label, chosen)),
  );
  return task(
    "Design",
    "The smallest change that gives the game that you want. It takes a few minutes.",
    fields,
    button("Find a change", design),
  );
}

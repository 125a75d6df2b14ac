/** The first screen: choose a table and deal, or take a game up again. */

import { face } from "../../table/card.js";
import { button, fill, h } from "../../table/dom.js";
import { call, newName } from "./api.js";
import { describeGame } from "./games.js";
import { chosenTable, labelled, refill, remembered, select, tableFields } from "./parts.js";

/** @import { Game, Listed, Visit } from "./types.js" */

const USUAL_LEVEL = 3;
const MOST_UNFINISHED = 4;
const SHOWN_CARDS = ["?", "7C", "10D", "QS", "AH"];

/**
 * Who sits against the player, by seat.
 * @param {Game} game
 * @param {number} players
 */
export function chosenOpponents(game, players) {
  const kept = remembered(`opponents ${game.name}`, {
    specs: /** @type {string[]} */ ([]),
    you: 0,
  });
  const known = kept.specs.filter((spec) => game.opponents.some((each) => each.spec === spec));
  const specs = Array.from(
    { length: players - 1 },
    (_, at) => known[at] ?? known[0] ?? game.opponents[USUAL_LEVEL - 1].spec,
  );
  return { kept, specs, you: Math.min(kept.you, players - 1) };
}

/**
 * Begins a game and goes to it. Each such button makes one game, however often it is pressed.
 * @param {string} label
 * @param {() => object} request
 */
export function dealButton(label, request, kind = "uc-button is-main") {
  const name = newName();
  const made = button(label, deal, { class: kind });
  async function deal() {
    fill(made, "Dealing… The very first game takes half a minute.");
    await call("PUT", `games/${name}`, request()).finally(() => fill(made, label));
    location.hash = `#/play/${name}`;
  }
  return made;
}

/** @param {Visit} visit */
export async function showHome({ main, games }) {
  const [form, unfinished] = [h("div", { class: "panel stack" }), h("div", { class: "stack" })];
  const cards = SHOWN_CARDS.map((name, at) =>
    h("span", { class: "uc-card", "--at": at - 2 }, face(name)),
  );
  const banner = h(
    "div",
    { class: "banner" },
    h("div", { class: "spread" }, cards),
    h("h1", {}, "A game of cards?"),
  );
  fill(main, banner, form, unfinished);
  let showsSeats = false;
  const draw = () => {
    const { game, rules, players, sent } = chosenTable(games);
    const { kept, specs, you } = chosenOpponents(game, players);
    /** @param {Partial<typeof kept>} change */
    const choose = (change) => {
      Object.assign(kept, change);
      draw();
    };
    /** @type {[string, string][]} */
    const options = game.opponents.map(({ spec, name }) => [spec, name]);
    const seats = specs.map((spec, at) =>
      labelled(
        `Seat ${at + Number(at >= you)}`,
        select(options, spec, (chosen) => choose({ specs: specs.with(at, chosen) }), {
          name: `seat-${at}`,
        }),
      ),
    );
    const own = labelled(
      "Your seat",
      select(
        [...specs, ""].map((_, at) => [at, `Seat ${at}`]),
        you,
        (seat) => choose({ you: Number(seat) }),
        { name: "you" },
      ),
    );
    refill(
      form,
      h(
        "div",
        { class: "row" },
        tableFields(games, draw),
        labelled(
          "Opponents",
          select(options, specs[0], (spec) => choose({ specs: [spec] }), { name: "level" }),
        ),
      ),
      h(
        "p",
        { class: "muted" },
        rules.summary ?? "Your own rules.",
        " Level 1 is a beginner, and level 10 is the strongest.",
      ),
      h(
        "details",
        { open: showsSeats, ontoggle: (event) => (showsSeats = event.target.open) },
        h("summary", {}, "Choose each seat"),
        h("div", { class: "row" }, own, seats),
      ),
      h(
        "details",
        {},
        h("summary", {}, "How to play"),
        rules.told.map((text) => h("p", {}, text)),
      ),
      dealButton("Deal", () => ({ ...sent, seats: specs, you }), "uc-button is-main is-large"),
    );
  };
  draw();
  /** @type {Listed[]} */
  const open = (await call("GET", "games")).games.filter(
    (/** @type {Listed} */ each) => !each.outcome,
  );
  const links = open
    .slice(-MOST_UNFINISHED)
    .reverse()
    .map((each) =>
      h("a", { class: "panel", href: `#/play/${each.id}` }, describeGame(games, each)),
    );
  fill(unfinished, links.length > 0 && [h("h2", {}, "Carry on"), links]);
}

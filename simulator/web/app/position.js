/** Lay a position out by clicking cards, and then get advice or play on from it. */

import { face, spoken } from "../../table/card.js";
import { button, fill, h } from "../../table/dom.js";
import { call } from "./api.js";
import { drawFindings, follow } from "./findings.js";
import { chosenOpponents, dealButton } from "./home.js";
import {
  alertWith,
  chosenTable,
  labelled,
  refill,
  remembered,
  select,
  tableFields,
} from "./parts.js";

/** @import { Field, Game, Visit } from "./types.js" */
/** @typedef {Field & {id: string}} Slot A field, for one seat if it is each of the others'. */

const BETWEEN = "/";

/**
 * @param {Game} game
 * @param {number} players
 * @returns {Slot[]}
 */
function slotsOf(game, players) {
  return game.fields.flatMap((field) => {
    if (!field.is_theirs) return [{ ...field, id: field.key }];
    const whose = (/** @type {number} */ at) => (players === 2 ? "Their" : `Seat ${at + 1}:`);
    return Array.from({ length: players - 1 }, (_, at) => ({
      ...field,
      id: `${field.key} ${at}`,
      label: `${whose(at)} ${field.label}`,
    }));
  });
}

/**
 * As `advise` takes it. What is left empty is not stated.
 * @param {Game} game
 * @param {Slot[]} slots
 * @param {Record<string, string>} values
 */
function statement(game, slots, values) {
  const written = (/** @type {string} */ id) => (values[id] ?? "").replace(/^[ /]+|[ /]+$/g, "");
  const usual = game.fields.map(({ key }) => [
    key,
    slots.filter((slot) => slot.key === key).map((slot) => written(slot.id)),
  ]);
  const more = game.more_fields.map(({ key }) => [key, [written(key)]]);
  const all = /** @type {[string, string[]][]} */ ([...usual, ...more]);
  return Object.fromEntries(
    all
      .filter(([, parts]) => parts.some(Boolean))
      .map(([key, parts]) => [key, parts.join(` ${BETWEEN} `)]),
  );
}

/**
 * @param {string} name
 * @param {string} label
 * @param {string} key By which it keeps the focus.
 * @param {() => unknown} onclick
 */
function cardButton(name, label, key, onclick) {
  return h(
    "button",
    {
      type: "button",
      class: "uc-card",
      name: key,
      "aria-label": `${label} ${spoken(name)}`,
      onclick,
    },
    face(name),
  );
}

class Editor {
  element = h("div", { class: "stack" });
  #active = "hand";
  #showsMore = false;

  /**
   * @param {Visit} visit
   * @param {HTMLElement} answer
   */
  constructor(visit, answer) {
    this.visit = visit;
    this.answer = answer;
  }

  draw() {
    const { game, players, sent } = chosenTable(this.visit.games);
    const values = remembered(`position ${game.name}`, /** @type {Record<string, string>} */ ({}));
    /** @type {(id: string, value: string, redraws?: boolean) => unknown} */
    const set = (id, value, redraws = true) => {
      values[id] = value;
      this.#forget();
      if (redraws) this.draw();
    };
    const slots = slotsOf(game, players);
    const trays = slots.filter(({ kind }) => kind === "cards" || kind === "groups");
    const active = trays.find(({ id }) => id === this.#active) ?? trays[0];
    const add = (/** @type {string} */ word) =>
      set(active.id, `${values[active.id] ?? ""} ${word}`.trim());
    const deck = game.deck.map((row) =>
      h(
        "div",
        { class: "suit" },
        row.map((name) => cardButton(name, "Add", `deck ${name}`, () => add(name))),
      ),
    );
    /** @type {(id: string, attributes?: object) => HTMLElement} */
    const input = (id, attributes) =>
      h("input", {
        name: id,
        value: values[id],
        placeholder: "unknown",
        ...attributes,
        oninput: (event) => set(id, event.target.value, false),
      });
    const facts = slots
      .filter((slot) => !trays.includes(slot))
      .map(({ id, label, kind, choices }) =>
        labelled(
          label,
          kind === "choice"
            ? select(
                choices.map((each) => [each, each]),
                values[id],
                (value) => set(id, value),
                { name: id },
              )
            : input(id, { type: "number" }),
        ),
      );
    const request = () => ({ ...sent, position: statement(game, slots, values) });
    refill(
      this.element,
      h(
        "div",
        { class: "row" },
        tableFields(this.visit.games, () => {
          this.#forget();
          this.draw();
        }),
      ),
      h(
        "div",
        { class: "layout" },
        h(
          "div",
          { class: "deck" },
          h("p", {}, "Click cards to add them to: ", h("b", {}, active.label)),
          deck,
          active.kind === "groups" &&
            button("Begin the next meld", () => add(BETWEEN), { name: "next" }),
        ),
        h(
          "div",
          { class: "trays" },
          trays.map((slot) => this.#tray(slot, slot === active, values[slot.id] ?? "", set)),
        ),
      ),
      h("div", { class: "row" }, facts),
      h(
        "details",
        { open: this.#showsMore, ontoggle: (event) => (this.#showsMore = event.target.open) },
        h("summary", {}, "More about the position"),
        h(
          "div",
          { class: "stack" },
          game.more_fields.map(({ key, meaning }) => labelled(meaning, input(key))),
        ),
      ),
      h(
        "div",
        { class: "row" },
        button("Get advice", () => this.#advise(request()), { class: "uc-button is-main" }),
        dealButton(
          "Play on from here",
          () => ({ ...request(), seats: chosenOpponents(game, players).specs }),
          "uc-button",
        ),
        button("Clear", () => this.#clear(game), { name: "clear" }),
      ),
    );
  }

  /**
   * @param {Slot} slot
   * @param {boolean} isActive
   * @param {string} value
   * @param {(id: string, value: string) => unknown} set
   */
  #tray({ id, label }, isActive, value, set) {
    const words = value.split(" ").filter(Boolean);
    const cards = words.map((word, at) =>
      word === BETWEEN
        ? h("span", { class: "between" })
        : cardButton(word, "Remove", `${id} ${at}`, () =>
            set(id, words.toSpliced(at, 1).join(" ")),
          ),
    );
    const choose = () => {
      this.#active = id;
      this.draw();
    };
    const chooser = h(
      "button",
      {
        type: "button",
        class: "chooser",
        name: `tray ${id}`,
        "aria-pressed": String(isActive),
        onclick: choose,
      },
      label,
    );
    return h(
      "div",
      { class: `tray${isActive ? " is-active" : ""}`, role: "group", "aria-label": label },
      chooser,
      cards,
    );
  }

  /** @param {Game} game */
  #clear(game) {
    localStorage.removeItem(`position ${game.name}`);
    this.#forget();
    this.draw();
  }

  /** What was said of the position before it changed. */
  #forget() {
    alertWith("");
    fill(this.answer);
  }

  /** @param {object} request */
  async #advise(request) {
    const found = await follow(
      this.answer,
      "Weighing your choices",
      await call("POST", "advice", request),
      this.visit.signal,
    );
    if (!found) return;
    fill(this.answer, h("div", { class: "panel findings" }, drawFindings(found)));
    this.answer.scrollIntoView({ block: "start", behavior: "smooth" });
  }
}

/** @param {Visit} visit */
export function showPosition(visit) {
  const answer = h("div");
  const editor = new Editor(visit, answer);
  const lead = "Lay out what you can see. Whatever you leave out is dealt at random.";
  fill(
    visit.main,
    h("h1", {}, "What should I do with these cards?"),
    h("p", { class: "muted" }, lead),
    editor.element,
    answer,
  );
  editor.draw();
}

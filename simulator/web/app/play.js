/** A game at the table: sends each move, and shows what follows at the speed that is set. */

import { button, fill, h, isTyping } from "../../table/dom.js";
import { Table } from "../../table/table.js";
import { Refusal, STALE, call, pause, resultOf } from "./api.js";
import { alertWith, labelled, remembered, select } from "./parts.js";

/** @import { Frame } from "../../table/types.js" */
/** @import { View, Visit } from "./types.js" */

/** @type {[number, string][]} Milliseconds for each move of the others. */
const SPEEDS = [
  [1600, "Slow"],
  [850, "Normal"],
  [350, "Fast"],
  [0, "At once"],
];
const LONGEST_SLIDE_MS = 320;
const OUTCOMES = { won: "You win!", lost: "You lose.", over: "The game is over." };
const KEYS =
  "Arrows move, Space picks a card, and Enter plays it. 1 to 9 press the buttons. H is a hint, and U takes a move back. A blue dot marks a card that is new to your hand.";

class Game {
  #hintText = h("div", { class: "hint", role: "status" });
  #log = h("ol", { class: "log", tabindex: 0, "aria-label": "The moves so far" });
  #hint = button("Hint", () => this.hint(), { "aria-keyshortcuts": "H" });
  #undo = button("Undo", () => this.undo(), { "aria-keyshortcuts": "U" });
  #isBusy = false;

  /**
   * @param {Visit} visit
   * @param {View} view
   */
  constructor(visit, view) {
    this.visit = visit;
    this.view = view;
    this.settings = remembered("play", { pace: SPEEDS[1][0], bySuit: true });
    this.table = new Table(view.names);
    this.table.bySuit = this.settings.bySuit;
    const title = visit.games.find((each) => each.name === view.game)?.title;
    const speed = select(SPEEDS, this.settings.pace, (pace) => (this.settings.pace = Number(pace)));
    const side = h(
      "div",
      { class: "stack side" },
      h("h1", {}, title, " ", h("small", {}, view.rules)),
      h("div", { class: "row" }, labelled("Speed", speed)),
      this.#log,
      h(
        "details",
        {},
        h("summary", {}, "How to play"),
        view.told.map((text) => h("p", {}, text)),
      ),
      h("details", {}, h("summary", {}, "Keys"), h("p", {}, KEYS)),
      h("p", { class: "muted" }, "Every move is saved."),
    );
    fill(this.table.tools, h("div", { class: "row aids" }, this.#hint, this.#undo), this.#hintText);
    fill(visit.main, this.table.element, side);
  }

  /** @param {View} view */
  async show(view) {
    this.view = view;
    for (const [at, frame] of view.frames.entries()) {
      if (at) await this.#waitFor(frame);
      if (this.visit.signal.aborted) return;
      this.table.show(frame, Math.min(this.settings.pace * 0.7, LONGEST_SLIDE_MS));
      this.#log.append(...frame.lines.map((line) => h("li", {}, line)));
      this.#log.scrollTop = this.#log.scrollHeight;
    }
    fill(
      this.#log,
      view.log.map((line) => h("li", {}, line)),
    );
    this.#log.scrollTop = this.#log.scrollHeight;
    this.#ask();
  }

  /** @param {Frame} next */
  #waitFor(next) {
    if (!next.is_new_deal) {
      if (!this.settings.pace) return undefined;
      const { actor } = next;
      const doing = actor === this.view.you ? "You have no choice" : "The others are playing";
      this.table.say(actor === null ? "…" : `${doing}…`);
      return pause(this.settings.pace);
    }
    return new Promise((resolve) =>
      this.table.say(
        "The hand is over.",
        button("Next hand", resolve, { class: "uc-button is-main" }),
      ),
    );
  }

  #ask() {
    const { id, stamp, prompt, outcome, can_undo: canUndo } = this.view;
    this.#hint.disabled = !prompt;
    this.#undo.disabled = !canUndo;
    if (prompt) {
      const movesOf = (/** @type {string[]} */ picks) =>
        call("POST", `games/${id}/moves`, { stamp, picks });
      this.table.ask({ prompt, movesOf, onMove: ({ actions }) => this.#send("move", { actions }) });
    } else {
      const review = h(
        "a",
        { class: "uc-button is-main", href: `#/review/${id}` },
        "Review the game",
      );
      this.table.say(
        OUTCOMES[outcome ?? "over"],
        review,
        h("a", { class: "uc-button", href: "#/" }, "New game"),
      );
    }
  }

  /**
   * One thing at a time. If it fails, the question is put again.
   * @param {() => Promise<unknown>} work
   */
  async exclusively(work) {
    if (this.#isBusy) return;
    this.#isBusy = true;
    try {
      await work();
    } catch (error) {
      this.#ask();
      throw error;
    } finally {
      this.#isBusy = false;
    }
  }

  /**
   * @param {string} what
   * @param {object} data
   */
  #send(what, data) {
    const { id, stamp } = this.view;
    this.settings.bySuit = this.table.bySuit;
    fill(this.#hintText);
    alertWith("");
    return this.exclusively(async () => {
      const view = await call("POST", `games/${id}/${what}`, { stamp, ...data }).catch((error) => {
        if (!(error instanceof Refusal && error.status === STALE)) throw error;
        alertWith(
          "This game went on in another tab, so that move was not made. Here is how it stands.",
        );
        return call("GET", `games/${id}`);
      });
      await this.show(view);
    });
  }

  undo() {
    if (this.view.can_undo) this.#send("undo", {});
  }

  async hint() {
    const { id, stamp, prompt } = this.view;
    if (!prompt || this.#isBusy) return;
    fill(this.#hintText, "The coach is thinking…");
    const found = await call("POST", `games/${id}/hint`, { stamp })
      .then((job) => resultOf(job, this.visit.signal))
      .finally(() => fill(this.#hintText));
    if (!found || this.view.stamp !== stamp || this.#isBusy) return;
    fill(
      this.#hintText,
      h("p", {}, found.text),
      found.inferences.map((/** @type {string} */ text) => h("p", { class: "muted" }, text)),
    );
    this.table.point(found.actions);
  }

  /** Another tab may have played. */
  async catchUp() {
    const { stamp } = this.view;
    const view = await call("GET", `games/${this.view.id}`);
    if (view.stamp !== stamp && this.view.stamp === stamp)
      await this.exclusively(() => this.show(view));
  }
}

/** @param {Visit} visit */
export async function showPlay(visit) {
  const view = await call("GET", `games/${visit.id}`);
  const game = new Game(visit, view);
  const { signal } = visit;
  /** @param {KeyboardEvent} event */
  const onKey = (event) => {
    if (isTyping(event) || event.repeat) return;
    if (event.key.toLowerCase() === "h") game.hint();
    if (event.key.toLowerCase() === "u") game.undo();
  };
  addEventListener("keydown", onKey, { signal });
  addEventListener("focus", () => game.catchUp(), { signal });
  await game.exclusively(() => game.show(view));
  const { element } = game.table; // A crowded table is taller than the window.
  if (element.getBoundingClientRect().bottom > innerHeight) element.scrollIntoView(false);
}

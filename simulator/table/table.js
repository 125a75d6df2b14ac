/** The card table. It is given a frame and the legal moves, and reports the one that is chosen. */

import { drawBoard } from "./board.js";
import { hasSuit } from "./card.js";
import { all, button, fill, h, isTyping } from "./dom.js";
import { placesIn, slide } from "./motion.js";
import { Picking } from "./picking.js";

/** @import { Frame, Move, Name, Prompt } from "./types.js" */
/** @typedef {{prompt: Prompt, onMove: (move: Move) => unknown, movesOf?: (picks: string[]) => Promise<Prompt>}} Asking */

/** @type {Record<string, number>} */
const ARROWS = { ArrowLeft: -1, ArrowUp: -1, ArrowRight: 1, ArrowDown: 1 };
// A second click so soon after a move belongs to the first, and must not make the next.
const DOUBLE_CLICK_MS = 350;

export class Table {
  #felt = h("div", { class: "uc-felt" });
  #board = h("div", { class: "uc-board" });
  #news = h("p", { class: "uc-news", "aria-live": "polite" });
  #notes = h("p", { class: "uc-notes" });
  #question = h("p", { class: "uc-question", "aria-live": "polite" });
  #buttons = h("div", { class: "uc-buttons" });
  /** For whatever else belongs in the bar, such as a button for hints. */
  tools = h("div", { class: "uc-tools" });
  #bar = h("div", { class: "uc-bar", hidden: true }, this.#question, this.#buttons, this.tools);
  /** @type {Move | undefined} */
  #pointed;
  /** @type {Frame | undefined} */
  #frame;
  /** @type {Asking | undefined} */
  #asking;
  /** @type {HTMLButtonElement[]} */
  #picked = [];
  #usesKeys = false;
  #movedAt = -Infinity;
  bySuit = true;
  showsAll = false;

  /** @param {Name[]} names */
  constructor(names) {
    this.names = names;
    fill(this.#felt, this.#board, this.#news, this.#notes);
    this.element = h("div", { class: "uc-table" }, this.#felt, this.#bar);
    this.element.addEventListener("click", (event) => this.#onClick(event), { capture: true });
    this.element.addEventListener("keydown", (event) => this.#onKey(event));
  }

  /**
   * @param {Frame} frame
   * @param {number} milliseconds For the cards to move in.
   */
  show(frame, milliseconds = 0) {
    this.stopAsking();
    const before = frame.is_new_deal ? [] : placesIn(this.#board);
    const hands = this.showsAll ? frame.hands : undefined;
    this.#frame = frame;
    fill(this.#board, drawBoard(frame.scene, this.names, { bySuit: this.bySuit, hands }));
    const news = frame.news ?? frame.lines;
    fill(
      this.#news,
      frame.is_new_deal
        ? news.at(-1)
        : news.slice(-frame.scene.seats.length - 2).map((line) => h("span", {}, line)),
    );
    fill(
      this.#notes,
      frame.scene.notes.map((note) => h("span", {}, note)),
      this.#sorter(frame),
    );
    slide(before, placesIn(this.#board), milliseconds);
  }

  /** @param {Frame} frame */
  #sorter(frame) {
    const { seats, viewer } = frame.scene;
    const resort = () => {
      const asking = this.#asking;
      this.bySuit = !this.bySuit;
      this.show(frame, 200);
      if (asking) this.ask(asking);
      all(this.#notes, "button")[0].focus();
    };
    return (
      seats[viewer].hand.some(hasSuit) &&
      button(`Sort by ${this.bySuit ? "rank" : "suit"}`, resort, { class: "uc-sorter" })
    );
  }

  /** @param {Asking} asking */
  ask(asking) {
    this.#asking = { ...asking };
    this.#picked = [];
    this.#refresh();
    if (this.#usesKeys) this.#live()[0]?.focus({ preventScroll: true });
  }

  stopAsking() {
    this.#asking = this.#pointed = undefined;
    this.#picked = [];
    this.element.classList.remove("is-asking");
    for (const each of all(this.#board, "button")) each.disabled = true;
    fill(this.#question);
    fill(this.#buttons);
  }

  /**
   * Puts words and buttons in the bar, in place of a question.
   * @param {string} text
   * @param {HTMLElement[]} buttons
   */
  say(text, ...buttons) {
    this.stopAsking();
    this.#bar.hidden = !text && !buttons.length;
    fill(this.#question, text);
    fill(this.#buttons, buttons);
    if (this.#usesKeys) buttons[0]?.focus({ preventScroll: true });
  }

  /**
   * Picks the cards of a move, and points at its button.
   * @param {string[]} actions
   */
  point(actions) {
    const move = this.#asking?.prompt.moves.find(
      (each) => String(each.actions) === String(actions),
    );
    if (!move) return;
    this.#pointed = move;
    this.#picked = [];
    const cards = all(this.#board, "[data-pick]").reverse();
    for (const name of move.picks) {
      this.#picked.push(
        ...cards
          .filter((each) => each.dataset.pick === name && !this.#picked.includes(each))
          .slice(0, 1),
      );
    }
    this.#refresh();
    for (const each of all(this.#buttons, "button")) {
      each.classList.toggle("is-main", each.dataset.actions === String(actions));
      if (each.dataset.actions === String(actions)) each.focus({ preventScroll: true });
    }
  }

  get #picking() {
    const names = this.#picked.map((each) => each.dataset.pick ?? "");
    return new Picking(this.#asking?.prompt.moves ?? [], names);
  }

  #live() {
    return [...all(this.#board, "[data-pick]:enabled"), ...all(this.#buttons, "button")];
  }

  /** @param {Move[]} [offered] */
  #refresh(offered) {
    if (!this.#asking) return;
    const [picking, { prompt }] = [this.#picking, this.#asking];
    const needsCards = !prompt.is_whole || prompt.moves.some((move) => move.picks.length);
    this.element.classList.toggle("is-asking", needsCards);
    for (const card of all(this.#board, "[data-pick]")) {
      const [isPicked, further] = [
        this.#picked.includes(card),
        picking.with(card.dataset.pick ?? ""),
      ];
      const startsAfresh = new Picking(prompt.moves, []).with(card.dataset.pick ?? "").length > 0;
      card.disabled = prompt.is_whole && !startsAfresh;
      card.setAttribute("aria-pressed", String(isPicked));
      card.classList.toggle(
        "is-playable",
        !isPicked && further.some((move) => move.is_quick || move.target !== "pile"),
      );
    }
    for (const target of all(this.#board, "[data-target]")) {
      const [move] = picking.at(target.dataset.target ?? "");
      target.disabled = !move;
      if (move && target.matches(".uc-overlay")) target.setAttribute("aria-label", move.label);
    }
    this.#bar.hidden = false;
    if (this.#question.textContent !== prompt.question) fill(this.#question, prompt.question);
    fill(
      this.#buttons,
      (offered ?? picking.offered).map((move, at) => this.#button(move, at, picking)),
    );
  }

  /**
   * @param {Move} move
   * @param {number} at
   * @param {Picking} picking
   */
  #button(move, at, picking) {
    const isMain = at === 0 && picking.ready.includes(move);
    const attributes = {
      class: `uc-button${isMain ? " is-main" : ""}`,
      "data-actions": String(move.actions),
      "aria-keyshortcuts": at < 9 && at + 1,
    };
    return button(move.label, () => this.#make(move), attributes);
  }

  /** @param {Move} move */
  #make(move) {
    const asking = this.#asking;
    this.#movedAt = performance.now();
    this.stopAsking();
    asking?.onMove(move);
  }

  /** @param {MouseEvent} event */
  #onClick(event) {
    this.#usesKeys = event.detail === 0;
    if (event.detail > 1 && performance.now() - this.#movedAt < DOUBLE_CLICK_MS)
      return event.stopPropagation();
    const clicked = /** @type {Element} */ (event.target).closest("button");
    if (!clicked || !this.#asking) return;
    if (clicked.dataset.pick) return void this.#toggle(clicked);
    const moves = clicked.dataset.target ? this.#picking.at(clicked.dataset.target) : [];
    if (moves.length === 1) this.#make(moves[0]);
    else if (moves.length) this.#refresh(moves);
  }

  /**
   * A card that goes with none of those picked takes their place.
   * @param {HTMLButtonElement} card
   */
  async #toggle(card) {
    const asking = this.#asking;
    if (!asking) return;
    const [wasPicked, pointed] = [this.#picked.includes(card), this.#pointed];
    if (wasPicked && pointed?.is_quick && pointed.picks.length === 1) return this.#make(pointed);
    this.#pointed = undefined;
    const goesWith = !asking.prompt.is_whole || this.#picking.with(card.dataset.pick ?? "").length;
    this.#picked = wasPicked
      ? this.#picked.filter((each) => each !== card)
      : goesWith
        ? [...this.#picked, card]
        : [card];
    const picked = this.#picked;
    if (!asking.prompt.is_whole && asking.movesOf) {
      this.#refresh([]);
      const prompt = await asking.movesOf(this.#picking.picks);
      if (this.#picked !== picked) return;
      asking.prompt = prompt;
    }
    const quick = !wasPicked && this.#picking.quick;
    if (quick) this.#make(quick);
    else this.#refresh();
  }

  /** @param {KeyboardEvent} event */
  #onKey(event) {
    if (isTyping(event) || !this.#asking) return;
    const focused = /** @type {HTMLButtonElement} */ (event.target);
    const [live, buttons] = [this.#live(), all(this.#buttons, "button")];
    this.#usesKeys = true;
    if (event.key in ARROWS) {
      live.at((live.indexOf(focused) + ARROWS[event.key]) % live.length)?.focus();
    } else if (/^[1-9]$/.test(event.key)) {
      if (!event.repeat) buttons[Number(event.key) - 1]?.click();
    } else if (event.key === "Escape") {
      this.ask(this.#asking);
    } else if (
      event.key === "Enter" &&
      this.#picked.includes(focused) &&
      this.#picking.ready.length
    ) {
      buttons[0].click();
    } else if (!(event.repeat && event.key === "Enter")) {
      return;
    }
    event.preventDefault();
    event.stopPropagation();
  }

  /** Draws the same frame again, as after a change of `showsAll`. */
  redraw() {
    if (this.#frame) this.show(this.#frame);
  }
}

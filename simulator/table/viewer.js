/** Steps through a game at the table. With grades it is a review, whose mistakes can be retried. */

import { drawChart } from "./chart.js";
import { button, counted, fill, h, isTyping } from "./dom.js";
import { drawGrade, drawMistakes } from "./grades.js";
import { Table } from "./table.js";

/** @import { Graded, Grades, Showing } from "./types.js" */
/** @typedef {{frame: number, move?: Graded}} Stop A frame has one for each move that was made there. */

const SLIDE_MS = 220;
/** @type {[number, string][]} */
const CHANCES = [
  [0, "0%"],
  [0.5, "50%"],
  [1, "100%"],
];

const WIDEST_BAND = 0.5;

/** @param {import("./types.js").Estimate} chance A wider one says nothing, and is not drawn. */
function isKnown([, low, high]) {
  return high - low <= WIDEST_BAND;
}

export class Viewer {
  /** @type {Stop[]} */
  #stops = [];
  #at = 0;
  #isRetrying = false;
  #summary = h("div", { class: "uc-summary" });
  #chart = h("div");
  #detail = h("div", { class: "uc-detail" });
  #list = h("div");
  /** @type {HTMLInputElement} */
  #slider = h("input", {
    type: "range",
    min: 0,
    "aria-label": "Step",
    oninput: () => this.go(this.#slider.valueAsNumber),
  });

  /**
   * @param {Showing} showing
   * @param {(decision: number) => unknown} [onPlayOn] Where a game can be begun from any move.
   */
  constructor(showing, onPlayOn) {
    this.showing = showing;
    this.onPlayOn = onPlayOn;
    this.table = new Table(showing.names);
    this.table.showsAll = !showing.starts;
    const side = h(
      "div",
      { class: "uc-side" },
      this.#summary,
      this.#controls(),
      this.#chart,
      this.#detail,
      this.#list,
    );
    this.element = h(
      "div",
      { class: "uc-viewer", tabindex: -1, onkeydown: (event) => this.#onKey(event) },
      this.table.element,
      side,
    );
    this.#stops = this.#findStops();
    this.#drawReview();
    this.go(this.#stops.findIndex((stop) => stop.frame === (showing.first ?? 0)));
  }

  /**
   * They may come a few at a time.
   * @param {Grades} grades
   */
  grade(grades) {
    const { frame, move } = this.#stops[this.#at];
    this.showing = { ...this.showing, ...grades };
    this.#stops = this.#findStops();
    this.#at = this.#stops.findIndex((stop) =>
      move ? stop.move?.number === move.number : stop.frame === frame,
    );
    this.#drawReview();
    if (!this.#isRetrying) this.#drawStop();
  }

  /** @returns {Stop[]} */
  #findStops() {
    const { frames, graded = [] } = this.showing;
    return frames.flatMap((_, frame) => {
      const moves = graded.filter((move) => move.frame === frame);
      return moves.length ? moves.map((move) => ({ frame, move })) : [{ frame }];
    });
  }

  #controls() {
    /**
     * @param {string} sign
     * @param {string} label
     * @param {number} steps
     */
    const stepper = (sign, label, steps) =>
      button(sign, () => this.go(this.#at + steps), { "aria-label": label, title: label });
    const reveal = h("input", { type: "checkbox", checked: this.table.showsAll });
    reveal.addEventListener("change", () => {
      this.table.showsAll = reveal.checked;
      this.go(this.#at);
    });
    return h(
      "div",
      { class: "uc-controls" },
      h(
        "div",
        { class: "uc-steppers" },
        stepper("«", "First", -Infinity),
        stepper("‹", "Back", -1),
        stepper("›", "Next", 1),
        stepper("»", "Last", Infinity),
      ),
      this.#slider,
      this.showing.frames[0].hands && h("label", {}, reveal, " Show every hand"),
    );
  }

  /** @param {number} at */
  go(at) {
    const wanted = Math.min(Math.max(at, 0), this.#stops.length - 1);
    const isNext = Math.abs(wanted - this.#at) === 1;
    this.#at = wanted;
    this.#isRetrying = false;
    this.table.show(this.showing.frames[this.#stops[wanted].frame], isNext ? SLIDE_MS : 0);
    this.table.say("");
    this.#drawStop();
  }

  /** @param {Graded} move */
  #stopOf(move) {
    return this.#stops.findIndex((stop) => stop.move?.number === move.number);
  }

  get #mistakes() {
    return (this.showing.graded ?? []).filter((move) => move.is_mistake);
  }

  #drawReview() {
    const { review, graded = [] } = this.showing;
    const [first] = this.#mistakes;
    const level = review?.level ? ` The play is about that of level ${review.level}.` : "";
    const retry =
      first &&
      button("Retry the mistakes", () => this.#retry(first), { class: "uc-button is-main" });
    fill(
      this.#summary,
      review &&
        h(
          "p",
          {},
          `${counted(this.#mistakes.length, "clear mistake")} in ${counted(graded.length, "choice")} of yours.`,
          ` A move cost ${review.mean_cost} ${review.unit}, on average.`,
          level,
        ),
      retry,
    );
    fill(
      this.#list,
      drawMistakes(
        this.#mistakes,
        (move) => {
          this.go(this.#stopOf(move));
          this.table.element.scrollIntoView({ block: "nearest" });
        },
        (move) => this.#retry(move),
      ),
    );
  }

  #drawStop() {
    const { frame, move } = this.#stops[this.#at];
    const { review, starts } = this.showing;
    const decision = move ? move.number - 1 : starts?.[frame];
    Object.assign(this.#slider, { max: this.#stops.length - 1, value: this.#at });
    const points = this.#stops.flatMap((stop, x) =>
      stop.move && (stop.move.is_mistake || isKnown(stop.move.chance))
        ? [{ x, y: stop.move.chance, mark: stop.move.is_mistake ? stop.move.grade : "" }]
        : [],
    );
    const options = {
      label: "The chance of winning, move by move",
      last: this.#stops.length - 1,
      ticks: CHANCES,
      cursor: this.#at,
      onPick: this.go.bind(this),
    };
    fill(
      this.#chart,
      points.length > 0 && [
        h("p", { class: "uc-heading" }, "Chance of winning"),
        drawChart(points, options),
      ],
    );
    fill(
      this.#detail,
      move && review
        ? drawGrade(move, review.unit)
        : h("p", {}, this.showing.frames[frame].lines.join(" ")),
      this.onPlayOn &&
        decision !== undefined &&
        button("Play on from here", () => this.onPlayOn?.(decision)),
    );
  }

  /**
   * @param {Graded} move
   * @param {string} [remark] On the last try.
   */
  #retry(move, remark = "") {
    const { retry } = move;
    if (!retry) return;
    const { showsAll } = this.table;
    this.table.showsAll = false;
    this.go(this.#stopOf(move));
    this.table.showsAll = showsAll;
    this.#isRetrying = true;
    const question = `${remark || `Find a better move than ‘${move.label}’.`} ${retry.question}`;
    fill(
      this.#detail,
      h("p", {}, `Move ${move.number}: your turn again.`),
      button("Show the answer", () => this.#answered(move, `The best is ‘${move.best}’.`)),
    );
    this.table.ask({
      prompt: { ...retry, question, is_whole: true },
      onMove: ({ actions, label }) => {
        const { is_right: isRight, text } = retry.answers[actions[0]] ?? {
          is_right: false,
          text: "The coach did not weigh that.",
        };
        const said = `${label}: ${text}`;
        return isRight ? this.#answered(move, said) : this.#retry(move, said);
      },
    });
    this.table.element.scrollIntoView({ block: "nearest" });
  }

  /**
   * @param {Graded} move
   * @param {string} text
   */
  #answered(move, text) {
    const next = this.#mistakes.find((each) => each.number > move.number);
    this.go(this.#stopOf(move));
    const onward = next
      ? [button("Next mistake", () => this.#retry(next), { class: "uc-button is-main" })]
      : [];
    this.table.say(`${text} ${next ? "" : "That was the last mistake."}`, ...onward);
  }

  /** @param {KeyboardEvent} event */
  #onKey(event) {
    /** @type {Record<string, number>} */
    const steps = { ArrowLeft: -1, ArrowRight: 1, Home: -Infinity, End: Infinity };
    if (isTyping(event) || !(event.key in steps)) return;
    event.preventDefault();
    this.go(this.#at + steps[event.key]);
  }
}

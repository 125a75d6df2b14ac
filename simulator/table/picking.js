/** Which of the moves on offer some picked cards lead to. It knows no rules, only that list. */

/** @import { Move } from "./types.js" */

const MOST_SUGGESTED = 5;

/**
 * @param {string[]} some
 * @param {string[]} cards
 */
function areAmong(some, cards) {
  const left = [...cards];
  return some.every((card) => left.includes(card) && left.splice(left.indexOf(card), 1));
}

export class Picking {
  /**
   * @param {Move[]} moves
   * @param {string[]} picks
   */
  constructor(moves, picks) {
    this.picks = picks;
    /** Those that have all the picked cards, and maybe more. */
    this.open = moves.filter((move) => areAmong(picks, move.picks));
    /** Those that need no more. */
    this.ready = this.open.filter((move) => move.picks.length === picks.length);
  }

  /**
   * The moves that would still be open with one more card.
   * @param {string} card
   */
  with(card) {
    return this.open.filter((move) => areAmong([...this.picks, card], move.picks));
  }

  /** @param {string} target */
  at(target) {
    return this.ready.filter((move) => move.target === target);
  }

  /** The move that is made without more ado, if there is one. */
  get quick() {
    const [only] = this.ready;
    return this.open.length === 1 && only?.is_quick ? only : undefined;
  }

  /** For buttons: those that are ready, and then a few that take more cards. */
  get offered() {
    const further = this.open.filter((move) => !this.ready.includes(move));
    const telling = this.picks.length ? further : further.filter((move) => move.target !== "pile");
    const moves = [...this.ready, ...(telling.length <= MOST_SUGGESTED ? telling : [])];
    return moves.filter(
      (move, at) => moves.findIndex((other) => other.label === move.label) === at,
    );
  }
}

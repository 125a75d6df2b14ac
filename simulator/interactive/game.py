"""`new_game`: one game, a decision at a time."""

import copy
import importlib.util
import secrets
import sys
from collections.abc import Iterable, Mapping, Sequence
from functools import partial
from typing import Any, NamedTuple

from simulator.analysis.display.blocks import Board
from simulator.analysis.study import FRESH_SEEDS, SEEDS, flag_option, whole_option
from simulator.core.contract.game import find_game
from simulator.core.contract.values import Action
from simulator.core.contract.words import Line
from simulator.core.engine.base_table import NO_ACTION, NOBODY
from simulator.core.notation.errors import InputError
from simulator.core.notation.value_types import Whole
from simulator.core.rules.rule_sets import RulesLike, resolve_rules
from simulator.core.rules.schema import RuleSet
from simulator.interactive.bots import bot_for
from simulator.interactive.frames import seat_names, still_frame
from simulator.interactive.replay import GAME_NUMBERS, Heading, Replay, replay_of, result_of
from simulator.interactive.session import Move, Redeal, Session, setup_of
from simulator.interactive.start import TABLE_KEYS, read_position, start_of, stated_size
from simulator.observations.answers import action_number, refusal
from simulator.observations.observation import MOST_LISTED, Observation, SeatMemory
from simulator.observations.printing import as_text
from simulator.policies.catalog import PathLike, load_plugins

UNNAMED = "you"
"""In a replay, a seat for which no strategy has stepped."""
_FRAMES_SHOWN = 20


def new_game(
    game: str,
    *,
    players: int | None = None,
    rules: RulesLike = None,
    seed: int | None = None,
    number: int = 0,
    start: PathLike | Mapping[str, object] | None = None,
    plugins: PathLike | Iterable[PathLike] = (),
    jit: bool = True,
) -> "GameInPlay":
    """Deal the cards of game `number` of `simulate(..., fixed_seats=True)` with this seed.

    Or `start` from a position, which is a file or a dict as for `advise`. You are then seat 0, and
    what it leaves unsaid is dealt by the seed.
    """
    load_plugins(plugins)
    found = find_game(game)
    stated = {} if start is None else read_position(found, start)
    its_players, its_rules = (stated.pop(key, None) for key in TABLE_KEYS)
    rule_set = resolve_rules(found.schema, its_rules if rules is None else rules)
    size = stated_size(found, rule_set, its_players if players is None else players, [stated])
    position = () if start is None else start_of(found, stated)
    setup = setup_of(found, rule_set, size, flag_option("jit", jit))
    seed = whole_option("seed", seed, SEEDS, secrets.randbelow(FRESH_SEEDS))
    number = whole_option("number", number, GAME_NUMBERS, 0)
    heading = Heading(seed, number, [UNNAMED] * size, list(range(size)))
    return GameInPlay(Session.dealt(setup, setup.origin(seed, number, position)), heading)


def env(
    game: str,
    *,
    players: int | None = None,
    rules: RulesLike = None,
    render_mode: str | None = None,
) -> Any:
    """The game as a PettingZoo AEC environment. It needs the extra `rl`."""
    if not importlib.util.find_spec("pettingzoo"):
        raise InputError(
            "an environment needs PettingZoo; in your clone of Upcard, run: pip install '.[rl]'"
        )
    from simulator.interactive.environment import Environment

    rule_set = resolve_rules(find_game(game).schema, rules)
    return Environment(partial(new_game, game, players=players, rules=rule_set), render_mode)


class PastDecision(NamedTuple):
    seat: int
    decision: str
    action: Action


class GameInPlay:
    """It stops wherever a batch would ask a policy, and takes forced steps by itself."""

    def __init__(self, session: Session, heading: Heading) -> None:
        self._session, self._heading, self._setup = session, heading, session.setup
        self._memories: dict[int, SeatMemory] = {}

    @property
    def name(self) -> str:
        return self._setup.game.name

    @property
    def rules(self) -> RuleSet:
        return self._setup.rules

    @property
    def players(self) -> int:
        return self._setup.players

    @property
    def seed(self) -> int:
        return self._heading.seed

    @property
    def labels(self) -> list[str]:
        """What the replay calls each seat. `step` sets a seat's to its spec, and so may you."""
        return self._heading.seats

    @property
    def over(self) -> bool:
        return bool(self._session.seat == NOBODY)

    @property
    def seat(self) -> int | None:
        """Who is asked, until the game is over."""
        return None if self._session.seat == NOBODY else self._session.seat

    @property
    def decision(self) -> str | None:
        return None if self.over else self._setup.observer.decisions[self._session.decision]

    @property
    def result(self) -> dict[str, Any] | None:
        """Once the game is over, as in a replay: `finished`, `places`, `wins` and so on."""
        return (
            result_of(self._setup.game, self._session.table, self._setup.jit) if self.over else None
        )

    @property
    def history(self) -> list[PastDecision]:
        """Each decision so far."""
        moves = [each for each in self._session.history if isinstance(each, Move)]
        names = self._setup.observer.decisions
        return [PastDecision(each.seat, names[each.decision], self._action(each)) for each in moves]

    def legal_actions(self) -> Sequence[Action]:
        session, observer = self._session, self._setup.observer
        if session.seat == NOBODY:
            return ()
        if session.choices > MOST_LISTED:
            return self.observe().legal_actions
        return observer.listed(session.data, observer.decisions[session.decision], session.choices)

    def observe(self, seat: int | None = None) -> Observation:
        """What a seat knows: by default, the one that is asked."""
        if seat is None and self.over:
            raise InputError("the game is over, so nobody is asked; name a seat")
        seen: Observation = self._session.observe(self._seat(self.seat if seat is None else seat))
        return seen

    def apply(self, action: object) -> None:
        """Take an action, which may be given as text. An illegal one changes nothing."""
        self._check_not_over()
        session = self._session
        if isinstance(action, Action):
            # One number may stand for different actions in different decisions.
            is_meant = action.decision == self._setup.observer.decisions[session.decision]
            number = int(action) if is_meant else NO_ACTION
        else:
            number = action_number(self.observe(), action)
        if session.advance(number) == NO_ACTION:
            raise refusal(self.observe(), action)

    def step(self, spec: str) -> Action:
        """Have a strategy act. The seat keeps its notes, its random stream and its memory."""
        self._check_not_over()
        seat, bot = self._session.seat, bot_for(self._setup, spec)
        session = self._session.with_recall(seat, bot.strategy.recall)
        memory = copy.deepcopy(self._memories[seat]) if seat in self._memories else SeatMemory()
        bot.act(session, memory)
        self._session, self.labels[seat] = session, bot.strategy.label
        if memory.memory or memory.rng or seat in self._memories:
            self._memories[seat] = memory
        return self._action(session.history[-1])

    def action_of(self, spec: str) -> Action:
        """What a strategy would do now, with empty notes and memory."""
        self._check_not_over()
        game, seat = self.copy(), self._session.seat
        game._session.privates["notes"][seat] = 0
        if seat in game._memories:
            game._memories[seat] = SeatMemory(rng=game._memories[seat].rng)
        return game.step(spec)

    def copy(self) -> "GameInPlay":
        """An independent game, in which strategies remember all that they do in this one."""
        game = self._with(self._session.copy())
        game._memories = self._memories.copy()  # A step changes only a copy of a memory.
        return game

    __copy__ = copy

    def redeal(self, seat: int, seed: int | None = None) -> "GameInPlay":
        """A copy in which all that a seat cannot know is dealt afresh. It has no replay."""
        seat, game = self._seat(seat), self._with(self._session.copy())
        game._session.redeal(seat, whole_option("seed", seed, SEEDS, secrets.randbits(63)))
        if seat in self._memories:
            game._memories[seat] = SeatMemory(memory=self._memories[seat].memory)
        return game

    def before(self, index: int) -> "GameInPlay":
        """The game as it stood before that decision of `history`. Notes and memory are blank."""
        events = [at for at, each in enumerate(self._session.history) if isinstance(each, Move)]
        if not isinstance(index, int) or not -len(events) <= index < len(events):
            raise InputError(f"there is no decision {index!r}; the game has had {len(events)}")
        return self._with(self._session.again(events[index], self._session.origin))

    def replay(self) -> Replay:
        """The game so far, as `simulator.replay` gives one."""
        return replay_of(self._session, self._heading, sys.maxsize)

    def _replay(self) -> Replay:
        return replay_of(self._session, self._heading)

    def to_dict(self) -> dict[str, Any]:
        return self.replay().to_dict()

    def _with(self, session: Session) -> "GameInPlay":
        return GameInPlay(session, self._heading._replace(seats=self.labels.copy()))

    def _action(self, move: Any) -> Action:
        return self._setup.game.decision_at(move.decision).action(move.action)

    def _seat(self, seat: object) -> int:
        if type(seat) is int and 0 <= seat < self.players:
            return seat
        return whole_option("seat", str(seat), Whole(0, self.players - 1), 0)

    def _check_not_over(self) -> None:
        if self._session.seat == NOBODY:
            raise InputError("the game is over")

    def _printed(self) -> tuple[str, list[Line]]:
        title = f"{self._setup.game.title}, {self.rules.label} rules, seed {self.seed}"
        if not (result := self.result):
            return f"{title}: seat {self.seat} is asked ({self.decision})", self.observe().lines()
        columns = {"place": result["places"]} | {
            name: result[name] for name in self._setup.game.seat_columns
        }
        lines = [
            (f"Seat {seat}", ", ".join([label, *(f"{k} {v[seat]:g}" for k, v in columns.items())]))
            for seat, label in enumerate(self.labels)
        ]
        return f"{title}: {'over' if result['finished'] else 'stopped unfinished'}", lines

    def __repr__(self) -> str:
        return as_text(*self._printed())

    def _repr_html_(self) -> str:
        """The table as the seat that is asked sees it or, once the game is over, its replay."""
        from simulator.analysis.display.page import fragment

        title = self._printed()[0]
        if any(isinstance(each, Redeal) for each in self._session.history):
            frames = [still_frame(self.observe(self.seat or 0))]
        elif self.over:
            return fragment([title, self._replay()._board(None)])
        else:
            frames = self._replay()._film(self.seat).frames()[-_FRAMES_SHOWN:]
        shown = {"names": seat_names(self.labels, self.seat), "frames": frames}
        return fragment([title, Board({**shown, "first": len(frames) - 1})])

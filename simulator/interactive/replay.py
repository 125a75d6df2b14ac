"""`replay`: what happened in game N?"""

import bdb
import os
import sys
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from simulator.analysis.display.blocks import Board
from simulator.analysis.shared.listings import explained_rules
from simulator.analysis.shared.result import QUESTIONS, page_path, write_output
from simulator.analysis.study import SEEDS, flag_option, whole_option
from simulator.compiler.native import native
from simulator.core.contract.events import Finished, LaidOut, Passage, Unfinished
from simulator.core.contract.game import Game, find_game, game_names
from simulator.core.contract.steps import Trace, tracer
from simulator.core.engine.base_table import NOBODY
from simulator.core.jit import Rows, copy_record, new, new_rows
from simulator.core.notation.errors import USERS_FAILURES, InputError, normal_name
from simulator.core.notation.value_types import Whole
from simulator.core.rules.rule_sets import RulesLike, resolve_rules
from simulator.core.rules.schema import RuleSet
from simulator.interactive.frames import Film, seat_names
from simulator.interactive.session import Origin, Redeal, Session, setup_of
from simulator.observations.printing import seen_by, transcript_line
from simulator.policies.catalog import PathLike, load_plugins
from simulator.runs.matches.match import Match, line_up
from simulator.runs.matches.match_player import MatchPlayer
from simulator.runs.matches.totals import Standings
from simulator.storage.folder import Folder

MOST_SAVED = 200
"""A saved game lists a step's legal actions only up to this many. Wild cards allow millions."""
GAME_NUMBERS = Whole(0, 2**62)
STORED_RUN_KNOWS = "a stored run has its own line-up, rules and seed; leave those out"


def replay(
    game: str | PathLike,
    seats: str | Sequence[str] | None = None,
    *,
    seed: int | None = None,
    number: int = 0,
    match: int | None = None,
    players: int | None = None,
    rules: RulesLike = None,
    fixed_seats: bool = False,
    rotate: bool = False,
    plugins: PathLike | Iterable[PathLike] = (),
    jit: bool = True,
) -> "Replay":
    """Play one game of a run again, with recording on. Games are numbered from 0.

    Give the line-up, the rules and the seed as for `simulate`. `rotate` is for a game of a command
    that plays each deal from every seat, such as `compare`.

    Or give the folder of a stored run in place of the game's name. Of the rest it needs only its
    plug-ins and, if it has several line-ups or rule sets, the number of one `match`.
    """
    load_plugins(plugins)
    fixed_seats, rotate = flag_option("fixed_seats", fixed_seats), flag_option("rotate", rotate)
    number = whole_option("game", number, GAME_NUMBERS, 0)
    if is_stored_run(game, seed):
        if (
            seats
            or fixed_seats
            or rotate
            or any(each is not None for each in (seed, players, rules))
        ):
            raise InputError(STORED_RUN_KNOWS)
        return _replay_stored(game, match, number, jit)
    found = find_game(str(game))
    if match is not None:
        raise InputError("--match is for a stored run; give its folder in place of the game")
    if seed is None:
        raise InputError("give the --seed that the run reported, or the folder of a stored run")
    rule_set = resolve_rules(found.schema, rules)
    played = Match(found, rule_set, line_up(found, rule_set, seats, players), fixed_seats, rotate)
    return record_game(MatchPlayer(played, whole_option("seed", seed, SEEDS, 0), jit=jit), number)


def is_stored_run(typed: str | PathLike, seed: object) -> bool:
    """Whether this names a folder and not a game. A run may well be stored in `palace`."""
    folder = Folder(typed) if str(typed).strip() else None
    if isinstance(typed, str) and normal_name(typed) in game_names():
        return bool(folder and seed is None and folder.has_manifest())
    return bool(folder and (folder.looks_like_a_path() or not isinstance(typed, str)))


def _replay_stored(path: PathLike, match: int | None, number: int, jit: bool) -> "Replay":
    from simulator.storage.opening import player_for_stored_game

    chosen = None if match is None else whole_option("match", match, GAME_NUMBERS, 0)
    return record_game(player_for_stored_game(Folder(path), chosen, number, jit), number)


class Heading(NamedTuple):
    """Which game a replay is of, and by seat who played it."""

    seed: int
    number: int
    seats: list[str]
    entries: list[int]


def record_game(player: MatchPlayer, number: int) -> "Replay":
    match, table = player.match, player.table
    tracing, fault = Tracing(match.game, table, player.jit), {}
    try:
        tracing.play(number)
    except bdb.BdbQuit:
        raise
    except USERS_FAILURES as error:
        fault = {"fault": str(player.explain(error))}
    entries = table.run.entry_at[: match.players].tolist()
    heading = Heading(player.seed, number, [match.lineup[each].label for each in entries], entries)
    origin = Origin(player.seed, number // match.games_a_deal, (1.0,) * match.players)
    return tracing.replay(match.rules, heading, origin, **fault)


def replay_of(session: Session, heading: Heading, most_listed: int = MOST_SAVED) -> "Replay":
    if any(isinstance(each, Redeal) for each in session.history):
        raise InputError("a game that was dealt afresh has no replay; see its history")
    setup, opening = session.setup, session.restarted(goes_on=False)
    tracing = Tracing(setup.game, opening.table, setup.jit, most_listed)
    tracing.play(session.origin.deal, [each[-1] for each in session.history])
    return tracing.replay(setup.rules, heading, opening.origin)


class Tracing:
    """Plays one game with a note at each step."""

    def __init__(self, game: Game, table: Any, jit: bool, most_listed: int = sys.maxsize) -> None:
        self._game, self._table, self._jit, self._trace = game, table, jit, new(Trace)
        self._trace.most_listed = most_listed
        self._notes, self._legal = new_rows(game.steps.note, 512), np.zeros(4096, np.int64)

    def play(self, deal: int, script: Sequence[int] | None = None) -> None:
        """The script has each action that was chosen. Without one, the table's policies choose."""
        trace, trace_game = self._trace, native(tracer(self._game.steps), jit=self._jit)
        trace.asks_policies, actions = script is None, np.array(script or [], np.int64)
        opening = self._table.copy()
        while True:
            if self._table.run.is_laid_out:
                copy_record(self._table, opening)
            try:
                trace_game(self._table, deal, trace, actions, self._notes, self._legal)
            except USERS_FAILURES:
                if self._fits():
                    raise
            if self._fits():
                return
            self._notes = new_rows(self._game.steps.note, trace.notes)
            self._legal = np.zeros(trace.legal, np.int64)

    def _fits(self) -> bool:
        return self._trace.notes <= len(self._notes) and self._trace.legal <= len(self._legal)

    def replay(self, rules: RuleSet, heading: Heading, origin: Origin, **more: object) -> "Replay":
        game, table, notes = self._game, self._table, self._notes[: self._trace.notes]
        data = {
            "game": game.name,
            "rules": rules.to_dict(),
            "seed": heading.seed,
            "number": heading.number,
            "players": len(heading.seats),
            "seats": list(heading.seats),
            "entries": list(heading.entries),
            **({"start": dict(origin.start)} if origin.start else {}),
            **game.facets.replays.record(table, notes, self._legal[: self._trace.legal].tolist()),
            **more,
        }
        if game.steps.to_move(table) == NOBODY:
            data["result"] = result_of(game, table, self._jit)
        return Replay(game, rules, data, notes, origin, self._jit)


def result_of(game: Game, table: Any, jit: bool) -> dict[str, Any]:
    game_row, seat_rows = new_rows(game.game_row, 1)[0], new_rows(game.seat_row, table.run.players)
    native(game.steps.result, jit=jit)(table, game_row, seat_rows)
    standings = Standings.of(seat_rows)
    return {
        **{name: game_row[name].item() for name in ("finished", *game.game_columns)},
        "places": standings.mean_place.tolist(),
        "wins": standings.win.tolist(),
        "losses": standings.loss.tolist(),
        **{name: seat_rows[name].tolist() for name in game.seat_columns},
    }


class Replay:
    """One game, move by move."""

    def __init__(
        self,
        game: Game,
        rules: RuleSet,
        data: dict[str, Any],
        notes: Rows,
        origin: Origin,
        jit: bool,
    ) -> None:
        self._game, self._rules, self._data, self._notes = game, rules, data, notes
        self._origin, self._jit = origin, jit

    def to_dict(self) -> dict[str, Any]:
        """The deal and every action, with the legal alternatives: enough to judge the game."""
        return self._data

    def text(self, view: int | None = None) -> str:
        """The game as a player would tell it: with every card shown, or as one seat saw it."""
        lines = [
            self._title(view),
            *(f"Seat {seat}: {label}" for seat, label in enumerate(self._data["seats"])),
            "",
            *(transcript_line(self._game, passage) for passage in self._story(view)),
        ]
        return "\n".join(lines)

    def report(self, path: str | os.PathLike[str], view: int | None = None) -> None:
        """Write one page on which to step through the game at the table, as `--report` does."""
        from simulator.analysis.display.page import page

        target, blocks = page_path(path), (self._title(view), self._board(view))
        rules = {self._rules.label: explained_rules(self._game, self._rules)[1:]}
        text = page(f"{self._game.title}: {QUESTIONS['replay']}", blocks, (), rules, "")
        write_output(target, text.encode(errors="replace"))

    def _title(self, view: int | None) -> str:
        data = self._data
        if view is not None and view not in range(data["players"]):
            raise InputError(f"view must be a seat from 0 to {data['players'] - 1}, not {view!r}")
        return (
            f"{self._game.title}, {self._rules.label} rules: game {data['number']} of seed "
            f"{data['seed']}{'' if view is None else f', as seat {view} saw it'}"
        )

    def _film(self, viewer: int | None) -> Film:
        setup = setup_of(self._game, self._rules, self._data["players"], self._jit)
        opening = Session.dealt(setup, self._origin, goes_on=False)
        return Film(opening, self._notes["action"][:-1].tolist(), self._story(viewer), viewer)

    def _board(self, view: int | None) -> Board:
        frames = self._film(view).frames(shows_all=view is None)
        return Board({"names": seat_names(self._data["seats"], None), "frames": frames})

    def _story(self, viewer: int | None) -> list[Passage]:
        table = new(self._game.table)
        self._game.set_rules(table, self._rules, self._data["players"])
        story = self._game.facets.replays.story(table, self._notes, self._data)
        opening = [Passage([LaidOut(NOBODY)])] if self._origin.start else []
        return seen_by([*opening, *story, *self._ending()], viewer)

    def _ending(self) -> Iterator[Passage]:
        if not (result := self._data.get("result")):
            return
        yield Passage()
        if not result["finished"]:
            yield Passage([Unfinished(NOBODY, step=len(self._notes) - 1)])
        places = result["places"]
        for seat in sorted(range(len(places)), key=places.__getitem__):
            place = 1 + sum(other < places[seat] for other in places)
            outcome = places.count(places[seat]) > 1, result["wins"][seat], result["losses"][seat]
            figures = {name: result[name][seat] for name in self._game.seat_columns}
            yield Passage([Finished(seat, place, *outcome, figures, step=len(self._notes) - 1)])

    def __repr__(self) -> str:
        return self.text()

    def _repr_html_(self) -> str:
        from simulator.analysis.display.page import fragment

        return fragment([self._title(None), self._board(None)])

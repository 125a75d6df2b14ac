"""`play`: checks what was asked for, and deals a game or takes a saved one up again."""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

from simulator.analysis.study import SEEDS, THREADS, flag_option, whole_option
from simulator.coach.early_coach import coach_compiling_aside
from simulator.core.contract.game import Game, find_game, game_names
from simulator.core.notation.errors import InputError, about, normal_name
from simulator.core.notation.value_types import Whole, whole_number
from simulator.core.rules.rule_sets import RulesLike, resolve_rules
from simulator.interactive.game import UNNAMED, GameInPlay, new_game
from simulator.interactive.human_game import HumanGame
from simulator.interactive.saved_games import load_game
from simulator.policies.catalog import PathLike, load_plugins
from simulator.policies.policy import LEVEL
from simulator.policies.strategy_specs import (
    change_strategy,
    parse_strategies,
    parse_strategy,
    strategy_keys,
)
from simulator.runs.matches.match import table_size
from simulator.terminal import autosave
from simulator.terminal.dialogue import Dialogue


def play(
    game: str | PathLike,
    seats: str | Sequence[str] | None = None,
    *,
    start: int | PathLike | Mapping[str, object] | None = None,
    level: int | None = None,
    you: int | None = None,
    players: int | None = None,
    rules: RulesLike = None,
    seed: int | None = None,
    save: PathLike | None = None,
    coach: str | None = None,
    threads: int | None = None,
    plugins: PathLike | Iterable[PathLike] = (),
    jit: bool = True,
) -> GameInPlay:
    """Play a game at the keyboard, and return it as it was left.

    `seats` are the opponents, in the order of their seats, and the last fills the table. `level` is
    `master`'s, from 1 to 10. `you` is your own seat. The game is kept in the file `save` after each
    move. To take a saved game up again, give its file in place of the game's name, or as `save`.

    `start` begins a new game part of the way through: with a saved game, before the decision of
    that number; with a game's name, from a position, which is a file or a dict as for `advise`.
    """
    load_plugins(plugins)
    jit, path = flag_option("jit", jit), None if save is None else autosave.path_of(save)
    source = autosave.path_of(game) if is_saved_game(game) else None
    file = None
    if start is not None:
        if path and autosave.holds_something(path):
            raise InputError(f"there is already a file {path}; give another name to --save")
        played = _started(game, start, seats, players, rules, seed, jit)
    else:
        if path and autosave.holds_something(path):
            if source and not (autosave.holds_something(source) and path.samefile(source)):
                raise InputError(f"there is already a file {path}; give another name to --save")
            source = path
        file = autosave.SaveFile(source) if source else None
        played = _taken_up(game, source, seats, players, rules, seed, jit)
    found, rule_set = played._setup.game, played.rules
    usual = played.labels.index(UNNAMED) if UNNAMED in played.labels else 0
    usual = usual if start is None else played.seat or 0
    seat = whole_option("you", you, Whole(0, played.players - 1), usual)
    opponents = _opponents(played, seat, seats, source)
    if level is not None:
        opponents = at_level(found, opponents, level)
    if coach is not None:
        parse_strategy(found, coach)
    coaching = {
        "coach": coach,
        "seed": (played.seed + 1) % SEEDS.high,
        "threads": None if threads is None else whole_option("threads", threads, THREADS, 1),
        "jit": jit,
    }
    human = HumanGame.taken_up(played, seat, opponents)
    if path and path != source:
        file = autosave.SaveFile(path, is_new=True)
        file.save(human.game)  # A file that cannot be written is refused before play.
    elif file and source and seat != usual:  # From another seat, it is another game.
        file = autosave.SaveFile(autosave.free_name_like(source), is_new=True)
    with coach_compiling_aside(found, jit, is_waited_for=False):
        Dialogue(human, rule_set, file, coaching, is_new=not source or start is not None).run()
    return human.game


def _taken_up(
    game: str | PathLike,
    source: Path | None,
    seats: Any,
    players: int | None,
    rules: RulesLike,
    seed: int | None,
    jit: bool,
) -> GameInPlay:
    """The game in `source` or else a new one."""
    if source:
        played = _saved_game(source, None if is_saved_game(game) else find_game(str(game)), jit)
        _check_same(played, source, players, rules, seed)
        return played
    found = find_game(str(game))
    rule_set = resolve_rules(found.schema, rules)
    size = table_size(found, rule_set, players, 1 + len(parse_strategies(found, seats or ())))
    return new_game(found.name, players=size, rules=rule_set, seed=seed, jit=jit)


def _started(
    game: str | PathLike,
    start: Any,
    seats: Any,
    players: int | None,
    rules: RulesLike,
    seed: int | None,
    jit: bool,
) -> GameInPlay:
    is_number = not isinstance(start, Mapping) and whole_number(start) is not None
    if is_saved_game(game):
        if not is_number:
            raise InputError("a saved game starts from a decision's number: give --from N")
        played = load_game(autosave.path_of(game), jit=jit)
        _check_same(played, autosave.path_of(game), players, rules, seed)
        if not played.history:
            raise InputError(f"the game in {game} has had no decision; leave out --from")
        return played.before(whole_option("from", start, Whole(1, len(played.history)), 1) - 1)
    if is_number:
        raise InputError("--from is for a saved game; give its file in place of the game's name")
    opponents = len(parse_strategies(find_game(str(game)), seats or ()))
    size = players if players is not None or opponents < 2 else 1 + opponents
    return new_game(str(game), players=size, rules=rules, seed=seed, start=start, jit=jit)


def is_saved_game(typed: str | PathLike) -> bool:
    """Whether this names a file and not a game."""
    if not isinstance(typed, str):
        return True
    if normal_name(typed) in ("", *game_names()):
        return False
    return any(mark in typed for mark in "./\\") or autosave.holds_something(Path(typed))


def _saved_game(path: Path, wanted: Game | None, jit: bool) -> GameInPlay:
    try:
        game = load_game(path, jit=jit)
    except InputError as error:
        if wanted is None:
            raise
        raise InputError(f"--save would overwrite {path}; give another name ({error})") from None
    if wanted and wanted.name != game.name:
        raise InputError(f"{path} holds a game of {game.name}; give another name to --save")
    if game.over:
        raise InputError(
            f"the game in {path} is over; give another name to --save for a new one, or see: "
            f"{autosave.next_command(game, path)}"
        )
    return game


def _check_same(
    game: GameInPlay, path: Path, players: int | None, rules: RulesLike, seed: int | None
) -> None:
    found = game._setup.game
    is_same = {
        "--rules": rules is None or resolve_rules(found.schema, rules) == game.rules,
        "--players": players is None or table_size(found, game.rules, players, 0) == game.players,
        "--seed": whole_option("seed", seed, SEEDS, game.seed) == game.seed,
    }
    for option in (option for option, same in is_same.items() if not same):
        raise InputError(
            f"the game in {path} differs in its {option}; leave that out to take it up again, or "
            "save a new game under another name"
        )


def _opponents(
    game: GameInPlay, you: int, seats: str | Sequence[str] | None, source: Path | None
) -> dict[int, str]:
    """A name in a file is only looked up, among the built-ins and what the user has loaded."""
    found, others = game._setup.game, [seat for seat in range(game.players) if seat != you]
    if named := [each.label for each in parse_strategies(found, seats or ())]:
        if len(named) > len(others):
            raise InputError(f"{len(named)} opponents do not fit a table of {game.players} players")
        return dict(zip(others, named + named[-1:] * len(others), strict=False))
    opponents = {}
    for seat in others:
        label = found.baselines.strong if game.labels[seat] == UNNAMED else game.labels[seat]
        with about(f"seat {seat} of {source} (--seat names another opponent)"):
            opponents[seat] = parse_strategy(found, label).label
    return opponents


def at_level(game: Game, opponents: dict[int, str], level: object) -> dict[int, str]:
    """It is for those that have levels. If none has, the first says why."""
    strategies = {seat: parse_strategy(game, spec) for seat, spec in opponents.items()}
    having = [seat for seat, each in strategies.items() if LEVEL in strategy_keys(each)]
    return opponents | {
        seat: change_strategy(game, strategies[seat], [(LEVEL, level)]).label
        for seat in having or opponents
    }

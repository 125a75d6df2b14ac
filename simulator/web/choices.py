"""All that the browser may choose from: games, opponents, rule keys and the keys of a position.

It names things only from these lists, so it can name no file and no code.
"""

from collections import Counter
from collections.abc import Mapping
from functools import cache

from simulator.core.contract.game import Game
from simulator.core.contract.network import TOP_LEVEL
from simulator.core.contract.positions import THEIRS
from simulator.core.notation.errors import InputError, quoted
from simulator.core.notation.ranks import JOKER, RANKS, rank_name
from simulator.core.notation.value_types import Flag, FlagOr, OneOf, OneRank, Ranks, as_text
from simulator.core.rules.customs import changes_of
from simulator.core.rules.schema import Key, RuleSet
from simulator.interactive.frames import Json
from simulator.policies.policy import LEVEL


@cache
def opponents(game: Game) -> dict[str, str]:
    """By spec, what to call each."""
    strong = game.baselines.strong
    levels = {f"{strong}:{LEVEL}={level}": f"Level {level}" for level in range(1, TOP_LEVEL)}
    simple = {game.baselines.skilled: "Rules of thumb", game.baselines.ordinary: "Ordinary"}
    return {**levels, strong: f"Level {TOP_LEVEL}", **simple, game.baselines.random: "Random"}


def opponent(game: Game, spec: str) -> str:
    if spec not in opponents(game):
        raise InputError(f"there is no opponent {quoted(spec)}; pick one from the list")
    return spec


def rules_of(game: Game, keys: Mapping[str, str], label: str = "") -> RuleSet:
    """The standard rules with these keys, called by the nearest preset unless there is a label."""
    rules = game.schema.change(game.schema.preset(), *keys.items())
    return RuleSet(label or game.schema.spec(rules), rules.settings)


def keys_of(rules: RuleSet) -> dict[str, str]:
    return {key: as_text(value) for key, value in rules.items()}


def described(game: Game, rules: RuleSet) -> Json:
    """In plain words, with the table sizes that they allow."""
    chosen = rules.changes_from(game.schema.preset())
    idle = [f"{key} {why}." for key, why in game.schema.idle_keys(rules) if key in chosen]
    found = {"keys": keys_of(rules), "spec": game.schema.spec(rules), "notes": idle}
    return found | {"sizes": game.table_sizes(rules), "told": game.schema.told(rules)}


@cache
def about_game(game: Game) -> Json:
    schema, scenes = game.schema, game.facets.scenes
    shares = Counter[str]()
    for text, share in (each for custom in game.facets.customs for each in custom.items()):
        shares.update(dict.fromkeys(dict(changes_of(text)), round(100 * share)))
    usual = [each.key for each in scenes.FIELDS]
    return {
        "name": game.name,
        "title": game.title,
        "presets": [
            {"name": name, "summary": each.summary, **described(game, schema.preset(name))}
            for name, each in schema.presets.items()
        ],
        "opponents": [{"spec": spec, "name": name} for spec, name in opponents(game).items()],
        "keys": [
            _key(each) | {"said": scenes.CHOICES.get(each.name, {})}
            for each in sorted(schema.keys, key=lambda each: -shares[each.name])
        ],
        "deck": scenes.DECK,
        "fields": [
            each._asdict() | {"is_theirs": each.key.startswith(THEIRS)} for each in scenes.FIELDS
        ],
        "more_fields": [
            {"key": key, "meaning": meaning}
            for key, meaning in game.facets.positions.keys.items()
            if key not in usual
        ],
    }


def _key(key: Key) -> Json:
    kind, words = key.kind, [*getattr(key.kind, "words", ())]
    form: Json = {"control": "text", "choices": words}
    if isinstance(kind, Flag):
        form = {"control": "switch", "choices": []}
    elif isinstance(kind, FlagOr | OneOf | OneRank):
        more = ["true", "false", kind.word] if isinstance(kind, FlagOr) else []
        ranks = [rank_name(each) for each in RANKS if each != JOKER] * isinstance(kind, OneRank)
        form = {"control": "choice", "choices": [*words, *more, *ranks]}
    elif isinstance(kind, Ranks):
        form = {"control": "ranks", "choices": [*map(rank_name, RANKS)]}
    form["also_called"] = " / ".join(key.also_called).replace("_", " ")
    return {"name": key.name, "meaning": key.meaning.replace("`", ""), "takes": str(kind), **form}

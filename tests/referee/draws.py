"""Random rule sets, table sizes and line-ups. Every key and policy is found, not listed here."""

from simulator.core.notation.errors import InputError
from simulator.core.notation.value_types import Flag, FlagOr, OneOf, OneRank, Ranks, Whole
from simulator.core.rules.rank_tables import CardValues, RanksOn
from simulator.policies.catalog import catalog
from simulator.runs.matches.match import Match, line_up
from tests.referee.palace.draws import PALACE_USUAL, draw_only_on, palace_length, palace_slant
from tests.referee.palace.ranks import RANKS
from tests.referee.rummy.cards import PACK
from tests.referee.rummy.draws import RUMMY_USUAL, rummy_length, rummy_slant

EXTREME = 0.08
"""The chance that a number is drawn from all of its range, or is one end of it."""

FULL_TABLE = 0.25
"""The chance that Rummy seats as many as it can, which leaves the least stock."""

MASTERS_SHARE = 0.12
"""Of the seats."""

USUAL = {
    "palace": PALACE_USUAL,
    "rummy": RUMMY_USUAL,
}
"""Where a number is otherwise drawn, if not from all of its range."""


LENGTHS = {"palace": palace_length, "rummy": rummy_length}


def draw_rules(rng, game):
    """A preset with a few keys changed, or with most of them. Refused rules are drawn again."""
    schema = game.schema
    while True:
        rules = schema.preset(rng.choice(list(schema.presets)))
        share = rng.choice([0.15, 0.4, 0.7, 1])
        # Effects meet on one rank far more often when all are drawn from the same few.
        ranks = rng.sample(RANKS, rng.choice([2, 4, len(RANKS), len(RANKS)]))
        changes = {
            key.name: draw_value(rng, key.kind, USUAL[game.name].get(key.name), ranks)
            for key in schema.keys
            if rng.random() < share
        }
        if game.name == "palace":
            changes |= palace_slant(rng, {**rules, **changes})
        if game.name == "rummy":
            changes |= rummy_slant(rng, {**rules, **changes})
        changes |= LENGTHS[game.name](rng, {**rules, **changes})
        rules = schema.change(rules, *changes.items())
        try:
            game.table_sizes(rules)
        except InputError:
            continue
        return rules


def draw_value(rng, kind, usual, ranks):
    match kind:
        case Flag():
            return rng.random() < 0.5
        case FlagOr():
            return rng.choice([False, True, kind.word])
        case RanksOn():
            return kind.parse(draw_only_on(rng, ranks))
        case OneOf():
            return rng.choice(kind.words)
        case OneRank():
            return rng.choice([*kind.words, rng.choice(["2", "K", "A", rng.choice(RANKS[:-1])])])
        case Ranks():
            extreme = rng.random() < EXTREME
            count = rng.randint(0, len(ranks)) if extreme else rng.choice([0, 1, 1, 2])
            return rng.sample(ranks, count)
        case CardValues():
            return draw_card_values(rng, kind)
        case Whole():
            return draw_number(rng, kind, usual)
    raise TypeError(f"there is no way to draw a value of {kind!r}")


def draw_number(rng, kind, usual):
    if kind.words and rng.random() < 0.4:
        return rng.choice(kind.words)
    if rng.random() < EXTREME:
        return rng.choice([kind.low, kind.high, rng.randint(kind.low, kind.high)])
    low, high = usual or (kind.low, kind.high)
    return rng.randint(max(low, kind.low), min(high, kind.high))


def draw_card_values(rng, kind):
    """Some ranks and some single cards, which are often of those ranks."""
    names = rng.sample(RANKS, rng.choice([0, 1, 3, len(RANKS)]))
    names += rng.sample(PACK, rng.choice([0, 1, 8, 30]))
    return kind.parse({name: draw_number(rng, Whole(0, kind.most), (0, 40)) for name in names})


def draw_seat(rng, game, randomness):
    """A strategy whose every decision is `random` with this chance, or else any built-in policy."""
    if rng.random() < MASTERS_SHARE:
        return rng.choice(["master", "master:recall=0.5", f"master:level={rng.randint(1, 9)}"])
    found = catalog(game.name)
    settings = {}
    for decision in game.decisions:
        policies = [
            policy
            for name, policy in sorted(found.policies[decision].items())
            if policy.built_in and not (policy.strategy_params or policy.file_params)
        ]
        if rng.random() < randomness:
            continue
        policy = rng.choice(policies)
        settings[decision] = policy.name
        for name, param in policy.params.items():
            if rng.random() < 0.3:
                draw = rng.randint if param.whole else rng.uniform
                settings[f"{decision}.{name}"] = draw(param.low, param.high)
    settings["recall"] = rng.choice([0, 0.3, 0.8, 1, 1, 1])
    return "random:" + ",".join(f"{key}={value}" for key, value in settings.items())


def draw_match(rng, game, rules):
    sizes = game.table_sizes(rules)
    players = rng.choices(sizes, weights=[1 / size for size in sizes])[0]
    if game.name == "rummy" and rng.random() < FULL_TABLE:
        players = max(sizes)
    randomness = rng.choice([0, 0.3, 0.6, 0.8, 1])
    seats = [draw_seat(rng, game, randomness) for _ in range(players)]
    return Match(
        game,
        rules,
        line_up(game, rules, seats, players),
        fixed_seats=rng.random() < 0.2,
        rotate=rng.random() < 0.2,
    )

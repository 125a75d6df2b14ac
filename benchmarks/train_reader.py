"""Trains a game's reader of hidden cards, and notes which style each built-in is nearest to."""

import argparse
from dataclasses import replace
from pathlib import Path

from simulator.coach.choices.styles import bits_saved
from simulator.core.contract.game import find_game, game_names
from simulator.learning.reading import train_reader
from simulator.network.weights import STYLES
from simulator.policies.catalog import catalog
from simulator.runs.matches.match import Match, line_up

BATCHES = {"palace": 600, "rummy": 4500}
SEED = 1
_EFFORT = 20


def main() -> None:
    parser = argparse.ArgumentParser(prog="scripts/train-reader", description=__doc__)
    parser.add_argument("game", choices=game_names())
    parser.add_argument("folder", nargs="?", type=Path, help="for the checkpoint; runs/reader-GAME")
    parser.add_argument("--batches", type=int, help="of 18,000 cards each")
    asked = parser.parse_args()
    game, folder = find_game(asked.game), asked.folder or Path("runs", f"reader-{asked.game}")
    folder.mkdir(parents=True, exist_ok=True)
    batches = asked.batches or BATCHES[game.name]
    weights = train_reader(game, folder / "checkpoint.safetensors", batches, SEED)
    styles, rules, built_ins = {}, game.schema.preset(), catalog(game.name).built_ins
    for name in catalog(game.name).recipes:
        match = Match(game, rules, line_up(game, rules, name, None))
        is_slow = any(policy.strategy_params for policy in match.policies())
        bits = bits_saved(match, True, weights, 1 if is_slow else _EFFORT)
        styles[name] = STYLES[max(bits, key=bits.__getitem__)]
        print(name, *(f"{STYLES[style]} {saved:.3f}" for style, saved in bits.items()), sep="\t")
    assert built_ins
    provenance = [{**weights.provenance[-1], "styles": styles}]
    built_ins.READER.write_bytes(replace(weights, provenance=provenance).to_bytes())


if __name__ == "__main__":
    main()

"""Prints a digest of some games of every kind of player, to compare one machine with another.

python -m tests.games.everywhere
"""

import hashlib

import simulator

TABLES = {
    "palace": ("standard", "pub:jokers=2,any_rank=joker,give_pile=A"),
    "rummy": ("standard", "pagat:discards=scattered", "5000:target=1500"),
}


def main():
    for game, rule_sets in TABLES.items():
        seats = ["master", "expert:recall=0.5", "random"]
        for rules in rule_sets:
            run = simulator.simulate(game, seats, rules=rules, games=300, seed=1, progress=False)
            rows = run.games.to_csv(lineterminator="\n")
            print(game, rules, hashlib.sha256(rows.encode()).hexdigest()[:16], flush=True)


if __name__ == "__main__":
    main()

"""Bad input gets one clear line and exit status 2, before anything is compiled."""

from pathlib import Path

import pytest

from simulator.runs.matches.match_player import MatchPlayer

REFUSALS = {
    "simulat palace": "unknown command 'simulat'; did you mean 'simulate'?",
    "simulate": "Missing argument 'GAME'",
    "rules Shithead": "is a preset, not a game; give the game 'palace', with the rules 'shithead'",
    "simulate 5000": "is a preset, not a game; give the game 'rummy', with the rules '5000'",
    "simulate standard": "unknown game 'standard'; choose from palace, rummy",
    "simulate palce": "unknown game 'palce'; did you mean 'palace'?",
    "simulate palace --gmes 3": "--games",
    "simulate palace --format xml": "'xml' is not one of 'table', 'json', 'csv'",
    "simulate palace --seat lowst": "did you mean 'lowest'?",
    "simulate palace --seat HIGH": "high is a policy, not a whole strategy; write lowest:swap=high",
    "simulate palace --seat lowest:swap=hihg": "unknown swap policy 'hihg'; did you mean 'high'?",
    "simulate palace --seat lowest:swp=high": "did you mean 'swap'?",
    "simulate palace --seat lowest:high": "expected KEY=VALUE, not 'high'",
    "simulate palace --seat lowest,swap=high": "with a name and a colon",
    "simulate palace --seat lowest:swap=high,swap=none": "swap is set twice",
    "simulate palace --seat lowest:play=split,play.splt_from=3": "did you mean 'split_from'?",
    "simulate palace --seat lowest:play=split,split_from=3": "did you mean 'play.split_from'?",
    "simulate palace --seat lowest:play.max_pile=3": "but hoard has; add play=hoard",
    "simulate palace --seat lowest:play=split,play.split_from=99": "from 2 to 15, not '99'",
    "simulate palace --seat lowest:recall=1.5": "recall must be a number from 0 to 1",
    "simulate palace --seat lowest:recall=nan": "recall must be a number from 0 to 1",
    "simulate palace --players 0": "seats 2 to 10 players, not 0",
    "simulate palace --players 6": "deal 54 cards to 6 players, but packs=1",
    "simulate palace --players two": "players must be a whole number",
    f"simulate palace --players 2 {'--seat lowest ' * 3}": "3 strategies do not fit",
    "simulate palace --games 0": "games must be a whole number from 1",
    "simulate palace --games 1.5": "games must be a whole number",
    "simulate palace --games many": "such as 250000, 250k or 1.5M",
    "simulate palace --seed -1": "seed: '-1' is not allowed",
    "simulate palace --threads 0": "threads: '0' is not allowed",
    "simulate palace --plugin none.py": "cannot read plug-in none.py: No such file",
    "simulate palace --plugin .": "cannot read plug-in .",
    "simulate palace --rules pbu": "did you mean 'pub'?",
    "simulate palace --rules none.toml": "cannot read rule file none.toml",
    "simulate palace --rules skip=8": "as in 'standard:skip=8'",
    "simulate palace --rules pub:skip=8,J": "a list is written as 'skip=8+J'",
    "simulate palace --set skp=8": "unknown rule key 'skp'; did you mean 'skip'?",
    "simulate palace --set skip": "expected KEY=VALUE, not 'skip'",
    "simulate palace --set skip=1": "ranks are 2 to 10, J, Q, K, A and joker",
    "simulate palace --set skip=8 --set skip=9": "skip is set twice",
    "simulate palace --set start=hnd": "did you mean 'hand'?",
    "simulate palace --set base=pub": "name the preset with --rules",
    "simulate palace --set hand_size=5 --players 5": "hand_size=5 and table_size=3 deal 55 cards",
    "simulate rummy --seat lowest": "unknown 500 Rummy strategy 'lowest'",
    "simulate rummy --rules michgan": "did you mean 'michigan'?",
    "simulate rummy --set taget=300": "did you mean 'target'?",
    "simulate rummy --set call=rumy": "did you mean 'rummy'?",
    "simulate rummy --players 9": "not 9",
    "simulate rummy --players 3 --set partners=yes": "partners",
    "simulate rummy --players 5 --set packs=1 --set hand_size=13": "hand_size=13",
    "rules palace pub --players 6": "6 players",
    "rules palace pbu": "did you mean 'pub'?",
    "rules palace --set packs=3": "packs: '3' is not allowed: give 1 to 2",
    "strategies rumy": "did you mean 'rummy'?",
    "simulate palace --seat lowest:play=thrifty": "or load your own with --plugin",
    "simulate palace --seat gambler": "or load your own with --plugin",
    "simulate palace --seat mine.py": "is a file, not a strategy; load it with --plugin",
    "simulate palace --set players=4": "give it as --players",
    "advise palace --hand 4 4 10 K": "put quotes round a value that has spaces",
    "advise rummy --hand '5h 6h 9c 9d Ks Qd 2c'": "as in --set hand_size=7",
    "advise rummy --hand '5h 6h 9c 9d Ks Qd 2c 4s' --players 3": "give --decision meld or discard",
    "replay palace": "--seed",
    "replay palace --seed 1 --game -1": "game: '-1' is not allowed",
}


@pytest.mark.parametrize("line", REFUSALS)
def test_refusal(upcard, monkeypatch, line):
    monkeypatch.setattr(
        MatchPlayer, "__init__", lambda *_, **__: pytest.fail("It went on to compile.")
    )
    assert REFUSALS[line] in upcard(line).refusal


def test_a_folder_of_runs_is_answered_with_the_runs_in_it(upcard):
    Path("runs/first").mkdir(parents=True)
    Path("runs/first/manifest.json").touch()
    assert "no stored run in runs; choose from runs/first" in upcard("report runs").refusal


def test_numbas_own_switch_is_answered_with_ours(upcard, monkeypatch):
    monkeypatch.setenv("NUMBA_DISABLE_JIT", "1")
    assert "use --no-jit" in upcard("simulate palace --games 1").refusal
    assert upcard("simulate palace --games 1 --no-jit").status == 0

"""A game that is stepped through is the game that a batch plays."""

import copy
import json
import pickle

import pytest

import simulator
from simulator import InputError, RunError, palace
from simulator.policies.catalog import catalog
from simulator.policies.strategy_specs import parse_strategy
from tests.games.cases import each_game, each_preset, mixed_seats
from tests.interactive.cases import each_rule_set, play_out, random_play, short, until


def stepped_and_replayed(game, seats, options, number=3):
    seats = (seats * options["players"])[: options["players"]]
    stepped = play_out(simulator.new_game(game.name, seed=5, number=number, **options), *seats)
    replay = simulator.replay(game.name, seats, seed=5, number=number, fixed_seats=True, **options)
    return stepped.to_dict(), replay.to_dict()


def cheaply(game, name):
    """A strategy that searches does so with few rollouts."""
    searching = [key for key, each in parse_strategy(game, name).choices.items() if each.strategies]
    return ":".join(filter(None, [name, ",".join(f"{key}.rollouts=4" for key in searching)]))


@each_preset
def test_stepping_gives_the_game_of_the_batch_for_every_built_in_strategy(game, preset):
    for name in catalog(game.name).recipes:
        stepped, replayed = stepped_and_replayed(game, [cheaply(game, name)], short(game, preset))
        assert stepped == replayed, name


@each_rule_set
def test_streams_and_poor_memories_last_from_step_to_step(game, rules):
    seats = [*mixed_seats(game)[:2], "expert:recall=0.3"]
    stepped, replayed = stepped_and_replayed(game, seats, short(game, rules))
    assert stepped == replayed


@each_game
def test_a_whole_game_has_the_result_of_its_row_in_a_run(game):
    seats = ["expert:recall=0.5", "random"]
    run = simulator.simulate(game.name, seats, games=3, seed=2, fixed_seats=True)
    played = play_out(simulator.new_game(game.name, seed=2, number=2), *seats)
    rows = run.games[run.games["game"] == 2]
    assert played.result["wins"] == rows["win"].tolist()
    assert played.result[game.length] == rows[game.length].iloc[0]
    assert (played.seat, played.decision, played.legal_actions()) == (None, None, ())
    with pytest.raises(InputError, match="the game is over"):
        played.apply("stock")


@each_game
def test_a_copy_is_independent_and_its_bots_remember_the_same(game):
    played, seats = simulator.new_game(game.name, seed=3, **short(game, None)), mixed_seats(game)
    for _ in range(12):
        played.step(seats[played.seat])
    before = played.to_dict()
    copies = [played.copy(), copy.deepcopy(played), pickle.loads(pickle.dumps(played))]
    endings = [play_out(each, *seats).to_dict() for each in copies]
    assert played.to_dict() == before
    assert endings == [play_out(played, *seats).to_dict()] * 3


def test_action_of_has_empty_notes_and_changes_nothing():
    @palace.policy("play")
    def first_then_last(view, params):
        turns = palace.whole_note(view, 0)
        palace.set_whole_note(view, 0, turns + 1)
        return palace.legal_action(view, palace.legal_count(view) - 1 if turns else 0)

    spec, played = "random:play=first_then_last", simulator.new_game("palace", seed=1)
    while len(played.history) < 10 or len(played.legal_actions()) < 2 or played.decision != "play":
        played.step(spec)
    legal, untouched = played.legal_actions(), played.copy()
    assert played.action_of(spec) == legal[0]
    assert played.action_of("random") == untouched.copy().step("random")
    assert played.step(spec) == untouched.step(spec) == legal[-1]


PICKED = 0


def test_a_step_follows_an_edit_and_a_fault_changes_nothing():
    global PICKED

    @palace.policy("swap")
    def picked(view, params):
        return palace.legal_action(view, PICKED)

    played = simulator.new_game("palace", seed=1)
    for PICKED in (0, 1):
        assert played.action_of("lowest:swap=picked") == played.legal_actions()[PICKED]
    PICKED, before = 99, played.observe()
    with pytest.raises(RunError, match=r"(?s)swap policy picked raised IndexError.*test_game.py"):
        played.step("lowest:swap=picked")
    assert played.observe() == before and played.history == []


@each_rule_set
def test_every_legal_action_may_be_given_as_its_text(game, rules):
    for played in random_play(game, rules):
        for action in played.legal_actions()[-6:]:
            other = played.copy()
            other.apply(str(action))
            assert other.history[-1].action == action


@each_rule_set
def test_a_game_is_rebuilt_from_its_json(game, rules):
    positions = [played.copy() for played in random_play(game, rules)]
    for played in (positions[len(positions) // 2], positions[-1]):
        data = json.loads(json.dumps(played.to_dict()))
        rebuilt = simulator.rebuild_game(data)
        assert rebuilt.to_dict() == data and rebuilt.history == played.history
    assert rebuilt.before(5).observe() == positions[5].observe()


@each_game
def test_a_game_of_a_run_that_moves_the_seats_is_rebuilt(game):
    seats = ["expert:recall=0.5", "random"]
    replay = simulator.replay(game.name, seats, seed=4, number=7, rotate=True)
    assert simulator.rebuild_game(replay).to_dict() == replay.to_dict()


@pytest.mark.parametrize(
    ("edit", "message"),
    [
        (lambda data: data["steps"][4].update(action="play joker"), "step 5 .*'play joker' is not"),
        (lambda data: data["steps"][0].update(seat=1), "step 1 .*seat 0 is to act"),
        (lambda data: data["steps"].append({"action": "flip"}), "the game is over before 'flip'"),
        (lambda data: data["steps"].insert(1, 7), "step 2 .*no action"),
        (lambda data: data.update(seed=5), "deal is not that of game 0 of seed 5"),
        (lambda data: data.pop("rules"), "'rules' is missing"),
    ],
)
def test_a_faulty_replay_is_refused_with_the_step_at_fault(edit, message):
    data = simulator.replay("palace", seed=4).to_dict()
    edit(data)
    with pytest.raises(InputError, match=message):
        simulator.rebuild_game(data)


def at_a_play(seen):
    return (
        seen.decision == "play"
        and seen.hand
        and seen.to_follow
        and seen.hand[0] not in seen.playable
    )


@pytest.mark.parametrize(
    ("name", "wanted", "action", "message"),
    [
        ("palace", bool, "swap 2", "have .* to choose from|names the 3 cards"),
        ("palace", bool, "flip", "name the cards to lie face up"),
        ("palace", bool, None, "None is not an action"),
        ("palace", bool, 2**70, "is not an action"),
        ("palace", bool, 1, "the number 1 is not an action"),
        (
            "palace",
            at_a_play,
            lambda seen: f"play {seen.hand[0]}",
            "cannot be played with . to follow",
        ),
        ("palace", at_a_play, lambda seen: seen.hand[0], "the card . is not an action"),
        ("palace", at_a_play, "play banana", "'banana' is not a card"),
        ("palace", at_a_play, "pick up", "only a player who cannot play picks up"),
        ("rummy", lambda seen: seen.decision == "draw", "stok", "did you mean 'stock'"),
        ("rummy", lambda seen: seen.decision == "draw", "take 90", "the pile is not that deep"),
        ("rummy", lambda seen: seen.must_play, "stop", "you must play .* first"),
        ("rummy", lambda seen: seen.must_play, "lay_off 2C on 30", "there is no meld 30"),
        (
            "rummy",
            lambda seen: seen.must_play,
            lambda seen: f"run {seen.chosen}",
            "make no set, run",
        ),
        ("rummy", lambda seen: seen.decision == "discard", "discard joker", "you hold no joker"),
    ],
)
def test_an_illegal_action_says_why_and_changes_nothing(name, wanted, action, message):
    played = until(name, wanted, "expert")
    seen, before = played.observe(), played.to_dict()
    with pytest.raises(InputError, match=message) as refused:
        played.apply(action(seen) if callable(action) else action)
    assert str(seen.legal_actions[0]) in str(refused.value) and "\n" not in str(refused.value)
    assert (played.observe(), played.to_dict()) == (seen, before)


def test_an_action_may_be_typed_as_people_type_it():
    played = until("rummy", lambda seen: seen.must_play, "expert")
    action = played.legal_actions()[0]
    kind, *cards = action.text.split()
    symbols = " , ".join(reversed(cards)).translate(str.maketrans("CDHS", "♣♦♥♠"))
    played.apply(f" {kind.upper()}  {symbols.lower()}\r\n")
    assert played.history[-1].action == action


@pytest.mark.parametrize("limits", ["", ",first_meld=60,go_out=keep"])
def test_long_lists_of_actions_are_lazy_and_agree_with_themselves(limits):
    rules = f"standard:packs=2,jokers=4,wild_rank=2,hand_size=15{limits}"
    played = until("rummy", lambda seen: len(seen.legal_actions) > 1000, "random", rules=rules)
    legal = played.legal_actions()
    assert not isinstance(legal, tuple) and played.observe().to_dict()["legal_actions"] is None
    assert list(legal) == [legal[index] for index in range(len(legal))]
    assert legal[-1] in legal and legal[-1].text in legal and len(set(legal)) == len(legal)
    for action in legal[::37]:
        other = played.copy()
        other.apply(action.text)
        assert other.history[-1].action == action

"""Rules are read as they were meant, and explained as they are played."""

import pytest


@pytest.mark.parametrize(
    ("game", "setting", "way_out"),
    [
        ("palace", "only_on=7=7+", "write 7-A"),
        ("palace", "only_on=7=7+ / 9=2-9", "write 7-A"),
        ("palace", "no_finish_on=J+", "write J-A"),
        ("palace", "no_finish_on=[J+, 2]", "write J-A"),
        ("rummy", "values=10+=10", "write 10-A"),
        ("rummy", "values=A-J=10", "runs downwards"),
        ("palace", "start=random", "give first_seat"),
    ],
)
def test_what_could_be_meant_in_two_ways_is_refused(game, setting, way_out, upcard):
    assert way_out in upcard(f"rules {game} --set '{setting}'").refusal


def test_spans_are_read(upcard):
    assert upcard("rules palace --set skip=Q-A --format json").json["skip"] == ["Q", "K", "A"]
    values = upcard("rules rummy --set values=A-4=5 --format json").json["values"]
    assert values == "2=5 / 3=5 / 4=5 / A=5"


def test_a_suggestion_is_near_or_left_out(upcard):
    assert "did you mean" not in upcard("simulate palace --seat master:temperature=1").refusal
    assert "did you mean 'recall'" in upcard("simulate palace --seat master:recal=1").refusal


@pytest.mark.parametrize(
    ("rules", "said", "unsaid"),
    [
        ("palace pub", "2s, 3s and 10s count above all other cards", "jokers"),
        ("palace standard:start=first_seat", "leads, with any card.", "count above"),
        ("palace standard:stock=0,start_card=true,chance_draw=true", "no stock", "of the stock"),
        ("palace standard:stock=0", "With your hand gone", "draw"),
        ("palace standard:start_card=true", "but that 10s burn", "nothing else."),
        ("palace standard:chance_draw=true", "Unless you take that chance", "you must."),
        ("palace standard:transparent=2", "2s make you play again", "let anything follow"),
        ("palace standard:lower=2+7,lower_blocks=10", "10s may not go on 7s.", "2s and 7s must"),
        ("palace standard:skip=8+joker", "8s skip", "joker"),
        ("palace shithead:again_must=false", "Take turns", "may pass"),
        ("palace shithead:face_up=0", "lowest card in hand leads", "dealt face up,"),
        ("palace standard:no_finish_on=2", "flipped last, such a card is picked up", "jokers"),
        ("rummy free-top", "may not be discarded in the same turn", "wild"),
        ("rummy free-top:take_brings=pile", "top discard alone", "any discard"),
        ("rummy standard:wild_rank=2", "unless it is a set of the wild rank", "200 for aces"),
        ("rummy standard:wild_rank=A", "aces count 200", "counts 100"),
        ("rummy family:lay_off=none", "and discard that card", "lay the card off"),
        ("rummy 5000:stock_out_penalty=false", "opposing hands", "nothing comes off"),
    ],
)
def test_each_sentence_allows_for_the_keys_beside_it(rules, said, unsaid, upcard):
    words = " ".join(upcard(f"rules {rules}").out.partition("Differences from")[0].split())
    words = words.partition(" players ")[2]
    assert said in words and unsaid not in words


def test_a_note_is_given_once_in_a_process(upcard):
    notes = [upcard("rules palace standard:skip_stacks=false").err for _ in range(2)]
    assert "does nothing" in notes[0] and not notes[1]

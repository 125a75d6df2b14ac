"""`master` plays on by default, but a stored evaluation keeps the players that it had."""

import pytest

import simulator

RUN = {"seed": 1, "threads": 1}
LAST_CARDS = {
    **{"face_up": "none", "face_down": 0, "their_face_up": "none", "their_face_down": 0},
    **{"hand": "4 K", "their_known": "Q", "their_hand_size": 1},
}


def test_master_plays_on_in_advice_and_evaluations_and_coaches_reviews():
    advice = simulator.advise("palace", LAST_CARDS, games=20, **RUN).to_dict()
    assert (advice["lineup"], advice["best"]) == (["master"] * 2, "play K")
    assert advice["against_ordinary"]["lineup"] == ["master", "lowest:swap=high"]
    found = simulator.positions("palace", LAST_CARDS).evaluate(games=5, **RUN)
    assert found.to_dict()["lineup"] == ["master"] * 2
    review = simulator.review(simulator.new_game("rummy", seed=1), **RUN)
    assert review.to_dict()["coach"] == "master"


def test_a_call_that_stored_an_evaluation_by_expert_still_resumes_it(tmp_path):
    def evaluate():
        plays = simulator.sample_positions("palace", "play", 5, **RUN)
        return plays.evaluate(games=20, out=tmp_path, **RUN).to_dict() | {"assumptions": []}

    with pytest.MonkeyPatch.context() as patch:
        game = simulator.positions("palace", LAST_CARDS)._setup.game
        patch.setitem(vars(game), "baselines", game.baselines._replace(strong="expert"))
        stored = evaluate()
    assert stored["lineup"] == ["expert"] * 2
    assert evaluate() == stored == simulator.load(tmp_path).to_dict() | {"assumptions": []}


def test_master_can_play_the_rollouts_of_search():
    spec = "lowest:play=search,play.rollout=master,play.rollouts=20,play.trust=0"
    position = simulator.positions("palace", LAST_CARDS)
    assert position.choices[position.chosen_by(spec, **RUN)].choice.tolist() == ["play K"]

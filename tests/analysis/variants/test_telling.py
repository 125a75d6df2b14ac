"""Findings in words."""

from simulator.analysis.variants.telling import skill_in_words


def test_a_narrow_gap_in_skill_is_told_as_games_to_pull_ahead():
    assert skill_in_words(100, 200) == "takes 4.4 games to pull ahead, against 19"


def test_a_wide_gap_is_not_told_as_part_of_a_game():
    """On Elo's scale, 400 points are odds of 10 to 1."""
    assert skill_in_words(0, 400) == "comes out ahead in 90.9 games of 100, against 50.0"

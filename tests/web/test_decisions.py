"""Every kind of decision and of move is made in a browser, by mouse and by keyboard."""

from functools import cache

import pytest

from simulator.interactive.frames import prompt_in
from tests.browsing import NARROW, WIDE, fits, needs_chromium
from tests.games.adapters import adapter
from tests.games.cases import GAMES
from tests.interactive.cases import random_play

pytestmark = [needs_chromium, pytest.mark.slow]
KINDS = {
    "palace": {"swap", "play", "pick_up", "chance", "pass", "name", "give", "answer"},
    "rummy": {"stock", "take", "call", "set", "run", "lay_off", "swap", "discard", "pass"},
}
MORE_RULES = {"palace": ["standard:give_pile=3+4+5"], "rummy": []}
MOST_KEYS = 200


@cache
def examples(game):
    """By decision, kind of action and way to make it: a position, and the move there."""
    found = {}
    for rules in [*game.schema.presets, *adapter(game).ODD_RULES, *MORE_RULES[game.name]]:
        for played in (each for seed in (1, 2, 3) for each in random_play(game, rules, seed)):
            if played.over or len(played.legal_actions()) > 100:
                continue
            kinds = {each.text: each.kind for each in played.legal_actions()}
            for move in prompt_in(played._session)["moves"]:
                kind = kinds.get(move["actions"][-1], "after a stop")
                has_wild = "=" in move["label"]
                is_thrown = getattr(played.observe(), "scattered", False) and kind == "take"
                key = played.decision, kind, bool(move["picks"]), has_wild, is_thrown
                if key not in found:
                    found[key] = played.copy(), move
    return found


def _reach(page, selector):
    """With the arrows."""
    for _ in range(MOST_KEYS):
        if page.evaluate("each => document.activeElement.matches(each)", selector):
            return
        page.keyboard.press("ArrowRight")
    raise AssertionError(f"the keys never reach {selector}")


def _unpicked(card):
    return f'[data-pick="{card}"][aria-pressed="false"]'


def _button(move):
    return f'[data-actions="{",".join(move["actions"])}"]'


def by_keyboard(page, move):
    while not page.evaluate("Boolean(document.activeElement.closest('.uc-table'))"):
        page.keyboard.press("Tab")
    for card in move["picks"]:
        _reach(page, _unpicked(card))
        page.keyboard.press("Space")
    if _is_asking(page):
        _reach(page, _button(move))
        page.keyboard.press("Enter")


def by_mouse(page, move):
    for card in move["picks"]:
        page.locator(_unpicked(card)).first.click(position={"x": 12, "y": 20})
    target = page.locator(f'[data-target="{move["target"]}"]:enabled')
    if _is_asking(page) and target.count() and not page.locator(".uc-scatter").count():
        target.click(position={"x": 12, "y": 20})
    if _is_asking(page):
        page.click(_button(move))


def _is_asking(page):
    """The answer is held back, so this is about the same question."""
    return bool(page.inner_text(".uc-question"))


@pytest.mark.parametrize("game", GAMES, ids=lambda each: each.name)
def test_the_examples_have_every_decision_and_kind_of_move(game):
    decisions, kinds, *_ = map(set, zip(*examples(game), strict=True))
    assert decisions == set(game.decisions)
    assert kinds >= KINDS[game.name]


@pytest.mark.parametrize("width", [WIDE, NARROW])
@pytest.mark.parametrize("make", [by_mouse, by_keyboard])
@pytest.mark.parametrize("game", GAMES, ids=lambda each: each.name)
def test_each_is_made_and_saved(server, visit, game, make, width):
    page, held = visit(width=width), []
    page.route("**/move", lambda route: held.append(route))
    for key, (played, move) in examples(game).items():
        name = server.bring_in(played)
        page.goto(f"{server.origin}/#/play/{name}")
        page.reload()
        page.wait_for_selector(".uc-question:not(:empty)")
        while page.locator("text=Next hand").count():
            page.click("text=Next hand")
        assert fits(page), key
        make(page, move)
        with page.expect_response("**/move") as answer:
            while not held:
                page.wait_for_timeout(10)
            held.pop().continue_()
        assert answer.value.ok, key
        made = server.on_disk(name).history[len(played.history) :]
        assert [each.action.text for each in made[: len(move["actions"])]] == move["actions"], key

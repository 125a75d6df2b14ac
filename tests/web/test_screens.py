"""Each screen, used as a player would, and checked for accessibility."""

import json

import pytest

import simulator
from simulator.core.contract.game import find_game
from simulator.core.rules.rule_sets import resolve_rules
from tests.browsing import NARROW, WIDE, fits, needs_chromium, serious_faults
from tests.interactive.cases import play_out

pytestmark = [needs_chromium, pytest.mark.slow]
ASKED = ".uc-question:not(:empty)"
THIRTY = "2 2 3 3 3 4 4 4 5 5 5 6 6 6 7 7 8 8 8 9 9 10 J J Q Q K K A A"


@pytest.fixture(scope="module")
def reviewed(server):
    """A game that was played at random, and its grades."""
    name = server.bring_in(play_out(simulator.new_game("palace", seed=4), "random", "lowest"), 0)
    return name, server.result_of(server.call("POST", f"games/{name}/review", {}).json["grading"])


@pytest.mark.parametrize("scheme", ["light", "dark"])
@pytest.mark.parametrize("width", [WIDE, NARROW])
def test_every_screen_fits_and_has_no_serious_fault(server, visit, reviewed, width, scheme):
    rummy = simulator.new_game("rummy", rules="throw-down", seed=2)
    for _ in range(30):
        rummy.step("greedy")
    games = [
        server.deal("palace", {"packs": "2"}, players=10),
        server.deal("palace", position={"hand": THIRTY, "pile": "7", "stock": "0"}),
        server.bring_in(rummy),
    ]
    screens = {"": ".about", "games": ".progress", "position": ".deck", "rules": ".told p"}
    screens |= {f"play/{each}": ASKED for each in games}
    for screen, ready in (screens | {f"review/{reviewed[0]}": ".uc-mistakes"}).items():
        page = visit(screen, width, color_scheme=scheme)
        page.wait_for_selector(ready)
        assert (fits(page), serious_faults(page)) == (True, []), screen


@pytest.mark.parametrize("width", [WIDE, NARROW])
def test_the_end_of_a_hand_of_rummy_shows_a_score_sheet(server, visit, width):
    rules = "standard:hands=1,pile_penalty=50"
    played = play_out(simulator.new_game("rummy", rules=rules, players=4, seed=2), "random")
    page = visit(f"play/{server.bring_in(played, 0)}", width)
    page.wait_for_selector(".uc-sheet")
    totals = page.locator(".uc-sheet tbody td:last-child").all_inner_texts()
    assert [int(each.replace("−", "-")) for each in totals] == played.to_dict()["hands"][0][
        "totals"
    ]
    assert (fits(page), serious_faults(page)) == (True, [])


def test_a_suit_has_a_shape_and_a_name_as_well_as_a_colour(visit):
    page = visit("position")
    page.click("text=500 Rummy")
    cards = [page.locator(f'[name="deck 7{suit}"]') for suit in "CDHS"]
    assert len({each.locator("path").first.get_attribute("d") for each in cards}) == 4
    assert cards[2].get_attribute("aria-label") == "Add 7 of hearts"


def test_a_game_is_dealt_hinted_at_played_and_taken_back(server, visit):
    page = visit()
    page.select_option("[name=players]", "3")
    page.select_option("[name=level]", label="Level 2")
    page.click("button:text-is('Deal')")
    page.wait_for_selector(ASKED)
    name = page.url.rpartition("/")[2]
    assert server.on_disk(name).labels == ["you", "master:level=2", "master:level=2"]
    page.keyboard.press("h")
    page.wait_for_selector(".hint p")
    hinted = page.evaluate("document.activeElement.dataset.actions")
    page.keyboard.press("Enter")
    page.wait_for_selector("button:text-is('Undo'):enabled")
    assert server.on_disk(name).history[0].action.text == hinted
    page.keyboard.press("u")
    page.wait_for_selector("button:text-is('Undo'):disabled")
    assert server.on_disk(name).history == []


def test_a_mistake_is_retried_with_the_answer_hidden_and_played_on_from(server, visit, reviewed):
    name, grades = reviewed
    first = next(each for each in grades["graded"] if each["is_mistake"])
    page = visit(f"review/{name}")
    page.click("text=Retry the mistakes")
    assert f"‘{first['best']}’" not in page.inner_text("main")
    assert page.locator(".uc-choices").count() == 0
    page.click("text=Show the answer")
    assert f"The best is ‘{first['best']}’" in page.inner_text(".uc-question")
    page.click("text=Play on from here")
    page.wait_for_url("**/play/*")
    branch = server.on_disk(page.url.rpartition("/")[2])
    assert branch.history == server.on_disk(name).history[: first["number"] - 1]
    assert server.on_disk(name).over


def test_a_game_that_is_taken_out_opens_in_python_and_comes_back_in(server, visit, reviewed):
    page = visit("games")
    with page.expect_download() as taken:
        page.click(f".entry:has([href$='review/{reviewed[0]}']) >> text=Download")
    assert simulator.load_game(taken.value.path()).history == server.on_disk(reviewed[0]).history
    assert "web" not in json.loads(taken.value.path().read_bytes())
    before = page.locator(".entry").count()
    page.set_input_files("input[type=file]", taken.value.path())
    page.locator(".entry").nth(before).wait_for()


def test_a_position_is_laid_out_advised_on_and_played_from(server, visit):
    page = visit("position")
    for tray, cards in [("hand", "3 3 9 K"), ("pile", "5 8")]:
        page.click(f'[name="tray {tray}"]')
        for card in cards.split():
            page.click(f'[name="deck {card}"]')
    page.click("text=Get advice")
    assert "‘play " in page.inner_text(".verdict")
    assert "--" not in page.inner_text(".findings")
    page.click("text=Play on from here")
    page.wait_for_selector(ASKED)
    seen = server.on_disk(page.url.rpartition("/")[2]).observe(0)
    assert ([*map(str, seen.hand)], str(seen.top)) == (["3", "3", "9", "K"], "8")


def test_house_rules_are_told_saved_as_a_rule_file_compared_and_played(server, visit):
    page = visit("rules")
    page.wait_for_selector(".told p")
    page.check("#key-lower [value='7']")
    assert "7" in page.inner_text(".told mark")
    page.fill("[name=name]", "Gran's")
    page.click("[name=save]")
    page.wait_for_selector("text=Saved.")
    with page.expect_download() as taken:
        page.click("text=Download")
    taken.value.save_as(path := server.folder / "taken.toml")
    schema = find_game("palace").schema
    assert dict(resolve_rules(schema, path)) == dict(resolve_rules(schema, "standard:lower=7"))
    page.click("button:text-is('Compare')")
    assert "Gran's" in page.inner_text(".findings")
    page.click("button:text-is('Find a change')")
    page.click("button:text-is('Stop')")
    page.wait_for_selector(".working", state="detached")
    page.click("text=Play by these rules")
    page.wait_for_selector(ASKED)
    assert server.on_disk(page.url.rpartition("/")[2]).rules["lower"] == (7,)


@pytest.mark.parametrize("command", ["replay", "review"])
def test_a_report_steps_through_the_game_offline(browser, tmp_path, command):
    played, path = play_out(simulator.new_game("palace", seed=4), "lowest"), tmp_path / "page.html"
    shown = played.replay() if command == "replay" else simulator.review(played, progress=False)
    shown.report(path)
    page, fetched = browser.new_page(offline=True), []
    page.on("request", lambda request: fetched.append(request.url))
    page.goto(path.as_uri())
    page.click("[aria-label=Last]")
    assert page.locator(".uc-seat.is-out").count() == 1
    assert (fetched, serious_faults(page)) == ([path.as_uri()], [])


def test_a_notebook_shows_a_game_and_a_replay_as_cards(browser):
    played = simulator.new_game(
        "rummy", start={"hand": "7C 7D 2S 9H 2C 4D 5H 6S 8C 10D JH QS AC", "pile": "KS 7H"}, seed=3
    )
    for shown in (played, played.replay()):
        page = browser.new_page(offline=True)
        page.set_content(shown._repr_html_())
        own = page.frame_locator("iframe").locator(".is-own .uc-hand .uc-card")
        own.first.wait_for()
        names = own.evaluate_all("cards => cards.map(card => card.dataset.name)")
        assert sorted(names) == sorted(map(str, played.observe().hand))

"""What keeps the app to its own user, its games whole, and hidden cards hidden."""

import json
import re
import socket
from concurrent.futures import ThreadPoolExecutor

import pytest

import simulator
from simulator.interactive.saved_games import saved_form
from simulator.web.guard import MOST_MIB
from simulator.web.lanes import MOST_WAITING
from tests.browsing import MARKUP, needs_chromium
from tests.games.cases import GAMES
from tests.interactive.cases import play_out
from tests.web.serving import Server, new_name

pytestmark = pytest.mark.slow
STANDARD = {"name": "", "keys": {}}
each_game = pytest.mark.parametrize("game", [each.name for each in GAMES])


def test_it_prints_its_whole_address_and_listens_on_the_loopback_alone(server):
    from simulator.web.command import _listening

    assert re.fullmatch(r"http://127\.0\.0\.1:\d+/\?token=[\w-]{32}", server.address)
    with _listening([0]) as listener:
        assert (listener.family, listener.getsockname()[0]) == (socket.AF_INET, "127.0.0.1")


@pytest.mark.parametrize("path", ["/", "/api/games", "/table/table.js", "/?token=wrong"])
def test_nothing_is_served_without_the_token(server, path):
    answer = server.send("GET", path, Cookie=f"upcard-{server.port}=wrong")
    assert (answer.status, "set-cookie" in answer.headers) == (403, False)
    assert "token" in answer.text


def test_the_token_becomes_a_cookie_that_only_our_own_pages_can_use(server):
    given = server.send("GET", f"/?token={server.token}").headers
    assert given["set-cookie"].endswith("HttpOnly; SameSite=Strict")
    assert "default-src 'self'" in given["content-security-policy"]
    cookie = given["set-cookie"].partition(";")[0]
    for site, status in [("same-origin", 200), ("same-site", 403), ("cross-site", 403)]:
        assert server.send("GET", "/api/games", Cookie=cookie, Sec_Fetch_Site=site).status == status


@pytest.mark.parametrize(
    "headers",
    [
        {"Host": "cards.example"},
        {"Host": "127.0.0.1:1"},
        {"Origin": "http://cards.example"},
        {"Origin": "http://127.0.0.1:1"},
        {"Origin": "null"},
    ],
)
def test_another_host_or_origin_is_refused_even_with_the_token(server, headers):
    name = server.deal("palace")
    assert server.call("DELETE", f"games/{name}", **headers).status == 403
    assert server.look(name)["id"] == name


def test_a_game_under_way_shows_no_card_that_the_player_has_not_seen_nor_the_seed(server):
    view, hidden_in_all = server.look(name := server.deal("rummy")), 0
    while (played := server.on_disk(name)).observe(0).hand_number == 0:
        theirs = set(played.observe(1).hand) - set(played.observe(0).seats[1].known)
        sent = json.dumps([view, server.call("GET", "games").json], ensure_ascii=False)
        for card in theirs:
            symbol = card.text[:-1] + dict(zip("CDHS", "♣♦♥♠", strict=True))[card.text[-1]]
            assert not re.search(rf"\b{card.text}\b|\b{symbol}", sent)
        assert str(played.seed) not in sent
        hidden_in_all += len(theirs)
        view = server.move(view, 0 if played.decision == "draw" else -1).json
    assert hidden_in_all > 20


def test_what_is_sent_is_the_same_whatever_the_hidden_cards_are(server):
    stated = {"hand": "3 5 9", "face_up": "J Q K", "their_face_up": "4 4 6", "pile": "3"}
    views = [server.look(server.deal("palace", position=stated)) for _ in range(6)]
    hands = {server.on_disk(each["id"]).observe(1).hand for each in views}
    assert len(hands) > 1
    assert len({json.dumps(each | {"id": "", "stamp": ""}) for each in views}) == 1


@pytest.mark.parametrize("what", ["file", "review"])
def test_an_unfinished_game_is_taken_out_or_reviewed_only_if_the_player_is_sure(server, what):
    name = server.deal("palace")
    assert "hidden cards" in server.call("POST", f"games/{name}/{what}", {}).error
    assert server.call("POST", f"games/{name}/{what}", {"is_sure": True}).json


def test_no_request_can_name_a_file_or_code(server, tmp_path):
    (code := tmp_path / "mine.py").write_text(f"open({str(tmp_path / 'ran')!r}, 'w')")
    (rules := tmp_path / "ours.toml").write_text("hand_size = 4")
    usual = {"game": "palace", "rules": STANDARD, "players": 2}
    for more in [
        {"seats": [f"master:weights={code}"]},
        {"seats": ["search"]},
        {"plugins": [str(code)]},
        {"rules": str(rules)},
        {"rules": {"keys": {"base": str(rules)}}},
        {"position": {"hand": "3", "rules": str(rules)}},
        {"game": str(code)},
    ]:
        assert server.call("PUT", f"games/{new_name()}", usual | more).error
    assert server.call("PUT", "rules/palace/file", f'base = "{rules}"'.encode()).error
    assert server.call("PUT", f"games/{new_name()}/file", json.dumps(str(code)).encode()).error
    assert server.call("PUT", "games/..%2Fours", usual).status == 404
    assert not (tmp_path / "ran").exists()


def test_the_seats_of_a_game_that_is_brought_in_are_only_labels(server):
    label = "master:weights=/no/such/file"
    view = server.look(server.bring_in(simulator.new_game("palace", seed=1), others=label))
    assert view["names"][1]["label"] == label
    assert server.move(view).json["prompt"]


@needs_chromium
def test_names_stay_text(server, visit):
    played = play_out(simulator.new_game("palace", seed=1), "lowest")
    name = server.bring_in(played, you=0, others=MARKUP)
    saving = {"game": "palace", "rules": {"name": MARKUP, "keys": {}}}
    assert server.call("POST", "rules/save", saving).json
    for screen, shown in [(f"play/{name}", ".uc-label"), ("games", ".about"), ("", "option")]:
        page = visit(screen)
        page.locator(shown, has_text=MARKUP[:30]).first.wait_for(state="attached")
        assert page.locator("main script, img[src=x]").count() == 0


@each_game
def test_a_move_that_is_sent_many_times_at_once_is_made_once(server, game):
    view = server.look(server.deal(game))
    with ThreadPoolExecutor(6) as pool:
        answers = list(pool.map(server.move, [view] * 6))
    assert sorted(each.status for each in answers) == [200, *[409] * 5]
    assert sum(each.seat == 0 for each in server.on_disk(view["id"]).history) == 1


def test_a_deal_that_is_asked_for_twice_makes_one_game(server):
    name, request = new_name(), {"game": "palace", "rules": STANDARD, "players": 2}
    stamps = [
        server.look(server.call("PUT", f"games/{name}", request).json["id"])["stamp"]
        for _ in range(2)
    ]
    assert stamps[0] == stamps[1]


def test_a_move_that_is_refused_halfway_changes_nothing(server):
    view = server.look(server.deal("rummy"))
    sent = {"stamp": view["stamp"], "actions": ["stock", "nonsense"]}
    assert server.call("POST", f"games/{view['id']}/move", sent).error
    assert server.look(view["id"]) == view


def test_a_server_that_is_killed_has_lost_no_move(tmp_path):
    own = Server(tmp_path)
    try:
        view = own.move(own.move(own.look(own.deal("rummy"))).json).json
        own.kill()
        own.start()
        again = own.look(view["id"])
        assert [again[key] for key in ("log", "prompt")] == [view["log"], view["prompt"]]
        assert own.move(view).json
    finally:
        own.kill()


@needs_chromium
def test_a_double_click_a_reload_and_a_second_tab_play_nothing_twice(server, visit):
    name = server.deal(
        "rummy", position={"hand": "7C 7D 2S 9H 2C 4D 5H 6S 8C 10D JH QS AC", "pile": "KS 7H"}
    )
    first, second = visit(f"play/{name}"), visit(f"play/{name}")
    second.wait_for_selector("[data-actions=stock]")
    first.dblclick("[data-actions=stock]")
    first.wait_for_selector(".uc-question:has-text('discard')")
    first.reload()
    first.wait_for_selector(".uc-question:has-text('discard')")
    second.evaluate("document.querySelector('[data-actions=stock]').click()")
    second.wait_for_selector("#alert:has-text('another tab')")
    second.wait_for_selector(".uc-question:has-text('discard')")
    assert [each.action.text for each in server.on_disk(name).history] == ["stock"]


def test_an_upload_has_a_limit_and_a_bad_one_is_explained(server):
    path = f"games/{new_name()}/file"
    assert f"{MOST_MIB} MiB" in server.call("PUT", path, Content_Length=(MOST_MIB << 20) + 1).error
    whole = saved_form(play_out(simulator.new_game("palace", seed=1), "lowest")._replay())
    damaged = [b"", b"\xff\xfe\x00", b"[]", b"[" * 100_000, json.dumps(whole)[:-40].encode()]
    damaged += [json.dumps(whole | {key: 7}).encode() for key in ("rules", "steps", "seed")]
    for content in damaged:
        assert server.call("PUT", path, content).error
    assert server.call("GET", path.removesuffix("/file")).status == 404


def test_long_work_has_a_limit_can_be_stopped_and_holds_up_no_move(server):
    def wish(at):
        asked = {"game": "palace", "rules": STANDARD, "players": 4, "most": 3}
        return server.call("POST", "design", asked | {"goals": [f"skill>=1.{at + 10}x"]})

    answers = [wish(at) for at in range(MOST_WAITING + 2)]
    assert f"{MOST_WAITING} jobs are waiting" in answers[-1].error
    jobs = [f"jobs/{each.json['job']}" for each in answers if each.status == 200]
    assert server.move(server.look(server.deal("palace"))).json
    assert server.call("GET", jobs[-1]).json["state"] == "waiting"
    assert {server.call("DELETE", each).json["state"] for each in jobs[::-1]} == {"stopped"}

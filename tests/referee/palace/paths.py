"""The rare turns of play that a Palace replay holds, to show that the random draws reach them."""

from itertools import pairwise

from tests.referee.palace.deal import cards_left_over, packs
from tests.referee.palace.ranks import listed

PALACE_PATHS = {
    "finished",
    "unfinished",
    "table of ten",
    "start card",
    "cards set aside",
    "completion out of turn",
    "completion from the table",
    "completion on a mirror",
    "match out of turn",
    "match from the table",
    "match on a mirror",
    "drawn match",
    "failed flip",
    "failed chance",
    "face-up card picked up",
    "several face-up cards picked up",
    "face-up cards taken into the hand",
    "hand played with face-up cards",
    "pass on an empty pile",
    "pass in place of playing again",
    "reverse",
    "out on a burn",
    "rank named",
    "order chosen: higher",
    "order chosen: lower",
    "named after going out",
    "victim chosen",
    "gift taken",
    "gift answered",
    "gift answered from the table",
    "out on an answer",
    "second pack by auto",
    "one pack by auto, all of it dealt",
    "play cut short by most_cards",
    "match out of turn cut short by most_cards",
    "drawn match after a play of most_cards",
    "no_lead rank held back",
    "no_lead rank led for want of anything else",
    "no_lead rank led blind",
    "lead passed on after a burn",
    "lead passed on after a burn out of turn",
}


def palace_paths(replay):
    yield "finished" if replay["result"]["finished"] else "unfinished"
    if replay["players"] == 10:
        yield "table of ten"
    if "start_card" in replay["deal"]:
        yield "start card"
    if "set_aside" in replay["deal"]:
        yield "cards set aside"
    yield from pack_paths(replay["rules"], replay["players"])
    yield from most_cards_paths(replay["rules"], replay["steps"])
    yield from no_lead_paths(replay["rules"], replay["steps"])
    yield from after_burn_paths(replay["rules"], replay["steps"])
    kind_of_offer = "match" if replay["rules"]["out_of_turn"] == "match" else "completion"
    gone_out = None
    for step in replay["steps"]:
        if "took_face_up" in step:
            yield "face-up cards taken into the hand"
        if "reversed" in step:
            yield "reverse"
        if "out" in step:
            gone_out = step["seat"]
            if len(step.get("burnt", [])) > 1 and step["top"] in step["burnt"]:
                yield "out on a burn"
        match step["decision"], step["action"]:
            case "play", _:
                yield from turn_paths(step)
            case "match", "accept":
                yield "drawn match"
            case "complete", "accept":
                yield f"{kind_of_offer} {'out of turn' if step['hand'] else 'from the table'}"
                if "mirrored" in step:
                    yield f"{kind_of_offer} on a mirror"
            case "name", _:
                yield "named after going out" if step["seat"] == gone_out else "rank named"
            case "order", order:
                yield f"order chosen: {order}"
            case "victim", _ if len(step["legal"]) > 1:
                yield "victim chosen"
            case "gift", "pick_up":
                yield "gift taken"
            case "gift", _:
                yield "gift answered" if step["hand"] else "gift answered from the table"
                if "out" in step:
                    yield "out on an answer"


def pack_paths(rules, players):
    if rules["packs"] != "auto":
        return
    if packs(rules, players) == 2:
        yield "second pack by auto"
    elif not cards_left_over(rules, players):
        yield "one pack by auto, all of it dealt"


def most_cards_paths(rules, steps):
    """A drawn match is never cut short, as nobody draws more cards than they have just played."""
    if not (most := rules["most_cards"]):
        return
    for before, step in pairwise([{}, *steps]):
        verb, *cards = step["action"].split()
        cards = step["offered"] if verb == "accept" else cards
        is_cut_short = len(cards) == most < step["hand"].count(cards[0])
        if verb == "play" and is_cut_short:
            yield "play cut short by most_cards"
        elif verb == "accept" and step["decision"] == "match":
            if len(before["drew"]) == most:
                yield "drawn match after a play of most_cards"
        elif verb == "accept" and is_cut_short and rules["out_of_turn"] == "match":
            yield "match out of turn cut short by most_cards"


def no_lead_paths(rules, steps):
    barred = listed(rules, "no_lead")
    for step in steps:
        if step["decision"] != "play" or step["top"]:
            continue
        verb, *cards = step["action"].split()
        if verb == "play" and cards[0] in barred:
            yield "no_lead rank led for want of anything else"
        elif verb == "play" and barred.intersection(step["hand"] or step["face_up"]):
            yield "no_lead rank held back"
        elif step.get("turned_up") in barred and "picked_up" not in step:
            yield "no_lead rank led blind"


def after_burn_paths(rules, steps):
    if rules["after_burn"] != "next":
        return
    for step, after in pairwise(steps):
        # A gift's cards are `burnt` too, but they leave the pile as it was.
        if "burnt" in step and step["top"] and not after["top"] and "out" not in step:
            yield "lead passed on after a burn" + " out of turn" * (step["decision"] == "complete")


def turn_paths(step):
    verb, *cards = step["action"].split()
    if verb == "play" and 0 < len(step["hand"]) < len(cards):
        yield "hand played with face-up cards"
    elif verb in ("flip", "chance") and "picked_up" in step:
        yield f"failed {verb}"
    elif verb == "pick_up" and cards:
        yield "several face-up cards picked up" if cards[1:] else "face-up card picked up"
    elif verb == "pass":
        yield "pass in place of playing again" if step["top"] else "pass on an empty pile"

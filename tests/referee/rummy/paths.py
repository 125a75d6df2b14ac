"""The rare turns of play that a replay of 500 Rummy holds."""

from itertools import takewhile

from tests.referee.rummy.cards import PACK, RANK

NEW_MELDS = {"run", "set"}
RUMMY_PATHS = {
    "ends at the target",
    "ends at the target after several hands",
    "unfinished",
    "shared win",
    "comeback",
    "hand ends: out",
    "hand ends: stock",
    "hand ends: capped",
    "reshuffle",
    "pass",
    "floating draw",
    "floating call",
    "chain of calls",
    "deep call",
    "no discard after a stop",
    "scattered take of several cards",
    "wilds with two packs",
    "joker and wild in one play",
    "natural for a wild",
    "run round the corner",
    "set of jokers",
    "finished with no hand capped",
    "won by going out, without the lead",
    "out in the turn of the first play, doubled",
    "no stock and no penalty",
    "pile turned over",
    "out with no draw",
    "take of cards beneath the chosen one",
    "swap",
    "swap of another's wild",
    "swap for the wild rank",
    "swap in a doubled set",
    "swap of a low ace",
    "swap after a call",
    "penalty paid",
    "penalty paid twice in a hand",
    "penalty paid by a player who scores double",
    "penalty paid in spite of a lay-off",
    "penalty lifted",
    "deep take earned by a meld",
    "top card thrown back",
    "out with no points for melds",
    "first meld counted but not scored",
    "swap for no points",
}


def holding(checks):
    return [name for name, holds in checks.items() if holds]


def rummy_paths(replay):
    rules, result, last = replay["rules"], replay["result"], replay["hands"][-1]
    at_target = result["finished"] and not rules["hands"]
    yield from holding(
        {
            "ends at the target": at_target,
            "ends at the target after several hands": at_target and result["hands"] > 1,
            "unfinished": not result["finished"],
            "shared win": 0 < max(result["wins"]) < 1,
            "comeback": result["comeback"],
            "finished with no hand capped": result["finished"] and not result["capped"],
            "won by going out, without the lead": max(result["wins"]) == 1
            and last["totals"][result["wins"].index(1)] < max(last["totals"]),
        }
    )
    for hand in replay["hands"]:
        yield f"hand ends: {hand['ending']}"
        yield from ending_paths(rules, hand)
        yield from turn_paths(rules, hand)
        yield from meld_paths(hand)
        yield from take_paths(rules, hand)
        if rules["pile_penalty"] not in ("none", 0):
            yield from penalty_paths(rules, hand)
        if not rules["meld_points"]:
            yield from pointless_paths(rules, hand)
        if rules["wild_swap"]:
            yield from swap_paths(rules, hand)


def is_doubled(rules, hand):
    if hand["ending"] != "out" or not rules["rummy_doubles"]:
        return False
    starts = [at for at, step in enumerate(hand["steps"]) if "known" in step]
    earlier = hand["steps"][: max(starts, default=0)]
    return not any(step["seat"] == hand["out"] and "points" in step for step in earlier)


def ending_paths(rules, hand):
    is_out = hand["ending"] == "out"
    return holding(
        {
            "out in the turn of the first play, doubled": is_doubled(rules, hand),
            "no stock and no penalty": hand["ending"] == "stock" and not rules["stock_out_penalty"],
            "out with no draw": is_out and hand["turns"] == 1 and rules["upcard"] == "discard",
        }
    )


def takes(hand):
    """Each step that takes from the pile in turn, with the other steps of that turn."""
    steps = hand["steps"]
    for at, step in enumerate(steps):
        if step["action"].startswith("take"):
            yield step, list(takewhile(lambda later: "known" not in later, steps[at + 1 :]))


def verbs(steps):
    return {step["action"].split()[0] for step in steps}


def take_paths(rules, hand):
    for take, rest in takes(hand):
        # A hand that holds nothing else may throw the card back under rule 16 too.
        is_thrown_back = [step["action"] for step in rest] == ["stop", f"discard {take['chosen']}"]
        yield from holding(
            {
                "deep take earned by a meld": rules["take_needs_meld"] and len(take["taken"]) > 1,
                "top card thrown back": is_thrown_back and len(set(rest[-1]["hand"])) > 1,
            }
        )


def penalty_paths(rules, hand):
    for take, rest in takes(hand):
        if take["chosen"]:
            continue
        if verbs(rest) & NEW_MELDS:
            yield "penalty lifted"
            continue
        is_out = hand["out"] == take["seat"]
        yield from holding(
            {
                "penalty paid": True,
                "penalty paid twice in a hand": max(hand["penalties"]) > rules["pile_penalty"],
                "penalty paid by a player who scores double": is_out and is_doubled(rules, hand),
                "penalty paid in spite of a lay-off": "lay_off" in verbs(rest),
            }
        )


def pointless_paths(rules, hand):
    fields = set().union(*hand["steps"])
    return holding(
        {
            "out with no points for melds": hand["ending"] == "out",
            "first meld counted but not scored": rules["first_meld"] and "points" in fields,
            "swap for no points": "wild_of" in fields,
        }
    )


def swap_paths(rules, hand):
    plays, began_with = {}, None
    for step in hand["steps"]:
        if "known" in step:
            began_with = step["decision"]
        elif "points" in step:
            plays.setdefault(step["meld"], []).append(step["action"])
        elif "wild_of" in step:
            _, natural, _, wild, *_ = step["action"].split()
            first, *_ = made = plays[step["meld"]]
            is_four = first.startswith("set") and len(first.split()[1:]) >= 4
            yield from holding(
                {
                    "swap": True,
                    "swap of another's wild": step["wild_of"] != step["seat"],
                    "swap for the wild rank": wild != "joker",
                    "swap in a doubled set": is_four and "=" in first and rules["four_doubles"],
                    "swap of a low ace": any(f"={natural}(low)" in play for play in made),
                    "swap after a call": began_with == "call",
                }
            )


def turn_paths(rules, hand):
    calls_since_a_draw = 0
    for step in hand["steps"]:
        decision, action = step["decision"], step["action"]
        if decision == "meld":
            continue
        was_called = step.get("caller") is not None
        calls_since_a_draw = 0 if decision == "draw" else calls_since_a_draw + was_called
        taken = len(step.get("taken", []))
        takes_several = taken > 1
        yield from holding(
            {
                "reshuffle": "reshuffled" in step and rules["stock_out"] == "reshuffle",
                "pile turned over": "reshuffled" in step and rules["stock_out"] == "turn_over",
                "take of cards beneath the chosen one": action.startswith("take")
                and taken > int(action.split()[1]),
                "pass": action == "pass",
                "floating draw": decision == "draw" and not step["hand"],
                "floating call": action.startswith("call") and not step["hand"],
                "chain of calls": calls_since_a_draw > 1,
                "deep call": was_called and takes_several,
                "no discard after a stop": action == "keep",
                "scattered take of several cards": takes_several and rules["discards"] != "pile",
            }
        )


def meld_paths(hand):
    deal = hand["deal"]
    two_packs = sum(map(len, deal["hands"])) + len(deal["stock"]) >= 2 * len(PACK) - 1
    melds = {}
    for step in hand["steps"]:
        if "points" not in step:
            continue
        action = step["action"]
        words = action.split(" on ")[0].replace("(low)", "").split()[1:]
        earlier = melds.setdefault(step["meld"], [])
        named = {word.split("=")[1] for word in earlier if "=" in word}
        earlier += words
        ranks = {RANK.get(word.split("=")[-1]) for word in earlier}
        yield from holding(
            {
                "wilds with two packs": two_packs and "=" in action,
                "joker and wild in one play": "joker=" in action and "wild=" in action,
                "natural for a wild": not named.isdisjoint(words),
                "run round the corner": ranks >= {"K", "A", "2"} and len(ranks) < 13,
                "set of jokers": words == ["joker"] * 3,
            }
        )

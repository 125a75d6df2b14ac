"""Palace: the ranks, and what the rules make each of them do."""

RANKS = ["2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K", "A", "joker"]
HEIGHT = {rank: height for height, rank in enumerate(RANKS)}
FOUR = 4
WILD_KEYS = ["reset", "burn", "transparent", "any_rank", "mirror", "give_pile", "wild"]


def in_order(cards):
    return sorted(cards, key=HEIGHT.get)


def cards_of(packs, jokers):
    return RANKS[:-1] * FOUR * packs + ["joker"] * jokers


def listed(rules, *keys):
    """The ranks that any of these keys lists."""
    return {str(rank) for key in keys for rank in rules[key]}


def read_only_on(text):
    """`9+10=3-5 / A=none` gives {"9": {"3", "4", "5"}, "10": {"3", "4", "5"}, "A": set()}."""
    entries = [] if text == "none" else [entry.split("=") for entry in text.split("/")]
    return {rank: read_ranks(beneath) for ranks, beneath in entries for rank in read_ranks(ranks)}


def read_ranks(text):
    spans = [span.split("-") for span in text.strip().split("+") if span != "none"]
    return {rank for span in spans for rank in RANKS[HEIGHT[span[0]] : HEIGHT[span[-1]] + 1]}


class Effects:
    """Which ranks do what, once each has lost the effects that a stronger one takes from it."""

    def __init__(self, rules):
        self.wild = listed(rules, *WILD_KEYS) - listed(rules, "in_rank")
        self.plain = set(cards_of(1, rules["jokers"])) - self.wild
        self.only_on = read_only_on(rules["only_on"])
        self.equal_allowed = rules["equal_allowed"]
        self.lower_blocks = listed(rules, "lower_blocks")
        self.no_lead = listed(rules, "no_lead")
        self.no_finish_on = listed(rules, "no_finish_on")

        taken = self.burn = listed(rules, "burn")
        self.give_pile = listed(rules, "give_pile") - taken
        self.mirror = listed(rules, "mirror") - taken
        self.any_rank = listed(rules, "any_rank") - taken
        self.choose_order = listed(rules, "choose_order") - taken

        taken = taken | self.give_pile | self.mirror
        self.skip = listed(rules, "skip") - taken
        self.reverse = listed(rules, "reverse") - taken
        self.again = listed(rules, "again") - taken

        taken = taken | self.any_rank | self.choose_order
        self.transparent = listed(rules, "transparent") - taken
        self.reset = listed(rules, "reset") - taken
        self.lower = listed(rules, "lower") - taken
        if rules["reset_plays_again"]:
            self.again |= self.reset

        self._followers = {}

    def start_order(self, rank):
        return rank in self.wild, HEIGHT[rank]

    def followers(self, to_follow, downwards):
        """The ranks that may be played, given the rank to follow, if any, and the order."""
        demand = to_follow, downwards
        if demand not in self._followers:
            self._followers[demand] = {rank for rank in RANKS if self.goes_on(rank, *demand)}
        return self._followers[demand]

    def goes_on(self, rank, to_follow, downwards):
        if to_follow is None:
            return True
        if rank in self.only_on:
            return to_follow in self.only_on[rank]
        if rank in self.wild:
            return not (downwards and rank in self.lower_blocks)
        if rank == to_follow:
            return self.equal_allowed
        return (HEIGHT[rank] < HEIGHT[to_follow]) == downwards

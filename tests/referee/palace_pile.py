"""Palace: the cards, and what the rules make of a pile. A pile is a list, with its top last."""

RANKS = ["2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K", "A", "joker"]
HEIGHT = {rank: height for height, rank in enumerate(RANKS)}
FOUR = 4


def in_order(cards):
    return sorted(cards, key=HEIGHT.get)


class Effects:
    """Which ranks do what."""

    def __init__(self, rules):
        def ranks(key):
            return {str(rank) for rank in rules[key]}

        self.burn = ranks("burn")
        self.reset = ranks("reset")
        self.transparent = ranks("transparent")
        self.lower = ranks("lower")
        self.lower_blocks = ranks("lower_blocks")
        self.skip = ranks("skip")
        self.reverse = ranks("reverse")
        self.no_finish_on = ranks("no_finish_on")
        self.again = ranks("again") | (self.reset if rules["reset_plays_again"] else set())
        self.wild = (self.reset | self.burn | self.transparent | ranks("wild")) - ranks("in_rank")
        self.four_burns = rules["four_burns"]
        self.passed_over = self.transparent if rules["four_through_transparent"] else set()
        self._followers = {None: set(RANKS)}

    def start_order(self, rank):
        return rank in self.wild, HEIGHT[rank]

    def card_to_follow(self, pile):
        """The card that a play must follow, or None if anything goes."""
        for card in reversed(pile):
            if card not in self.transparent:
                return None if card in self.reset else card
        return None

    def playable(self, pile):
        """The ranks that go on this pile."""
        card = self.card_to_follow(pile)
        if card not in self._followers:
            self._followers[card] = {rank for rank in RANKS if self.goes_on(rank, card)}
        return self._followers[card]

    def goes_on(self, rank, card):
        if card in self.lower:
            if rank in self.wild:
                return rank not in self.lower_blocks
            return HEIGHT[rank] <= HEIGHT[card]
        return rank in self.wild or HEIGHT[rank] >= HEIGHT[card]

    def on_top(self, rank, pile):
        """How many cards of this rank lie on top, towards four of a kind."""
        count = 0
        for card in reversed(pile):
            if card == rank:
                count += 1
            elif card not in self.passed_over:
                break
        return count

    def open_ranks(self, pile):
        """The ranks that have any cards on top, lowest first."""
        ranks = set()
        for card in reversed(pile):
            ranks.add(card)
            if card not in self.passed_over:
                break
        return in_order(ranks)

    def burns(self, pile):
        """Whether the play that has just been added burns the pile."""
        rank = pile[-1]
        return rank in self.burn or (self.four_burns and self.on_top(rank, pile) >= FOUR)

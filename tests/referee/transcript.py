"""How a referee reads a replay: it says what must come next, and the replay must agree.

The referees are the rules again in plain Python, written from the rules pages without sight of the
engines. They import nothing from `simulator`, so a fault would have to be made twice to go unseen.
"""

from collections import Counter

MOST_SHOWN = 8
MISSING = "missing"


class Disagreement(Exception):
    """The replay says something that the rules do not."""


def agree(what, found, expected):
    if found != expected:
        raise Disagreement(f"{what} is {found!r}, but by the rules it is {expected!r}")


def agree_on_fields(record, **expected):
    for field, value in expected.items():
        if record.get(field, MISSING) != value:
            agree(f"`{field}`", record.get(field, MISSING), value)


def agree_on_cards(what, found, expected):
    """Check that two lists hold the same cards, in any order."""
    if sorted(found) != sorted(expected):
        raise Disagreement(f"{what}: {differences(found, expected)}")


def differences(found, expected):
    surplus = Counter(found) - Counter(expected)
    kinds = {
        "missing": list(Counter(expected) - Counter(found)),
        "extra": [item for item in surplus if item not in expected],
        "too often": [item for item in surplus if item in expected],
    }
    return "; ".join(
        f"{kind} {items[:MOST_SHOWN]}{' and more' * (len(items) > MOST_SHOWN)}"
        for kind, items in kinds.items()
        if items
    )


class Transcript:
    """A list of steps, read in order. Every field of every step must be accounted for."""

    def __init__(self, steps):
        self.steps = steps
        self.read = 0
        self.step = {}
        self.expected = {}

    def ask(self, seat, decision, legal, **before):
        """The action that was taken at the decision that is now due."""
        self._close_step()
        if self.read == len(self.steps):
            raise Disagreement(f"the steps end here, but seat {seat} has a {decision} decision")
        step = self.step = self.steps[self.read]
        self.read += 1
        if step["seat"] != seat or step["decision"] != decision:
            raise Disagreement(f"by the rules, seat {seat} has a {decision} decision here")
        agree_on_fields(step, **before)
        agree_on_cards("legal actions", step["legal"], legal)
        if step["action"] not in legal:
            raise Disagreement(f"{step['action']!r} is not a legal action")
        self.expected = {"seat", "decision", "legal", "action", *before}
        return step["action"]

    def confirm(self, field, value):
        """Check something that the action brought about."""
        agree_on_fields(self.step, **{field: value})
        self.expected.add(field)

    def chance(self, field):
        """Something that fell to chance, so that only the replay can say what it was."""
        if field not in self.step:
            raise Disagreement(f"the step has no `{field}`")
        self.expected.add(field)
        return self.step[field]

    def peek(self):
        """The next step, or an empty one."""
        return self.steps[self.read] if self.read < len(self.steps) else {}

    def close(self):
        self._close_step()
        if self.read < len(self.steps):
            raise Disagreement(f"play is over, but the steps go on with {_brief(self.peek())}")

    def where(self):
        if not self.read:
            return "at the deal"
        return f"at steps[{self.read - 1}], {_brief(self.step)}"

    def _close_step(self):
        for field in self.step.keys() - self.expected:
            raise Disagreement(f"`{field}` is {self.step[field]!r}, but by the rules there is none")


def _brief(step):
    return {field: value for field, value in step.items() if field not in ("legal", "known")}


def without(cards, gone):
    """The cards less one for each of `gone`, as far as they are there."""
    left = list(cards)
    for card in gone:
        if card in left:
            left.remove(card)
    return left


def shared_places(standings):
    """Places from 1, where a lower standing is better and equals share the mean of theirs."""
    return [
        sum(other < own for other in standings) + (standings.count(own) + 1) / 2
        for own in standings
    ]

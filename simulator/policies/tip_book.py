"""Tips: small changes to a baseline, each with the words that tell a person how to follow it."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

from simulator.policies.policy import Param


class Tip(NamedTuple):
    decision: str
    title: str

    settings: Mapping[str, Sequence[int]]
    """Its parameters, with the values to try, the likeliest first.

    The first parameter names the tip, and turns it off at 0.
    """

    text: Callable[[Any, Any], str]
    """Given (an observation, the parameters' values as attributes), exactly what to do."""

    @property
    def name(self) -> str:
        return f"{self.decision}.{next(iter(self.settings))}"


class TipBook(NamedTuple):
    """All that `guide` can say of one game. Each function is given an observation."""

    strategy: str
    """It follows the tips that are on, and with none it is the baseline."""

    effort: int
    """By default, how much play measures each tip: the sum of the games' lengths."""

    tips: Sequence[Tip]
    """Those of a decision are in the order in which its policy applies them."""

    questions: Mapping[str, str]
    """A heading for each decision, in the order of the page."""

    habit: Callable[[Any, str, int], str]
    """Given also a decision and how many tips it has: how they combine, and what to do otherwise.

    It is empty if the rules leave nothing to say.
    """

    terms: Callable[[Any], str]
    """What the tips' words mean under these rules."""

    example: Callable[[Any, Any, Any], str]
    """Given also the action with a tip and that without it: the position and both, in brief."""

    def params(self, decision: str) -> dict[str, Any]:
        """The parameters of a decision's policy, for its decorator."""
        params = {}
        for tip in (each for each in self.tips if each.decision == decision):
            switch = next(iter(tip.settings))
            for name, values in tip.settings.items():
                doc = f"{tip.title}; 0 is off" if name == switch else f"a setting of {switch}"
                params[name] = Param(0, low=0, high=max(values), doc=doc)
        return params

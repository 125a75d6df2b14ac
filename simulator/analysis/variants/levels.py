"""Skill on a scale with no ceiling: how far a better level of one player outranks a worse."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import NormalDist

import numpy as np

from simulator.analysis.display.blocks import Scale
from simulator.analysis.shared.paired import count_unfinished, first_entry, stacked
from simulator.analysis.statistics.intervals import UNKNOWN, Estimate
from simulator.analysis.statistics.moments import Integers, Moments, by_deal
from simulator.analysis.statistics.ratings import ELO
from simulator.analysis.variants.measures import Measure, either
from simulator.analysis.variants.skill import Measured, Seating
from simulator.runs.matches.match import Batch, Summable

SKILL, GAMES_TO_LEAD = "skill", "games_to_lead"
_NINE_IN_TEN = NormalDist().inv_cdf(0.9)
_NEWS = either("Skill counts for {}", "more", "less")
MEASURES = (
    Measure(SKILL, Scale("Skill, as a gap in Elo"), "skill", _NEWS, " Elo"),
    Measure(
        GAMES_TO_LEAD,
        Scale("Games for skill to tell"),
        "the games that skill needs to tell",
        _NEWS[::-1],
        is_told=False,
    ),
)


def games_to_lead(skill: float) -> float:
    """To have finished ahead of a worse player more often than behind, by the normal curve."""
    return (_NINE_IN_TEN / math.sinh(skill / ELO / 2)) ** 2 if skill > 0 else math.inf


def share_ahead(skill: float) -> float:
    """Of single games, those in which the better player finishes ahead of a worse."""
    return (1 + math.tanh(skill / ELO / 2)) / 2


def games_from(skill: Estimate) -> Estimate:
    return (
        Estimate(*map(games_to_lead, (skill.value, skill.high, skill.low)))
        if skill.is_known
        else UNKNOWN
    )


@dataclass(frozen=True)
class Leads(Summable):
    """How often entry 0 finished ahead of an opponent, less behind, in some rotated matches."""

    fixed = ("opponents",)

    opponents: tuple[int, ...]
    moments: Moments
    unfinished: Integers

    @classmethod
    def of(cls, opponents: tuple[int, ...], batches: Sequence[Batch]) -> "Leads":
        """All are by rule set. A partner has the same place, and so counts for nothing."""
        places = stacked([batch.seats for batch in batches])["place"].astype(np.int64)
        leads = np.sign(places - first_entry(batches)["place"][..., None]).sum(axis=2)
        return cls(
            opponents, Moments.of(by_deal(leads, places.shape[2])), count_unfinished(batches)
        )

    def measured(self, players: int) -> Measured:
        """Both measures follow from the mean lead, so their errors do by the delta method."""
        games = self.moments.deals * players
        leads = self.moments.means(np.array(self.opponents) * players, 1 / players)
        lead = leads.values * games / (games + 1)  # which stays short of 1
        skill, clear = 2 * ELO * np.arctanh(lead), np.fmax(lead, np.fmax(leads.errors, 1e-3))
        slopes = np.diag(2 * ELO / (1 - lead**2)), np.diag(-2 * _NINE_IN_TEN**2 / clear**3)
        means = leads.combined(np.vstack(slopes))
        means.values[:] = *skill, *(_NINE_IN_TEN**2 * (1 / clear**2 - 1))
        who, unfinished = "One better level among worse", self.unfinished.tolist()
        return Measured([Seating("levels", who, MEASURES, games, unfinished, {})], means)

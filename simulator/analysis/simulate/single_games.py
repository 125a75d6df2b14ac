"""The table of single games. It imports pandas, so it waits until the table is asked for."""

from collections.abc import Iterable

import numpy as np
import pandas as pd

from simulator.analysis.shared.result import categorical
from simulator.runs.matches.match import Batch, Match
from simulator.runs.matches.totals import Standings


def games_frame(match: Match, rows: Iterable[Batch]) -> pd.DataFrame:
    """One row for each game and seat."""
    batches = list(rows)
    games = np.concatenate([batch.games for batch in batches])
    seats = np.concatenate([batch.seats for batch in batches]).ravel()
    numbers = np.concatenate([batch.first + np.arange(len(batch.games)) for batch in batches])
    standings = Standings.of(seats)
    return pd.DataFrame(
        {
            "game": numbers.repeat(match.players),
            "seat": np.tile(np.arange(match.players, dtype=np.int8), len(games)),
            "entry": seats["entry"],
            "strategy": categorical([each.label for each in match.lineup], seats["entry"]),
            "place": standings.mean_place,
            "win": standings.win,
            "loss": standings.loss,
            **{name: seats[name] for name in match.game.seat_columns},
            **{
                name: games[name].repeat(match.players)
                for name in ("finished", *match.game.game_columns)
            },
            **{
                name: np.concatenate([batch.counts[name] for batch in batches]).ravel()
                for name in batches[0].counts
            },
        }
    )

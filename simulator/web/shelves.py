"""What a running app holds: its games, its rules, and a lane for each kind of slow work."""

import gc
from contextlib import suppress
from functools import partial
from pathlib import Path

from simulator.core.contract.game import game_names
from simulator.core.notation.errors import InputError
from simulator.web import work
from simulator.web.kept_games import KeptGame, KeptGames, MissingError
from simulator.web.kept_rules import KeptRules
from simulator.web.lanes import Job, Lane, TooMuchWorkError


def _load_play(name: str, _: object) -> None:
    """What is loaded stays. Searching it for garbage would hold up a move now and then."""
    work.warm_up_play(name, None)
    gc.freeze()


class Shelves:
    def __init__(self, home: Path) -> None:
        folders = home / "games", home / "rules"
        try:
            for folder in folders:
                folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        except OSError as error:
            raise InputError(
                f"cannot keep games in {home}: {error.strerror}; give another --folder"
            ) from None
        self.games, self.rules = KeptGames(folders[0]), KeptRules(folders[1])
        self.coach, self.reviews, self.workshop = Lane(), Lane(), Lane(is_background=True)
        self._lanes = self.coach, self.reviews, self.workshop
        self._warmed: set[str] = set()
        for name in game_names():  # It is compiled over there, and then only loaded here.
            self.workshop.submit(partial(work.warm_up_play, name), name, partial(_load_play, name))

    def warm_up(self, name: str) -> None:
        """Have the coach ready for this game, while the player looks at the cards."""
        for lane in (self.coach, self.reviews) if name not in self._warmed else ():
            with suppress(TooMuchWorkError):
                lane.submit(partial(work.warm_up_coach, name), name)
        self._warmed.add(name)

    def review(self, kept: KeptGame) -> Job:
        key = kept.path.stem, kept.about["stamp"]
        reviewing = partial(work.review, kept.played.copy(), kept.you)
        return self.reviews.submit(reviewing, key, partial(self.games.keep_review, *key))

    def job(self, name: str) -> tuple[Lane, Job]:
        for lane in self._lanes:
            if job := lane.find(name):
                return lane, job
        raise MissingError("that work is no longer kept; ask for it again")

    def close(self) -> None:
        for lane in self._lanes:
            lane.close()

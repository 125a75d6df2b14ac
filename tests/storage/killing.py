"""Starts a stored run over and over, and kills it at random moments. Its argument is a folder.

Each attempt is a fork of this process, which has compiled already: so the kills fall in the run
itself and not in Python's start.
"""

import os
import random
import signal
import sys
import time
from pathlib import Path

import simulator
from simulator.runs.execution.workers import Threads
from simulator.storage import writing

KILLS = 20
RUN = {"game": "rummy", "progress": False}
_LONGEST_DELAY = 0.01


def main(out: Path) -> None:
    Threads.most_games, writing.ROWS_FOR_A_FILE = 20, 30
    simulator.simulate(**RUN, games=1, out=out.with_name("warm"), threads=1)
    assert not {"dask", "distributed"} & set(sys.modules), "only a cluster may need Dask"
    chance = random.Random(7)
    for kill in range(KILLS):
        # A few die while they open the folder, and the rest once they have stored something new.
        wanted = len(list(out.glob("games/*"))) + (kill % 5 > 0)
        child = os.fork()
        if not child:
            try:
                simulator.simulate(**RUN, games=10**9, out=out, threads=2)
            finally:
                os._exit(1)
        while len(list(out.glob("games/*"))) < wanted:
            assert os.waitpid(child, os.WNOHANG) == (0, 0), "the run ended by itself"
            time.sleep(0.001)
        time.sleep(chance.uniform(0, _LONGEST_DELAY))
        os.kill(child, signal.SIGKILL)
        assert os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]) == -signal.SIGKILL


if __name__ == "__main__":
    main(Path(sys.argv[1]))

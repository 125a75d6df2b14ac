"""`load`: the result of a stored run."""

import importlib
from contextlib import closing

from simulator.analysis.shared.result import Result
from simulator.core.notation.errors import notice
from simulator.policies.catalog import PathLike
from simulator.runs.execution.progress import Progress
from simulator.runs.execution.workers import Interpreter
from simulator.storage.folder import Folder, newer
from simulator.storage.reading import ReadingRunner
from simulator.storage.run import StoredRun

STUDIES = {
    "simulate": "analysis.simulate.study.SimulateStudy",
    "compare": "analysis.compare.study.CompareStudy",
    "tournament": "analysis.tournament.study.TournamentStudy",
    "sweep": "analysis.sweep.study.SweepStudy",
    "variants": "analysis.variants.study.VariantsStudy",
    "design": "analysis.design.study.DesignStudy",
    "tune": "analysis.tune.study.TuneStudy",
    "evaluate": "coach.evaluation.EvaluateStudy",
    "learn": "learning.study.LearnStudy",
}
"""By the kind that a manifest names, which never changes: where its study is today."""


def load(folder: PathLike) -> Result:
    """The result of a run that was stored with `out=`, as the call that stored it gave it.

    It is worked out afresh from the stored games. No policy is run, and no plug-in is needed. If
    the run is unfinished, the result is `partial`.
    """
    stored = StoredRun.open(Folder(folder))
    kind = stored.manifest["kind"]
    if kind not in STUDIES:
        raise newer(stored.folder, f"is of the kind {kind!r}")
    module, name = STUDIES[kind].rsplit(".", 1)
    study = stored.study(getattr(importlib.import_module(f"simulator.{module}"), name))
    with closing(Progress()) as progress:
        result: Result = study.run(ReadingRunner(stored, Interpreter(), progress))
    result._plugins = stored.manifest["plugins"]
    if result.partial:
        notice(f"The run in {stored.folder} is unfinished: the results are partial.")
    return result

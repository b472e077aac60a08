"""Conducting a study from start to report."""

from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path
from threading import Event

from quale_core.errors import Cancelled
from quale_core.jit.threads import usable_cores
from quale_core.studies.cluster import connected, run_on_cluster
from quale_core.studies.curves import Draw
from quale_core.studies.folder import Folder
from quale_core.studies.local import run_locally
from quale_core.studies.report import write_summaries
from quale_core.studies.results import Results
from quale_core.studies.study import Study
from quale_core.worlds.own.trust import require


def run_study(
    study: Study,
    out: Path,
    *,
    jobs: int | None = None,
    scheduler: str | None = None,
    afresh: bool = False,
    draw: Draw | None = None,
    watch: Callable[[Results], None] = lambda _: None,
    cancel: Event | None = None,
) -> Results:
    """Do the runs that `out` lacks, then write the results. A run that fails is noted, and tried again next time.

    `watch` sees the results as they grow, many times a second. Without `draw` there is no figure.
    """
    for program in study.untrusted_code:
        require(program)
    folder = Folder(study, out)
    with ExitStack() as stack:
        client = None if scheduler is None else stack.enter_context(connected(scheduler))
        stack.enter_context(folder.claimed(afresh))
        results = Results.read(folder)

        def beat() -> None:
            if cancel and cancel.is_set():
                raise Cancelled
            watch(results)

        beat()
        if trials := [trial for trial in study.trials if trial not in results.outcomes]:
            if client:
                run_on_cluster(client, results, trials, jobs, beat)
            else:
                run_locally(results, trials, jobs or usable_cores(), beat)
        watch(results)
        write_summaries(results, draw)
    return results

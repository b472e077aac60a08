"""What can only be seen from outside a process."""

import os
import random
import signal
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import pytest

from quale_core.errors import QualeError
from quale_core.runs.store.reader import RunReader

QUALE = [sys.executable, "-c", "from quale_gui.main import main; main()"]
# Saves after every generation, so that a kill often lands inside a transaction.
EAGER = [sys.executable, "-c", f"import quale_core.runs.run as run; run.SAVE_EVERY_SECONDS = 0; {QUALE[-1]}"]
LONG_RUN = "run rail-driver --set neat.population=40 --generations 1000000 --out a.quale"

posix = pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals and limits")


def saved_generations():
    with suppress(QualeError), RunReader(Path("a.quale")) as run:
        return run.generations()
    return 0


def started(program, command):
    """The process, once it has saved something new."""
    before = saved_generations()
    process = subprocess.Popen([*program, *command.split()], stderr=subprocess.PIPE, text=True)
    while saved_generations() <= before:
        assert process.poll() is None, process.stderr.read()
        time.sleep(0.01)
    return process


def exported(quale, run):
    quale(f"export {run} --history h.csv --champion c.json --force")
    return Path("h.csv").read_text(), Path("c.json").read_text()


def test_a_run_killed_at_random_moments_resumes_to_the_history_and_champion_of_an_unbroken_one(quale):
    dice = random.Random(5)
    for attempt in range(8):
        with started(EAGER if attempt % 4 else QUALE, "resume a.quale" if attempt else LONG_RUN) as process:
            seen = saved_generations()
            time.sleep(dice.uniform(0, 0.1))
            process.kill()
        assert saved_generations() >= seen
    total = saved_generations() + 5
    assert quale(f"resume a.quale --generations {total}").code == 0
    quale(f"run rail-driver --set neat.population=40 --generations {total} --out whole.quale")
    assert exported(quale, "a.quale") == exported(quale, "whole.quale")


@posix
def test_another_process_cannot_take_the_run_and_ctrl_c_saves_and_exits_130(quale):
    with started(QUALE, LONG_RUN) as process:
        intruder = quale("resume a.quale")
        seen = saved_generations()
        time.sleep(0.3)
        process.send_signal(signal.SIGINT)
        assert "quale resume a.quale" in process.communicate()[1]
    assert (intruder.code, process.returncode) == (2, 130)
    assert "another process is writing" in intruder.err
    assert saved_generations() > seen


@posix
def test_a_disk_that_fills_up_exits_2_and_leaves_a_run_that_resumes(quale):
    limit = "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (400_000, 400_000)); "
    result = subprocess.run([*EAGER[:2], limit + EAGER[2], *LONG_RUN.split()], capture_output=True, text=True)
    assert result.returncode == 2
    assert "full" in result.stderr
    assert "Traceback" not in result.stderr
    total = saved_generations() + 1
    assert quale(f"resume a.quale --generations {total} --json").json["generations"] == total > 1


def test_help_loads_neither_numba_nor_qt():
    result = subprocess.run([sys.executable, "-X", "importtime", *QUALE[1:], "--help"], capture_output=True, text=True)
    assert "evaluate" in result.stdout
    assert "typer" in result.stderr
    assert "numba" not in result.stderr
    assert "PySide6" not in result.stderr


@pytest.mark.skipif(sys.platform != "linux", reason="other systems always have a display")
def test_with_no_display_the_window_says_what_to_do():
    bare = {
        key: value for key, value in os.environ.items() if "DISPLAY" not in key and not key.startswith(("QT_", "XDG_"))
    }
    result = subprocess.run(QUALE, capture_output=True, text=True, env=bare, timeout=60)
    assert result.returncode == 2
    assert "no display" in result.stderr


def test_without_qts_libraries_the_window_gives_the_line_that_installs_them():
    block = "import sys; sys.modules['PySide6.QtWidgets'] = None; "
    result = subprocess.run([*QUALE[:2], block + QUALE[2]], capture_output=True, text=True)
    assert result.returncode == 2
    assert "apt-get install libegl1" in result.stderr

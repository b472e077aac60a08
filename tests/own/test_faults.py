"""A user's world that goes wrong."""

import os
import signal
import subprocess
import threading
import time
from pathlib import Path

import psutil
import pytest

from quale_core.errors import Cancelled, QualeError
from quale_core.jit.threads import Crew
from quale_core.runs.experiment_file import load_experiment
from quale_core.runs.scoring import evaluate
from quale_core.runs.store.reader import RunReader
from quale_core.worlds.own.check import check_world
from quale_core.worlds.own.workers import dismiss_workers
from tests.cli.test_processes import QUALE, posix
from tests.making import XOR, wired
from tests.own.writing import EXAMPLES, FUNCTION, WALK, line_of, own, workers, write_world

ANSWER = "return network([1, 0.5])[0]"
HANG = "open('hung', 'w').close()\n    while True: pass"


def wait_for_the_hang():
    while not Path("hung").exists():
        time.sleep(0.01)


@pytest.mark.parametrize(
    ("source", "old", "new", "line", "words"),
    [
        (FUNCTION, ANSWER, "return 1 / 0", "1 / 0", "ZeroDivisionError"),
        (FUNCTION, ANSWER, "return (", "return (", "SyntaxError"),
        (FUNCTION, ANSWER, "raise SystemExit(3)", "raise", "SystemExit: 3"),
        (FUNCTION, ANSWER, "return float('nan')", "def score", "NaN for the term score"),
        (FUNCTION, ANSWER, "pass", "def score", "returned None"),
        (FUNCTION, ANSWER, "return [1, 2]", "def score", "shape (2,)"),
        (FUNCTION, ANSWER, "return {'speed': 1}", "def score", "'speed', which is not declared"),
        (FUNCTION, "[1, 0.5]", "[1]", "network([1])", "takes 2 sensors (a, b)"),
        (FUNCTION, "def score", "def fitness", None, "no world"),
        (FUNCTION, '["y"]', '"y"', None, "outputs should be a list"),
        (FUNCTION, '["y"]', '["A"]', None, "different names"),
        (WALK, '["score"]', '["Top Speed"]', None, "Rename it"),
        (WALK, "def act", "def step", None, "Walk has no act()"),
        (WALK, '"path": 0', '"path": "far"', "def start", "'far' for path"),
        (WALK, ', state["tick"] / 10', "", "def sense", "1 columns, but there are 2 sensors"),
        (WALK, '[state["x"], state["tick"] / 10]', "np.zeros((2, len(state)))", "def sense", "shape (2, 4)"),
        (WALK, 'state["tick"] / 10', 'np.where(state["tick"] > 2, np.nan, 0)', "def sense", "sensor b in tick 3"),
        (WALK, " > self.wall", "", "def act", "True for each episode"),
        (WALK, 'state["path"], "steps"', 'state["path"] * np.nan, "steps"', "def measure", "NaN for the term score"),
        (WALK, ', "steps": state["tick"]', "", "def measure", "no 'steps'"),
        (WALK, "random.uniform", "np.random.uniform", None, "differently each time"),
        (WALK, "outputs[:, 0] / 2", "outputs.mean() / 2", None, "alone than in a batch"),
        (WALK, "wall = 3.0", "wall = 3\n    def draw(self, state, pen): pen.blot()", "pen.blot", "AttributeError"),
    ],
    ids=lambda value: value[:24] if isinstance(value, str) and value not in (WALK, FUNCTION) else "",
)
def test_the_checker_names_the_fault_and_the_users_line(here, source, old, new, line, words):
    write_world(source, change=(old, new))
    [problem] = check_world("world.py")
    assert words in problem
    assert f"world.py, line {line_of(line)}: " in problem if line else "world.py: " in problem


def test_the_checker_passes_the_examples(here):
    assert [check_world(path) for path in EXAMPLES.glob("*.py")] == [[], [], []]


@pytest.mark.parametrize(
    ("override", "words"),
    [
        ("world.file=gone.py", "gone.py: there is no such file"),
        ("world.options.wal=2", "Did you mean wall?"),
        ("world.goal.scor=2", "Did you mean score?"),
        ("world.options.wall=2024-01-01", "world.options should hold only"),
        ("phase=[{until = 2, world = {file = 'b.py'}}]", "a phase cannot change world.file"),
    ],
)
def test_wrong_settings_are_refused_with_the_fix(here, override, words):
    with pytest.raises(QualeError) as error:
        load_experiment(write_world(WALK), [override])
    assert words in str(error.value)


def test_a_term_cannot_take_the_name_of_a_column_of_the_history(here):
    with pytest.raises(QualeError, match="own column species"):
        own(WALK, change=('["steps"]', '["species"]'))


@pytest.mark.parametrize(
    ("statement", "words", "has_line"),
    [
        ("while True: pass", "no answer for 0.5 s", True),
        pytest.param("import os; os.abort()", "ended its process (Aborted)", True, marks=posix),
        ("import os; os._exit(7)", "exit status 7", False),
    ],
)
def test_a_world_that_hangs_or_dies_is_reported_and_leaves_no_process(statement, words, has_line):
    dismiss_workers()
    with pytest.raises(QualeError) as error:
        evaluate(wired(XOR), own(FUNCTION, "timeout = 0.5", change=(ANSWER, statement)).whole_task)
    assert words in str(error.value)
    assert ("world.py, line 5: " in str(error.value)) == has_line
    assert not workers()


def test_cancelling_ends_a_hung_worker_and_the_program_that_it_started():
    dismiss_workers()
    starts = "import subprocess, sys; subprocess.Popen([sys.executable, '-c', 'import time; time.sleep(60)'])\n    "
    stage, crew, family = own(FUNCTION, change=(ANSWER, starts + HANG)).whole_task, Crew(), []

    def cancel():
        wait_for_the_hang()
        family.extend([*workers(), *workers()[0].children()])
        crew.cancel.set()

    threading.Thread(target=cancel, daemon=True).start()
    with pytest.raises(Cancelled):
        evaluate(wired(XOR), stage, crew=crew)
    assert len(family) == 2
    assert all(each.status() == "zombie" for each in psutil.wait_procs(family, timeout=1)[1])


def test_a_fault_in_mid_run_keeps_the_run_and_what_a_world_prints_stays_out_of_the_results(here, quale):
    late = "calls.append(print('thinking'))\n    assert len(calls) < 50\n    return 1\ncalls = []"
    result = quale(f"run {write_world(FUNCTION, change=(ANSWER, late))} --threads 1 --out a.quale --json")
    assert (result.code, result.out) == (2, "")
    assert "line 6: AssertionError" in result.err and "quale resume a.quale --trust" in result.err
    with RunReader(Path("a.quale")) as run:
        assert run.generations() == 3


@posix
@pytest.mark.parametrize("threads", [1, 2])
def test_ctrl_c_stops_a_hung_world_and_keeps_the_run(threads):
    late = f"calls.append(1)\n    if len(calls) < 50: return 1\n    {HANG}\ncalls = []"
    command = f"run {write_world(FUNCTION, change=(ANSWER, late))} --threads {threads} --out a.quale"
    with subprocess.Popen([*QUALE, *command.split()], stderr=subprocess.PIPE, start_new_session=True) as process:
        while not Path("hung").exists():
            assert process.poll() is None, process.stderr.read()
            time.sleep(0.01)
        family = workers(psutil.Process(process.pid))
        os.killpg(process.pid, signal.SIGINT)
        assert b"Traceback" not in process.communicate()[1]
    assert process.returncode == 130
    assert bool(family) == (threads > 1) and not any(each.is_running() for each in family)
    with RunReader(Path("a.quale")) as run:
        assert run.generations() >= 3


def test_loading_a_world_that_hangs_can_be_cancelled():
    dismiss_workers()
    crew = Crew()
    threading.Thread(target=lambda: (wait_for_the_hang(), crew.cancel.set()), daemon=True).start()
    with pytest.raises(Cancelled):
        load_experiment(write_world(f"if True:\n    {HANG}"), crew=crew)
    assert not workers()

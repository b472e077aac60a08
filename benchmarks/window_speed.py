"""How the window keeps up. Needs a display; on a server: xvfb-run -s "-screen 0 1366x768x24" python -m ...

    python -m benchmarks.window_speed [--seconds 10] [--run long.quale]

A frame is one turn of the event loop, painting included, seen as the gap between the ticks of a 5 ms timer.
"""

import argparse
import os
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
from PySide6.QtCore import QEventLoop, QPoint, QPointF, QSettings, Qt, QTimer
from PySide6.QtGui import QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QWidget

from benchmarks.inputs import large_genome
from quale_core.jit.threads import Crew, usable_cores
from quale_core.runs.experiment import Experiment
from quale_core.runs.experiment_file import load_experiment
from quale_core.runs.run import Run
from quale_gui.editor import commands
from quale_gui.shell.window import MainWindow

# Name -> preset, overrides, and whether the champion plays meanwhile.
LOADS = {
    "rail-driver": ("rail-driver", [], False),
    "rail-driver, playing": ("rail-driver", [], True),
    "rail-001": ("rail-001", ["world.signal_mode=clearing"], False),
    "xor": ("xor", [], False),
    "rail-002 of 100,000": ("rail-002", ["neat.population=100000"], False),
}


def spin(until: Callable[[], object]) -> np.ndarray:
    """Run the event loop, and return its frames in milliseconds."""
    loop, timer, stamps = QEventLoop(), QTimer(interval=5, timerType=Qt.TimerType.PreciseTimer), [time.perf_counter()]
    timer.timeout.connect(lambda: (stamps.append(time.perf_counter()), until() and loop.quit()))
    timer.start()
    loop.exec()
    return np.diff(stamps) * 1e3


def milliseconds(work: Callable[[], object]) -> float:
    started = time.perf_counter()
    work()
    return (time.perf_counter() - started) * 1e3


def settle(window: MainWindow) -> None:
    while not window.bench.player.outcome or any(job.busy for job in window.bench.jobs):
        QApplication.processEvents(QEventLoop.ProcessEventsFlag.WaitForMoreEvents)
    QApplication.processEvents()


def headless_seconds(experiment: Experiment, generations: int) -> float:
    started = time.perf_counter()
    with Run.start(experiment) as run, Crew(usable_cores()) as crew:
        for _ in range(generations):
            run.step(crew)
    return time.perf_counter() - started


def time_evolution(window: MainWindow, name: str, seconds: float) -> None:
    preset, overrides, playing = LOADS[name]
    bench, evolution = window.bench, window.bench.evolution
    experiment = load_experiment(preset, [*overrides, "generations=100000000", "stop_when_solved=false", "seed=10001"])
    bench.open_experiment(experiment, preset)
    settle(window)
    evolution.set_pace("Flat out")
    started, arrivals = time.perf_counter(), []
    note = evolution.advanced.connect(lambda: arrivals.append((len(evolution.history), time.perf_counter() - started)))
    evolution.evolve()

    def is_done() -> bool:
        if playing and not bench.player.playing:
            bench.player.play()
        return time.perf_counter() - started > seconds

    frames = spin(is_done)
    evolution.disconnect(note)
    bench.player.pause()
    pausing = milliseconds(lambda: (evolution.pause(), spin(lambda: not evolution.busy)))  # with the last save
    generations, elapsed = arrivals[-1]
    share = headless_seconds(experiment, generations) / elapsed
    timings = f"{(frames < 33).mean():11.2%} {np.percentile(frames, 99):7.1f} {frames.max():8.1f}"
    print(f"{name:22} {timings} {share:12.0%} {pausing:9.0f}", flush=True)


def time_edits(window: MainWindow) -> None:
    window.documents.open("rail-driver")
    settle(window)
    selection = window.bench.selection
    ends = selection.genome.connections[0].ends

    def edit(weight: float) -> None:
        commands.change_gene(selection, ends, "weight", weight)
        settle(window)

    times = [milliseconds(lambda weight=weight: edit(weight)) for weight in np.linspace(-1, 1, 40).tolist()]
    selection.undo_stack.setClean()
    print(f"An edit to its painted result: median {np.median(times):.0f} ms, worst {max(times):.0f} ms")


def time_explanations(window: MainWindow) -> None:
    def median(command: Callable[[], object], undo: Callable[[], object] = lambda: None) -> str:
        times = []
        for _ in range(5):
            times.append(milliseconds(lambda: (command(), settle(window))))
            undo()
            settle(window)
        return f"{np.median(times):.0f} ms"

    window.documents.open("rail-driver")
    settle(window)
    docks, paint = window.docks, window.bench.knockouts.set_painted
    docks.audit.against.setCurrentIndex(1)
    print(
        f"The rail-driver champion: knockout map {median(partial(paint, True), partial(paint, False))}, "
        f"audit {median(docks.audit.audit)}, a dozen mutants {median(docks.mutants.breed)}, "
        f"Simplify {median(docks.knockouts.simplify, window.bench.selection.undo_stack.undo)}"
    )


def panning(view: QWidget, button: Qt.MouseButton) -> str:
    """Drag across the view, and paint after each move."""

    def move(step: int) -> None:
        QTest.mouseMove(view, QPoint(20 + 4 * step, 20 + 2 * step))
        view.repaint()

    QTest.mousePress(view, button, pos=QPoint(12, 12))
    frames = [milliseconds(partial(move, step)) for step in range(30)]
    QTest.mouseRelease(view, button)
    return f"pans in {np.median(frames):.0f} ms a frame"


def time_large_grid(window: MainWindow) -> None:
    sizes = ["world.width=500", "world.height=500", "world.food=30000", "world.founders=2000", "world.ticks=30"]
    window.bench.open_experiment(load_experiment("grid-life", sizes), "grid-life")
    window.bench.show_population(True)
    settle(window)
    view, results = window.docks.world.view, []
    for notches in (1, 15):
        centre, none = QPointF(view.rect().center()), Qt.KeyboardModifier.NoModifier
        wheel = QWheelEvent(
            centre,
            centre,
            QPoint(),
            QPoint(0, 120 * notches),
            Qt.MouseButton.NoButton,
            none,
            Qt.ScrollPhase.NoScrollPhase,
            False,
        )
        QApplication.sendEvent(view, wheel)
        results.append(panning(view, Qt.MouseButton.LeftButton))
    print(f"A 500 × 500 grid with 2,000 founders {results[0]}; from close up, it {results[1]}")


def time_large_genome(window: MainWindow) -> None:
    selection = window.bench.selection
    genome = large_genome(selection.genome)
    opening = milliseconds(lambda: (selection.pick(selection.subject._replace(genome=genome)), settle(window)))
    pan = panning(window.docks.editor.graph, Qt.MouseButton.MiddleButton)
    print(f"500 nodes and 5,000 links: shown in {opening:.0f} ms, {pan}")


def time_long_run(window: MainWindow, path: Path) -> None:
    opening = milliseconds(lambda: (window.documents.open(path), settle(window)))
    count, worst = len(window.bench.evolution.history), 0.0

    def pan(start: float) -> None:
        window.docks.span.set((start, start + count * 0.8))
        QApplication.processEvents()

    for name in window.docks.plots:
        window.docks.frames[name].raise_()
        frames = [milliseconds(lambda start=start: pan(start)) for start in np.linspace(0, count * 0.2, 30)]
        worst = max(worst, np.median(frames))
    print(f"A run of {count:,} generations: open in {opening:.0f} ms; the slowest plot pans in {worst:.0f} ms a frame")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("loads", nargs="*", default=list(LOADS))
    parser.add_argument("--seconds", type=float, default=10)
    parser.add_argument("--run", type=Path, help="a run file to open and pan, such as long_run's")
    options = parser.parse_args()
    QApplication([]).setStyle("Fusion")
    with tempfile.TemporaryDirectory() as folder:
        os.environ["XDG_DATA_HOME"] = folder
        window = MainWindow(QSettings(f"{folder}/window.ini", QSettings.Format.IniFormat))
        window.show()
        print(f"{'evolving flat out':22} under 33 ms  99% ms worst ms  of headless  pause ms")
        for name in options.loads:
            time_evolution(window, name, options.seconds)
        time_edits(window)
        time_explanations(window)
        time_large_genome(window)
        time_large_grid(window)
        if options.run:
            time_long_run(window, options.run)
        window.close()


if __name__ == "__main__":
    main()

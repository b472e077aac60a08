import json
import shutil
import signal
import subprocess
from pathlib import Path

import pytest

from quale_core.errors import QualeError
from quale_core.jit.threads import Crew
from quale_core.runs.experiment_file import load_experiment
from quale_core.runs.run import Run
from quale_core.runs.scoring import evaluate
from quale_core.runs.store.reader import RunReader
from quale_core.studies.conduct import run_study
from quale_core.studies.folder import Folder
from quale_core.studies.judging import perform
from quale_core.studies.results import Results
from quale_core.studies.study_file import load_study
from quale_core.studies.task import Task
from tests.cli.test_processes import QUALE, posix
from tests.studies.samples import SMALL, has_ended, rows_of, study, wait_for, workers_of

JUDGE = ["world.signal_mode=clearing", "world.aspects=[GR,RRG]", "fitness.idle=-0.2"]


def stamps(pattern):
    return {path: path.stat().st_mtime_ns for path in Path("out/runs").glob(pattern)}


def same_results(finished):
    return all(
        Path("out", name).read_bytes() == (finished / name).read_bytes() for name in ("results.csv", "curves.csv")
    )


def test_a_row_is_a_single_run_with_that_seed_and_its_champion_evaluated_under_the_judge(quale, finished):
    rows = rows_of(finished / "results.csv")
    assert [row["seed"] for row in rows] == ["1", "2", "3"] * 2
    for row in rows[0], rows[-1]:
        settings = f"--seed {row['seed']} --generations 60 --set neat.population=60 --set {row['condition']}"
        run = quale(f"run rail-001 {settings} --out a.quale --force --json").json
        quale("export a.quale --champion c.json --history h.csv --force")
        judged = quale(f"evaluate c.json --on rail-001 --json --set {' --set '.join(JUDGE)}").json
        assert row["first_best"] == rows_of("h.csv")[0]["best_fitness"]
        assert (float(row["best_fitness"]), int(row["evaluations"])) == (run["fitness"], run["evaluations"])
        assert (float(row["judged_fitness"]), float(row["judged_idle"])) == (judged["fitness"], judged["terms"]["idle"])


def test_the_goal_and_the_curve_follow_each_generations_best_under_the_judge(finished):
    stage, firsts = load_experiment("rail-001", JUDGE).whole_task, []
    for row in rows_of(finished / "results.csv")[3:]:
        with RunReader(finished / row["run"]) as run:
            scores = [evaluate(run.best(generation).genome, stage) for generation in range(60)]
        reached = [60 * (number + 1) for number, score in enumerate(scores) if score.terms["distance"] >= 0.2]
        assert row["goal_evaluations"] == "".join(map(str, reached[:1]))
        firsts.append((scores[4].fitness, bool(reached)))
    assert any(reached for _, reached in firsts)
    point = ["world.signal_mode=clearing", "judged fitness", "4"]
    [mean] = [row["mean"] for row in rows_of(finished / "curves.csv") if list(row.values())[:3] == point]
    assert float(mean) == pytest.approx(sum(fitness for fitness, _ in firsts) / 3)


def test_two_jobs_give_the_results_of_one_even_if_a_worker_is_killed(finished):
    killed = []

    def kill_one(results):
        if not killed and any(results.running.copy().values()):
            killed.append(workers_of()[0])
            killed[0].kill()

    assert not run_study(study(SMALL), Path("out"), jobs=2, watch=kill_one).failures
    assert killed and same_results(finished)
    assert not workers_of()


@posix
def test_a_study_that_is_interrupted_and_then_killed_repeats_no_finished_run(quale, finished):
    command, before = f"study {finished.parent / 'small.toml'} --out out --jobs 1", {}
    for how, code in (signal.SIGINT, 130), (signal.SIGKILL, -signal.SIGKILL):
        with subprocess.Popen([*QUALE, *command.split()], stderr=subprocess.PIPE, text=True) as process:
            wait_for(lambda before=before: stamps("*.json").keys() - before.keys())
            workers = workers_of(process.pid)
            for each in [process, *(workers if how == signal.SIGINT else [])]:
                each.send_signal(how)
            assert "Traceback" not in process.communicate()[1]
            assert process.returncode == code
        wait_for(lambda workers=workers: all(map(has_ended, workers)))
        assert before.items() <= stamps("*").items()
        done = {path.stem for path in stamps("*.json")}
        before = {path: stamp for path, stamp in stamps("*").items() if path.stem in done}
    assert 2 <= len(done) < 6
    assert quale(command).code == 0
    assert before.items() <= stamps("*").items()
    assert same_results(finished)


def test_a_run_that_was_cut_short_goes_on_to_the_same_outcome(finished):
    made, heard = study(SMALL), []
    task = Task.of(made, made.trials[0])
    with Run.start(made.conditions[0].experiment, Path("a.quale")) as run:
        for _ in range(25):
            run.step(Crew())
    assert perform(task, Path("a.quale"), Crew(), heard.append) == Folder(made, finished).outcomes()[made.trials[0]]
    assert heard == list(range(26, 61))
    with pytest.raises(QualeError, match="seed was changed outside the study"):
        perform(Task.of(made, made.trials[1]), Path("a.quale"), Crew(), print)
    with pytest.raises(QualeError, match="Install the same on both"):
        perform(task.model_copy(update={"version": "0.0"}), Path("a.quale"), Crew(), print)


def test_a_run_that_fails_is_reported_and_the_rest_finish(quale, finished):
    shutil.copytree(finished, "out")
    broken, *others = sorted(Path("out/runs").glob("*.quale"))
    broken.write_text("not a run")
    broken.with_suffix(".json").unlink()
    others[0].unlink()
    others[1].with_suffix(".json").write_text("{")
    result = quale("study out --out out --jobs 1")
    assert result.code == 1
    assert "world.signal_mode=static, seed 1, failed" in result.err
    rows = rows_of("out/results.csv")
    assert (rows[0]["judged_fitness"], "not a run file" in rows[0]["error"]) == ("", True)
    assert rows[1:] == rows_of(finished / "results.csv")[1:]
    assert "not a run file" in Path("out/report.html").read_text(encoding="utf-8")


def test_a_folder_of_another_study_or_of_the_users_own_files_is_left_as_it_is(quale, finished):
    shutil.copytree(finished, "out")
    Path("s.toml").write_text(SMALL.replace("-0.2", "-0.3"))
    before, result = stamps("*"), quale("study s.toml --out out")
    assert result.code == 2
    assert "belongs to another study, which differs in its judge" in result.err
    assert stamps("*") == before
    Path("results.csv").write_text("mine")
    assert "has a results.csv that is not this study's" in quale("study s.toml --out .").err
    assert "this is a file" in quale("study s.toml --out results.csv").err
    assert Path("results.csv").read_text() == "mine"


def test_results_from_before_a_setting_existed_still_belong_to_their_study(finished):
    shutil.copytree(finished, "out")
    manifest = json.loads(Path("out/study.json").read_text())
    del manifest["study"]["experiments"]["rail-001"]["world"]["sample"]
    manifest["fingerprint"]["conditions"] = "as it was then"
    Path("out/study.json").write_text(json.dumps(manifest))
    assert len(Results.read(Folder(study(SMALL), Path("out"))).outcomes) == 6


def test_a_folder_takes_one_study_at_a_time_and_starting_afresh_removes_only_results(quale, finished):
    shutil.copytree(finished, "out")
    Path("out/runs/mine.quale").touch()
    with Folder(load_study("rail-001"), Path("out")).claimed(afresh=True):
        assert "another process" in quale("study rail-001 --out out --force").err
    assert [path.name for path in Path("out/runs").iterdir()] == ["mine.quale"]
    assert not Path("out/report.html").exists()


def test_a_users_own_world_runs_in_a_study_but_not_from_its_results_without_trust(quale, monkeypatch):
    shutil.copytree(Path(__file__).parents[2] / "examples", "mine")
    Path("mine/s.toml").write_text('experiment = "parity.toml"\nseeds = 1\ngenerations = 3')
    assert quale("study mine/s.toml --out out --jobs 1").code == 0
    single = quale("run mine/parity.toml --generations 3 --json").json
    assert float(rows_of("out/results.csv")[0]["judged_fitness"]) == single["fitness"]
    monkeypatch.setattr("quale_core.worlds.own.trust._TRUSTED", set())
    assert "--trust" in quale("study out --out again").err
    assert quale("study out --out out --trust").code == 0

import re
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from quale_core.errors import QualeError
from quale_core.runs.experiment_file import load_experiment, parse_toml
from quale_core.studies.folder import Folder
from quale_core.studies.overrides import inline
from quale_core.studies.study_file import format_study, is_study, load_study, study_from, study_names
from tests.studies.samples import SMALL, study

RAIL = 'experiment = "rail-001"\n'


def test_a_sweep_is_every_combination_and_each_is_the_experiment_with_those_overrides():
    made = study(
        RAIL + 'seeds = 2\n[sweep]\n"world.signal_mode" = ["static", "clearing"]\nfitness.idle = [-0.05, -0.2]'
    )
    assert [(trial.condition.name, trial.seed) for trial in made.trials[1:3]] == [
        ("world.signal_mode=static, fitness.idle=-0.05", 2),
        ("world.signal_mode=static, fitness.idle=-0.2", 1),
    ]
    assert len(made.trials) == 8
    by_hand = load_experiment("rail-001", ["world.signal_mode=clearing", "fitness.idle=-0.2"])
    assert made.conditions[-1].experiment.table() == by_hand.table()


def test_the_judge_is_one_standard_whatever_the_conditions_change_except_what_it_keeps():
    made = study(
        RAIL + '[[condition]]\nname = "a"\nworld.sight = 5\nfitness.distance = 9\n'
        '[[condition]]\nname = "b"\nexperiment = "rail-002"\n'
        '[judge]\nkeep = ["world.throttle"]\n"fitness.idle" = -1'
    )
    one, other = (condition.judge for condition in made.conditions)
    assert one.differences(other) == ["world.throttle"]
    assert sorted(one.differences(load_experiment("rail-001"))) == ["fitness.idle", "seed"]
    assert len(made.groups) == 1


def test_conditions_with_experiments_of_their_own_are_compared_only_with_their_like():
    made = study('[sweep]\nexperiment = ["xor", "poles"]\nneat.population = [10, 20]')
    assert {name: len(group) for name, group in made.groups.items()} == {"xor": 2, "poles": 2}


def test_an_experiment_file_is_found_beside_the_study_and_not_in_the_current_folder():
    Path("far").mkdir()
    Path("far/s.toml").write_bytes(b'\xef\xbb\xbfExperiment = "e.toml"\r\nSEEDS = 2.0\r\n')
    Path("far/e.toml").write_text('generations = 7\nworld.kind = "table"')
    Path("e.toml").write_text('generations = 8\nworld.kind = "table"')
    made = load_study("far/s.toml")
    assert (made.conditions[0].experiment.general.generations, made.file.seeds) == (7, (1, 2))
    assert is_study(Path("far/s.toml"))
    assert not any(map(is_study, [Path("far/e.toml"), Path("far"), Path("missing.toml")]))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("seeds = 3", "experiment is missing"),
        ('experiment = "rail-01"', "Did you mean rail-001?"),
        (RAIL + "seed = 3", "Did you mean seeds?"),
        (RAIL + "seeds = 0", "seeds should be how many"),
        (RAIL + "seeds = [1, 1]", "seeds should all differ"),
        (RAIL + "seeds = 1e15", "limit of 100,000 runs"),
        (RAIL + "seeds = 60000\nsweep.world.sight = [1, 2]", "120,000 runs, and the limit is 100,000"),
        (RAIL + "[sweep]\n" + "".join(f"a{n} = [1, 2, 3]\n" for n in range(2000)), "conditions, and the limit"),
        (RAIL + "sweep.world.sight = 5", "world.sight should be a list"),
        (RAIL + "sweep.world.sihgt = [5]", "Did you mean world.sight?"),
        (RAIL + "sweep.world.sight = [5, 5]", "two conditions have this name"),
        (RAIL + "sweep.seed = [5]", "List the seeds"),
        (RAIL + "[[condition]]\nworld.sight = 5", "condition 1: name is missing"),
        (RAIL + 'sweep.world.sight = [5]\n[[condition]]\nname = "a"\nworld.sight = 5', "here and in the sweep"),
        (RAIL + '[[condition]]\nname = "a"\nexperiment = "xor"', "other sensors or outputs"),
        (RAIL + "judge.neat.population = 5", "judge: neat is not a setting"),
        (RAIL + "judge.seed = 2", "its scenarios are seen"),
        (RAIL + 'judge.keep = ["world.throtle"]', "Did you mean world.throttle?"),
        (RAIL + "goal.at_most.spad = 0", "Did you mean spads?"),
        (RAIL + 'walkers = {measure = "idle", against = "world.sight"}\nsweep.world.sight = [5]', "on a grid"),
        (RAIL + 'table = [{title = "t", by = "seed", measures = ["idel"]}]', "Did you mean idle?"),
        (
            'experiment = "grid-life"\ntable = [{title = "t", by = "condition", measures = ["food_alignment"]}]',
            "across",
        ),
        ('experiment = "grid-life"\ntable = [{title = "t", by = "seed", measures = ["food_alignment"]}]', "walker_"),
        ('world.kind = "rail"', "this is an experiment"),
    ],
    ids=lambda text: text[-30:],
)
def test_a_mistake_is_named_with_its_file_before_anything_is_written(quale, text, message):
    Path("s.toml").write_text(text)
    result = quale("study s.toml --out out")
    assert (result.code, result.out) == (2, "")
    assert result.err.startswith("quale: s.toml: ")
    assert message in result.err
    assert not Path("out").exists()


def test_a_file_past_the_size_limit_is_refused():
    with Path("s.toml").open("wb") as file:
        file.truncate(64 * 2**20 + 1)
    with pytest.raises(QualeError, match="64 MB"):
        load_study("s.toml")


@pytest.mark.parametrize("name", study_names())
def test_a_bundled_study_written_out_is_the_same_study(name):
    bundled = load_study(name)
    assert study(format_study(bundled)).fingerprint == bundled.fingerprint


def test_the_manuals_examples_make_one_study():
    page = (Path(__file__).parents[2] / "docs" / "studies.md").read_text(encoding="utf-8")
    made = study("\n".join(re.findall(r"```toml\n(.*?)```", page, re.DOTALL)))
    assert (len(made.trials), made.file.goal.name, len(made.file.table)) == (40, "a safe driver", 1)


def test_all_five_recommendations_are_judged_on_one_line_in_all_32_patterns():
    made = load_study("rail-002")
    assert {condition.world.settings.signal_mode for condition in made.conditions} == {"clearing"}
    assert {len(set(condition.judge.whole_task.world.settings.aspects)) for condition in made.conditions} == {32}
    assert made.conditions[-1].experiment.whole_task.fitness == load_experiment("rail-002").whole_task.fitness


@pytest.mark.parametrize(
    ("old", "new", "same"),
    [
        ("By generation", "Other title", True),
        ("seeds = 3", "seeds = [1, 2, 3]", True),
        ("seeds = 3", "seeds = 4", False),
        ("population = 60", "population = 61", False),
        ("-0.2", "-0.3", False),
        ("distance = 0.2", "distance = 0.3", False),
    ],
)
def test_a_study_is_another_only_if_its_results_would_be(old, new, same):
    assert (study(SMALL.replace(old, new)).fingerprint == study(SMALL).fingerprint) == same


@settings(max_examples=25)
@given(st.text(min_size=1, max_size=200) | st.sampled_from(["../../x", "CON", "a/b", "C:\\x", "."]))
def test_no_name_leads_out_of_the_folder_or_onto_another_run(name):
    made = study_from({"experiment": "or", "seeds": 1, "condition": [{"name": name}, {"name": name + "."}]})
    paths = {Folder(made, Path("out")).run_path(trial) for trial in made.trials}
    assert len(paths) == 2
    for path in paths:
        assert path.parent == Path("out/runs")
        assert path.stem.replace("-", "").isalnum() and path.name.isascii() and len(path.name) < 80


_PLAIN = st.integers(-99, 99) | st.floats(allow_nan=False) | st.text() | st.booleans()


@given(st.recursive(_PLAIN, lambda inner: st.lists(inner) | st.dictionaries(st.text(), inner), max_leaves=8))
def test_any_value_survives_being_written_on_one_line(value):
    assert parse_toml(f"value = {inline(value)}") == {"value": value}

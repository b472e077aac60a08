import tomllib
from pathlib import Path

import pytest

from quale_core.errors import QualeError
from quale_core.neat.settings import NeatSettings
from quale_core.runs.experiment import Experiment
from quale_core.runs.experiment_file import format_experiment, load_experiment
from quale_core.runs.presets import preset_names, preset_text
from quale_core.worlds.rail.settings import RailSettings
from tests.making import experiment

PHASED = """
[world]
kind = "rail"
sight = 500
[fitness]
distance = 1
idle = -0.4
[[phase]]
until = 20
world.signals = []
fitness.idle = 0
[[phase]]
until = 30
neat.population = 40
"""


def from_text(text, *overrides):
    Path("mine.toml").write_text(text, encoding="utf-8", newline="")
    return load_experiment("mine.toml", overrides)


def test_each_phase_overrides_the_base_until_its_generation():
    stages = [from_text(PHASED).stage_at(generation) for generation in (19, 20, 29, 30)]
    summary = [(len(s.world.settings.signals), s.fitness["idle"], s.neat.population) for s in stages]
    assert summary == [(0, 0, 150), (5, -0.4, 40), (5, -0.4, 40), (5, -0.4, 150)]
    assert {(s.world.settings.sight, s.fitness["distance"], s.fitness["spads"]) for s in stages} == {(500, 1, 0)}


def test_an_override_is_a_toml_value_or_a_bare_word():
    changed = from_text(PHASED, "world.signal_mode=static", "world.aspects=[rg, G]", "seed = 7", "World.Sight=1e2")
    world = changed.whole_task.world.settings
    assert (world.signal_mode, world.aspects, changed.general.seed, world.sight) == ("static", ("RG", "G"), 7, 100)


def test_a_file_as_windows_and_people_write_it_reads_like_a_clean_one():
    messy = "\ufeff" + PHASED.replace("[world]", "[World]").replace('"rail"', '"Rail"').replace("= 40", "= 40.0")
    assert from_text(messy.replace("idle", "Idle").replace("\n", "\r\n")).table() == from_text(PHASED).table()


@pytest.mark.parametrize(
    ("override", "complaint"),
    [
        ("neat.populaton=9", "mine.toml: neat.populaton is not a setting. Did you mean neat.population?"),
        ("generation=9", "Did you mean generations?"),
        ("fitness.idel=1", "Did you mean fitness.idle?"),
        ("world.kind=rial", "Did you mean rail?"),
        ("neat.population=100001", "neat.population should be less than or equal to 100000"),
        ("neat.population=1.5", "neat.population should be a valid integer"),
        ("world.ticks=10000001", "world.ticks should be less than or equal to 10000000"),
        ("world.sight=nan", "world.sight should be a finite number, but is NaN"),
        ("fitness.idle=inf", "fitness.idle should be a finite number"),
        ("world.throttle=analog", "'continuous' or 'binary'"),
        ("world.aspects=[RYG]", "world.aspects[0] should be made of the letters R"),
        ("world.signals=[9, 3]", "world.signals should go along the line in order, but 3 follows 9"),
        ("world.signals=5", "world.signals should be a list"),
        ("phase=[{until=5}, {until=5}]", "phase 2: until should be later"),
        ("phase=[{until=5, world={sihgt=1}}]", "phase 1: world.sihgt is not a setting"),
        ("sight", "should be a setting and its value"),
    ],
)
def test_a_wrong_setting_is_named_with_its_fix(override, complaint):
    with pytest.raises(QualeError) as caught:
        from_text(PHASED, override)
    assert complaint in str(caught.value)


def test_invalid_toml_is_placed_by_line():
    with pytest.raises(QualeError, match=r"mine\.toml: .*line 2"):
        from_text("seed = 1\nname = \n")


def test_a_combination_too_large_for_memory_is_refused():
    inputs, outputs = [f"in{index}" for index in range(2000)], [f"out{index}" for index in range(100)]
    with pytest.raises(QualeError, match="GB of memory"):
        experiment(
            "xor", world__inputs=inputs, world__outputs=outputs, world__rows=[[0] * 2100], neat__population=100_000
        )


@pytest.mark.parametrize("name", preset_names())
def test_a_preset_written_out_reads_back_the_same(name):
    preset = experiment(name, description='a "quoted"\nline')
    assert Experiment.from_table(tomllib.loads(format_experiment(preset))).table() == preset.table()


def test_rail_001_spells_out_every_setting():
    table = tomllib.loads(preset_text("rail-001"))
    assert table["neat"].keys() == NeatSettings.model_fields.keys()
    assert table["world"].keys() == RailSettings.model_fields.keys()

"""Users' worlds in the window."""

from pathlib import Path

from quale_core import evolve
from quale_core.worlds.own import trust
from quale_core.worlds.own.workers import dismiss_workers
from tests.gui.user import Button
from tests.own.writing import EXAMPLES, FUNCTION, WALK, workers, write_world


def test_a_world_is_evolved_drawn_stepped_back_and_given_other_options(user):
    user.open_file(EXAMPLES / "lander.toml")
    user.one_generation()
    view, pictures = user.docks.world.view, []
    view.setFocus()
    for key in ("Right", "Right", "Left"):
        user.press(key)
        user.settle()
        pictures.append(view.grab().toImage())
    assert user.bench.player.tick == 1
    assert pictures[0] == pictures[2] != pictures[1]
    assert "circle" in [shape.kind for shape in view.pictures.latest.shapes]

    form = user.docks.settings
    assert not form.pending and form.fields["world.file"].widget.isReadOnly()
    user.click_tab("World")
    user.type_into(form.fields["world.options"].widget, "{gravity = 1e6}")
    user.settle()
    assert user.bench.player.length == 1


def test_worlds_that_cannot_draw_show_their_signals_or_their_measures(here, user):
    blank = user.docks.world.view.grab().toImage()
    blank.fill(blank.pixelColor(0, 0))
    for source, length in ((FUNCTION, 0), (WALK.replace("3.0", "99"), 30)):
        user.open_file(write_world(source))
        assert user.bench.player.length == length
        assert user.docks.world.view.grab().toImage() != blank


def test_pause_and_close_end_a_hung_world(user):
    dismiss_workers()
    hang = "while Path('hang').exists(): Path('hung').touch()\n    return 1\nfrom pathlib import Path"
    user.open_file(write_world(FUNCTION, change=("return network([1, 0.5])[0]", hang)))
    user.one_generation()
    Path("hang").touch()
    for stop in (lambda: user.click_button(user.window.evolution.evolve), user.window.close):
        Path("hung").unlink(missing_ok=True)
        user.click_button(user.window.evolution.evolve)
        user.wait_until(Path("hung").exists)
        stop()
        user.wait_until(lambda: not user.bench.evolution.busy)
    assert not workers()
    assert len(user.bench.evolution.history) == 1


def test_a_run_asks_before_its_code_runs_and_reload_takes_up_an_edit(user, monkeypatch):
    world = 'sensors, outputs = ["a"], ["y"]\nopen("ran", "w").close()\ndef score(network): return {}'
    Path("flat.py").write_text(world.format(1))
    Path("flat.toml").write_text('generations = 2\n[world]\nkind = "python"\nfile = "flat.py"\n[fitness]\nscore = 1')
    evolve("flat.toml", out="flat.quale")
    dismiss_workers()
    Path("ran").unlink()
    monkeypatch.setattr(trust, "_TRUSTED", set())

    user.open_file("flat.quale", Button.No)
    assert not Path("ran").exists()
    user.open_file("flat.quale", Button.Yes)
    assert user.fitness == 1
    Path("flat.py").write_text(world.format(2))
    user.press("Ctrl+Shift+L")
    assert user.fitness == 2
    user.one_generation()
    assert (user.bench.evolution.last.champion.fitness, list(user.bench.evolution.history.marks())) == (2, [2])

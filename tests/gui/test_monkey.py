from tests.gui.monkey import Monkey


def test_random_actions_in_every_world_raise_nothing(user, capsys):
    """pytest-qt fails on an exception in the window. One in a worker leaves its traceback on the terminal."""
    monkey = Monkey(user.window, seed=1)
    monkey.play(["rail-002", "grid-life", "survival", "xor", "poles-blind"], actions=50)
    assert "Traceback" not in capsys.readouterr().err
    assert not [text for text in monkey.complaints if "went wrong" in text]

import pytest

from quale_core.studies.conduct import run_study
from quale_core.studies.study_file import load_study
from quale_gui.studies.figure import save_curves
from tests.cli.conftest import quale  # noqa: F401
from tests.studies.samples import SMALL


@pytest.fixture(scope="session")
def finished(tmp_path_factory, qapp):
    """The folder of the small study, done with one job. Its file is small.toml, beside the folder."""
    home = tmp_path_factory.mktemp("study")
    (home / "small.toml").write_text(SMALL)
    run_study(load_study(home / "small.toml"), home / "out", jobs=1, draw=save_curves)
    return home / "out"

import json
from typing import NamedTuple

import pytest

from quale_gui.main import main


class Result(NamedTuple):
    code: int
    out: str
    err: str

    @property
    def json(self):
        assert self.code == 0, self.err
        return json.loads(self.out)


@pytest.fixture
def quale(capsys, qapp):
    def call(command):
        with pytest.raises(SystemExit) as exit:
            main(command.split())
        return Result(exit.value.code, *capsys.readouterr())

    return call

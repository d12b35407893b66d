import shutil
from contextlib import closing
from pathlib import Path

import numpy as np
import pytest

from tryon.errors import InputError
from tryon.locations import MODELS
from tryon.session.library import loader
from tryon.session.library.loader import Loader
from window_driver import wait_for

PANTO = MODELS / "panto" / "panto.obj"


def test_it_outlives_a_bad_file_its_own_death_and_a_rest(tmp_path, monkeypatch):
    with closing(Loader()) as models:
        with pytest.raises(InputError, match="no such file"):
            models.load(tmp_path / "lost.obj").result()
        models._worker._process.kill()
        models._worker._process.wait()
        monkeypatch.setattr(loader, "IDLE_SECONDS", 0.01)
        assert models.load(PANTO).result().name == "Panto"
        wait_for(lambda: models._worker._process is None)


def test_a_failure_is_blamed_on_memory_only_if_it_was():
    faults = ("bytes(1 << 60)", "[][0]", "__import__('os')._exit(3)")
    with closing(Loader()) as models:
        call = models._worker.call
        models._worker.call = lambda function, model, *others: call(eval, model.name)
        causes = [models.load(Path(code)).exception().cause for code in faults]
    assert causes == [
        "there is too little memory to load it",
        "loading failed (IndexError: list index out of range)",
        "loading failed (exit status 3)",
    ]


def test_a_cached_model_needs_no_second_process_and_a_new_one_gets_it(tmp_path):
    copy = shutil.copytree(PANTO.parent, tmp_path / "panto") / PANTO.name
    with closing(Loader()) as models:
        first, again = (models.load(copy).result() for _ in range(2))
        assert models._worker._process is None
        assert (again.name, list(again.colourways)) == (first.name, list(first.colourways))
        assert np.array_equal(again.parts[0].surface.vertices, first.parts[0].surface.vertices)
        copy.write_bytes(copy.read_bytes() + f"# {tmp_path}\n".encode())
        assert models.load(copy).result().name == "Panto" and models._worker._process

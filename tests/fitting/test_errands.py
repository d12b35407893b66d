import threading

from tryon.fitting.errands import Errands


def test_a_file_that_the_system_refuses_is_reported_and_not_raised(tmp_path):
    woken, failures, results = threading.Event(), [], []
    errands = Errands(woken.set, failures.append)
    errands.run((tmp_path / "gone.obj").read_bytes, results.append)
    assert woken.wait(60) and errands.collect()
    assert not results and "gone.obj: cannot be used" in str(failures[0])

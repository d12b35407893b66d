import subprocess
import sys

import pytest

PROGRAM = """
import ctypes, signal, threading
from tryon.cli.running import new_app, run

app = new_app("", no_args_is_help=False)

@app.command()
def work():
    ctypes.CFUNCTYPE(None)(lambda: signal.raise_signal(signal.SIGTERM))()
    {then}

run(app)
"""


@pytest.mark.parametrize("then", ["while True: threading.Event().wait(0.01)", "raise RuntimeError"])
def test_an_interruption_inside_a_callback_from_c_still_stops_in_one_line(then):
    arguments = [sys.executable, "-c", PROGRAM.format(then=then)]
    result = subprocess.run(arguments, capture_output=True, text=True, timeout=60)
    assert (result.returncode, result.stderr) == (130, "Stopped. No file was left half-written.\n")

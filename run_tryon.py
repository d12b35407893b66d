"""Starts Try-on from a fresh clone: makes .venv on first use, installs into it, and runs `tryon`."""

import hashlib
import os
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent
ENVIRONMENT = ROOT / ".venv"
PYTHON = ENVIRONMENT / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
OLDEST_PYTHON = (3, 11)


def set_up() -> None:
    """Install when that has not been done, was interrupted, or no longer matches the project."""
    stamp = ENVIRONMENT / "tryon-installed"
    wanted = hashlib.sha256((ROOT / "pyproject.toml").read_bytes() + os.fsencode(ROOT)).hexdigest()
    if PYTHON.exists() and stamp.exists() and stamp.read_text() == wanted:
        return
    if sys.version_info < OLDEST_PYTHON:
        sys.exit(f"Try-on needs Python 3.11 or newer, and this is {sys.version.split()[0]}.")
    if not os.access(ENVIRONMENT if ENVIRONMENT.exists() else ROOT, os.W_OK):
        sys.exit(f"{ROOT}: the folder is read-only. Copy it elsewhere, or install it with pip.")
    print(
        f"Installing Try-on into {ENVIRONMENT}. This happens once, and takes a minute or two.",
        file=sys.stderr,
    )
    _step(
        [sys.executable, "-m", "venv", str(ENVIRONMENT)],
        "could not be made. On Debian or Ubuntu, run: sudo apt install python3-venv",
    )
    _step(
        [
            str(PYTHON),
            "-m",
            "pip",
            "install",
            "--quiet",
            "--disable-pip-version-check",
            "--editable",
            str(ROOT),
        ],
        "the installation failed. Check the network and the free disk space, then start again.",
    )
    stamp.write_text(wanted)


def launch(package: str, arguments: "list[str]") -> None:
    try:
        set_up()
        command = [str(PYTHON), "-m", package, *arguments]
        if os.name == "nt":  # There, exec would hand the prompt back before the program ends.
            sys.exit(subprocess.call(command))
        os.execv(PYTHON, command)
    except KeyboardInterrupt:
        sys.exit(130)


def _step(command: "list[str]", failure: str) -> None:
    if subprocess.call(command, stdout=sys.stderr) != 0:
        sys.exit(f"{ENVIRONMENT}: {failure}")


if __name__ == "__main__":
    launch("tryon", sys.argv[1:])

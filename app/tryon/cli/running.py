"""Runs a command line so that failures come out as one line and the agreed exit status."""

import logging
import os
import signal
import sys

import typer

from tryon.errors import TryonError

log = logging.getLogger("tryon")


def new_app(summary: str, no_args_is_help: bool = True) -> typer.Typer:
    return typer.Typer(
        help=summary,
        no_args_is_help=no_args_is_help,
        add_completion=False,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
        context_settings={"help_option_names": ["-h", "--help"]},
    )


def run(app: typer.Typer) -> None:
    handler = logging.StreamHandler()
    for package in ("tryon", "tryon_training"):
        logging.getLogger(package).addHandler(handler)
        logging.getLogger(package).setLevel(logging.INFO)
    # A polite kill then unwinds like Ctrl-C, which removes unfinished files.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    os.environ.setdefault("OPENCV_LOG_LEVEL", "SILENT")
    try:
        app()
    except TryonError as error:
        log.error("%s", error)
        sys.exit(1)

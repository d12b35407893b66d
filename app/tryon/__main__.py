"""Lets `python -m tryon` stand for the `tryon` command."""

from tryon.cli.main import main

main()

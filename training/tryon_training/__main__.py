"""Lets `python -m tryon_training` stand for the `tryon-train` command."""

from tryon_training.cli.main import main

main()

"""Placeholder, to be replaced."""


def evaluate() -> None:
    pass

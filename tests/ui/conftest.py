import pytest

from window_driver import virtual_display


@pytest.fixture(scope="module")
def display():
    with virtual_display() as name:
        yield name

import pytest

from window_driver import Driver, virtual_display


@pytest.fixture(scope="module")
def display():
    with virtual_display() as name:
        yield name


@pytest.fixture(scope="module")
def launch(display, tmp_path_factory):
    """Starting a window is dear, so a module's tests share one."""

    def launched(*arguments, before=""):
        return Driver(display, tmp_path_factory.mktemp("user"), *arguments, before=before)

    return launched

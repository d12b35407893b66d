from contextlib import contextmanager

import pytest

from window_driver import Driver, virtual_display


@pytest.fixture(scope="session")
def cache(tmp_path_factory):
    return tmp_path_factory.mktemp("cache")


@pytest.fixture(scope="session")
def launch(cache, tmp_path_factory):
    """Starting a window is dear, so a module's tests share one, and all share the loaded models."""

    @contextmanager
    def launched(*arguments, screen, **options):
        user = tmp_path_factory.mktemp("user")
        (user / "tryon").mkdir()
        (user / "tryon" / "cache").symlink_to(cache)
        with virtual_display(screen) as display, Driver(display, user, *arguments, **options) as window:
            yield window

    return launched

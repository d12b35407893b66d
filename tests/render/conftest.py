import pytest

from tryon.render.context import offscreen_context
from tryon.render.renderer import Renderer


# No wider than a module, so that no context is left current when other tests open windows.
@pytest.fixture(scope="module")
def module_renderer():
    with offscreen_context(), Renderer() as renderer:
        yield renderer


@pytest.fixture
def renderer(module_renderer):
    module_renderer.reset()
    return module_renderer

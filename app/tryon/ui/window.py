"""The window's loop. It sleeps until there is something new to show."""

import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager

from imgui_bundle import imgui

from tryon.session.activities import Review
from tryon.session.heap import give_back_free_memory, resume_collecting
from tryon.session.session import Session
from tryon.session.staff import Ending
from tryon.session.startup import Startup
from tryon.ui import bars
from tryon.ui.display import Display
from tryon.ui.keys import handle_keys
from tryon.ui.layout import HEADER_HEIGHT, Rect, lay_out, unit_for
from tryon.ui.pages.kiosk import watch_for_staff
from tryon.ui.pages.shop_brand import apply_colour
from tryon.ui.panel import all_pages, draw_panel
from tryon.ui.video_view import VideoView
from tryon.ui.view import View
from tryon.ui.widgets.controls import Widgets
from tryon.ui.widgets.painter import legible
from tryon.ui.widgets.screen import clear_page

_IDLE_SECONDS = 0.25
_ANIMATION_SECONDS = 1 / 30
_SETTLING_FRAMES = 3
"""ImGui shows the whole effect of a click only a frame or two later."""


class Window:
    def __init__(self, view: View) -> None:
        self.view = view
        self.frames_drawn = 0
        self._page = view.page
        self._frames_due = _SETTLING_FRAMES
        self._drawn_at = 0.0
        self._visits = 0
        self._spared = -1, 0.0
        self._business: object = None

    def step(self) -> None:
        """Waits a moment at most for something to happen, and draws if anything did."""
        view, session = self.view, self.view.session
        animated = bool(session.activity and session.activity.animated)
        restless = (self._frames_due > 0 or animated) and view.display.visible
        # While live frames are coming, they set the pace.
        flowing = session.inputs.moving and session.shown is session.inputs.live
        self._use_spare_time(flowing)
        next_frame = self._drawn_at + _ANIMATION_SECONDS * (1.5 if flowing else 1.0)
        acted, exposed = view.display.wait(next_frame - time.monotonic() if restless else _IDLE_SECONDS)
        view.browser.collect()
        now = time.monotonic()
        shown = session.shown
        changed = session.update(now)
        if changed and flowing and session.shown is shown:
            # The camera's next frame shows it soon enough, and would be held up by a drawing of its own.
            changed, self._frames_due = False, max(self._frames_due, 1)
        if acted:
            session.touched()
        if acted or exposed:
            self._frames_due = _SETTLING_FRAMES
        if session.visits != self._visits:
            self._visits = session.visits
            view.start_afresh()
        if acted or exposed or (view.display.visible and (changed or (restless and now >= next_frame))):
            self._drawn_at = now
            self._draw()
            self._tidy_up()

    def _use_spare_time(self, flowing: bool) -> None:
        """Once between two live frames, since a second job would make the next one late."""
        session, now = self.view.session, time.monotonic()
        index = session.inputs.live.raw.index if session.inputs.live else -1
        last_index, last_time = self._spared
        if not flowing or index != last_index or now > last_time + _IDLE_SECONDS:
            self._spared = index, now
            session.use_spare_time()

    def _tidy_up(self) -> None:
        """After a large photo, a recording, a saved video or a visit has been let go of."""
        session = self.view.session
        if not session.inputs.loaded:
            return
        resume_collecting()
        progress = session.saver.video_progress if session.saver else None
        saving = None if progress is None else round(progress * 8)
        business = (
            session.inputs.live and session.inputs.live.camera.width,
            type(session.activity),
            saving,
            session.visits,
        )
        if business != self._business:
            self._business = business
            give_back_free_memory()

    def _draw(self) -> None:
        view, session, io = self.view, self.view.session, imgui.get_io()
        view.display.begin_frame()
        apply_colour(view)
        width, height = max(io.display_size.x, 320), max(io.display_size.y, 240)
        scale = view.display.scale
        unit = unit_for(width / scale, height / scale, session.settings.current.larger_text) * scale
        with view.widgets.page(width, height, unit):
            view.unfinished = False
            watch_for_staff(view)
            key_held = handle_keys(view)
            self._draw_parts(width, height)
        view.display.set_title(f"{legible(session.selection.entry.name)} – Try-on")
        view.display.end_frame()
        self.frames_drawn += 1
        busy = key_held or view.unfinished
        self._frames_due = _SETTLING_FRAMES if busy else self._frames_due - 1

    def _draw_parts(self, width: float, height: float) -> None:
        view, page = self.view, self.view.page
        if page is not self._page and self._page.hidden:
            self._page.hidden()
        self._page = page
        clear_page()
        if page.whole_window:
            area = Rect(0, 0, width, height)
            header = area.take_top(HEADER_HEIGHT * view.widgets.unit) if page.header else None
            page.draw(view, area)
            if header:
                bars.draw_header(view, header)
            return
        paused, tools = view.session.paused, bars.tools_for(view)
        activity = None if paused else view.session.activity
        layout = lay_out(width, height, view.widgets.unit, len(tools), isinstance(activity, Review))
        view.video_view.draw(view.widgets, layout.video_view, view.session)
        draw_panel(view, layout.panel, page)
        if isinstance(activity, Review) and layout.timeline:
            bars.draw_timeline(view, layout.timeline, activity)
        if not paused:
            bars.draw_pair(view, layout.pair)
            bars.draw_tools(view.widgets, layout.tools, tools)
        bars.draw_header(view, layout.header)


@contextmanager
def open_window(startup: Startup) -> Iterator[Window]:
    """A bad source or pair is refused before anything appears on the screen.

    On the way out it raises any failure to save or erase that the user has had no time to read.
    """
    with closing(Display()) as display, ExitStack() as stack:
        session = Session(startup, display.wake)
        stack.enter_context(session.pipeline)
        stack.enter_context(closing(session))
        display.open(session.settings.current.window_size, session.open)
        display.full_screen = not session.policy.lets_leave or session.settings.current.full_screen
        view = View(
            session, Widgets(tooltips=session.policy.expects_keyboard), VideoView(), display, all_pages()
        )
        stack.enter_context(closing(view.browser))
        try:
            yield Window(view)
            session.finish()
        finally:
            session.change_settings(
                window_size=display.windowed_size,
                full_screen=display.full_screen,
                glasses=session.selection.choice,
            )
    if session.notices.unread_loss:
        raise session.notices.unread_loss


def run_window(startup: Startup, alive: Callable[[], None] = lambda: None) -> Ending:
    """`alive` is called at least a few times a second for as long as the window works."""
    with open_window(startup) as window:
        session = window.view.session
        while not session.ending:
            window.step()
            if window.view.display.closing and session.policy.lets_leave:
                session.end()
            if session.inputs.loaded:
                alive()
        return session.ending

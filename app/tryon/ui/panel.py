"""The panel beside or below the stage: its tabs, unless something that the user is doing needs it."""

from imgui_bundle import icons_fontawesome_6 as icons

from tryon.fitting.activities import Countdown, HoldingCard, Recorder
from tryon.fitting.card import CardMeasurement
from tryon.ui import theme
from tryon.ui.card_page import CardMarker, draw_instructions
from tryon.ui.countdown import draw_countdown
from tryon.ui.explainer import Explainer
from tryon.ui.fit_page import draw_fit_page
from tryon.ui.gallery import Gallery
from tryon.ui.keys import draw_keys_page
from tryon.ui.layout import Area
from tryon.ui.me_page import draw_me_page
from tryon.ui.settings_page import draw_settings_page
from tryon.ui.view import Page, View


class Panel:
    def __init__(self) -> None:
        self.gallery = Gallery()
        self._marker = CardMarker()
        self._explainer = Explainer()

    def draw(self, view: View, area: Area) -> None:
        """Also draws what its page puts on the stage."""
        room, activity, shown = view.room, view.room.activity, view.room.shown
        if not isinstance(activity, CardMeasurement):
            self._marker.release()
        if isinstance(activity, Countdown | Recorder):
            draw_countdown(view, area, activity)
        elif view.browser.showing:
            if picked := view.browser.draw(view.kit, _under_title(view, area, "Open")):
                room.open(picked)
        elif room.explaining:
            if shown and view.stage.crop:
                self._explainer.draw_overlay(view, shown)
            self._explainer.draw_page(view, _under_title(view, area, "How it works"))
        elif view.page is Page.KEYS:
            draw_keys_page(view, _under_title(view, area, "Keys"))
        elif isinstance(activity, HoldingCard):
            draw_instructions(view, _under_title(view, area, "Measure your PD"))
        elif isinstance(activity, CardMeasurement):
            self._marker.draw_handles(view, activity)
            self._marker.draw_page(view, _under_title(view, area, "Measure your PD"), activity)
        else:
            _draw_tabs(view, area.take_top(46 * view.kit.unit, 12 * view.kit.unit))
            pages = {Page.FIT: draw_fit_page, Page.ME: draw_me_page, Page.SETTINGS: draw_settings_page}
            pages.get(view.page, self.gallery.draw)(view, area)


def _under_title(view: View, area: Area, title: str) -> Area:
    kit = view.kit
    line = area.take_top(44 * kit.unit, 10 * kit.unit)
    if kit.button("close", line.take_right(line.height), icon=icons.ICON_FA_XMARK):
        view.go_back()
    kit.text(line, title, 26, bold=True)
    return area


def _draw_tabs(view: View, area: Area) -> None:
    kit, size = view.kit, theme.LARGE - 1
    widths = {page: kit.width_of(page.name.capitalize(), size, bold=True) for page in view.tabs}
    padding = (area.width - sum(widths.values())) / len(widths)
    kit.fill(area.inset(0).take_bottom(1), theme.LINE, 0)
    for page, width in widths.items():
        tab, title, current = area.take_left(width + padding), page.name.capitalize(), page is view.page
        if kit.touch(f"{title} tab", tab):
            view.turn_to(page)
        kit.text(tab, title, size, theme.ACCENT if current else theme.FAINT_INK, current, 0.5)
        if current:
            kit.fill(tab.take_bottom(3.5 * kit.unit), theme.ACCENT, 2)

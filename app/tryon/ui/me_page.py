"""The Me page: asking to be remembered, and to be forgotten."""

from imgui_bundle import icons_fontawesome_6 as icons

from tryon.fitting.remembering import Remembering
from tryon.ui import theme
from tryon.ui.layout import Area
from tryon.ui.view import View

_WHAT_IS_KEPT = (
    "It keeps your name, PD, fit, prescription, favourites and a texture summary of your face (no photo) "
    "on this computer. It is a convenience, not a lock."
)


def draw_me_page(view: View, area: Area) -> None:
    if remembering := view.room.remembering:
        with view.kit.scrolling("me", area) as column:
            _draw_own(view, column, remembering)
            _draw_others(view, column, remembering)


def _draw_own(view: View, column: Area, remembering: Remembering) -> None:
    kit, unit, status = view.kit, view.kit.unit, remembering.memory.status
    kit.heading(column, f"Hello, {status.wearer.name}" if status.wearer else "Remember me")
    kit.paragraph(column, "The mirror will know you next time, and offer your settings back.")
    kit.paragraph(column, _WHAT_IS_KEPT, theme.SMALL + 1, theme.FAINT_INK, gap=16)
    line = column.take_top(44 * unit, 10 * unit)
    if status.wearer:
        if kit.button("sign out", line.take_right(122 * unit, 8 * unit), "Sign out"):
            remembering.memory.sign_out()
        if kit.button("forget me", line, "Forget me", icons.ICON_FA_ERASER):
            remembering.forget(status.wearer)
    elif status.progress is not None:
        if kit.button("cancel remembering", line.take_right(100 * unit, 12 * unit), "Cancel"):
            remembering.memory.cancel()
        bar = line.centred(10 * unit)
        kit.fill(bar, theme.LINE, 5)
        kit.fill(bar.take_left(bar.width * status.progress), theme.ACCENT, 5)
    else:
        button = line.take_right(122 * unit, 8 * unit)
        name, entered = kit.field("name", line, view.typed.get("name", ""), "Your name", leaving_enters=False)
        view.typed["name"] = name
        if kit.button("remember", button, "Remember", style="primary", enabled=bool(name.strip())) or entered:
            remembering.remember(view.typed.pop("name"), view.room.selection)


def _draw_others(view: View, column: Area, remembering: Remembering) -> None:
    """Someone whom the camera no longer recognises must still be able to erase themselves."""
    kit, unit, status = view.kit, view.kit.unit, remembering.memory.status
    others = [wearer for wearer in status.everyone if not status.wearer or wearer.id != status.wearer.id]
    if others:
        kit.heading(column, "Remembered here")
    for wearer in others:
        line = column.take_top(40 * unit, 4 * unit)
        if kit.button(f"forget {wearer.id}", line.take_right(90 * unit, 8 * unit), "Forget"):
            remembering.forget(wearer)
        kit.text(line, wearer.name)

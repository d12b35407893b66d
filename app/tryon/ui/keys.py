"""The keys, and the page that lists them."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from imgui_bundle import imgui

from tryon.fitting.activities import HoldingCard
from tryon.fitting.card import CardMeasurement
from tryon.fitting.recording import Review
from tryon.ui import theme
from tryon.ui.layout import Area
from tryon.ui.view import Page, View

Key = imgui.Key

_SCRUB_SECONDS = 0.1
_NUDGES = {Key.left_arrow: (-1, 0), Key.right_arrow: (1, 0), Key.up_arrow: (0, -1), Key.down_arrow: (0, 1)}


@dataclass(frozen=True)
class Binding:
    label: str
    meaning: str
    actions: dict[imgui.Key, Callable[[View], None]]
    repeats: bool = False
    in_kiosk: bool = True


def _scrub(view: View, seconds: float) -> None:
    if isinstance(review := view.room.activity, Review):
        review.seek(review.time + seconds)


def _favour(view: View) -> None:
    view.room.selection.toggle_favourite(view.room.selection.choice.name)


BINDINGS = (
    Binding(
        "← →",
        "Other glasses",
        {
            Key.left_arrow: lambda v: v.room.selection.step(-1),
            Key.right_arrow: lambda v: v.room.selection.step(1),
        },
        repeats=True,
    ),
    Binding(
        "↑ ↓",
        "Other colour",
        {
            Key.up_arrow: lambda v: v.room.selection.step_colourway(-1),
            Key.down_arrow: lambda v: v.room.selection.step_colourway(1),
        },
    ),
    Binding("L", "Other lenses", {Key.l: lambda v: v.room.selection.step_lenses()}),
    Binding("F", "Favourite", {Key.f: _favour}),
    Binding("C", "Compare one more pair", {Key.c: View.compare}),
    Binding("Z", "Close-up", {Key.z: View.toggle_close_up}),
    Binding("R", "Record a head turn", {Key.r: View.toggle_recording}),
    Binding("Space", "Play or pause", {Key.space: View.toggle_playing}),
    Binding(
        ",  .",
        "Step through a recording",
        {Key.comma: lambda v: _scrub(v, -_SCRUB_SECONDS), Key.period: lambda v: _scrub(v, _SCRUB_SECONDS)},
        repeats=True,
    ),
    Binding("S", "Save a photo or a sheet", {Key.s: View.save_picture}, in_kiosk=False),
    Binding("V", "Save the recording", {Key.v: View.save_video}, in_kiosk=False),
    Binding("O", "Open a file", {Key.o: View.open_file}, in_kiosk=False),
    Binding(
        "1 – 4",
        "Turn the page",
        {
            Key._1: lambda v: v.turn_to(Page.GLASSES),
            Key._2: lambda v: v.turn_to(Page.FIT),
            Key._3: lambda v: v.turn_to(Page.ME),
            Key._4: lambda v: v.turn_to(Page.SETTINGS),
        },
    ),
    Binding("M", "Mirror the camera", {Key.m: View.toggle_mirror}, in_kiosk=False),
    Binding("H", "How it works", {Key.h: View.toggle_explaining}),
    Binding("F1", "These keys", {Key.f1: View.toggle_keys}),
    Binding("F11", "Full screen", {Key.f11: View.toggle_full_screen}, in_kiosk=False),
    Binding(
        "Y  N",
        "Answer a message",
        {Key.y: lambda v: v.room.answer(True), Key.n: lambda v: v.room.answer(False)},
    ),
    Binding("Tab", "Next control; Enter presses it", {}),
    Binding("Esc", "Back", {Key.escape: View.go_back}),
    Binding("Q", "Quit", {Key.q: lambda v: v.display.quit()}),
)

_FOCUS_KEYS = {*_NUDGES, Key.space}
_ACTIONS = [(key, action, binding.repeats) for binding in BINDINGS for key, action in binding.actions.items()]


def handle_keys(view: View) -> bool:
    """Returns whether a key is held, whose repeats need frames to be drawn."""
    io, walking = imgui.get_io(), imgui.ConfigFlags_.nav_enable_keyboard
    # The arrows swap glasses, except after Tab, when they move between the controls until Esc or a click.
    if imgui.is_key_pressed(Key.tab):
        io.config_flags |= walking
    elif io.config_flags & walking and (imgui.is_key_pressed(Key.escape) or imgui.is_mouse_clicked(0)):
        io.config_flags &= ~walking
        imgui.set_nav_cursor_visible(False)
        return False
    if io.want_text_input or imgui.is_popup_open("", imgui.PopupFlags_.any_popup):
        return False
    taken = _FOCUS_KEYS if io.config_flags & walking or _card_keys(view) else ()
    held = False
    for key, action, repeats in _ACTIONS:
        if imgui.is_key_down(key):
            held = True
            plain = key == Key.q or not (io.key_ctrl or io.key_alt or io.key_super)
            if plain and key not in taken and imgui.is_key_pressed(key, repeats):
                action(view)
    return held


def _card_keys(view: View) -> bool:
    """Whether the measurement has the arrows and Space."""
    room, activity = view.room, view.room.activity
    if isinstance(activity, HoldingCard) and imgui.is_key_pressed(Key.space, False):
        room.freeze()
    if not isinstance(activity, CardMeasurement) or view.stage.crop is None:
        return isinstance(activity, HoldingCard)
    crop, reach = view.stage.crop, 10 if imgui.get_io().key_shift else 1
    for key, direction in _NUDGES.items():
        if imgui.is_key_pressed(key):
            place = crop.to_view(activity.marks[activity.selected]) + reach * np.array(direction)
            activity.move(activity.selected, crop.to_frame(place))
    if imgui.is_key_pressed(Key.space, False):
        activity.selected = (activity.selected + 1) % len(activity.marks)
    if imgui.is_key_pressed(Key.enter, False):
        room.accept_card()
    return True


def draw_keys_page(view: View, area: Area) -> None:
    kit, unit = view.kit, view.kit.unit
    with kit.scrolling("keys", area) as column:
        bindings = [binding for binding in BINDINGS if binding.in_kiosk or not view.room.kiosk]
        across = 2 if area.width > 600 * unit else 1
        for first in range(0, len(bindings), across):
            line = column.take_top(28 * unit, 4 * unit)
            for cell, binding in zip(line.columns(across), bindings[first:], strict=False):
                cap = cell.take_left(64 * unit, 12 * unit)
                kit.fill(cap, theme.WHITE, 6)
                kit.text(cap, binding.label, theme.SMALL, bold=True, align=0.5)
                kit.text(cell, binding.meaning, theme.BODY - 1)

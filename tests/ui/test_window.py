"""The bare command, as a newcomer with no camera meets it."""

import json

import numpy as np

from window_driver import Driver


def around_eyes(window):
    """The part of the screen that the glasses are on."""
    (left, y), (right, _) = sorted(window.ask("view.stage.places(room.shown.faces[0].pupils)"))
    span = right - left
    return window.screenshot()[
        int(y - span / 2) : int(y + span / 2), int(left - span / 2) : int(right + span / 2)
    ]


def differ(before, after):
    return (np.abs(before.astype(int) - after).max(axis=2) > 40).mean() > 0.01


def test_keys_and_the_menu_swap_glasses_on_the_demo_portrait(display, tmp_path):
    with Driver(display, tmp_path) as window:
        window.until("room.shown and settled()")
        assert "No camera" in window.ask("room.message.text")
        assert not window.ask("room.mirrored")
        names, first = window.ask("selection.listed()"), window.ask("selection.choice.name")
        in_first = around_eyes(window)

        window.press("Right")
        second = names[names.index(first) + 1]
        window.until(f"selection.look(0).glasses.name == {second!r}")
        assert window.title().startswith(second)
        assert differ(in_first, around_eyes(window))

        window.click(f"pair {names.index(first)}")
        assert window.title().startswith(first)
        assert not differ(in_first, around_eyes(window))

        window.press("Left")
        window.resize(900, 640)
        assert window.quit() == (0, "")
    stored = json.loads((tmp_path / "tryon" / "settings.json").read_text())
    assert (stored["glasses"], stored["window_size"]) == (names[names.index(first) - 1], [900, 640])

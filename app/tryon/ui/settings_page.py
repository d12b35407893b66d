"""The Settings page: the camera and the window."""

from imgui_bundle import icons_fontawesome_6 as icons

from tryon.fitting.inputs import RESOLUTIONS
from tryon.media.camera import CameraSource
from tryon.ui import theme
from tryon.ui.layout import Area
from tryon.ui.view import View

_ROTATIONS = (0, 90, 180, 270)


def draw_settings_page(view: View, area: Area) -> None:
    kit, room, unit = view.kit, view.room, view.kit.unit
    stored = room.settings.current
    with kit.scrolling("settings", area) as column:
        _draw_cameras(view, column)
        kit.text(column.take_top(30 * unit), "Resolution")
        labels = [f"{height}p" for _, height in RESOLUTIONS]
        current = RESOLUTIONS.index(stored.resolution) if stored.resolution in RESOLUTIONS else None
        if (n := kit.choose("resolution", column.take_top(42 * unit, 6 * unit), labels, current)) is not None:
            room.inputs.set_resolution(RESOLUTIONS[n])
        kit.text(column.take_top(30 * unit), "Rotation")
        labels, current = [f"{degrees}°" for degrees in _ROTATIONS], _ROTATIONS.index(stored.rotation)
        if (n := kit.choose("rotation", column.take_top(42 * unit, 8 * unit), labels, current)) is not None:
            room.inputs.set_rotation(_ROTATIONS[n])
        if kit.switch("mirror", column.take_top(44 * unit, 8 * unit), "Mirror the camera", stored.mirror):
            view.toggle_mirror()
        kit.heading(column, "Window")
        if kit.switch("larger text", column.take_top(44 * unit), "Larger text", stored.larger_text):
            room.change_settings(larger_text=not stored.larger_text)
        if kit.switch(
            "full screen switch", column.take_top(44 * unit), "Full screen", view.display.full_screen
        ):
            view.toggle_full_screen()


def _draw_cameras(view: View, column: Area) -> None:
    kit, inputs, unit = view.kit, view.room.inputs, view.kit.unit
    refresh = column.inset(0).take_top(38 * unit).take_right(44 * unit)
    kit.heading(column, "Camera")
    if kit.button("look again", refresh, icon=icons.ICON_FA_ROTATE, style="quiet"):
        inputs.look_for_cameras()
    kit.tooltip("Look for cameras again")
    source = inputs.source
    for n, camera in enumerate(inputs.cameras):
        in_use = isinstance(source, CameraSource) and source.name == camera.name
        if kit.row(
            f"camera {n}", column.take_top(42 * unit, 2 * unit), camera.name, icons.ICON_FA_VIDEO, in_use
        ):
            inputs.show_camera(camera.name)
    if not inputs.cameras:
        kit.paragraph(column, "None was found. “tryon doctor” can say why.", colour=theme.FAINT_INK)
    elif inputs.from_camera and inputs.live:
        camera_size = inputs.live.camera
        kit.paragraph(
            column, f"It gives {camera_size.width} × {camera_size.height}.", theme.SMALL, theme.FAINT_INK, 4
        )

"""What every part of the window is handed, and the commands that both keys and buttons give."""

from dataclasses import dataclass, field
from enum import Enum, auto

from tryon.fitting.activities import Countdown, Recorder, is_measuring
from tryon.fitting.recording import Review
from tryon.fitting.room import Room
from tryon.fitting.selection import MAX_COMPARED
from tryon.ui.browser import Browser
from tryon.ui.display import Display
from tryon.ui.kit import Kit
from tryon.ui.stage import Stage


class Page(Enum):
    GLASSES = auto()
    FIT = auto()
    ME = auto()
    SETTINGS = auto()
    KEYS = auto()


@dataclass
class View:
    room: Room
    kit: Kit
    stage: Stage
    display: Display
    browser: Browser = field(default_factory=Browser)
    page: Page = Page.GLASSES
    typed: dict[str, str] = field(default_factory=dict)
    """What is in the text fields."""

    @property
    def tabs(self) -> tuple[Page, ...]:
        return (
            (Page.GLASSES, Page.FIT) if self.room.kiosk else (Page.GLASSES, Page.FIT, Page.ME, Page.SETTINGS)
        )

    @property
    def can_save(self) -> bool:
        """Not while measuring: the picture has a bank card in it."""
        selection = self.room.selection
        loaded = all(selection.shelf.glasses(selection.model(choice)) for choice in selection.choices)
        drawn = loaded and len(self.stage.pictures) == len(selection.choices)
        return drawn and not (self.room.kiosk or is_measuring(self.room.activity))

    def turn_to(self, page: Page) -> None:
        if page not in (*self.tabs, Page.KEYS):
            return
        if page is Page.SETTINGS:
            self.room.inputs.look_for_cameras()
        self.page = page
        self.room.explaining = False
        self.browser.close()

    def toggle_keys(self) -> None:
        self.turn_to(Page.GLASSES if self.page is Page.KEYS else Page.KEYS)

    def toggle_explaining(self) -> None:
        self.room.explaining = not self.room.explaining

    def toggle_close_up(self) -> None:
        self.room.close_up = not self.room.close_up

    def toggle_full_screen(self) -> None:
        if not self.room.kiosk:
            self.display.full_screen = not self.display.full_screen

    def toggle_mirror(self) -> None:
        self.room.change_settings(mirror=not self.room.settings.current.mirror)

    def toggle_playing(self) -> None:
        room = self.room
        if isinstance(room.activity, Review):
            room.activity.playing = not room.activity.playing
        else:
            room.inputs.paused = not room.inputs.paused

    def toggle_recording(self) -> None:
        if isinstance(self.room.activity, Countdown | Recorder):
            self.room.back_to_mirror()
        else:
            self.room.record()

    def compare(self) -> None:
        """One more pair each time, and back to a single one after the fourth."""
        selection = self.room.selection
        if len(selection.choices) < MAX_COMPARED:
            selection.compare_another()
        else:
            selection.stop_comparing()

    def save_picture(self) -> None:
        room = self.room
        if room.saver and room.shown and self.can_save:
            room.saver.save_picture(room.shown, self.stage.pictures, room.selection)

    def save_video(self) -> None:
        room = self.room
        if room.saver and isinstance(room.activity, Review):
            room.activity.playing = False
            room.saver.save_video(room.activity.recording, room.selection)

    def open_file(self) -> None:
        if not self.room.kiosk:
            self.browser.open()

    def go_back(self) -> None:
        """Leaves the innermost thing that the user is in."""
        room = self.room
        if self.browser.showing or room.explaining or self.page is Page.KEYS:
            self.turn_to(Page.GLASSES if self.page is Page.KEYS else self.page)
        elif room.activity:
            room.back_to_mirror()
        elif len(room.selection.choices) > 1:
            room.selection.stop_comparing()
        elif self.display.full_screen:
            self.toggle_full_screen()

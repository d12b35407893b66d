"""The fitting room's state, and every action that the window offers."""

import math
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from tryon.errors import InputError, TryonError
from tryon.fitting import kiosk
from tryon.fitting.activities import COUNTDOWN_SECONDS, Activity, Countdown, HoldingCard, Recorder
from tryon.fitting.card import CardMeasurement
from tryon.fitting.errands import Errands
from tryon.fitting.inputs import Inputs
from tryon.fitting.messages import WELCOME, Hints, Message, Notices, Tone
from tryon.fitting.opening import Opening
from tryon.fitting.recording import Review
from tryon.fitting.saving import Saver
from tryon.fitting.selection import Selection
from tryon.fitting.shelf import Shelf
from tryon.fitting.verdict import FaceSize
from tryon.glasses.catalogue import Entry, find_entry
from tryon.glasses.formats import MODEL_SUFFIXES
from tryon.glasses.model import Glasses
from tryon.media.camera import SLOW
from tryon.media.kinds import PHOTO_SUFFIXES, VIDEO_SUFFIXES
from tryon.tracking.face import TrackedFrame
from tryon.tracking.options import PD_RANGE_MM, KnownPd

OPENED_SUFFIXES = (*MODEL_SUFFIXES, *PHOTO_SUFFIXES, *VIDEO_SUFFIXES)


class Room:
    """One thread uses it, calling `update` each time `wake` is called and a few times a second."""

    def __init__(self, opening: Opening, wake: Callable[[], None]) -> None:
        launch = opening.launch
        self.kiosk = launch.kiosk
        self.settings = opening.settings
        self.notices = Notices()
        self._workshop = opening.workshop
        self._errands = Errands(wake, self.notices.complain)
        self.inputs = Inputs(launch, self.settings, self._errands, wake)
        self.shelf = Shelf(opening.catalogue, self._workshop, self._errands)
        self.saver = None if self.kiosk else Saver(self._workshop, self._errands, self.notices)
        """None in a shop, whose disk no customer's face may reach."""
        self.now = 0.0
        self.live: TrackedFrame | None = None
        self.in_view: list[str] = []
        """The pairs that the gallery shows, which are made ready first."""
        self.visits = 0
        """Goes up each time the room is cleared for a new customer."""
        self._visit = kiosk.Visit()
        self._hints = Hints()
        self._reported: TryonError | None = None
        self._last_seen: object = None
        self._dismissed: str | None = None
        self._first_pair = opening.entry.name
        self._clear()
        self.pd = launch.tracking.pd
        try:
            self._wear_new(opening.entry, opening.glasses.result())
        except TryonError:
            if launch.glasses:
                self.inputs.close()
                raise
        self._first_pair = self.selection.choice.name

    @property
    def shown(self) -> TrackedFrame | None:
        if isinstance(self.activity, Review):
            return self.activity.shown(self.pd)
        return self.activity.tracked if isinstance(self.activity, CardMeasurement) else self.live

    @property
    def mirrored(self) -> bool:
        return self.settings.current.mirror and self.inputs.from_camera(self.shown)

    @property
    def moving(self) -> bool:
        return self.live is not None and not self.live.frame.still

    @property
    def flowing(self) -> bool:
        """Whether new frames are on their way to the screen, each of which will call `wake`."""
        return (
            self.moving and not self.inputs.paused and not isinstance(self.activity, Review | CardMeasurement)
        )

    @property
    def animated(self) -> bool:
        """Whether the picture changes with time alone."""
        playing = isinstance(self.activity, Review) and self.activity.playing
        return playing or isinstance(self.activity, Countdown | Recorder)

    @property
    def message(self) -> Message | None:
        left = self._visit.seconds_left(self.now) if self.kiosk else None
        if left is not None and left < kiosk.WARNING_SECONDS:
            return Message(f"Still there? Your choices will be cleared in {math.ceil(left)} s.")
        if notice := self.notices.current(self.now):
            return notice
        if (trouble := self.inputs.source.trouble) and trouble != self._dismissed:
            # It may be put away only while there is still something to look at.
            mild = self.live is not None and (not self.moving or trouble == SLOW)
            return Message(trouble, Tone.HINT if mild else Tone.TROUBLE, dismissible=mild)
        if not self.welcomed and self.inputs.from_camera(self.live):
            return Message(WELCOME, dismissible=True)
        hint = self._hints.current if self.shown is self.live else None
        return Message(hint) if hint else None

    def update(self, now: float) -> bool:
        """Takes in what has happened, and says whether anything looks different for it."""
        elapsed, self.now = now - self.now, now
        finished = self._errands.collect()
        self.inputs.feed.adjust(self.pd, self.explaining)
        if tracked := self.inputs.feed.take():
            self._take_in(tracked)
        self._carry_on(elapsed)
        if self.kiosk and self._visit.just_ended(now):
            self.start_again()
        self._tend_shelf()
        self._keep_settings()
        seen = (self.message, self.shelf.revision, self.visits, self.shown, self.activity)
        changed, self._last_seen = seen != self._last_seen, seen
        return changed or finished

    def dismiss_message(self) -> None:
        text = self.message and self.message.text
        if text == WELCOME:
            self.welcomed = True
        elif text == self.inputs.source.trouble:
            self._dismissed = text
        self.notices.dismiss()

    def touched(self) -> None:
        self._visit.sign_of_life(self.now)

    def open(self, path: Path) -> None:
        """A model is put on, and a photo or a video replaces the camera."""
        if self.kiosk:
            return
        if path.suffix.lower() in MODEL_SUFFIXES:
            self.notices.say(f"Loading {path.name}…", Tone.HINT)
            self._errands.run(partial(self._load_guest, path), lambda loaded: self._wear_new(*loaded))
        elif path.suffix.lower() in OPENED_SUFFIXES:
            self.back_to_mirror()
            self.inputs.show_file(path)
        else:
            remedy = "Open a photo, a video, or a model in OBJ, VRML or glTF."
            self.notices.complain(InputError(path, "this kind of file cannot be used", remedy))

    def type_pd(self, text: str) -> None:
        """Nothing typed goes back to the estimate."""
        try:
            mm = float(text.replace(",", ".")) if text.strip() else None
        except ValueError:
            mm = math.nan
        if mm is None or PD_RANGE_MM[0] <= mm <= PD_RANGE_MM[1]:
            self.pd = None if mm is None else KnownPd(mm)
        else:
            low, high = PD_RANGE_MM
            self.notices.say(f"Give the PD of both eyes together, from {low:g} to {high:g} mm.", Tone.TROUBLE)

    def record(self) -> None:
        if self.moving:
            self.inputs.paused = False
            self.activity = Countdown("record", self.now + COUNTDOWN_SECONDS)

    def measure_with_card(self) -> None:
        self.selection.stop_comparing()
        self.activity = HoldingCard()

    def freeze(self) -> None:
        wait = COUNTDOWN_SECONDS if self.inputs.from_camera(self.live) else 0.0
        self.activity = Countdown("card", self.now + wait)

    def accept_card(self) -> None:
        reading = self.activity.reading if isinstance(self.activity, CardMeasurement) else None
        if reading and not reading.objection:
            self.pd, self.activity = reading.pd, None

    def back_to_mirror(self) -> None:
        self.activity = None

    def start_again(self) -> None:
        """Forgets the customer: their recording, their PD and their choices."""
        self._clear()
        self.notices.dismiss()
        self.inputs.feed.forget_faces()
        self.visits += 1

    def change_settings(self, **changes: Any) -> None:
        if not self.kiosk:
            self.settings.change(**changes)

    def close(self) -> None:
        self.inputs.close()
        if self.saver:
            self.saver.finish()

    def _clear(self) -> None:
        stored = self.settings.current
        self.selection = Selection(self.shelf, self._first_pair, () if self.kiosk else stored.favourites)
        self.pd: KnownPd | None = None
        self.activity: Activity = None
        self.explaining = False
        self.close_up = False
        self.welcomed = stored.welcomed and not self.kiosk

    def _take_in(self, tracked: TrackedFrame) -> None:
        self.live = tracked
        from_camera = self.inputs.from_camera(tracked)
        self._hints.watch(tracked, from_camera, self.now)
        if tracked.faces:
            if from_camera:
                self.touched()
            size, known = FaceSize.of(tracked.faces[0]), self.selection.face
            if known is None or tracked.frame.still or not size.resembles(known):
                self.selection.face = size
        elif tracked.frame.still:
            self.selection.face = None
        if isinstance(self.activity, Recorder):
            self.activity.recording.add(tracked, self.now - self.activity.began)

    def _carry_on(self, elapsed: float) -> None:
        match self.activity:
            case Countdown("record", ends) if self.now >= ends:
                self.activity = Recorder(self.now)
            case Countdown("card", ends) if self.now >= ends:
                if self.live and self.live.faces:
                    self.activity = CardMeasurement(self.live)
                else:
                    self.activity = HoldingCard()
                    self.notices.say("No face was found. Keep the card above your brows.", Tone.TROUBLE)
            case Recorder(_, recording) as recorder if recorder.progress(self.now) >= 1:
                self.activity = Review(recording) if len(recording) > 1 else None
                if not self.activity:
                    self.notices.say("Nothing was recorded: no pictures came.", Tone.TROUBLE)
            case Review() as review:
                review.advance(elapsed)

    def _tend_shelf(self) -> None:
        selection = self.selection
        worn = [selection.model(choice) for choice in selection.choices]
        self.shelf.watch((choice.name for choice in selection.choices), self.now)
        self.shelf.work(worn, selection.likely_next(), self.in_view)
        failure = self.shelf.failures.get(worn[selection.active])
        if failure and failure is not self._reported:
            self.notices.complain(failure)
        self._reported = failure

    def _keep_settings(self) -> None:
        self.change_settings(favourites=tuple(sorted(self.selection.favourites)), welcomed=self.welcomed)
        if self.settings.problem:
            self.notices.say(self.settings.problem, Tone.TROUBLE)
            self.settings.problem = None

    def _load_guest(self, path: Path) -> tuple[Entry, Glasses]:
        entry = find_entry(str(path.absolute()))
        return entry, self._workshop.submit("load", entry.path).result()

    def _wear_new(self, entry: Entry, glasses: Glasses) -> None:
        self.selection.wear(self.shelf.add(entry, glasses).name)
        self.notices.dismiss()
        if glasses.warnings:
            self.notices.say(f"{entry.name}: {glasses.warnings[0]}", Tone.TROUBLE)

"""Finds the faces in each frame, follows them, and gives each a lasting id."""

from dataclasses import dataclass, replace

from tryon.detection.finder import FaceFinder
from tryon.detection.layout import FACE_SPANS, face_around
from tryon.detection.result import Box, Detection, is_same_place, overlap
from tryon.detection.scan.multiscale import warm_up
from tryon.geometry.camera import Camera
from tryon.locations import ASSETS
from tryon.media.frame import Frame
from tryon.tracking.cascade.method import CascadeMethod
from tryon.tracking.face import Face, TrackedFrame
from tryon.tracking.following import Follower, Method, Stopwatch
from tryon.tracking.landmarks.method import LandmarkMethod
from tryon.tracking.options import KnownSize, TrackerKind, TrackingOptions
from tryon.tracking.search import SearchScheduler, search_near, search_photo, with_eyes
from tryon.tracking.size.pupil_distance import AVERAGE_PD
from tryon.tracking.wearer import Candidate, WearerRule

MOST_FACES_IN_VIDEO = 4

_SECONDS_TO_WAIT_FOR_A_RETURN = 0.7
_MOST_CANDIDATES_A_FRAME = 4
_MOST_REFUSALS_A_SWEEP = 40
_SAME_FACE_OVERLAP = 0.5
_PORTRAIT_DISTANCE_MM = 900.0


@dataclass
class _Track:
    id: int
    follower: Follower
    seen_at: float
    present: bool = True
    wears_glasses: bool = False


class Tracker:
    """Give it frames in order. A photo (`Frame.still`) stands alone, and going back in time starts afresh."""

    def __init__(self, finder: FaceFinder, method: Method, options: TrackingOptions) -> None:
        self.known = KnownSize(options.pd, options.age)
        """It applies to the wearer alone."""
        self.field_of_view = options.field_of_view
        self.explain = False
        """Runs the cascades on every frame, for a display of how it works."""
        self._finder, self._method = finder, method
        self._scheduler = SearchScheduler(finder, method.video_search, method.video_profile_search)
        self.reset()

    def reset(self) -> None:
        self.clip = object()
        """The same object for as long as the frames go on unbroken."""
        self._tracks: list[_Track] = []
        self._next_id = 0
        self._wearer = WearerRule()
        self._camera: Camera | None = None
        self._time, self._index = 0.0, 0
        self._scheduler.reset()

    def track(self, frame: Frame) -> TrackedFrame:
        watch = Stopwatch()
        camera = self._camera_for(frame)
        if frame.still or camera != self._camera or frame.time < self._time or frame.index < self._index:
            self.reset()
        if frame.still:
            self._search_photo(frame, camera, watch)
            if not (self.field_of_view or frame.focal_px):
                camera = _at_portrait_distance(camera, [track.follower.box for track in self._tracks])
        else:
            self._camera, self._time, self._index = camera, frame.time, frame.index
            self._follow(frame, camera, watch)
            self._search_video(frame, camera, watch)
        wearer = self._wearer.choose(
            {t.id: Candidate(t.follower.box, t.follower.faces_camera) for t in self._present()},
            frame.time,
            camera,
        )
        faces = [self._face(track, camera, track.id == wearer) for track in self._present()]
        if self.explain:
            faces = [self._explained(face, frame, watch) for face in faces]
        faces.sort(key=lambda face: -face.box[2] * face.box[3])
        return TrackedFrame(frame, camera, tuple(faces), watch.stage_ms)

    def note_own_glasses(self, tracked: TrackedFrame, worn: bool) -> TrackedFrame:
        """Records whether the wearer of the last tracked frame has their own glasses on.

        A lens scales the iris, so a photo is sized again. In video it counts from the next frame.
        """
        wearer = tracked.wearer
        track = next((track for track in self._tracks if wearer and track.id == wearer.id), None)
        if track is None or track.wears_glasses == worn:
            return tracked
        track.wears_glasses = worn
        if not tracked.frame.still:
            return tracked
        resized = self._face(track, tracked.camera, is_wearer=True)
        return replace(tracked, faces=tuple(resized if face is wearer else face for face in tracked.faces))

    def _face(self, track: _Track, camera: Camera, is_wearer: bool) -> Face:
        if not is_wearer:
            return track.follower.face(track.id, camera, KnownSize())
        known = replace(self.known, wears_glasses=track.wears_glasses)
        return replace(track.follower.face(track.id, camera, known), wearer=True)

    def _camera_for(self, frame: Frame) -> Camera:
        height, width = frame.pixels.shape[:2]
        if self.field_of_view:
            return Camera.with_field_of_view(width, height, self.field_of_view)
        return Camera(width, height, frame.focal_px) if frame.focal_px else Camera.usual(width, height)

    def _present(self) -> list[_Track]:
        return [track for track in self._tracks if track.present]

    def _follow(self, frame: Frame, camera: Camera, watch: Stopwatch) -> None:
        held: list[Box] = []
        # Where two followers end up on one face, the one that never lost it keeps it.
        for track in sorted(self._tracks, key=lambda track: not track.present):
            found = len(held) < MOST_FACES_IN_VIDEO and track.follower.follow(frame, camera, watch)
            track.present = found and not _overlaps_any(track.follower.box, held)
            if track.present:
                track.seen_at = frame.time
                held.append(track.follower.box)
        self._tracks = [
            t for t in self._tracks if t.present or frame.time - t.seen_at <= _SECONDS_TO_WAIT_FOR_A_RETURN
        ]

    def _search_video(self, frame: Frame, camera: Camera, watch: Stopwatch) -> None:
        present = len(self._present())
        if present < MOST_FACES_IN_VIDEO:
            with watch.stage("Face cascade"):
                detections = self._scheduler.search(
                    frame.pixels, frame.time, not present or present < len(self._tracks)
                )
            detections = sorted(filter(self._is_new, detections), key=lambda detection: -detection.score)
            for detection in detections[:_MOST_CANDIDATES_A_FRAME]:
                if len(self._present()) < MOST_FACES_IN_VIDEO and self._is_new(detection):
                    self._admit(frame, camera, detection, watch)

    def _search_photo(self, frame: Frame, camera: Camera, watch: Stopwatch) -> None:
        for sweeps in self._method.photo_rounds:
            for sweep in sweeps:
                largest = max((track.follower.box[2] for track in self._tracks), default=0.0)
                with watch.stage("Face cascade"):
                    detections = search_photo(self._finder, frame.pixels, sweep, largest)
                refused = 0
                for detection in detections:
                    if refused > _MOST_REFUSALS_A_SWEEP or (
                        self._tracks and detection.score < sweep.least_score
                    ):
                        break
                    if self._is_new(detection):
                        # Beside a face, most detections are false, and one look spares them the rest.
                        likely = not self._tracks or self._method.might_be_face(frame, detection, watch)
                        refused += not (likely and self._admit(frame, camera, detection, watch))
            if self._tracks:
                break

    def _is_new(self, detection: Detection) -> bool:
        return not _overlaps_any(detection.box, [track.follower.box for track in self._present()])

    def _admit(self, frame: Frame, camera: Camera, detection: Detection, watch: Stopwatch) -> bool:
        with watch.stage("Eye cascade"):
            detection = with_eyes(self._finder, frame.pixels, detection)
        follower = self._method.start(frame, camera, detection, watch)
        if follower is None or _overlaps_any(follower.box, [track.follower.box for track in self._present()]):
            return False
        self._tracks.append(_Track(self._id_for(follower.box), follower, frame.time))
        return True

    def _id_for(self, box: Box) -> int:
        """A face that turns up close to where one was just lost is that face."""
        for track in self._tracks:
            if not track.present and is_same_place(box, track.follower.box):
                self._tracks.remove(track)
                return track.id
        self._next_id += 1
        return self._next_id - 1

    def _explained(self, face: Face, frame: Frame, watch: Stopwatch) -> Face:
        if face.detection:
            return face
        with watch.stage("Face cascade"):
            found = search_near(
                self._finder, frame.pixels, face_around(face.pupils), self._method.video_search
            )
        with watch.stage("Eye cascade"):
            return replace(face, detection=found and with_eyes(self._finder, frame.pixels, found))


def open_tracker(options: TrackingOptions) -> Tracker:
    """Loads and compiles all that tracking needs, so that no frame pays for it."""
    finder = FaceFinder(options.face_cascade, options.eye_cascade, options.profile_cascade)
    finder.warm_up()
    if options.kind == TrackerKind.CASCADE:
        return Tracker(finder, CascadeMethod(finder), options)
    warm_up(finder.profile_scanner)
    return Tracker(finder, LandmarkMethod(options.networks or ASSETS), options)


def _at_portrait_distance(camera: Camera, boxes: list[Box]) -> Camera:
    """A photo that states no lens and is filled by a face is more often a crop than a close-up."""
    widest = max((box[2] for box in boxes), default=0.0)
    focal_px = _PORTRAIT_DISTANCE_MM * widest / (FACE_SPANS * AVERAGE_PD.mm)
    return replace(camera, focal_px=max(camera.focal_px, focal_px))


def _overlaps_any(box: Box, others: list[Box]) -> bool:
    return any(overlap(box, other) > _SAME_FACE_OVERLAP for other in others)

"""Times that only go forwards, from stamps that may be missing, repeated or start again."""

_SEAM_SECONDS = 0.5
_LEAST_STEP_SECONDS = 0.001


class Timeline:
    """Joined camcorder files start their stamps again at each seam."""

    def __init__(self, start: float, usual_step: float) -> None:
        self._shift, self._step = -start, usual_step
        self._last: float | None = None

    def place(self, stamp: float | None) -> float:
        """Seconds from the start, for the next picture or packet."""
        if self._last is None:
            self._last = 0.0 if stamp is None else stamp + self._shift
        elif stamp is None:
            self._last += self._step
        elif stamp + self._shift < self._last - _SEAM_SECONDS:
            self._last += self._step
            self._shift = self._last - stamp
        else:
            self._last = max(stamp + self._shift, self._last + _LEAST_STEP_SECONDS)
        return self._last

"""Notices when a shop's customer has left."""

WIPE_SECONDS = 20.0
WARNING_SECONDS = 10.0


class Visit:
    """Lasts from the first face or touch until there has been neither for a while."""

    def __init__(self) -> None:
        self._last_sign: float | None = None

    def sign_of_life(self, now: float) -> None:
        self._last_sign = now

    def seconds_left(self, now: float) -> float | None:
        """None between visits."""
        return None if self._last_sign is None else self._last_sign + WIPE_SECONDS - now

    def just_ended(self, now: float) -> bool:
        left = self.seconds_left(now)
        if left is None or left > 0:
            return False
        self._last_sign = None
        return True

import cv2
import numpy as np

import portrait
from tryon.detection.cascade import shipped
from tryon.detection.cascade.files import open_scanner
from tryon.detection.scan.multiscale import detect_boxes
from tryon.detection.search import Search
from tryon.locations import EYE_CASCADE, FACE_CASCADE


def test_a_cached_cascade_scans_as_its_file_does_and_follows_a_change_to_it(tmp_path, monkeypatch):
    grey, path = cv2.cvtColor(portrait.PIXELS, cv2.COLOR_BGR2GRAY), tmp_path / "cascade.xml"
    for source in (FACE_CASCADE, EYE_CASCADE):
        path.write_bytes(source.read_bytes())
        shipped.open_shipped.__wrapped__(path)
        with monkeypatch.context() as patch:
            patch.setattr(shipped, "open_scanner", None)
            cached, parsed = shipped.open_shipped.__wrapped__(path), open_scanner(source)
        ours, expected = (detect_boxes(each, grey, Search(min_neighbors=0)) for each in (cached, parsed))
        assert len(expected) and np.array_equal(ours, expected) and cached.spans == parsed.spans

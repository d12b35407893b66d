import json
import subprocess
import sys

import cv2
import numpy as np
import pytest

import portrait
from clips import save_clip
from tryon.locations import DEMO_PORTRAIT


def records(result):
    return [json.loads(line) for line in result.stdout.splitlines()]


@pytest.mark.parametrize("tracker", ["landmarks", "cascade"])
def test_records_of_photos_and_videos(command, tmp_path, tracker):
    cv2.imwrite(str(tmp_path / "wall.png"), np.full((90, 120), 128, np.uint8))
    save_clip(tmp_path / "clip.mp4", [portrait.PIXELS] * 3)
    sources = [str(DEMO_PORTRAIT), "./wall.png", "clip.mp4", "clip.mp4"]
    result = command("tryon", "track", *sources, "--tracker", tracker, "--pd", 60, cwd=tmp_path)
    assert (result.returncode, result.stderr) == (0, "")
    photo, wall, *clip = records(result)
    assert (wall["source"], wall["faces"]) == ("./wall.png", [])
    assert [(record["index"], record["time"]) for record in clip] == [(0, 0), (1, 0.04), (2, 0.08)] * 2
    assert [record["faces"] for record in clip[:3]] == [record["faces"] for record in clip[3:]]

    (face,) = photo["faces"]
    assert (face["id"], face["wearer"], face["pd_mm"], face["pd_source"]) == (0, True, 60, "typed")
    assert portrait.eye_error(face["pupils"], portrait.PUPILS) < 0.1
    x, y, z = face["position_mm"]
    focal = photo["focal_px"]
    assert face["bridge"] == pytest.approx([255.5 - focal * x / z, 255.5 + focal * y / z], abs=0.01)
    assert -z == pytest.approx(focal * 60 / portrait.SPAN, rel=0.1)
    rotation = np.array(face["rotation"])
    assert rotation @ rotation.T == pytest.approx(np.eye(3), abs=1e-6)


@pytest.mark.parametrize(("name", "found"), [("track", "faces"), ("detect", "boxes")])
def test_a_batch_keeps_its_order_and_answers_past_a_bad_photo(command, tmp_path, name, found):
    for shift in range(3):
        cv2.imwrite(str(tmp_path / f"{shift}.png"), portrait.PIXELS[:, 40 * shift :])
    (tmp_path / "bad.png").write_text("no picture")
    good = ["0.png", "1.png", "2.png"] * 3
    result = command("tryon", name, *good[:4], "bad.png", *good[4:], cwd=tmp_path)
    assert result.returncode == 1 and result.stderr.count("\n") == 1 and "bad.png" in result.stderr
    assert [record["source"] for record in records(result)] == good
    answers = [record[found] for record in records(result)]
    assert answers == answers[:3] * 3 and all(answers) and answers[0] != answers[1]


def test_help_loads_no_heavy_library():
    probe = "import sys, tryon.cli.commands, tryon_training.cli.main; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", probe], text=True).split()
    assert not {"cv2", "numba", "numpy", "OpenGL", "trimesh", "av", "torch"} & set(loaded)

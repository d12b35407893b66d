import json

from portrait import PUPILS
from tryon.locations import DEMO_PORTRAIT


def test_prints_a_record_for_each_good_image_and_names_the_bad_one(command, tmp_path):
    (tmp_path / "cut.jpg").write_bytes(DEMO_PORTRAIT.read_bytes()[:900])
    done = command("tryon", "detect", tmp_path / "cut.jpg", DEMO_PORTRAIT)
    assert done.returncode == 1
    assert len(done.stderr.splitlines()) == 1 and "cut.jpg" in done.stderr
    record = json.loads(done.stdout)
    assert record.keys() == {"source", "ms", "boxes"} and record["source"] == str(DEMO_PORTRAIT)
    ((x, y, width, height),) = record["boxes"]
    assert ((x, y) < PUPILS).all() and ((x + width, y + height / 2) > PUPILS).all()


def test_no_neighbours_gives_the_raw_windows_from_the_least_size(command):
    done = command(
        "tryon", "detect", DEMO_PORTRAIT, "--min-neighbors", 0, "--min-size", 80, "--scale-factor", 1.2
    )
    widths = [box[2] for box in json.loads(done.stdout)["boxes"]]
    assert len(widths) > 3 and min(widths) == round(24 * 1.2**7)


def test_a_bad_cascade_is_bad_input_and_a_bad_factor_is_bad_usage(command):
    done = command("tryon", "detect", DEMO_PORTRAIT, "--cascade", DEMO_PORTRAIT)
    assert (done.returncode, done.stdout, len(done.stderr.splitlines())) == (1, "", 1)
    assert command("tryon", "detect", DEMO_PORTRAIT, "--scale-factor", 1).returncode == 2

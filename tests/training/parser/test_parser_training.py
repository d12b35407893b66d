import shutil
from dataclasses import replace

import cv2
import numpy as np
import pytest

from tryon.errors import InputError
from tryon.locations import DEMO_PORTRAIT
from tryon.parsing.band import BAND_SIZE
from tryon.parsing.network import MASKS, OBJECTS, BandReader
from tryon_training.parser import packs
from tryon_training.parser.faces import cut_faces, read_lenses, read_wearers
from tryon_training.parser.occluders import cut_occluders, keyed_hand
from tryon_training.parser.pairs import draw_pairs

torch = pytest.importorskip("torch")


@pytest.fixture(scope="module", autouse=True)
def one_thread():
    """PyTorch's threads spin while they wait, which is slow beside other tests."""
    threads = torch.get_num_threads()
    torch.set_num_threads(1)
    yield
    torch.set_num_threads(threads)


def mitten(background):
    picture = np.full((120, 120, 3), background, np.uint8)
    return cv2.ellipse(picture, (60, 60), (25, 50), 0, 0, 360, (110, 140, 200), -1)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """Packs made of the demo portrait. Its masks are blank, since the teachers need a download."""
    folder = tmp_path_factory.mktemp("pärser")
    for name in ("faces", "hands"):
        (folder / name).mkdir()
    for name in "abc":
        shutil.copy(DEMO_PORTRAIT, folder / f"faces/{name}.jpg")
    cv2.imencode(".png", mitten(0))[1].tofile(folder / "hands/hand.png")
    (folder / "faces.csv").write_text("image,wears_glasses\na.jpg,0\nb.jpg,1\n")
    cut_faces([folder / "faces"], read_wearers(folder / "faces.csv"), False, folder / packs.FACES)
    cut_occluders(folder / "hands", folder / "faces", False, folder / packs.OCCLUDERS)
    draw_pairs(1, [], folder / packs.FACES, 0, folder / packs.PAIRS)
    blank = packs.encode_image(np.zeros((*packs.MASK_SIZE[::-1], 3), np.uint8), packs.LOSSLESS)
    packs.write_pack(folder / packs.MASKS, {"masks": [blank] * 3})
    return folder


@pytest.mark.parametrize("background", [0, 255])
def test_a_hand_is_keyed_out_with_no_fringe(background):
    colours, mask = keyed_hand(mitten(background))
    assert (mask > 127).mean() == pytest.approx(np.pi / 8 * (156 / 160) ** 2, abs=0.02)
    assert np.abs(colours[mask > 0] - np.array([110, 140, 200])).max() <= 8


@pytest.mark.parametrize(
    "text", ["image,wears_glasses\na.jpg,1\n", "\ufeffImage, Wears_Glasses\r\n\r\na.jpg, 1\r\n,\r\n"]
)
def test_a_table_of_wearers_is_read_as_people_save_it(tmp_path, text):
    (tmp_path / "who.csv").write_bytes(text.encode())
    assert read_wearers(tmp_path / "who.csv") == {(tmp_path / "a.jpg").resolve(): True}


@pytest.mark.parametrize("text", ["\n", "image\na.jpg\n", "image,wears_glasses\na.jpg,maybe\n"])
def test_a_table_that_does_not_say_is_refused(tmp_path, text):
    (tmp_path / "who.csv").write_text(text)
    with pytest.raises(InputError, match="who wears glasses"):
        read_wearers(tmp_path / "who.csv")


def test_the_blur_of_a_batch_is_opencvs_to_the_precision_of_bfloat16():
    from tryon_training.parser.imaging import blur

    images, sigmas = torch.rand(2, 1, 40, 50, generator=torch.Generator().manual_seed(0)), (0.8, 2.0)
    for ours, image, sigma in zip(
        blur(images, torch.tensor(sigmas).view(2, 1, 1, 1)), images, sigmas, strict=True
    ):
        theirs = cv2.GaussianBlur(image[0].numpy(), (21, 21), sigma)
        assert ours[0, 10:-10, 10:-10].numpy() == pytest.approx(theirs[10:-10, 10:-10], abs=0.006)


def test_growing_a_mask_is_opencvs_dilation():
    from tryon_training.parser.imaging import grow

    mask = torch.rand(1, 1, 20, 30, generator=torch.Generator().manual_seed(0))
    assert np.array_equal(grow(mask, 2)[0, 0], cv2.dilate(mask[0, 0].numpy(), np.ones((5, 5), np.uint8)))


def test_labelled_lenses_reach_the_batches(folder, tmp_path):
    from tryon_training.parser.batches import Batches

    def darkness(rows):
        (tmp_path / "lenses.csv").write_text(f"Image,Lenses\r\n{rows}")
        batches = Batches(folder, torch.device("cpu"), read_lenses(tmp_path / "lenses.csv"))
        return batches.draw(2, 1).darkness.item()

    assert darkness("faces/b.jpg, Dark") > darkness("faces/b.jpg,unsure") == 0 > darkness("other/b.jpg,dark")
    with pytest.raises(InputError, match="whose lenses are dark"):
        darkness("faces/b.jpg,brown")


def test_samples_differ_from_their_bare_faces_where_the_labels_say(folder):
    from tryon_training.parser.batches import CLEAR, NONE, Batches

    torch.manual_seed(0)
    batch = Batches(folder, torch.device("cpu")).draw(22, 2)
    change = (batch.bands[:22] - batch.bare).abs().amax(dim=1, keepdim=True)
    masks = torch.nn.functional.interpolate(batch.masks[:22], scale_factor=2)
    clear = torch.nonzero(batch.kinds == CLEAR).flatten()
    assert change[batch.kinds == NONE].max() < 1e-4
    assert change[clear][batch.rims[clear] > 0.9].mean() > 8 * change[clear][batch.rims[clear] == 0].mean()
    assert change[masks[:, OBJECTS, None] == 1].median() < 1e-4
    assert batch.zone[batch.rims > 0.9].mean() > 0.99 and not batch.zone[batch.kinds == NONE].any()
    on_eyes = (masks[:, :1] + masks[:, OBJECTS, None] + batch.rims)[clear][batch.eyes[clear] == 1]
    assert (on_eyes > 0.5).float().mean() > 0.9


def test_a_stopped_run_resumes_and_opencv_runs_its_network_as_torch_does(folder, tmp_path, monkeypatch):
    from tryon_training.parser import imaging, train

    recipe, cpu = (
        train.ParserRecipe(24, minutes=60, batch=4, uses=2, rate=0.01),
        torch.device("cpu"),
    )
    step, trainers = train._Trainer.step, []

    def stopping(trainer):
        trainers.append(trainer)
        if len(trainers) == 4:
            raise KeyboardInterrupt
        step(trainer)

    monkeypatch.setattr(train, "_SECONDS_BETWEEN_CHECKPOINTS", -1)
    monkeypatch.setattr(train._Trainer, "step", stopping)
    with pytest.raises(KeyboardInterrupt):
        train.train(folder, recipe, cpu, 0)
    with pytest.raises(InputError, match="other data or settings"):
        train.train(folder, recipe, cpu, 1)
    (tmp_path / "parser.onnx").write_bytes(train.train(folder, recipe, cpu, 0))
    assert len(trainers) == 7

    band = cv2.resize(cv2.imread(str(DEMO_PORTRAIT)), BAND_SIZE)
    reading, bands = (
        BandReader(tmp_path / "parser.onnx").read(band),
        torch.tensor(band).permute(2, 0, 1)[None] / 255,
    )
    with torch.no_grad():
        predicted = trainers[-1].network(imaging.normalised(bands, *imaging.statistics(bands)))
    fill = torch.pixel_shuffle(torch.tensor(reading.planes[:12]), 2)
    assert (fill - predicted.fill[0]).abs().max() < 0.1 * fill.std()
    assert reading.planes[MASKS].mean(axis=(1, 2)) == pytest.approx(
        predicted.masks[0].mean(dim=(1, 2)), abs=0.05
    )
    assert reading.kinds == pytest.approx(predicted.kinds[0].softmax(dim=0), abs=0.02)
    mirrored = torch.pixel_shuffle(torch.tensor(reading.mirrored().planes[:12]), 2)
    assert torch.equal(mirrored, fill.flip(2))


def test_the_command_uses_its_packs_and_spares_a_strangers_file(folder, tmp_path, monkeypatch, capsys):
    from tryon_training.cli.parser import parser
    from tryon_training.parser import train

    monkeypatch.setattr(train, "ON_CPU", replace(train.ON_CPU, batch=4))
    for pack in folder.glob("*.npz"):
        shutil.copy(pack, tmp_path)
    (tmp_path / "parser.onnx").write_text("mine")
    arguments = [folder], [folder / "faces.csv"], folder, folder, tmp_path
    with pytest.raises(InputError, match="--force"):
        parser(*arguments, samples=1)
    assert (tmp_path / "parser.onnx").read_text() == "mine"
    parser(*arguments, samples=1, force=True)
    assert capsys.readouterr().out.strip() == str(tmp_path / "parser.onnx")
    assert not (tmp_path / train.CHECKPOINT).exists() and BandReader(tmp_path / "parser.onnx")

import csv
import errno
import json
import os
import shutil
import threading
from pathlib import Path

import pytest

from frame_photo import write_frame_photo
from model_files import acetate_pair, as_one_mesh, scaled, write_obj, write_png
from tryon.errors import InputError
from tryon.glasses.catalogue.editing import edit_pair, set_hidden
from tryon.glasses.catalogue.entries import find_entry, find_glasses, list_catalogue
from tryon.glasses.catalogue.folders import user_folder
from tryon.glasses.catalogue.user import add_model
from tryon.glasses.loading import cached_glasses
from tryon.glasses.model import PairWidths
from tryon.shop import workers
from tryon.shop.columns import guess_columns
from tryon.shop.exporting import export_stock
from tryon.shop.importing import import_stock
from tryon.shop.pictures import PictureFolder
from tryon.shop.storing import import_workspace
from tryon.shop.table import read_table

PAIR = acetate_pair()
STOCK = """Code;Brand;Model;Colour;Size;Price;Stock;Photo
00410;Acme;Aria;Red;52-18-140;120,50 €;3;red.obj
00411;Acme;Aria;Red;56/19;125 €;0;
00412;Acme;Aria;Grey;52-18-140;120,50 €;1;https://cdn.example/p/GREY.stl?v=2
7;Acme;=1+1;;;80;;grey.stl
"""


@pytest.fixture
def shop(tmp_path):
    write_obj(tmp_path / "red.obj", PAIR, "skin.png")
    write_png(tmp_path / "skin.png", (200, 0, 0))
    as_one_mesh(PAIR).export(tmp_path / "grey.stl")
    return tmp_path


@pytest.fixture
def run(shop, monkeypatch):
    """Imports a table's text, or a file, building in this process."""
    monkeypatch.setattr(
        workers.WorkerProcess, "call", lambda self, function, *arguments: function(*arguments)
    )
    monkeypatch.setattr(workers, "MAX_WORKERS", 1)

    def imported(source, **options):
        if isinstance(source, str):
            (shop / "stock.csv").write_text(source, "utf-8")
        table = read_table(shop / "stock.csv" if isinstance(source, str) else source)
        return import_stock(table, guess_columns(table), **options)

    return imported


def stock():
    """Each own pair's variants, by its id."""
    return {
        entry.id: [
            (v.product_code, v.colourway, v.size and str(v.size), v.price_amount, v.stock)
            for v in entry.variants
        ]
        for entry in list_catalogue(include_hidden=True)
        if entry.user_added
    }


def tree(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_rows_of_one_model_become_one_pair_at_their_true_sizes(run, shop):
    assert run(STOCK).added == ("Acme Aria", "Acme =1+1")
    shutil.rmtree(shop)
    assert stock() == {
        "acme-aria": [
            ("00410", "Red", "52□18-140", 120.5, 3),
            ("00411", "Red", "56□19", 125, 0),
            ("00412", "Grey", "52□18-140", 120.5, 1),
        ],
        "acme-1-1": [("7", None, None, 80, None)],
    }
    entry = find_entry("acme aria")
    assert (entry.brand, entry.model, entry.stock, entry.currency, entry.sun) == (
        "Acme",
        "Aria",
        4,
        "€",
        False,
    )
    assert [variant.widths.centres_mm for variant in entry.variants] == pytest.approx([70, 75, 70], abs=0.3)
    assert PairWidths.of(find_glasses("00411")) == entry.variants[1].widths
    assert entry.variants[0].swatch == pytest.approx((0.578, 0, 0), abs=0.01)
    textured = [
        find_glasses("Acme Aria", name).parts[0].surface.material.texture is not None
        for name in ("red", "GREY")
    ]
    assert textured == [True, False]


def test_the_demo_pairs_step_aside_but_can_still_be_named_or_shown(run):
    run("Model,Photo\nAviator,grey.stl")
    assert [(entry.id, entry.name) for entry in list_catalogue()] == [("aviator-2", "Aviator")]
    assert (find_entry(None).id, find_entry("Panto").id) == ("aviator-2", "panto")
    set_hidden(find_entry("Panto"), False)
    assert [entry.id for entry in list_catalogue()] == ["panto", "aviator-2"]
    set_hidden(find_entry("aviator-2"), True)
    assert len(list_catalogue()) == 15


def test_importing_again_builds_only_what_changed(run, shop):
    run(STOCK)
    before = tree(user_folder())
    assert (run(STOCK).built, tree(user_folder())) == (0, before)

    report = run("SKU,Qty\n00411,9\n404,1")
    assert (report.updated, report.built, [row.line for row in report.bad_rows]) == (("Acme Aria",), 0, [3])
    assert stock()["acme-aria"][1] == ("00411", "Red", "56□19", 125, 9)

    write_png(shop / "skin.png", (0, 0, 200), (0, 0, 200))
    assert run(STOCK, dry_run=True).built == run(STOCK).built == 2
    assert find_entry("00410").variants[0].swatch[2] > 0.5
    assert len(list((user_folder() / "acme-aria").iterdir())) == 4

    # As a spreadsheet saves it again.
    assert run(STOCK.replace("\n00", "\n")).built == 0
    assert [variant[0] for variant in stock()["acme-aria"]] == ["410", "411", "412"]


def test_a_pair_keeps_its_id_when_renamed_and_a_code_moves_with_its_model(run):
    run(STOCK)
    edit_pair(set_hidden(find_entry("7"), True), name="Sum")
    run(STOCK.replace("Aria", "Arietta"))
    assert (find_entry("acme-aria").name, find_entry("7").name) == ("Acme Arietta", "Sum")
    assert find_entry("7").hidden
    run("Code,Brand,Model\n00412,Acme,Bea\n7,Acme,Arietta")
    assert {pair: [variant[0] for variant in variants] for pair, variants in stock().items()} == {
        "acme-aria": ["00410", "00411", "7"],
        "acme-bea": ["00412"],
    }
    assert stock()["acme-bea"] == [("00412", "Grey", "52□18-140", 120.5, 1)]
    assert find_glasses("7").measured.lens_width_mm == pytest.approx(52)


@pytest.mark.parametrize(
    ("text", "colourways"),
    [
        ("Brand,Photo\nAcme,red.obj\nAcme,grey.stl", [(), ()]),
        ("Model,Photo\nAria,red.obj\nAria,grey.stl", [("1", "2")]),
        ("Code,Model,Colour,Photo\nA,Aria,Red,red.obj\nB,Aria,Red,grey.stl", [("Red", "Red (B)")]),
        ("Code,Model,Colour,Photo\nA,Aria,Red,red.obj\nA,Aria,Grey,grey.stl", [("Red", "Grey")]),
        ("Code,Price\nred,5\ngrey,6", [(), ()]),
    ],
)
def test_sparse_tables_give_distinct_variants_and_never_double_them(run, text, colourways):
    assert not run(text).bad_rows
    assert [entry.colourways for entry in list_catalogue()] == colourways
    heading, *rows = text.splitlines()
    before, report = stock(), run("\n".join([heading, *reversed(rows)]))
    assert (report.added, report.updated, stock()) == ((), (), before)


def test_neither_another_suppliers_code_nor_a_stray_file_replaces_a_pair(run, shop):
    run("Code,Brand,Model,Photo\n1,Acme,Aria,red.obj")
    assert run("Code,Brand,Model,Photo\n1,Zed,Bea,grey.stl").added == ("Zed Bea",)
    write_png(shop / "holiday" / "1.png", (9, 9, 9))
    report = run("Code,Brand,Model,Price\n1,Acme,Aria,5")
    assert (report.updated, report.built, report.bad_rows) == (("Acme Aria",), 0, ())
    assert [(entry.path.name, entry.price) for entry in list_catalogue()] == [
        ("red.obj", "5"),
        ("grey.stl", None),
    ]
    assert "Several pairs have the code 1" in run("Code,Price\n1,6").bad_rows[0].text
    export_stock(shop / "all.csv")
    assert run(shop / "all.csv").unchanged == ("Acme Aria", "Zed Bea")
    with pytest.raises(InputError, match="no column names a photo"):
        run("Code,Price\n404,5")


def test_bad_rows_are_named_and_a_failed_update_keeps_the_old_pair(run, shop):
    run("Code,Model,Photo\n1,Aria,red.obj")
    (shop / "cut.obj").write_text("v 0 0 0\nf 1 2 3\n")
    (shop / "ball.wrl").write_text("#VRML V2.0 utf8\nShape { geometry Sphere {} }")
    rows = [
        "1,Aria,cut.obj",
        "2,Bea,gone.jpg",
        "3,Cleo,grey.stl",
        "3,Dora,red.obj",
        "4,Eva,ball.wrl",
        "5,Fay,",
    ]
    report = run("\n".join(["Code,Model,Photo", *rows]))
    causes = {
        2: "vertex 2",
        3: "gone.jpg is not in",
        5: "also on line 4",
        6: "not look like glasses",
        7: "no photo",
    }
    assert [row.line for row in report.bad_rows] == list(causes)
    assert all(causes[row.line] in row.text for row in report.bad_rows)
    assert (report.added, find_entry("1").path.name) == (("Cleo",), "red.obj")


def test_a_model_brings_its_own_colourways_and_sizes(run, shop):
    write_obj(shop / "small.obj", scaled(PAIR, 0.9))
    sidecar = "size: 52-18-140\nsizes: {47-16-126: small.obj}\ncolourways: {A: {rim: red}, B: {rim: navy}}"
    (shop / "red.yaml").write_text(sidecar)
    text = "Code,Model,Stock,3D\n1,Aria,5,red.obj"
    assert (run(text).built, run(text).unchanged) == (2, ("Aria",))
    entry = find_entry("Aria")
    assert (entry.colourways, list(map(str, entry.sizes)), entry.stock) == (
        ("A", "B"),
        ["47□16-126", "52□18-140"],
        5,
    )


def test_a_dry_run_writes_nothing(run, home):
    assert (run(STOCK, dry_run=True).added, list(home.iterdir())) == (("Acme Aria", "Acme =1+1"), [])


def test_a_kill_at_any_step_leaves_every_pair_whole_and_the_next_import_finishes(
    run, shop, monkeypatch, home
):
    """Each rename in turn is the last thing done: what is on disk then is copied aside."""
    run("Code,Model,Price,Photo\n1,Aria,5,red.obj")
    update, states = "Code,Model,Price,Photo\n1,Aria,6,grey.stl\n2,Bea,7,grey.stl", []

    def watched(rename):
        def copying(source, target):
            rename(source, target)
            if user_folder() in Path(target).parents:
                states.append(
                    shutil.copytree(user_folder(), shop / f".state{len(states)}" / "glasses").parent
                )

        return copying

    with monkeypatch.context() as patch:
        for name in ("rename", "replace"):
            patch.setattr(os, name, watched(getattr(os, name)))
        run(update)
    finished = stock()
    assert len(states) == 5
    for state in states:
        (state / "cache").symlink_to(home / "cache")
        monkeypatch.setenv("TRYON_HOME", str(state))
        aria = find_entry("Aria")
        assert (aria.price, aria.path.name) in {("5", "red.obj"), ("6", "grey.stl")}
        assert all(find_glasses(pair).parts for pair in stock())
        run(update)
        assert stock() == finished
        assert not list(user_folder().glob(".import-*"))


def test_cancelling_keeps_the_pairs_that_were_finished(run):
    cancel, steps = threading.Event(), []
    report = run(
        STOCK, cancel=cancel, progress=lambda *step: (steps.append(step), step[0] == 3 and cancel.set())
    )
    assert (report.cancelled, list(stock()), steps) == (True, ["acme-aria"], [(0, 4), (1, 4), (2, 4), (3, 4)])


def test_a_second_import_and_a_full_disk_each_get_one_line(run, monkeypatch):
    with import_workspace(), pytest.raises(InputError, match="another import is running"):
        run(STOCK)

    def full(source, target):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(shutil, "copyfile", full)
    with pytest.raises(InputError, match="No space left"):
        run(STOCK)
    assert not stock()


def test_pictures_are_found_by_name_but_never_mistaken(tmp_path):
    for number, name in enumerate(["in/a/front.png", "in/b/front.png", "in/pics/Café 1.PNG", "secret.png"]):
        write_png(tmp_path / name, (number, 0, 0))
    folder = PictureFolder(tmp_path / "in", tmp_path / "in")
    for written in ("cafe\u0301 1.png", "Café 1.jpg", "Café 1", "https://x.example/p/Caf%C3%A9%201.png?w=9"):
        assert folder.find(written).parent.name == "pics"
    assert folder.find("C:\\shop\\B\\front.png").parent.name == "b"
    refused = {"front.png": "could be", "c/front.png": "is not in", "../secret.png": "is not in"}
    refused |= {str(tmp_path / "secret.png"): "is not in", "https://x.example/q/Café 1.png": "Another row"}
    for written, cause in refused.items():
        with pytest.raises(ValueError, match=cause):
            folder.find(written)


@pytest.mark.parametrize("suffix", [".csv", ".xlsx", ".ods"])
def test_an_export_imports_back_whole(run, shop, monkeypatch, suffix):
    (shop / "red.yaml").write_text(
        "price: Ask Bob\nsize: 52-18-140\ncolourways: {A: {rim: red}, B: {rim: navy}}"
    )
    add_model(shop / "red.obj", "@home")
    run("Code;Brand;Model;Size;Price;Stock;Photo\n007;Acme;=1+1;M;1.234 €;3;grey.stl")
    run("Code;Model;Price;Hidden;Link;Photo\n8;-;$9.50;yes;https://shop.example/?a=1&b=<2>;grey.stl")
    table, before = shop / "out" / f"all{suffix}", stock()
    names = [(entry.name, entry.brand, entry.hidden, entry.web_page) for entry in list_catalogue(True)[15:]]
    assert export_stock(table) == export_stock(table) == 4
    cells = {cell for row in read_table(table).rows for cell in row.cells}
    assert cells >= ({"'=1+1", "'@home"} if suffix == ".csv" else {"=1+1", "@home"})
    report = run(table)
    assert (report.added, report.built, report.bad_rows, stock()) == ((), 0, (), before)

    monkeypatch.setenv("TRYON_HOME", str(shop / "elsewhere"))
    assert not run(table).bad_rows
    assert stock() == before
    assert [
        (entry.name, entry.brand, entry.hidden, entry.web_page) for entry in list_catalogue(True)[15:]
    ] == names
    assert list(find_glasses("@home", "b").colourways) == ["B", "A"]


def test_an_export_replaces_no_file_of_the_users(shop):
    (shop / "mine.csv").write_text("precious")
    with pytest.raises(InputError, match="--force"):
        export_stock(shop / "mine.csv")
    assert (shop / "mine.csv").read_text() == "precious"
    export_stock(shop / "mine.csv", force=True)
    assert next(csv.reader((shop / "mine.csv").read_text("utf-8-sig").splitlines()))[0] == "Product code"


def test_the_commands_import_photos_on_several_cores(command, tmp_path):
    write_frame_photo(tmp_path / "photos" / "aria.png")
    write_png(tmp_path / "photos" / "blank.png", *[(255, 255, 255)] * 300)
    table = tmp_path / "stock.csv"
    rows = "00410;Acme;Aria;50-20-140;9;120,50 €;3;aria.png;blank.png\n2;Acme;Bea;;9;9;1;blank.png;\n"
    table.write_text("SKU;Marke;Modell;Größe;Preis 1;Preis 2;Bestand;Foto;Seite\n" + rows, "cp1252")

    unclear = command("tryon", "shop", "import", table)
    assert unclear.returncode == 1 and "--column 'Preis 1=FIELD'" in unclear.stderr
    result = command("tryon", "shop", "import", table, "--column", "preis 2=price")
    assert result.returncode == 1 and "1 added" in result.stdout
    assert "line 2: The side photo is not used" in result.stderr and "line 3: " in result.stderr
    (record,) = map(json.loads, command("tryon", "glasses", "list", "--json").stdout.splitlines())
    wanted = {
        "id": "acme-aria",
        "brand": "Acme",
        "product_code": "00410",
        "price": "120,50 €",
        "price_amount": 120.5,
    }
    assert (wanted | {"stock": 3, "lens_width_mm": 50, "sun": False}).items() <= record.items()
    assert cached_glasses(find_entry("00410").path).measured.lens_width_mm == pytest.approx(50, abs=1.5)

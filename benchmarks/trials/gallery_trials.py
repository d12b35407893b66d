"""The trials of ../gallery.py. Each prints its result as JSON."""

import csv
import itertools
import json
import os
import queue
import random
import sys
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from msgspec.structs import replace
from window_trials import clip_pictures, megabytes_in_use, opened, stand_in_for_camera

from tryon.glasses.catalogue.editing import own_listings
from tryon.glasses.catalogue.folders import user_folder
from tryon.glasses.catalogue.listing import write_listing
from tryon.glasses.model import PairWidths
from tryon.locations import user_data_folder
from tryon.session.filters import Filters, SortOrder

ROUNDS, FRAMES = 3, 30
COLOURS, LENS_WIDTHS = ("Black", "Havana"), (50, 52, 54)
QUERIES = ("brand 1 hav", "model 2", "0000 black")


def import_photos(products: str, count: str) -> int:
    """Imports `count` pairs, using the shops' photos again in other sizes. Returns how many went in."""
    from tryon.shop.columns import guess_columns
    from tryon.shop.importing import import_stock
    from tryon.shop.table import read_table

    fronts = sorted(path for path in Path(products).glob("*/*/front.jpg") if "awkward" not in path.parts)
    table = user_data_folder() / "stock.csv"
    with table.open("w", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(["Product code", "Brand", "Model", "Size", "Price", "Front photo", "Side photo"])
        for n, front in enumerate(itertools.islice(itertools.cycle(fronts), int(count))):
            side, size = front.with_name("side.jpg"), f"{50 + n // len(fronts)}-18-140"
            photos = [path.relative_to(products) if path.exists() else "" for path in (front, side)]
            writer.writerow([n, f"Brand {n % 40}", f"Model {n}", size, 80 + n % 200, *photos])
    read = read_table(table)
    return len(import_stock(read, guess_columns(read), Path(products)).added)


def multiply(count: str) -> None:
    """Replaces the imported pairs by `count` linked copies, each listed in two colours and three sizes."""
    originals, dice = own_listings(), random.Random(1)
    store = user_folder().rename(user_data_folder() / "originals")
    for n, (pair, listing) in enumerate(itertools.islice(itertools.cycle(originals.items()), int(count))):
        first, folder = listing.variants[0], user_folder() / f"pair-{n:04}"
        folder.mkdir(parents=True)
        for name in ("pair.glb", "pair.glb.yaml"):
            os.link((store / pair / first.file).with_name(name), folder / name)
        variants = tuple(
            replace(
                first,
                file="pair.glb",
                colourway=colour,
                size=f"{width}-18-140",
                product_code=f"{n:05}-{colour[0]}{width}",
                price_amount=dice.randrange(60, 400),
                stock=dice.randrange(4),
                widths=PairWidths(2 * width + dice.uniform(28, 38), width + 18, False),
            )
            for colour in COLOURS
            for width in LENS_WIDTHS
        )
        labels = {"brand": f"Brand {n % 120}", "model": f"Model {n}", "name": f"Brand {n % 120} Model {n}"}
        write_listing(folder, replace(listing, variants=variants, **labels))


def frames(clip: str, few: str) -> list[dict[str, list[float]]]:
    """Milliseconds from a camera's frame to the screen, with `few` pairs and then with all, by turns."""
    pictures, waiting = clip_pictures(clip), queue.SimpleQueue[Any]()
    stand_in_for_camera(waiting.get)
    with opened(0) as window:
        from tryon.render.gl.opengl import GL

        session = window.view.session

        def frame(action: Callable[[], object] = lambda: None) -> float:
            picture, before, began = next(pictures), session.inputs.live, time.perf_counter()
            action()
            waiting.put(picture)
            while session.inputs.live is before:
                window.step()
            GL.glFinish()
            return 1000 * (time.perf_counter() - began)

        entries = list(session.library.entries.values())
        while not session.fitting.face or not session.library.preview(session.selection.choice):
            frame()
        _store_previews(session.library)
        results: list[dict[str, list[float]]] = [{}, {}]
        for _ in range(ROUNDS):
            for stock, ms in zip((entries[: int(few)], entries), results, strict=True):
                session.library.set_entries(stock)
                session.selection.follow_catalogue()
                for _ in range(2 * FRAMES):  # As in the first two seconds after a start.
                    frame()
                for activity, act in _activities(session).items():
                    ms.setdefault(activity, []).extend(frame(partial(act, n)) for n in range(FRAMES))
                    session.selection.gallery.set_filters(**vars(Filters()))
        waiting.put(next(pictures))
        return results


def _activities(session: Any) -> dict[str, Callable[[int], object]]:
    """What to do before frame number n."""
    from imgui_bundle import imgui

    gallery, typed = (
        session.selection.gallery,
        [query[:n] for query in QUERIES for n in range(1, len(query) + 1)],
    )

    def scroll(n: int) -> None:
        imgui.get_io().add_mouse_pos_event(1100, 300)
        imgui.get_io().add_mouse_wheel_event(0, -0.45)

    def rank(n: int) -> None:
        session.fitting.type_pd(str(56 + n % 12))
        gallery.set_filters(order=SortOrder.FOR_YOU)

    return {
        "still": lambda n: None,
        "scrolling": scroll,
        "typing": lambda n: gallery.search(typed[n % len(typed)]),
        "ranking": rank,
        "swapping": lambda n: n % 10 or session.selection.step(1),
    }


def _store_previews(library: Any) -> None:
    """Fills the cache as an idle window would have, but with one thumbnail for all, to save minutes."""
    from tryon.session.library.previews import PreviewKey, store_preview

    preview = next(filter(None, map(library.preview, library.index.choices)))
    for n, entry in enumerate(library.index.entries):
        for colour in COLOURS:  # Bytes after a JPEG's end make it another picture to the caches.
            unique = replace(preview, jpeg=preview.jpeg + f"{n} {colour}".encode())
            store_preview(PreviewKey(entry.path, entry.path, colour).stamp(), unique)


def soak(clip: str, minutes: str) -> dict[str, Any]:
    """Returns the MB of the window and of its loader after each action, and what was done."""
    from tryon.session.policy import KIOSK

    pictures, dice, away = clip_pictures(clip, kept=False), random.Random(1), False
    stand_in_for_camera(lambda: time.sleep(1 / 15) or next(pictures) * np.uint8(not away))
    with opened(0, policy=KIOSK) as window:
        session, samples, worn = window.view.session, [], set()

        def wear() -> None:
            session.selection.wear(pair := dice.choice(session.library.index.entries).id)
            worn.add(pair)

        visit = [*[wear] * 12, lambda: session.selection.toggle_favourite(), session.toggle_recording]
        visit += [*[wear] * 18, *[session.compare] * 3, *[wear] * 4, session.back_to_mirror]
        visit += [session.shortlist.show, session.shortlist.toggle_pd, session.start_again, *[None] * 6]
        end = time.monotonic() + 60 * float(minutes)
        for action, following in itertools.pairwise(itertools.cycle(visit)):
            away = None in (action, following)
            if action:
                action()
            until = time.monotonic() + 0.5
            while time.monotonic() < until:
                window.step()
            samples.append(megabytes_in_use())
            if until > end:
                break
        return {"samples": samples, "visits": session.visits, "worn": len(worn)}


if __name__ == "__main__":
    trial = {trial.__name__: trial for trial in (import_photos, multiply, frames, soak)}[sys.argv[1]]
    print(json.dumps(trial(*sys.argv[2:])), flush=True)
    os._exit(0)  # The stand-in camera's clip is still open, and would complain as Python shuts down.

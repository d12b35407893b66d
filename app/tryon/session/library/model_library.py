"""The pairs on offer. Models and previews are made ready in the background, the most wanted first."""

import itertools
import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from tryon.caching import LruCache
from tryon.errors import TryonError
from tryon.glasses.catalogue.entry import Entry, Variant, model_stamp
from tryon.glasses.catalogue.folders import read_entry, read_folder
from tryon.glasses.choice import Choice
from tryon.glasses.model import Glasses
from tryon.render.renderer import Renderer
from tryon.session.background_tasks import BackgroundTasks, Failed
from tryon.session.library.index import CatalogueIndex
from tryon.session.library.loader import Loader
from tryon.session.library.previews import (
    MeshFacts,
    Preview,
    PreviewKey,
    draw_preview,
    store_preview,
    stored_preview,
)

MAX_LOADED = 32
MAX_LOADED_BYTES = 16 << 20
MAX_PREVIEWS = 400
WATCH_SECONDS = 0.5
_ALWAYS_LOADED = 8
_READS_AT_ONCE = 4
"""Stored previews read between two frames."""
_FIRST_PAIRS = 40
"""So many are previewed even while the mirror is in use."""

_WantedPreview = tuple[str, PreviewKey]
"""A pair's id, and one of its previews."""


class ModelLibrary:
    def __init__(self, entries: Iterable[Entry], loader: Loader, tasks: BackgroundTasks) -> None:
        self.entries: dict[str, Entry] = {}
        """By id. Hidden pairs may be among them; `index` has only those on show."""
        self.failures: dict[Path, TryonError] = {}
        self.currency: str | None = None
        """For prices that name none."""
        self.revision = 0
        """Goes up whenever an entry or a measurement changes."""
        self.loads = 0
        """How many models the loader has been asked for."""
        self._loader, self._tasks = loader, tasks
        self._loaded: LruCache[Path, Glasses] = LruCache(1.0, weigh=_share_of_memory, at_least=_ALWAYS_LOADED)
        self._previews: LruCache[PreviewKey, Preview] = LruCache(MAX_PREVIEWS)
        self._facts: dict[Path, MeshFacts] = {}
        self._fresh: set[Path] = set()
        """The loaded models whose files have not changed since."""
        self._unpictured: set[Path] = set()
        self._stamps: dict[Path, str] = {}
        self._unsettled: dict[Path, str] = {}
        self._undrawn: tuple[_WantedPreview, bytes, Glasses] | None = None
        self._watched = 0.0
        self._busy = False
        self.set_entries(entries)

    @property
    def idle(self) -> bool:
        """Whether every pair has been previewed, and no job is running."""
        return not self._busy and self._swept == len(self.index.entries)

    def variant(self, choice: Choice) -> Variant:
        return self.entries[choice.pair].variant(choice.colourway, choice.size)

    def glasses(self, model: Path) -> Glasses | None:
        """Returns None until it has been loaded."""
        return self._loaded.get(model)

    def preview(self, choice: Choice) -> Preview | None:
        """Returns None until `work` has been told that the choice is in view, and has caught up."""
        return self._previews.get(self._preview_key(choice))

    def set_entries(self, entries: Iterable[Entry], files_changed: bool = False) -> None:
        """Replaces the catalogue. Models that were opened from elsewhere stay."""
        opened = {pair: entry for pair, entry in self.entries.items() if _is_loose(entry)}
        self.entries = opened | {entry.id: entry for entry in entries}
        if files_changed:
            self._forget_files({*self._fresh, *self._facts, *self.failures, *self._unpictured})
        self._reindex()

    def fetch(self, model: Path) -> tuple[Entry, Glasses]:
        """Loads any model file, for `add`. It waits, so call it on another thread."""
        entry = read_entry(model.absolute())
        return entry, self._loader.load(entry.path).result()

    def add(self, entry: Entry, glasses: Glasses, model: Path | None = None) -> Entry:
        """Puts a pair on show, and returns its entry. `glasses` are of `model`, by default its first."""
        known = self.entries.get(entry.id)
        if known is None and _is_loose(entry):
            file = entry.path.resolve()
            namesakes = (other for other in self.entries.values() if other.path.name == file.name)
            known = next((other for other in namesakes if other.path.resolve() == file), None)
        if known is None or known.hidden:
            known = replace(known or self._named_apart(entry), hidden=False)
            self.entries = {known.id: known} | self.entries | {known.id: known}
            self._reindex()
        model = model if model and model != entry.path else known.path
        self._stamps.setdefault(model, model_stamp(model, known.path))
        self._keep(known.id, model, glasses)
        return known

    def remove(self, pair: str) -> None:
        """Takes a pair off the list, and not off the disk. Call `Selection.follow_catalogue` next."""
        self.entries.pop(pair, None)
        self._reindex()

    def retry(self, choice: Choice) -> None:
        """Has a model that failed loaded once more."""
        self.failures.pop(self.variant(choice).path, None)

    def work(
        self, worn: Sequence[Choice], soon: Sequence[Choice], in_view: Sequence[Choice], in_use: bool
    ) -> None:
        """Starts the most useful job, unless one is running: models `worn` or `soon` to be, and previews.

        While the mirror is `in_use`, the far end of a large stock waits, as drawing it would drop frames.
        """
        if self._busy:
            return
        reads_left = _READS_AT_ONCE
        for pair, wanted in self._by_urgency(worn, soon, in_view, in_use):
            if isinstance(wanted, Path):
                if wanted not in self.failures and not (wanted in self._loaded and wanted in self._fresh):
                    return self._load(pair, wanted)
            elif wanted not in self._previews and wanted.model not in self._unpictured:
                self._make_preview((pair, wanted))
                reads_left -= 1
                if self._busy or not reads_left:
                    return

    def draw_waiting_preview(self, renderer: Renderer) -> bool:
        """Returns whether one was waiting."""
        if self._undrawn is None:
            return False
        (wanted, stamp, glasses), self._undrawn, self._busy = self._undrawn, None, False
        preview = draw_preview(renderer, glasses, wanted[1])
        self._show_preview(wanted, preview)
        self._tasks.run(partial(store_preview, stamp, preview), lambda _: None)
        return True

    def watch(self, choices: Iterable[Choice], now: float) -> None:
        """Reloads any of these pairs that was saved again, once its files have stopped changing."""
        if now - self._watched < WATCH_SECONDS:
            return
        self._watched = now
        for model, entry in {self.variant(each).path: self.entries[each.pair] for each in choices}.items():
            stamp = model_stamp(model, entry.path)
            if stamp != self._stamps.setdefault(model, stamp) and stamp == self._unsettled.get(model):
                self._stamps[model] = stamp
                self._tasks.run(partial(_read_again, entry), self._refresh)
            self._unsettled[model] = stamp

    def _reindex(self) -> None:
        on_show = (entry for entry in self.entries.values() if not entry.hidden)
        self.index = CatalogueIndex(on_show, self._facts)
        self._swept = 0
        self.revision += 1

    def _named_apart(self, entry: Entry) -> Entry:
        taken = {other.name for other in self.entries.values()}
        names = itertools.chain([entry.name], (f"{entry.name} ({n})" for n in itertools.count(2)))
        return replace(entry, name=next(name for name in names if name not in taken))

    def _refresh(self, entry: Entry) -> None:
        if entry.id in self.entries:
            self.entries[entry.id] = entry
            self._forget_files({variant.path for variant in entry.variants})
            self._reindex()

    def _forget_files(self, models: set[Path]) -> None:
        """A loaded model stays in use until its new file has loaded."""
        self._fresh -= models
        self._unpictured -= models
        self._previews.clear()
        for model in models:
            self.failures.pop(model, None)
            self._facts.pop(model, None)

    def _preview_key(self, choice: Choice) -> PreviewKey:
        """All sizes of a colour share one thumbnail."""
        entry = self.entries[choice.pair]
        variant = entry.variant(choice.colourway)
        return PreviewKey(variant.path, entry.path, variant.colourway, choice.lens_style)

    def _previews_of(self, choice: Choice) -> Iterator[_WantedPreview]:
        """Yields the choice's thumbnail, then a preview of each size that has yet to be measured."""
        key = self._preview_key(choice)
        yield choice.pair, key
        for variant in self.entries[choice.pair].variants:
            if not variant.widths and variant.colourway == key.colourway and variant.path not in self._facts:
                yield choice.pair, PreviewKey(variant.path, key.main_model, key.colourway)

    def _by_urgency(
        self, worn: Sequence[Choice], soon: Sequence[Choice], in_view: Sequence[Choice], in_use: bool
    ) -> Iterator[tuple[str, Path | PreviewKey]]:
        """Yields models to load and previews to make, each with its pair's id."""
        for choice in [*worn, *soon[:2]]:
            yield choice.pair, self.variant(choice).path
        for choice in [*in_view, *worn]:
            yield from self._previews_of(choice)
        # Only as many as fit, or each would push out another that is just as wanted.
        room = 0.5
        for model, pair in {self.variant(each).path: each.pair for each in soon}.items():
            if room <= 0:
                break
            yield pair, model
            if glasses := self.glasses(model):
                room -= _share_of_memory(model, glasses)
        while self._swept < min(len(self.index.choices), _FIRST_PAIRS if in_use else len(self.entries)):
            yield from self._previews_of(self.index.choices[self._swept])
            self._swept += 1

    def _load(self, pair: str, model: Path) -> None:
        def loaded(glasses: Glasses) -> None:
            self._busy = False
            self._keep(pair, model, glasses)

        def failed(error: TryonError) -> None:
            self._busy = False
            self.failures[model] = error

        self._order(model, loaded, failed)

    def _order(self, model: Path, loaded: Callable[[Glasses], None], failed: Failed) -> None:
        self._busy = True
        self.loads += 1
        self._tasks.follow(self._loader.load(model), loaded, failed)

    def _keep(self, pair: str, model: Path, glasses: Glasses) -> None:
        self.failures.pop(model, None)
        self._loaded.put(model, glasses)
        self._fresh.add(model)
        self._learn(pair, model, MeshFacts.of(glasses))

    def _learn(self, pair: str, model: Path, facts: MeshFacts) -> None:
        if self._facts.get(model) == facts:
            return
        self._facts[model] = facts
        variants = self.entries[pair].variants if pair in self.entries else ()
        if any(each.path == model and (each.sun is None or not each.widths) for each in variants):
            self.index.remeasure(pair)
            self.revision += 1

    def _make_preview(self, wanted: _WantedPreview) -> None:
        def loaded(glasses: Glasses) -> None:
            self._undrawn = (wanted, stamp, glasses)

        def failed(_: TryonError) -> None:  # The cause is shown if the pair is ever chosen.
            self._busy = False
            self._unpictured.add(key.model)

        key = wanted[1]
        stamp = key.stamp()
        if stored := stored_preview(stamp):
            self._show_preview(wanted, stored)
        else:
            # A model in memory may be older than its file, and the preview is stored under the file's stamp.
            self._order(key.model, loaded, failed)

    def _show_preview(self, wanted: _WantedPreview, preview: Preview) -> None:
        pair, key = wanted
        self._previews.put(key, preview)
        self._learn(pair, key.model, preview.facts)
        self._tasks.wake()  # There may be more to do.


def _is_loose(entry: Entry) -> bool:
    """Whether the pair is a file or a folder outside the catalogue."""
    return os.path.isabs(entry.id)  # noqa: PTH117, as a Path for each of thousands of pairs is slow.


def _read_again(entry: Entry) -> Entry:
    folder = next((folder for folder in entry.path.parents if folder.name == entry.id), None)
    fresh = read_folder(folder, entry.user_added) if folder else read_entry(entry.path)
    return replace(fresh, id=entry.id, name=fresh.name if folder else entry.name, hidden=entry.hidden)


def _share_of_memory(model: Path, glasses: Glasses) -> float:
    """Returns the part of the allowance that a model takes, by its bytes or by being one of MAX_LOADED."""
    surfaces = [part.surface for part in glasses.parts]
    arrays = [array for s in surfaces for array in (s.vertices, s.normals, s.triangles, s.material.texture)]
    size = sum({id(array): array.nbytes for array in arrays if array is not None}.values())
    return max(size / MAX_LOADED_BYTES, 1 / MAX_LOADED)

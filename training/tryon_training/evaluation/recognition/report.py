"""The studies' results as the papers' tables, and as one record."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from tryon_training.evaluation.recognition.fusion import (
    CIRCLES,
    OTHER_SPLITS,
    FusionStudy,
    Matcher,
    Metric,
    Rates,
)
from tryon_training.evaluation.recognition.windows import (
    BY_COUNT,
    BY_SIDE,
    SIDES_PX,
    TILES,
    DescriptorRates,
    Sampling,
)
from tryon_training.evaluation.tables import markdown_table

FUSION_TABLES = {
    "Table 2: two configurations fused, log-likelihood": (Metric.LOG_LIKELIHOOD, Metric.LOG_LIKELIHOOD),
    "Table 3: two configurations fused, chi-squared": (Metric.CHI_SQUARED, Metric.CHI_SQUARED),
    "Table 4: chi-squared (rows) fused with log-likelihood (columns)": (
        Metric.CHI_SQUARED,
        Metric.LOG_LIKELIHOOD,
    ),
}

_MOST_MISTAKES_NAMED = 9


def fused_rates(rates: Rates, of_rows: Metric, of_columns: Metric) -> list[list[float | None]]:
    """Configurations against configurations. Under one metric, only the upper triangle is filled."""
    return [
        [
            rates.of_pair(rates.matcher(row, of_rows), rates.matcher(column, of_columns))
            if of_rows != of_columns or row < column
            else None
            for column in CIRCLES
        ]
        for row in CIRCLES
    ]


def as_text(fusion: FusionStudy, windows: Mapping[str, DescriptorRates]) -> str:
    return "\n\n".join([*_fusion_text(fusion), *_windows_text(windows), *_verdict(fusion)])


def as_record(fusion: FusionStudy, windows: Mapping[str, DescriptorRates]) -> dict[str, Any]:
    rates = fusion.rates
    return {
        "accuracy": rates.fused[rates.best_pair],
        "pair": list(map(_fields, rates.best_pair)),
        "picked_on_other_splits": {
            "accuracy": fusion.rate_from_other_splits,
            "pair": list(map(_fields, fusion.pair_from_other_splits)),
        },
        "single": [
            _fields(matcher) | {"accuracy": rates.single[matcher], "mistaken": photos}
            for matcher, photos in fusion.mistaken.items()
        ],
        "fused": [{"pair": list(map(_fields, pair)), "accuracy": rate} for pair, rate in rates.fused.items()],
        "descriptors": {
            name: {
                "sampled": [each._asdict() | {"accuracy": rate} for each, rate in own.sampled.items()],
                "tiled": own.tiled,
            }
            for name, own in windows.items()
        },
    }


def _fusion_text(study: FusionStudy) -> Iterator[str]:
    rates = study.rates
    yield "# Multi-metric identification (2012): per cent named rightly"
    yield "Table 1: each configuration (P,R) on its best grid"
    rows = (
        [str(m.circle), f"{m.grid}×{m.grid}", m.metric, _per_cent(rates.single[m]), _some(photos)]
        for m, photos in study.mistaken.items()
    )
    yield markdown_table(["(P,R)", "grid", "metric", "rate", "mistaken"], rows)
    for title, metrics in FUSION_TABLES.items():
        table = zip(CIRCLES, fused_rates(rates, *metrics), strict=True)
        yield title
        yield markdown_table(
            ["", *map(str, CIRCLES)],
            ([str(circle), *map(_per_cent, row)] for circle, row in table if row[-1] is not None),
        )


def _windows_text(study: Mapping[str, DescriptorRates]) -> Iterator[str]:
    def rates(sampling: Sampling) -> list[str]:
        return [_per_cent(own.sampled[sampling]) for own in study.values()]

    side = SIDES_PX[-1]
    yield "# LBP and its variants (2011): per cent named rightly"
    yield f"Table 1: by window size, with {BY_SIDE[0].tested_windows} windows of each tested photo"
    yield markdown_table(["window", *study], ([f"{s.side_px}×{s.side_px}", *rates(s)] for s in BY_SIDE))
    yield f"Table 2: by the number of {side}×{side} windows of each tested photo"
    yield markdown_table(["windows", *study], ([str(s.tested_windows), *rates(s)] for s in BY_COUNT))
    yield f"Not in the paper: {side}×{side} windows that tile the face and keep their places"
    yield markdown_table(
        ["grid", *study], [[f"{TILES}×{TILES}", *(_per_cent(r.tiled) for r in study.values())]]
    )


def _verdict(study: FusionStudy) -> Iterator[str]:
    best, other = study.rates.best_pair, study.pair_from_other_splits
    yield "# The best fused pair"
    yield (
        f"Picked on the tested photos, as the paper does: {study.rates.fused[best]:.1%}\n"
        f"  {best[0]} + {best[1]}\n"
        f"Picked on {OTHER_SPLITS} other splits: {study.rate_from_other_splits:.1%}\n"
        f"  {other[0]} + {other[1]}"
    )


def _fields(matcher: Matcher) -> dict[str, Any]:
    return matcher.circle._asdict() | {"grid": matcher.grid, "metric": matcher.metric}


def _per_cent(rate: float | None) -> str:
    return "" if rate is None else f"{100 * rate:.1f}"


def _some(photos: Sequence[str]) -> str:
    names = [photo.rpartition(".")[0] for photo in photos]
    return " ".join(names) if len(names) <= _MOST_MISTAKES_NAMED else f"{len(names)} photos"

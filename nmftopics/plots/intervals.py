"""Means over seeds, with 95% intervals that stay within a measure's range."""

import json
import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy import special

from ..core import checks

_L1 = ("B_l1", "B_l1_symmetric", "B_l1_worst", "C_l1", "C_l1_worst", "P_l1")
_SHARES = ("accuracy", "neighbours", "component_mass", "connected", "connected_limit")
_RANKING = ("mean_average_precision", "precision", "vertices_found")
RANGES: dict[str, tuple[float, float]] = {
    **dict.fromkeys(_L1, (0, 2)),
    **dict.fromkeys(("B_hellinger", *_SHARES, *_RANKING), (0, 1)),
    **dict.fromkeys(("B_l2", "B_hausdorff"), (0, math.sqrt(2))),
    **dict.fromkeys(("perplexity", "topics_found", "threads"), (1, math.inf)),
    "seconds": (0, math.inf),
    "coherence": (-1, 1),
    "subspace_angle": (0, math.pi / 2),
    "reconstruction": (-math.inf, 1),
}
# This column holds JSON, {label: "success" or the name of a measure}, so that a CSV file keeps it.
KINDS, SUCCESS = "measure_kinds", "success"


class Scale(NamedTuple):
    """The values that a measure can take. A success is 1 or 0 in each run."""

    low: float
    high: float
    success: bool = False


def scale_of(table: pd.DataFrame, y: str) -> Scale:
    """Return the scale of column `y`. One of unknown kind starts at 0 if no value is negative."""
    values, kind = _numbers(table, y).dropna(), y
    for text in table[KINDS].dropna().unique() if KINDS in table else ():
        kind = json.loads(text).get(y, kind)
    # The runner's measures are all floats, so whole numbers come from a table made by hand.
    counted = kind not in RANGES and table[y].infer_objects().dtype.kind in "biu"
    if (kind == SUCCESS or counted) and values.isin([0, 1]).all():
        return Scale(0, 1, success=True)
    for low, high in (RANGES.get(kind, (0, math.inf)), (0, math.inf)):
        if values.between(low - 1e-9, high + 1e-9).all():
            return Scale(low, high)
    return Scale(-math.inf, math.inf)


def summarise(
    table: pd.DataFrame, keys: Sequence[str], y: str, scale: Scale | None = None
) -> pd.DataFrame:
    """Return `mean`, its 95% interval `low` to `high`, and `complete`, for each value of `keys`.

    The interval is Student's, cut to the scale, or Wilson's for a success. A point is incomplete
    if one of its rows has no finite value, or failed in anything but another measure.
    """
    for column in keys:
        checks.choice("column", column, map(str, table.columns))
    values, scale = _numbers(table, y), scale or scale_of(table, y)
    good = values.notna()
    if "failure" in table:
        failure = table["failure"].fillna("").astype(str)
        fitted = failure.str.startswith("measure ") | (failure == "")
        good &= fitted & ~failure.str.contains(f"measure {y}:", regex=False)
    groups = pd.DataFrame({"y": values, "good": good}).groupby([table[k] for k in keys], sort=False)
    mean, size = groups["y"].mean(), groups["y"].count()
    if scale.success:
        z2 = special.ndtri(0.975) ** 2
        centre = (size * mean + z2 / 2) / (size + z2)
        half = np.sqrt(z2 * (size * mean * (1 - mean) + z2 / 4)) / (size + z2)
    else:
        centre, half = mean, special.stdtrit(size - 1, 0.975) * groups["y"].sem()
    band = pd.DataFrame({"low": centre - half, "high": centre + half}).clip(scale.low, scale.high)
    return band.assign(mean=mean, complete=groups["good"].all())


def _numbers(table: pd.DataFrame, y: str) -> pd.Series:
    """Return a column as floats, with NaN for what is no finite number."""
    checks.choice("column", y, map(str, table.columns))
    values = pd.to_numeric(table[y].map(lambda v: v if np.ndim(v) == 0 else None)).astype(float)
    return values.where(np.isfinite(values))

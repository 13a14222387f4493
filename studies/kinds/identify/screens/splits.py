"""The paper reports all participants, experts and non-experts."""

import pandas as pd

from translab.reports.inference import Figures
from translab.studies.kinds.identify.statistics import ALL


def distinct_splits(frame: pd.DataFrame, rows: list[Figures]) -> list[Figures]:
    """Where all are experts, or none is, their rows say so, and are not repeated as those of “all”."""
    one_class = frame["expert"].nunique(dropna=False) == 1 and frame["expert"].notna().all()
    return [row for row in rows if row["split"] != ALL] if one_class else rows

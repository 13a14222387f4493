"""Which parts of a translation hang on which words of its source: those that the model expects less without them."""

from collections.abc import Callable, Sequence

import numpy as np

from ..models.scores import Score

Scoring = Callable[[Sequence[tuple[str, str]]], list[Score]]  # of (source, translation)


def losses(size: int, changed: Score, original: Score) -> np.ndarray:
    """For each of a text's `size` bytes, and its end: how much less likely its token is under the changed source."""
    if changed.unscored or original.unscored:
        return np.zeros(size + 1)
    by_token = np.subtract(original.log_probabilities, changed.log_probabilities).clip(0)
    ends = np.cumsum([len(piece.encode()) for piece in changed.pieces[:-1]])
    opening = changed.pieces[0].startswith(" ")
    # A vocabulary may spell the text otherwise, so the places are scaled to it.
    places = (np.arange(size) + opening) * ends[-1] / (size + opening)
    return np.append(by_token[np.searchsorted(ends, places, "right")], by_token[-1])

"""Keeping one's place in the closest matches while a translation is written, and knowing what in them no longer fits.

A hidden Markov model: the writer copies a match, leaves it for some words, and returns at the start of a later one.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..models.scores import Score
from . import contrast
from .matches import CLOSE, Match, similarity

END = 256  # after the bytes, in every table of chances
FEATURES = 9

_MOST_BYTES = 1500  # of a match
_MOST_LOSS = 8
_CHECKED, _LEAST_CHECKED = 3, 35  # how many matches the model reads, and from what percentage
_LEAVING, _FREE_BYTE, _RETURNING = 0.04, 0.25, 0.6
_BREAKS = np.frombuffer(b" -(", np.uint8)


class _State(NamedTuple):
    at: np.ndarray  # [bytes] the chance that this one is copied next
    away: np.ndarray  # [words] the chance of writing freely, having left the match in this one


def checks(source: str, matches: Sequence[Match]) -> list[tuple[str, str]]:
    """What the model must score: each close match's translation under this source, and under its own."""
    close = [one for one in matches[:_CHECKED] if _LEAST_CHECKED <= similarity(source, one.source) < 100]
    return [pair for one in close for pair in ((source, one.translation), one)]


class Follower:
    def __init__(self, source: str, matches: Sequence[Match], scores: Sequence[Score]) -> None:
        """`scores` are those of `checks`."""
        matches = self.matches = tuple(Match(*pair) for pair in matches)
        self._states = dict[bytes, _State]()
        scored = dict(zip(checks(source, matches), scores, strict=True))
        percents = [similarity(source, one.source) for one in matches]
        self._exact = next(
            (one.translation for one, percent in zip(matches, percents, strict=True) if percent == 100), ""
        )
        self.is_close = max(percents, default=0) >= CLOSE
        columns = []
        for number, (match, percent) in enumerate(zip(matches, percents, strict=True)):
            if len(text := match.translation.encode()) > _MOST_BYTES:
                continue
            pair = scored.get((source, match.translation)), scored.get(match)
            losses = contrast.losses(len(text), pair[0], pair[1]) if pair[0] and pair[1] else np.zeros(len(text) + 1)
            about = number, percent / 100, percent == 100 or None not in pair
            columns.append(
                np.column_stack([[*text, END], losses.clip(0, _MOST_LOSS), np.tile(about, (len(text) + 1, 1))])
            )
        if columns:
            self._lay_out(*np.concatenate(columns).T)

    def exact_from(self, prefix: str) -> str | None:
        """The exact match, for as long as the user agrees with it."""
        return self._exact if self._exact and self._exact.startswith(prefix) else None

    def _lay_out(
        self, written: np.ndarray, losses: np.ndarray, owners: np.ndarray, shares: np.ndarray, checked: np.ndarray
    ) -> None:
        self._bytes = written.astype(int)
        opens = np.roll(self._bytes == END, 1)
        is_start = opens | np.roll(np.isin(self._bytes, _BREAKS), 1)
        self._starts, self._words = np.flatnonzero(is_start), is_start.cumsum() - 1
        # The space before a word belongs to its token, and says nothing of the word before.
        word_losses = np.maximum.reduceat(np.where(self._bytes == ord(" "), 0, losses), self._starts)[self._words]
        fit = np.exp(-np.maximum(losses, word_losses / 2))
        self._weights = np.stack([np.ones(len(fit)), shares, checked, checked * fit, losses / 4, word_losses / 4])
        self._leaving = _LEAVING + 0.3 * (1 - np.exp(-losses))

        # Skipping a word that no longer fits is nearly free, and going back is rare.
        passed = np.cumsum(0.2 + 0.8 * np.exp(-word_losses[self._starts]))
        distance = np.append(0, passed[:-1])[None] - passed[:, None]
        returns = np.where(distance > -1.01, np.exp(-np.abs(distance)), 0) + 0.01
        returns *= owners[self._starts, None] == owners[self._starts]
        self._returns = _RETURNING * returns / returns.sum(1, keepdims=True)

        prior = np.exp(7 * shares) * opens
        away = prior[self._starts] * 0.3
        at = prior * 0.7
        at[self._starts] += away @ self._returns
        self._states[b""] = _normalised(at, away * (1 - _RETURNING))

    def _after(self, state: _State, byte: int) -> _State:
        at = np.roll(state.at * (1 - self._leaving) * (self._bytes == byte), 1)
        away = _FREE_BYTE * (state.away + np.bincount(self._words, state.at * self._leaving))
        if byte in _BREAKS:
            at[self._starts] += away @ self._returns
            away *= 1 - _RETURNING
        return _normalised(at, away)

    def _state(self, text: bytes) -> _State:
        known = next(size for size in range(len(text), -1, -1) if text[:size] in self._states)
        state = self._states[text[:known]]
        if len(self._states) > 500:
            self._states = {b"": self._states[b""]}
        for size in range(known, len(text)):
            state = self._states[text[: size + 1]] = self._after(state, text[size])
        return state

    def evidence(self, text: bytes) -> np.ndarray:
        """[FEATURES, END + 1]. The first row is the chance that each byte is copied next."""
        found = np.zeros((FEATURES, END + 1))
        if self._states:
            at = self._state(text).at
            sums = np.stack([np.bincount(self._bytes, weights, END + 1) for weights in self._weights * at])
            found[0], found[1] = sums[0], sums[3]
            found[2:7] = sums[1:] / (sums[0] + 0.02)
            found[7], found[8] = sums[0].sum(), sums[3].sum()
        return found


def _normalised(at: np.ndarray, away: np.ndarray) -> _State:
    total = at.sum() + away.sum()
    return _State(at / total, away / total)


def followers(wanted: Sequence[tuple[str, Sequence[Match]]], score: contrast.Scoring) -> list[Follower]:
    """For each source with its matches. The model reads all of them in one go."""
    pairs = list(dict.fromkeys(pair for source, matches in wanted for pair in checks(source, matches)))
    scores = dict(zip(pairs, score(pairs) if pairs else (), strict=True))
    return [Follower(source, matches, [scores[pair] for pair in checks(source, matches)]) for source, matches in wanted]

"""Playing a sentence's events back: its text, where each character came from, and the time spent on it."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import groupby
from typing import Any

from translab.engine.words import shared_start
from translab.records import Item

Event = Mapping[str, Any]

TYPED, PASTED, MACHINE = "t", "p", "m"
LONGEST_GAP = 300  # seconds

_NOT_BY_THE_PERSON = ("model", "trim")
_MOST_STATES = 2000


def machine_text(item: Item, mode: str) -> str:
    """The first machine translation: the one that this mode shows, or from scratch the one that another would."""
    own, of_corpus = item.get("first", ""), next(iter(item["texts"]), "")
    text = (of_corpus or own) if mode == "post-edit" else (own or of_corpus)
    return text.replace("\r\n", "\n").replace("\r", "\n").strip()  # as a text box would


def _visits(events: Sequence[Event]) -> tuple[list[list[Event]], bool]:
    """Each from an opening of the sentence, in order; and whether no event is missing between them."""
    visits: list[list[Event]] = []
    is_whole = True
    for _, stream in groupby(events, lambda event: event["stream"]):
        visit: list[Event] | None = None
        for number, event in enumerate(stream):
            if event["type"] == "open":
                visits.append(visit := [])
            is_whole &= event["sequence"] == number and visit is not None
            if visit is not None:
                visit.append(event)
    # A page's own clock can stand still while its computer sleeps, so the calendar's orders them.
    return sorted(visits, key=lambda visit: visit[0].get("clock", 0)), is_whole


@dataclass
class Playback:
    """The state after each event that `play` gives."""

    source: str
    machine: str  # that the person was shown, if any
    text: str = ""
    origins: str = ""
    caret: int | None = None
    suggestion: str = ""
    word: str = ""
    seconds: float = 0  # active
    away_seconds: float = 0
    visits: int = 0
    pauses: list[float] = field(default_factory=list)  # every gap between two changes
    waits: list[float] = field(default_factory=list)
    pasted_from_outside: int = 0  # characters, in the longest paste
    has_long_gap: bool = False
    has_failed: bool = False
    is_whole: bool = True
    _states: dict[str, str] = field(default_factory=dict)  # the origins of each text that it has had

    def play(self, events: Sequence[Event]) -> Iterator[Event]:
        visits, self.is_whole = _visits(events)
        self._states = {"": "", self.machine: MACHINE * len(self.machine)}
        for visit in visits:
            yield from self._play_visit(visit)

    def _play_visit(self, events: Sequence[Event]) -> Iterator[Event]:
        self.visits += 1
        before, is_seen, changed_at, asked_at = events[0]["time"], True, None, None
        for event in events:
            kind, gap, before = event["type"], max(0, event["time"] - before) / 1000, event["time"]
            if is_seen:
                self.seconds += min(gap, LONGEST_GAP)
                self.has_long_gap |= gap > LONGEST_GAP
            else:
                self.away_seconds += gap
            if kind in ("hide", "show"):
                is_seen = kind == "show"
            elif kind in ("edit", "word") and event.get("cause") not in _NOT_BY_THE_PERSON:
                # One action can make several edits, as when a correction and its space go in.
                if changed_at is not None and self.seconds > changed_at:
                    self.pauses.append(self.seconds - changed_at)
                changed_at = self.seconds
            elif kind == "asked" and asked_at is None:
                asked_at = self.seconds
            if asked_at is not None and (kind in ("suggestion", "failed") or event is events[-1]):
                self.waits.append(self.seconds - asked_at)
                asked_at = None
            self._apply(event)
            yield event

    def _apply(self, event: Event) -> None:
        match event["type"]:
            case "edit":
                self._edit(event.get("at", 0), event.get("deleted", ""), event.get("inserted", ""), event.get("cause"))
            case "open":
                self._restore(event.get("text", ""))
            case "caret":
                self.caret = event.get("to")
            case "word":
                self.word = event.get("text", "")
            case "suggestion":
                self.suggestion = self.text + event.get("text", "")
            case "failed":
                self.has_failed = True

    def _restore(self, text: str) -> None:
        """A text that no edit has led to shows that events are missing."""
        self.caret, self.suggestion, self.word = None, "", ""
        if text != self.text and text not in self._states:
            self.is_whole &= text.split() == self.text.split()
            kept = shared_start(text, self.text)
            self._states[text] = self.origins[:kept].ljust(len(text), TYPED)
        self.text, self.origins = text, self._states[text]

    def _origins_of(self, inserted: str, cause: str | None) -> str:
        if cause in ("suggestion", "model"):
            return MACHINE * len(inserted)
        if cause != "paste":
            return TYPED * len(inserted)
        for text, origins in reversed(self._states.items()):  # words that are only moved stay what they were
            if (at := text.find(inserted)) >= 0:
                return origins[at : at + len(inserted)]
        if inserted not in self.source:
            self.pasted_from_outside = max(self.pasted_from_outside, len(inserted))
        return PASTED * len(inserted)

    def _edit(self, at: int, deleted: str, inserted: str, cause: str | None) -> None:
        end = at + len(deleted)
        self.is_whole &= at <= len(self.text) and self.text[at:end] == deleted
        text = self.text[:at] + inserted + self.text[end:]
        earlier = self._states.pop(text, None) if cause in ("undo", "redo") else None
        self.origins = earlier or self.origins[:at] + self._origins_of(inserted, cause) + self.origins[end:]
        self.text, self.caret, self.word = text, at + len(inserted), ""
        self._states[text] = self.origins
        if len(self._states) > _MOST_STATES:
            del self._states[next(iter(self._states))]

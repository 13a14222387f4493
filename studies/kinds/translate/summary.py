"""A sentence's measures and its replay, both from its log."""

from collections import deque
from collections.abc import Sequence

from translab.engine.words import count_words
from translab.reports import metrics
from translab.reports.inference import Figures
from translab.reports.parts import Figure, Screen
from translab.reports.rounding import fixed
from translab.studies.analysis import Moment, Replay, Work
from translab.studies.kinds.translate import charts
from translab.studies.kinds.translate.log import LONGEST_GAP, MACHINE, PASTED, TYPED, Event, Playback, machine_text
from translab.studies.kinds.translate.spec import MODES

PAUSES = {"300ms": 0.3, "1s": 1.0}
LATE_SECONDS = 3
LEAST_PASTED = 10

FLAGS = {
    "pasted text": f"{LEAST_PASTED} or more characters were pasted that came from neither the source nor the sentence.",
    "long gap": f"Nothing happened for over {LONGEST_GAP // 60} minutes. Such a gap counts as {LONGEST_GAP // 60}.",
    "late suggestion": f"A suggestion took over {LATE_SECONDS} seconds.",
    "no suggestion": "The model or the connection failed, and the person had to go on without a suggestion.",
    "incomplete log": "Events are missing, or still on their way, so the sentence has no times and no origins.",
}
_MOST_MOMENTS = 2000
_SAME_MILLISECOND = 1e-6


def _playback(work: Work) -> Playback:
    mode = work.task["treatment"]
    return Playback(work.item["source"], "" if mode == "scratch" else machine_text(work.item, mode))


def _until_answered(work: Work) -> Sequence[Event]:
    """Without what a forgotten tab did afterwards."""
    playback, final = _playback(work), work.answer["text"]
    visits = [(event, playback.text.strip()) for event in playback.play(work.events)]
    last = max((at for at, (_, text) in enumerate(visits) if text == final), default=len(visits))
    later = next((at for at in range(last + 1, len(visits)) if visits[at][0]["type"] == "open"), len(visits))
    dropped = {id(event) for event, _ in visits[later:]}
    return [event for event in work.events if id(event) not in dropped]


def _played(work: Work) -> Playback:
    playback = _playback(work)
    deque(playback.play(work.events), 0)
    if playback.text.strip() != work.answer["text"]:
        playback = _playback(work)
        deque(playback.play(_until_answered(work)), 0)
    return playback


def _from_log(log: Playback) -> Figures:
    start = len(log.text) - len(log.text.lstrip())
    origins = log.origins[start : len(log.text.rstrip())]
    pauses = {name: [gap for gap in log.pauses if gap >= least - _SAME_MILLISECOND] for name, least in PAUSES.items()}
    return {
        "seconds": log.seconds,
        "away_seconds": log.away_seconds,
        "visits": log.visits,
        **{f"pauses_{name}": len(gaps) for name, gaps in pauses.items()},
        **{f"pause_seconds_{name}": sum(gaps) for name, gaps in pauses.items()},
        "waits": len(log.waits),
        "waiting_seconds": sum(log.waits),
        "typed": origins.count(TYPED),
        "pasted": origins.count(PASTED),
        "from_machine": origins.count(MACHINE),
    }


def summary(work: Work) -> Figures:
    log, text, mode = _played(work), work.answer["text"], work.task["treatment"]
    is_whole = log.is_whole and log.text.strip() == text and log.seconds > 0
    signs = (
        log.pasted_from_outside >= LEAST_PASTED,
        log.has_long_gap,
        max(log.waits, default=0) > LATE_SECONDS,
        log.has_failed,
        not is_whole,
    )
    machine = machine_text(work.item, mode)
    edits, words = None, None
    if machine:
        edits, words = metrics.sentence_statistics(work.language, [machine], [text])[0].get("ter", (None, None))
    return {
        "mode": mode,
        "block": work.task["page"],
        "machine": machine,
        "source_words": max(1, count_words(work.item["source"])),
        "hter_edits": edits,
        "hter_words": words,
        "sentence_flags": ", ".join(name for name, shows in zip(FLAGS, signs, strict=True) if shows),
    } | (_from_log(log) if is_whole else {})


def replay(work: Work) -> Replay:
    log, moments, marks = _playback(work), list[Moment](), []
    for event in log.play(_until_answered(work)):
        suggested = log.suggestion.removeprefix(log.text) if log.suggestion.startswith(log.text) else ""
        moment = Moment(round(log.seconds, 3), log.text, log.origins, log.caret, suggested, log.word)
        if not moments or moment[1:] != moments[-1][1:]:
            moments.append(moment)
        if event["type"] == "edit" and event.get("cause") != "trim":
            at, inserted = event.get("at", 0), event.get("inserted", "")
            what = log.origins[at : at + 1] if inserted else "deleted"
            to = at + len(inserted or event.get("deleted", ""))
            marks.append({"seconds": round(log.seconds, 2), "from": at, "to": to, "what": what})
    moments += [last._replace(seconds=round(log.seconds, 3)) for last in moments[-1:]]
    step, found = -(-len(moments) // _MOST_MOMENTS) or 1, summary(work)
    finding = f"{MODES[found['mode']]}: {fixed(log.seconds)} seconds for {found['source_words']:,} source words."
    note = f"Each change by its place in the text and the active time. n = {len(marks):,} changes."
    parts = [Figure("Progress graph", charts.progress(marks[::step]), note)] if marks else []
    cautions = [FLAGS[name] for name in found["sentence_flags"].split(", ") if name]
    return Replay(moments[::-step][::-1], Screen(finding, list(parts), cautions=cautions))

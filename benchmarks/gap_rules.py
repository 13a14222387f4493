"""The simulated user's effort in the segment protocol under each gap rule."""

from dataclasses import replace
from typing import get_args

from engine import Translator
from engine.imt.constraints import GapRule
from engine.imt.user import Correction, segment_corrections
from engine.words import split_words

from .common import corpus_arguments, read_pairs, show, timed


def corrections(translator: Translator, pairs: list[tuple[str, str]], rule: GapRule) -> list[Correction]:
    made: list[Correction] = []
    for source, reference in pairs:
        suggest = translator.open(source).suggest
        made += segment_corrections(reference, lambda fixed: suggest(**vars(replace(fixed, gap_rule=rule))).text)  # noqa: B023
    return made


def main() -> None:
    options = corpus_arguments(__doc__, sentences=30).parse_args()
    pairs, rows = read_pairs(options), []
    translator = Translator.load(options.model, "en", "de", device="cpu", precision="float32")
    words, characters = sum(len(split_words(text)) for _, text in pairs), sum(len(text) for _, text in pairs)
    for rule in get_args(GapRule):
        made, seconds = timed(corrections, translator, pairs, rule)
        strokes, actions = sum(one.word_strokes for one in made), sum(one.mouse_actions for one in made) + len(pairs)
        rows.append([rule, f"{100 * strokes / words:.1f}", f"{100 * actions / characters:.1f}", f"{seconds:.0f}"])
    show(f"{options.model}, {words} words", ["", "WSR", "MAR", "seconds"], rows)


if __name__ == "__main__":
    main()

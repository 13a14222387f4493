import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.imt.user import prefix_corrections, segment_corrections
from engine.words import split_words

REFERENCE = "the new bridge opens next year"


@pytest.mark.parametrize(
    ("protocol", "hypotheses", "strokes", "actions"),
    [
        (prefix_corrections, ["a new bridge will open next year", "the new bridge will open next year"], 2, 3),
        (segment_corrections, ["the brand new bridge will open next year"], 1, 8),
        (prefix_corrections, [REFERENCE + " or so"], 0, 2),
        (segment_corrections, [REFERENCE + " or so"], 0, 4),
    ],
)
def test_worked_values(protocol, hypotheses, strokes, actions):
    replies = iter([*hypotheses, REFERENCE])
    corrections = list(protocol(REFERENCE, lambda _: next(replies)))
    assert sum(correction.word_strokes for correction in corrections) == strokes
    assert sum(correction.mouse_actions for correction in corrections) + 1 == actions


words = st.lists(st.sampled_from("abc,"), max_size=7).map(" ".join)


@pytest.mark.parametrize("protocol", [prefix_corrections, segment_corrections])
@given(reference=words, filler=words)
def test_a_simulation_ends_however_stubborn_the_model(protocol, reference, filler):
    def suggest(constraint):
        return f" {filler} ".join([constraint.prefix, *constraint.segments, *([] if constraint.finish else [""])])

    for count, _ in enumerate(protocol(reference, suggest)):
        assert count <= len(split_words(reference)) + 1


def test_words():
    assert split_words("Don't pay 3,5 € für Cafe\u0301s! 新的桥 👩‍👩‍👧") == [
        "Don",
        "'",
        "t",
        "pay",
        "3",
        ",",
        "5",
        "€",
        "für",
        "Cafe\u0301s",
        "!",
        "新",
        "的",
        "桥",
        "👩‍👩‍👧",
    ]

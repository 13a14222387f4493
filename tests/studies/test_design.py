"""Seeded properties of the designs and of who gets which place."""

import random
from collections import Counter, defaultdict
from itertools import combinations

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.participants import PRESETS
from translab.corpus.sheets import Entry
from translab.engine import InputError
from translab.studies import planner
from translab.studies.design import build_design
from translab.studies.kinds import kind_of
from translab.studies.screening import giveaways, screen
from translab.studies.seating import Layout
from translab.studies.study_files import parse_spec, read_spec

NAMES = ["ref", *"abcdefg"]
CORPUS = {
    line: Entry(
        line, f"source {line}", {name: f"{name} wrote these very words for {line}" for name in NAMES}, f"doc{line // 5}"
    )
    for line in range(1, 700)
}


def spec_with(**settings):
    return parse_spec({"name": "s", "corpus": "c", "kind": "identify", "seed": 1, **settings})


def plan(spec, difference):
    return planner.plan(kind_of(spec).analysis().planner, spec, difference)


def design_of(spec):
    return build_design(kind_of(spec), spec, list(CORPUS.values()), CORPUS)


def spread(counts, names):
    return max(counts[name] for name in names) - min(counts[name] for name in names)


@given(
    people=st.integers(1, 24),
    systems=st.integers(1, 5),
    size=st.integers(1, 4),
    own=st.integers(0, 12),
    shared=st.integers(1, 5),
    checks=st.integers(0, 2),
    trained=st.booleans(),
    seed=st.integers(0, 99),
)
def test_identification(people, systems, size, own, shared, checks, trained, seed):
    sizes = {"human": "ref", "group_size": size, "own_entries": own, "shared_entries": shared}
    settings = PRESETS["training" if trained else "identify"] | {"systems": NAMES[1 : systems + 1], "identify": sizes}
    spec = spec_with(**settings | {"participants": people, "attention_checks": checks, "seed": seed})
    design = design_of(spec)
    assert len(design.places) == spec.places >= people
    assert len({item["line"] for item in design.items}) == len(design.items)
    viewers = defaultdict(list)
    for place in design.places:
        roles = [design.items[task["item"]]["role"] for task in place["tasks"]]
        practice = 6 * (place["condition"] == "trained")
        assert Counter(roles) == +Counter(own=own, shared=shared, check=checks, practice=practice)
        assert roles[:practice] == ["practice"] * practice
        tests = [task for task, role in zip(place["tasks"], roles, strict=True) if role in ("own", "shared")]
        assert spread(Counter(task["order"][0] for task in tests), (0, 1)) <= 1
        assert spread(Counter(design.items[task["item"]]["systems"][1] for task in tests), spec.systems) <= 2
        for task in tests:
            viewers[task["item"]].append((place["group_number"], place["condition"]))
    for number, groups in viewers.items():
        assert groups == [groups[0]] * (size if design.items[number]["role"] == "shared" else 1)
    assert spread(Counter(design.items[number]["systems"][1] for number in viewers), spec.systems) <= 1
    larger = design_of(spec.changed(participants=spec.places + 1))
    assert (larger.items[: len(design.items)], larger.places[: spec.places]) == (design.items, design.places)


@given(size=st.integers(3, 6), extra=st.integers(0, 2), sets=st.integers(1, 30), seed=st.integers(0, 99))
def test_best_worst(size, extra, sets, seed):
    names = NAMES[: size + extra]
    spec = spec_with(
        kind="best-worst", systems=names, participants=2 * size, seed=seed, best_worst={"sets": sets, "set_size": size}
    )
    design = design_of(spec)
    assert all(
        item["texts"] == [CORPUS[item["line"]].translations[name] for name in item["systems"]] for item in design.items
    )
    assert spread(Counter(name for item in design.items for name in set(item["systems"])), names) <= 1
    pairs = Counter(pair for item in design.items for pair in combinations(sorted(item["systems"]), 2))
    assert spread(pairs, list(combinations(sorted(names), 2))) <= 3
    positions = Counter(
        (task["item"], *at) for place in design.places for task in place["tasks"] for at in enumerate(task["order"])
    )
    assert set(positions.values()) == {2}
    assert len(positions) == sets * size * size
    fixed = design_of(spec.changed(best_worst=spec.best_worst.model_dump() | {"order": "fixed"}))
    assert all(place["tasks"] == fixed.places[0]["tasks"] for place in fixed.places)


@given(st.lists(st.sampled_from([True, False]), min_size=24, max_size=24), st.integers(0, 9))
def test_groups_fill_by_expertise_and_conditions_stay_even(arrivals, seed):
    seats = [
        {"number": n, "group_number": n // 3, "condition": "ab"[n // 3 % 2], "held": False, "expert": None}
        for n in range(48)
    ]
    for expert in arrivals:
        holders = {seat["number"]: seat["expert"] for seat in seats if seat["held"]}
        seats[Layout(seats).choose(holders, expert, random.Random(seed))].update(held=True, expert=expert)
    held = [seat for seat in seats if seat["held"]]
    sizes = Counter(seat["group_number"] for seat in held)
    assert len({(seat["group_number"], seat["expert"]) for seat in held}) == len(sizes)
    assert sum(size < 3 for size in sizes.values()) <= 4  # one per condition and class
    for expert in (True, False):
        assert spread(Counter(seat["condition"] for seat in held if seat["expert"] == expert), "ab") <= 1


def test_context_stays_within_the_document():
    design = design_of(spec_with(systems=["a"], identify={"human": "ref"}, context=2, participants=3))
    for item in design.items:
        line = item["line"]
        assert item["before"] == [
            f"source {other}" for other in (line - 2, line - 1) if other // 5 == line // 5 and other in CORPUS
        ]
        assert item["after"] == [
            f"source {other}" for other in (line + 1, line + 2) if other // 5 == line // 5 and other in CORPUS
        ]


def test_screening_and_giveaways():
    rows = [
        ("CANARY GUID 1", "a", "b"),
        ("one", "", "b"),
        ("two", "„a“", "&quot;a&quot;"),
        ("three", "„lang“", '"x"'),
        ("three", "c", "d"),
        ("a b c d", "c", "d"),
    ]
    entries = [Entry(line, source, {"ref": human, "mt": machine}) for line, (source, human, machine) in enumerate(rows)]
    spec = spec_with(filters={"max_words": 3})
    found = screen(spec, entries, ["ref", "mt"])
    outcomes = [
        "canary line",
        "empty text",
        "two translations look the same",
        "kept",
        "repeated source",
        "too short or too long",
    ]
    assert found.counts == {("", outcome): 1 for outcome in outcomes}
    cues = {row["cue"]: (row["imported"], row["shown"]) for row in giveaways(spec, found.kept, "ref", ["mt"])}
    assert (cues["Typographic quotes"], cues["Length"], cues["Spacing"]) == ((100, 50), (100, 100), (50, 50))


@pytest.mark.parametrize("language", ["en", "es", "de"])
@pytest.mark.parametrize("preset", PRESETS)
def test_a_study_is_its_toml_file(preset, language):
    spec = spec_with(**PRESETS[preset], language=language, title='"Quoted"\n[x]')
    assert spec.before
    assert read_spec(spec.to_toml()).to_toml() == spec.to_toml()
    assert read_spec(spec.to_toml()).before == spec.before


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"partcipants": 3}, "partcipants: no such setting"),
        ({"participants": 10**6}, "participants: Input should be less"),
        ({"access": "prolific"}, "completion_code"),
        ({"conditions": [{"name": "a", "highlight": True}]}, "needs practice"),
        ({"before": [{"id": "q", "type": "single", "text": "?"}]}, "two or more different options"),
    ],
)
def test_wrong_settings_are_named(settings, message):
    with pytest.raises(InputError, match=message):
        spec_with(**settings)


def test_the_planner_needs_more_people_for_less_difference():
    assert plan(spec_with(), 20).needed < plan(spec_with(), 10).needed < plan(spec_with(), 5).needed
    assert plan(spec_with(**PRESETS["training"]), 10).needed > 2 * plan(spec_with(), 10).needed
    five_sets = plan(spec_with(kind="best-worst"), 30)
    assert five_sets.needed is None
    assert "more items" in five_sets.advice
    assert plan(spec_with(kind="best-worst", best_worst={"sets": 100}), 30).needed

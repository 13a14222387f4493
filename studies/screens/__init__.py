"""The screens of a study's results: its kind's, and then those that all share."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cache, partial
from typing import NamedTuple

from translab.reports.parts import NO_ANSWERS, Rows, Screen, Section
from translab.studies.analysis import Tab
from translab.studies.data import Data, Filter
from translab.studies.factors import Factor, Groups, factors, set_apart
from translab.studies.screens import contrasts, entries, quality, questionnaire

QUALITY = "Automatic scores"

_SHARED = {
    "Questionnaire": Tab(
        questionnaire.summary, applies=lambda data: bool(data.questions), measures=questionnaire.measures
    ),
    QUALITY: Tab(
        quality.of_systems, applies=lambda data: data.quality is not None and len(data.texts) > 0, about="corpus"
    ),
    "Entries": Tab(entries.at_launch, applies=lambda data: bool(data.screening), about="corpus"),
}


class View(NamedTuple):
    """A screen that is computed when it is first asked for."""

    condition: str | None  # where a tab shows several
    group: str | None  # of a split
    screen: Callable[[], Screen]

    @property
    def heading(self) -> str:
        return ", ".join(filter(None, (self.condition, self.group)))


def tabs(data: Data) -> dict[str, Tab]:
    return {name: tab for name, tab in {**data.kind.analysis().tabs, **_SHARED}.items() if tab.applies(data)}


def _why_empty(whole: Data, data: Data) -> str:
    if whole.judgments.empty:
        return NO_ANSWERS
    if data.chosen.expert is not None and "expert" in whole.lacking:
        return "The file has no column named expert, so it cannot be filtered by expertise."
    if data.chosen.expert is not None and whole.judgments["expert"].isna().all():
        return "Nobody's expertise is known: no question or link has told it. Show everyone to see the results."
    if len(whole.filtered(replace(data.chosen, left_out=True)).judgments):
        return "All the answers that fit are those of excluded or replaced participants."
    if data.chosen.condition is not None and whole.filtered(Filter(data.chosen.condition)).judgments.empty:
        return "Nobody in this condition has answered yet."
    return f"No judgment fits these filters, out of {len(whole.judgments):,}. {data.filters}"


def _obstacle(whole: Data, data: Data, tab: Tab) -> str | None:
    missing = [[column for column in columns if column in whole.lacking] for columns in tab.needs]
    if missing and all(missing):
        names = ", or ".join(" and ".join(columns) for columns in missing)
        return f"This screen needs a column that the file does not have: {names}."
    shows_design = tab.about == "design" and data.chosen.expert is None and not data.chosen.finished_only
    return _why_empty(whole, data) if data.judgments.empty and not shows_design else None


def _scoped(data: Data, build: Callable[[Data], Screen]) -> Screen:
    screen = build(data)
    return replace(screen, scope=data.scope, rows=screen.rows or Rows("judgment", data.judgments))


def _of_group(data: Data, tab: Tab, label: str, rows: Groups, name: str) -> Screen:
    return _scoped(data.with_judgments(data.judgments.iloc[rows[name]], f"{label.rstrip('?')}: {name}"), tab.screen)


def _comparison(tab: Tab, factor: Factor, groups: Groups, data: Data) -> Screen:
    if len(groups) < 2:
        found = f"the same value, “{next(iter(groups))}”," if groups else "no value"
        return Screen(f"These judgments have {found} for “{factor.label}”, so there is nothing to compare.")
    return contrasts.compared(data, factor, groups, tab.measures(data) if tab.measures else [])


def by_condition(whole: Data, chosen: Filter, across: bool = False) -> Iterator[tuple[str | None, Data]]:
    """Conditions are reported apart, unless it is they that are compared."""
    apart = len(whole.conditions) > 1 and chosen.condition is None and chosen.by != "condition" and not across
    for condition in whole.conditions if apart else ():
        yield condition or "unnamed", whole.filtered(replace(chosen, condition=condition))
    if not apart:
        yield None, whole.filtered(chosen)


def views(whole: Data, name: str, chosen: Filter) -> Iterator[View]:
    """For each condition its screen. With a split, that compares the groups, and each group's own follows."""
    tab = tabs(whole)[name]
    if tab.about == "corpus":
        scope = f"This describes the corpus, so no filter applies. {whole.provenance}".strip()
        yield View(None, None, cache(lambda: replace(tab.screen(whole), scope=scope)))
        return
    for condition, data in by_condition(whole, chosen, tab.across_conditions):
        if obstacle := _obstacle(whole, data, tab):
            yield View(condition, None, partial(Screen, obstacle))
        elif chosen.by is None or data.judgments.empty:
            yield View(condition, None, cache(partial(_scoped, data, tab.screen)))
        else:
            factor = factors(whole)[chosen.by]
            groups = set_apart(factor.groups(data), chosen.groups)
            yield View(condition, None, cache(partial(_scoped, data, partial(_comparison, tab, factor, groups))))
            for group in groups:
                yield View(condition, group, cache(partial(_of_group, data, tab, factor.label, groups, group)))


def all_sections(data: Data, chosen: Filter) -> Iterator[Section]:
    for name in tabs(data):
        for view in views(data, name, chosen):
            yield f"{name}: {view.heading}" if view.heading else name, view.screen()

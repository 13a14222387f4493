"""A split as figures: each group's own results, and the tests that the screens make between the groups."""

from dataclasses import replace

from translab.engine import InputError
from translab.engine.phrases import listed
from translab.reports.contrasts import contrast
from translab.reports.inference import Figures
from translab.studies.data import Data, Filter
from translab.studies.factors import MOST_GROUPS, factor_named, factors, set_apart
from translab.studies.screens import by_condition, tabs
from translab.studies.screens.contrasts import in_pairs


def checked(data: Data, chosen: Filter) -> Filter:
    """With its factor named as the data name it."""
    data.check(chosen)
    if chosen.by is None:
        if chosen.groups:
            raise InputError("Groups are those of a split. Say what to split by.")
        return chosen
    by = factor_named(data, chosen.by)
    known = list(factors(data)[by].groups(data.filtered(chosen)))
    if unknown := set(chosen.groups) - set(known):
        raise InputError(f"No group of {by} is named {min(unknown)}. There are: {listed(known, 30) or 'none'}.")
    if len(chosen.groups) > MOST_GROUPS:
        raise InputError(f"At most {MOST_GROUPS} groups can be set apart.")
    return replace(chosen, by=by)


def split_document(data: Data, chosen: Filter) -> Figures:
    assert chosen.by
    factor, used, analysis = factors(data)[chosen.by], data.filtered(chosen), data.kind.analysis()
    compared: dict[tuple[str | None, str], Figures] = {}
    for condition, own in by_condition(data, chosen):
        groups = set_apart(factor.groups(own), chosen.groups)
        for tab in tabs(data).values() if len(groups) > 1 else ():
            for measures in tab.measures(own) if tab.measures else ():
                if (condition, measures.title) not in compared:
                    found = contrast(measures, groups, in_pairs(factor, groups))
                    figures = {"estimates": found.estimates, "differences": found.differences}
                    compared[condition, measures.title] = {"condition": condition, "of": measures.title, **figures}
    return {
        "factor": chosen.by,
        "groups": {
            name: analysis.document(used.with_judgments(used.judgments.iloc[rows]))
            for name, rows in set_apart(factor.groups(used), chosen.groups).items()
        },
        "tests": list(compared.values()),
    }

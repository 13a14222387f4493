"""Entries kept and dropped, and what in the kept ones gives the human away."""

from collections import Counter
from collections.abc import Sequence

from translab.reports.parts import Screen, Table, fixed
from translab.studies.data import Data
from translab.studies.screening import Giveaway, Screened


def screening_screen(rows: Sequence[Screened]) -> Screen:
    counts: dict[str, Counter[str]] = {}
    for row in rows:
        counts.setdefault(row["part"] or "(unnamed)", Counter())[row["outcome"]] += row["entries"]
    total = sum(counts.values(), Counter[str]())
    reasons = [outcome for outcome in total if outcome != "kept"]
    parts = [*(counts.items() if len(counts) > 1 else []), ("all", total)]
    table = [
        {
            "Part": part,
            "Before": f"{tally.total():,}",
            **{reason.capitalize(): f"{tally[reason]:,}" for reason in reasons},
            "Kept": f"{tally['kept']:,}",
            "Kept (%)": fixed(100 * tally["kept"] / tally.total()),
        }
        for part, tally in parts
    ]
    note = f"n = {total.total():,} entries. Each dropped entry is counted under the first reason that applies."
    return Screen(
        f"{total['kept']:,} of {total.total():,} entries can be used.",
        [Table("Entries kept and dropped", table, note, totals=len(table) > 1)],
    )


def check_screen(rows: Sequence[Screened], giveaways: Sequence[Giveaway]) -> Screen:
    screen = screening_screen(rows)
    screen.parts += [giveaway_table(giveaways)] if giveaways else []
    return screen


def at_launch(data: Data) -> Screen:
    return screening_screen(data.screening)


def giveaway_table(rows: Sequence[Giveaway]) -> Table:
    table: dict[tuple[str, str], dict[str, str]] = {}
    several = len({row["human"] for row in rows}) > 1
    for row in rows:
        names = ({"Human": row["human"]} if several else {}) | {"System": row["system"]}
        changed = "" if fixed(row["imported"], 0) == fixed(row["shown"], 0) else f" (was {fixed(row['imported'], 0)})"
        table.setdefault((row["human"], row["system"]), names)[row["cue"]] = fixed(row["shown"], 0) + changed
    note = (
        "The accuracy in percent that each cue alone would reach on the texts as shown; 50 is chance. "
        "“Was” gives it for the texts as imported."
    )
    return Table("What gives the human away", list(table.values()), note, labels=1 + several)

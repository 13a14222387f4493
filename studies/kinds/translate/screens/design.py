"""The check before launch: the texts, the balance and the likely duration."""

from collections import Counter
from itertools import groupby

from translab.engine.phrases import counted, shortened
from translab.engine.words import count_words
from translab.reports.parts import Screen, Table
from translab.studies.design import Design
from translab.studies.kinds.translate.spec import MODES, TranslateSpec

_WORDS_AN_HOUR = (800, 400)  # assumptions, for a quick and a slow translator
_MINUTES_FOR_QUESTIONS = 5


def before_launch(spec: TranslateSpec, design: Design) -> Screen:
    given = Counter((task["item"], task["treatment"]) for place in design.places for task in place["tasks"])
    texts, lengths, total = [], [], 0
    for page, tasks in groupby(design.places[0]["tasks"], lambda task: task["page"]):
        numbers = [task["item"] for task in tasks]
        items = [design.items[number] for number in numbers]
        total += (words := sum(count_words(item["source"]) for item in items))
        is_counted = items[0]["role"] != "practice"
        lengths += [words] * is_counted
        texts.append(
            {
                "Text": f"{page}" if is_counted else f"{page}, warm-up",
                "From entry": f"{items[0]['line']:,}",
                "Words": f"{words:,}",
            }
            | {MODES[mode]: f"{given[numbers[0], mode]:,}" for mode in spec.modes}
            | {"It begins": shortened(items[0]["source"], 70)}
        )
    orders = Counter(tuple(dict.fromkeys(task["treatment"] for task in place["tasks"])) for place in design.places)
    rows = [
        {"Order": " → ".join(map(MODES.__getitem__, order)), "Places": f"{count:,}"}
        for order, count in sorted(orders.items())
    ]
    least, most = (5 * round((60 * total / speed + _MINUTES_FOR_QUESTIONS) / 5) for speed in _WORDS_AN_HOUR)
    finding = (
        f"Each person translates {counted(spec.blocks, 'text')} of {min(lengths):,} to {max(lengths):,} words, and "
        f"{total:,} words with the warm-ups. That is likely to take {least:,} to {most:,} minutes."
    )
    note = (
        f"Under each mode: how many of the n = {counted(spec.places, 'place')} meet the text in it. "
        f"The duration assumes {_WORDS_AN_HOUR[1]} to {_WORDS_AN_HOUR[0]} words an hour, "
        f"and {_MINUTES_FOR_QUESTIONS} minutes for questions."
    )
    balance = f"In each group of {spec.group_size}, a mode comes at each turn, and after each other one, equally often."
    return Screen(
        finding,
        [Table("The texts", texts, note, sortable=False), Table("Orders of the modes", rows, balance, sortable=False)],
    )

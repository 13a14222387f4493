"""Everyone translates the same texts in the same order. The modes follow a Williams square."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import batched, groupby
from statistics import median

from translab.corpus.sheets import Entry
from translab.engine import InputError
from translab.engine.phrases import counted
from translab.engine.words import count_words
from translab.records import ItemRole, Task
from translab.studies.design import Builder, balanced_orders
from translab.studies.kinds.translate.spec import TranslateSpec

Block = Sequence[Entry]

LONGEST_SOURCE = 1500  # characters; its translation may have three times as many
_CLOSE = 0.05  # of the usual length


def _candidates(entries: Iterable[Entry], size: int) -> Iterator[Block]:
    def run_of(numbered: tuple[int, Entry]) -> object:
        number, entry = numbered
        return entry.line - number, entry.document or (entry.domain, entry.part)

    for _, run in groupby(enumerate(sorted(entries, key=lambda entry: entry.line)), run_of):
        yield from (block for block in batched((entry for _, entry in run), size, strict=False) if len(block) == size)


def choose_blocks(entries: Iterable[Entry], size: int, count: int, what: str) -> list[Block]:
    """Those nearest to the usual length, from different documents where that costs little. No seed decides it."""
    blocks = list(_candidates(entries, size))
    if len(blocks) < count:
        raise InputError(
            f"This design needs {counted(count, what)} of {size} consecutive sentences, each within a document, and "
            f"the corpus has {len(blocks):,}. Use fewer or shorter texts, or wider filters."
        )
    words = [sum(count_words(entry.source) for entry in block) for block in blocks]
    usual, chosen, used = max(1, median(words)), list[Block](), Counter[str]()
    distances = {at: abs(own / usual - 1) for at, own in enumerate(words)}
    for _ in range(count):
        best = min(distances, key=lambda at: distances[at] + _CLOSE * used[blocks[at][0].document])
        del distances[best]
        chosen.append(blocks[best])
        used[blocks[best][0].document] += 1
    return sorted(chosen, key=lambda block: block[0].line)


def mode_orders(modes: Sequence[str]) -> list[list[str]]:
    return [[modes[index] for index in order] for order in balanced_orders(len(modes))]


def add_places(spec: TranslateSpec, builder: Builder) -> None:
    def added(role: ItemRole, blocks: list[Block]) -> list[list[int]]:
        return [[builder.add(role, entry, spec.systems) for entry in block] for block in blocks]

    sizes, pool = spec.translate, [entry for entry in builder.pool if len(entry.source) <= LONGEST_SOURCE]
    blocks = choose_blocks(pool, sizes.sentences_per_block, spec.blocks, "text")
    taken = {entry.line for block in blocks for entry in block}
    rest = (entry for entry in pool if entry.line not in taken)
    texts = list(batched(added("shared", blocks), sizes.blocks_per_mode, strict=True))
    warm_ups = added("practice", choose_blocks(rest, sizes.warm_up_sentences, len(spec.modes), "further warm-up"))
    for group in range(spec.groups):
        rng, orders = builder.rng("group", group), mode_orders(spec.modes)
        for order in rng.sample(orders, len(orders)):
            pages = [(mode, page) for turn, mode in enumerate(order) for page in (warm_ups[turn], *texts[turn])]
            tasks = [
                Task(item=item, order=[0] * len(spec.systems) * (mode == "post-edit"), treatment=mode, page=number)
                for number, (mode, page) in enumerate(pages, 1)
                for item in page
            ]
            builder.add_place(group, [], tasks, [], rng)

"""Batch translation and scoring, beside CTranslate2 in float32 at its best batch size."""

from collections.abc import Callable
from functools import partial
from statistics import mean, median

from engine import Scorer, Translator

from .common import corpus_arguments, read_pairs, settle, show, timed
from .peers import CTranslate2

PEER_BATCHES = (16, 32, 64)


def main() -> None:
    parser = corpus_arguments(__doc__, sentences=128)
    parser.add_argument("--rounds", type=int, default=3)
    options = parser.parse_args()
    pairs = read_pairs(options)
    sources = [source for source, _ in pairs]
    ours = Translator.load(options.model, "en", "de", device="cpu", precision="float32")
    scorer, peer = Scorer(ours.model, ours.prompt), CTranslate2(ours, "float32")

    translations = [suggestion.text for suggestion in ours.translate(sources)]
    same = mean(own == other for own, other in zip(translations, peer.translate(sources, 32), strict=True))
    both = pairs + list(zip(sources, translations, strict=True))
    jobs: dict[str, tuple[int, Callable[[], object], Callable[[int], object]]] = {
        f"translate ({same:.0%} same text)": (
            len(sources),
            partial(ours.translate, sources),
            partial(peer.translate, sources),
        ),
        "score one text per source": (len(pairs), partial(scorer.score, pairs), partial(peer.score, pairs)),
        "score two texts per source": (len(both), partial(scorer.score, both), partial(peer.score, both)),
    }

    def seconds(work: Callable[[], object]) -> float:
        settle()
        return timed(work)[1]

    rows = []
    for name, (size, own_work, peer_work) in jobs.items():
        best = min(PEER_BATCHES, key=lambda batch: seconds(partial(peer_work, batch)))  # noqa: B023
        rounds = [(seconds(own_work), seconds(partial(peer_work, best))) for _ in range(options.rounds)]
        own_time, peer_time = (median(side) for side in zip(*rounds, strict=True))
        rows.append(
            [name, f"{size / own_time:.1f}", f"{size / peer_time:.1f} (batch {best})", f"{peer_time / own_time:.2f}"]
        )
    show(f"{options.model}, {len(pairs)} sources", ["", "Translab, texts/s", "CTranslate2, texts/s", "speed-up"], rows)


if __name__ == "__main__":
    main()

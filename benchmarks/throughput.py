"""First suggestions, batch translation and scoring, beside CTranslate2 at the best of its settings."""

import subprocess
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from math import exp
from statistics import mean, median
from typing import Any

import torch
from sacrebleu import CHRF

from benchmarks.common import corpus_arguments, read_pairs, settle, show, timed
from benchmarks.peers import COMPARED, CTranslate2
from translab.engine import Translator
from translab.engine.imt.constraints import Constraint

PEER_BATCHES = {"cpu": (16, 48), "cuda": (96, 250)}

Work = Callable[[], Any]


@contextmanager
def busy_cores() -> Iterator[None]:
    others = [subprocess.Popen([sys.executable, "-c", "while 1: pass"]) for _ in range(torch.get_num_threads())]
    try:
        yield
    finally:
        for other in others:
            other.kill()


def race(own: Work, peers: dict[str, Work], rounds: int) -> tuple[list[str], Any, Any]:
    """The figures, and each side's result. The peer's best way is chosen in a round which does not count."""

    def run(work: Work) -> tuple[Any, float]:
        settle()
        return timed(work)

    best = min(peers, key=lambda name: run(peers[name])[1])
    ours, theirs = zip(*((run(own), run(peers[best])) for _ in range(rounds)), strict=True)
    times = [median(seconds for _, seconds in side) for side in (ours, theirs)]
    return ([f"{times[0]:.2f}", f"{times[1]:.2f}", best, f"{times[1] / times[0]:.2f}"], ours[0][0], theirs[0][0])


def own_firsts(ours: Translator, sources: list[str]) -> None:
    for source in sources:
        ours.open(source).suggest()


def peer_firsts(peer: CTranslate2, sources: list[str]) -> None:
    for source in sources:
        peer.open(source, 1)(Constraint())


def main() -> None:
    parser = corpus_arguments(__doc__, sentences=96)
    parser.add_argument("--rounds", type=int, default=2)
    parser.add_argument("--device", choices=COMPARED, default="cpu")
    options = parser.parse_args()
    pairs = read_pairs(options)
    sources, references = map(list, zip(*pairs, strict=True))
    precisions, sizes = COMPARED[options.device], PEER_BATCHES[options.device]
    translators = {name: Translator.load(options.model, "en", "de", options.device, name) for name in precisions}
    settings, rows, exact = CTranslate2.settings(translators[precisions[0]]), [], list[float]()

    def chrf(texts: list[str]) -> str:
        return f"{CHRF().corpus_score(texts, [references]).score:.2f}"

    for precision, ours in translators.items():
        peers = [peer for peer in settings if peer.precision == precision]
        batched = {f"{peer.name}, batch {size}": (peer, size) for peer in peers for size in sizes}

        firsts: dict[str, Work] = {peer.name: partial(peer_firsts, peer, sources[::12]) for peer in peers}
        rows.append(
            ["First suggestions", *race(partial(own_firsts, ours, sources[::12]), firsts, options.rounds)[0], ""]
        )

        translating = partial(ours.translate, sources, split=False)
        ways: dict[str, Work] = {name: partial(peer.translate, sources, size) for name, (peer, size) in batched.items()}
        figures, found, texts = race(translating, ways, options.rounds)
        rows.append(["Translation", *figures, f"chrF {chrf([one.text for one in found])} and {chrf(texts)}"])
        if precision == "float32":
            largest = {name: way for name, way in ways.items() if batched[name][1] == max(sizes)}
            with busy_cores():
                rows.append(["Translation, busy cores", *race(translating, largest, 1)[0], ""])

        ways = {name: partial(peer.score, pairs, size) for name, (peer, size) in batched.items()}
        figures, scores, sums = race(partial(ours.score, pairs), ways, options.rounds)
        exact = exact or [score.perplexity for score in scores]
        theirs = [exp(-total / len(score.pieces)) for total, score in zip(sums, scores, strict=True)]
        errors = [
            mean(abs(one / right - 1) for one, right in zip(side, exact, strict=True))
            for side in ([score.perplexity for score in scores], theirs)
        ]
        rows.append(["Scoring", *figures, "error {:.1%} and {:.1%}".format(*errors)])
    columns = ["", "Translab, s", "CTranslate2, s", "Its best: workers × threads", "Speed-up", "Quality of each"]
    show(f"{options.model}, {len(pairs)} sources", columns, rows)


if __name__ == "__main__":
    main()

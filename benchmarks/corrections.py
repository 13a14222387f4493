"""A simulated user's corrections through Translab and its peers, interleaved. A chat model needs llama-server."""

import tempfile
from argparse import Namespace
from collections import defaultdict
from collections.abc import Callable
from contextlib import ExitStack
from itertools import islice
from pathlib import Path
from statistics import mean, median

import torch

from benchmarks.common import corpus_arguments, read_pairs, settle, show, timed
from benchmarks.peers import COMPARED, CTranslate2, Generate, LlamaServer, Suggest
from translab.engine import Translator
from translab.engine.imt.constraints import Constraint
from translab.engine.imt.dialogue import Dialogue
from translab.engine.imt.effort import Protocol

Opener = Callable[[str, int], Suggest]


def opener(translator: Translator) -> Opener:
    def open_sentence(source: str, beams: int) -> Suggest:
        sentence = translator.open(source)
        return lambda constraint: sentence.suggest(**vars(constraint), beams=beams).text

    return open_sentence


def corrections(translator: Translator, source: str, reference: str, protocol: Protocol, most: int) -> list[Constraint]:
    """Those after which the model has something to write."""
    sentence = translator.open(source)
    turns = Dialogue(reference, protocol).play(lambda fixed: sentence.suggest(**vars(fixed), beams=protocol.beams))
    return [turn.constraint for turn in islice(turns, most + 1) if not turn.constraint.finish][1:]


def main() -> None:
    parser = corpus_arguments(__doc__, sentences=10)
    parser.add_argument("--protocol", choices=["prefix", "segment"], default="prefix")
    parser.add_argument("--beams", type=int, default=1)
    parser.add_argument("--no-generate", action="store_true", help="leave out the slowest contender")
    parser.add_argument(
        "--every", type=int, default=1, help="time every Nth correction, for more sentences in the same time"
    )
    parser.add_argument("--most", type=int, default=1000, help="corrections of a sentence, from its start")
    parser.add_argument("--device", choices=COMPARED, default="cpu")
    options = parser.parse_args()

    with ExitStack() as stack:
        ours = Translator.load(options.model, "en", "de", options.device, COMPARED[options.device][0])
        contenders: dict[str, Opener] = {f"Translab {ours.precision}": opener(ours)}
        for precision in ("compact", "int8") if options.device == "cpu" else ():
            contenders[f"Translab {precision}"] = opener(Translator.load(options.model, "en", "de", "cpu", precision))
        if not ours.model.config.is_encoder_decoder:
            from tests.served.llama import running

            log = Path(stack.enter_context(tempfile.TemporaryDirectory()), "log")
            for threads in {1, torch.get_num_threads()}:
                server = stack.enter_context(running(options.model, log, threads, parallel=1))
                contenders[f"llama-server Q8_0, 1 × {threads}"] = LlamaServer(ours, server.url).open
        else:
            if options.protocol == "prefix":
                contenders |= {f"CTranslate2 {peer.name}": peer.open for peer in CTranslate2.settings(ours)}
            if not options.no_generate:
                contenders["generate with a callback"] = Generate(ours).open
        compare(ours, contenders, options)


def compare(ours: Translator, contenders: dict[str, Opener], options: Namespace) -> None:
    for open_sentence in contenders.values():
        open_sentence("This sentence warms the caches up.", options.beams)(Constraint("Dieser Satz", complete=True))

    # The user works with a translator of its own, so that no timed one has seen the sentence.
    untimed = Translator(ours.model, "en", "de")
    pairs = read_pairs(options)
    script: list[Constraint] = []
    later: dict[str, list[tuple[str, float]]] = defaultdict(list)
    for source, reference in pairs:
        constraints = corrections(untimed, source, reference, Protocol(options.protocol, options.beams), options.most)
        sampled = [(len(script) + index) % options.every == 0 for index in range(len(constraints))]
        script += constraints
        for name, open_sentence in contenders.items():
            settle()
            suggest = open_sentence(source, options.beams)
            if keeps_state := name.startswith(("Translab", "llama")):
                suggest(Constraint())
            for constraint, counts in zip(constraints, sampled, strict=True):
                if counts:
                    later[name].append(timed(suggest, constraint))
                elif keeps_state:  # so it must see the whole history
                    suggest(constraint)

    def tokens(text: str) -> list[int]:
        """Peers lose letters that the vocabulary lacks, and respace what is left."""
        vocabulary = ours.model.vocabulary
        return list(b"".join(vocabulary.pieces[token] for token in vocabulary.encode(text)).replace(b" ", b""))

    rows, first = [], next(iter(later.values()))
    for name, results in later.items():
        seconds_each = [seconds for _, seconds in results]
        same = mean(tokens(text) == tokens(own) for (text, _), (own, _) in zip(results, first, strict=True))
        ratio = mean(seconds_each) / mean(seconds for _, seconds in first)
        rows.append(
            [
                name,
                f"{1e3 * mean(seconds_each):.1f}",
                f"{1e3 * median(seconds_each):.1f}",
                f"{ratio:.2f}",
                f"{same:.0%}",
            ]
        )
    title = (
        f"{options.model}, {options.protocol} protocol, beam {options.beams}: "
        f"{len(first)} corrections in {len(pairs)} sentences"
    )
    show(title, ["", "mean ms", "median ms", "time / ours", "same text"], rows)


if __name__ == "__main__":
    main()

"""Fit the weights with which the assist mixes the model, the source, earlier translations and close matches.

docs/simulation.md says which texts the shipped weights come from.
"""

import argparse
import gettext
import json
import random
from pathlib import Path

import numpy as np
import torch

from translab.engine import Translator
from translab.engine.imt.effort import MEMORY_SENTENCES
from translab.engine.imt.following import END, followers
from translab.engine.imt.letters import Speller, TextPoint
from translab.engine.imt.matches import closest
from translab.engine.imt.recall import WEIGHTS, Recall
from translab.engine.imt.search import Search, Steps
from translab.engine.imt.sentence import Sentence
from translab.engine.models.tree import Need, Tree

HIDDEN = 24
MOST_OPTIONS = 11
STEPS = 4000


def points(translator: Translator, sources: list[str], references: list[str]) -> list[list[TextPoint]]:
    """What the model expected before each byte of each reference, and at its end."""
    wanted = dict(zip(map(translator.open, sources), references, strict=True))

    def read(sentence: Sentence, search: Search, tree: Tree) -> Steps[list[TextPoint]]:
        yield Need([tree.start.descend(translator.model.vocabulary.encode(wanted[sentence]))])
        speller = Speller(search, tree.start)
        found = [(yield from speller.begin(""))]
        for byte in wanted[sentence].encode():
            found.append((yield from speller.advance(found[-1], byte)))
        return [point._replace(paths=[]) for point in found]

    return translator.each(list(wanted), 1, read)


def examples(
    translator: Translator, sources: list[str], references: list[str], expected: list[list[TextPoint]]
) -> tuple[torch.Tensor, ...]:
    """Features [bytes, options, features], which options are real, and the right one."""
    rows, sizes, answers = [], [], []
    # A memory that starts anew now and then, as it does for each new user.
    spans = [
        slice(line - line % 60 if line % 5 == 0 else max(0, line - MEMORY_SENTENCES), line)
        for line in range(len(sources))
    ]
    wanted = [
        (source, closest(source, sources[span], references[span])) for source, span in zip(sources, spans, strict=True)
    ]
    for line, follower in enumerate(followers(wanted, translator.score)):
        recall, text = Recall(sources[line], references[spans[line]], follower), references[line].encode()
        for at, (byte, point) in enumerate(zip([*text, END], expected[line], strict=True)):
            options, features = recall.evidence(text[:at], point.chances, point.surprisal)
            if byte in options and len(options) > 1:
                rows.append(np.pad(features, ((0, MOST_OPTIONS - len(options)), (0, 0))))
                sizes.append(len(options))
                answers.append(options.tolist().index(byte))
    real = torch.arange(MOST_OPTIONS) < torch.tensor(sizes)[:, None]
    return torch.tensor(np.array(rows), dtype=torch.float32), real, torch.tensor(answers)


def fit(features: torch.Tensor, real: torch.Tensor, answers: torch.Tensor) -> dict[str, torch.Tensor]:
    torch.manual_seed(0)
    weights = {
        "hidden": 0.2 * torch.randn(features.shape[2], HIDDEN),
        "bias": torch.zeros(HIDDEN),
        "output": 0.2 * torch.randn(HIDDEN),
    }
    optimiser = torch.optim.AdamW([value.requires_grad_() for value in weights.values()], 0.01, weight_decay=0.02)
    schedule = torch.optim.lr_scheduler.CosineAnnealingLR(optimiser, STEPS)
    for batch in torch.randint(len(answers), (STEPS, 1024)):
        rows = features[batch]
        scores = 4 * rows[..., 0] + torch.tanh(rows @ weights["hidden"] + weights["bias"]) @ weights["output"]
        optimiser.zero_grad()
        torch.nn.functional.cross_entropy(scores.masked_fill(~real[batch], -torch.inf), answers[batch]).backward()
        optimiser.step()
        schedule.step()
    return weights


def messages(catalogue: Path) -> tuple[list[str], list[str]]:
    """400 of a program's one-line messages of three words or more, in a seeded order."""
    with catalogue.open("rb") as stream:
        found = gettext.GNUTranslations(stream)._catalog  # type: ignore[attr-defined]
    pairs = [(source.strip(), text.strip()) for source, text in found.items() if isinstance(source, str)]
    usable = [
        (source, text)
        for source, text in pairs
        if len(source.split()) > 2
        and len(source) < 200
        and text
        and (source + text).isprintable()
        and "  " not in source + text
    ]
    random.Random(0).shuffle(usable)
    return [source for source, _ in usable[:400]], [text for _, text in usable[:400]]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("source", type=Path, help="English text, one sentence a line")
    parser.add_argument("reference", type=Path, help="its German translation")
    parser.add_argument("catalogues", type=Path, nargs="*", help="programs' German messages, as .mo files")
    options = parser.parse_args()
    translator = Translator.load("google-t5/t5-small", "en", "de", "cpu", "float32")
    prose = [path.read_text(encoding="utf-8").splitlines()[:500] for path in (options.source, options.reference)]
    parts = [
        examples(translator, sources, references, points(translator, sources, references))
        for sources, references in [prose, *map(messages, options.catalogues)]
    ]
    weights = fit(*map(torch.cat, zip(parts[0], *parts, strict=True)))  # prose counts twice, as there is less of it
    WEIGHTS.write_text(
        json.dumps({name: value.double().round(decimals=3).tolist() for name, value in weights.items()}) + "\n"
    )


if __name__ == "__main__":
    main()

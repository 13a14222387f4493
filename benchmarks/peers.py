"""The same jobs done by CTranslate2, llama.cpp and transformers' `generate`."""

import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import ctranslate2
import torch
import transformers

from benchmarks.peer_process import PeerProcess
from translab.engine import Translator
from translab.engine.imt.constraints import Constraint

Suggest = Callable[[Constraint], str]

COMPARED = {"cpu": ("float32", "int8"), "cuda": ("bfloat16",)}  # the precisions that both sides have


@contextmanager
def converted(ours: Translator) -> Iterator[str]:
    """A folder with the model in CTranslate2's format."""
    with tempfile.TemporaryDirectory() as folder:
        ctranslate2.converters.TransformersConverter(ours.model.name).convert(folder, force=True)
        yield folder


class CTranslate2:
    """Has prefixes, but can neither end a word nor hold segments."""

    def __init__(self, ours: Translator, folder: str, precision: str, workers: int, threads: int) -> None:
        self.ours, self.tokenizer, self.precision = ours, ours.model.vocabulary.tokenizer, precision
        self.engine = PeerProcess(folder, precision, threads, ours.model.network.device.type, workers)
        self._tags = self.tokenizer.convert_ids_to_tokens(ours.prompt("A").start[1:])  # of the target language
        self.name = f"{precision}, {workers} × {threads}"

    @classmethod
    def settings(cls, ours: Translator) -> list["CTranslate2"]:
        """Each precision, as one worker with all threads and as a worker for each."""
        device = ours.model.network.device.type
        cores = torch.get_num_threads() if device == "cpu" else 2
        with converted(ours) as folder:
            splits = dict.fromkeys([(1, cores), (cores, 1)])
            return [cls(ours, folder, precision, *split) for precision in COMPARED[device] for split in splits]

    def _source(self, source: str) -> Any:
        return self.tokenizer.convert_ids_to_tokens(self.ours.prompt(source).source)

    def _text(self, pieces: list[str]) -> str:
        return str(self.tokenizer.decode(self.tokenizer.convert_tokens_to_ids(pieces), skip_special_tokens=True))

    def open(self, source: str, beams: int) -> Suggest:
        tokens, limit = self._source(source), self.ours.open(source).max_free

        def suggest(constraint: Constraint) -> str:
            prefix = self._tags + self.tokenizer.tokenize(constraint.prefix)
            options = {"beam_size": beams, "max_decoding_length": len(prefix) + limit, "min_decoding_length": 0}
            return self._text(self.engine.call("translate_batch", [tokens], [prefix] if prefix else None, **options)[0])

        return suggest

    def translate(self, sources: list[str], batch: int) -> list[str]:
        limit = max(self.ours.open(source).max_free for source in sources)
        results = self.engine.call(
            "translate_batch",
            list(map(self._source, sources)),
            [self._tags] * len(sources) if self._tags else None,
            max_batch_size=batch,
            beam_size=1,
            max_decoding_length=limit,
        )
        return list(map(self._text, results))

    def score(self, pairs: list[tuple[str, str]], batch: int) -> list[float]:
        sources, targets = (
            [self._source(source) for source, _ in pairs],
            [self._tags + self.tokenizer.tokenize(text) for _, text in pairs],
        )
        found = self.engine.call("score_batch", sources, targets, max_batch_size=batch)
        return [sum(values[len(self._tags) :]) for values in found]


class LlamaServer:
    """It gets Translab's own prompt, and keeps the part of it that it has computed."""

    def __init__(self, ours: Translator, url: str) -> None:
        import requests

        self.ours, self.url, self.session = ours, url.removesuffix("v1") + "completion", requests.Session()

    def open(self, source: str, beams: int) -> Suggest:
        sentence = self.ours.open(source)

        def suggest(constraint: Constraint) -> str:
            prompt = [*sentence.prompt.start, *self.ours.model.vocabulary.encode(constraint.prefix)]
            request = {"prompt": prompt, "n_predict": sentence.max_free, "temperature": 0, "cache_prompt": True}
            return str(constraint.prefix + self.session.post(self.url, json=request).json()["content"])

        return suggest


class Generate:
    """The paper's method: a callback names the allowed tokens at every step, from the first on."""

    def __init__(self, ours: Translator) -> None:
        self.ours, self.vocabulary = ours, ours.model.vocabulary
        self.model = transformers.AutoModelForSeq2SeqLM.from_pretrained(ours.model.name, dtype=torch.float32)
        self.everything = list(range(self.vocabulary.size))
        self.word_starts = self.vocabulary.word_starts.nonzero()[:, 0].tolist()

    def open(self, source: str, beams: int) -> Suggest:
        sentence = self.ours.open(source)
        tokens, encode = torch.tensor([sentence.prompt.source]), self.vocabulary.encode

        def suggest(constraint: Constraint) -> str:
            prefix, segments = encode(constraint.prefix), [encode(segment) for segment in constraint.segments]

            def allowed(_: int, so_far: torch.Tensor) -> list[int]:
                written = so_far.tolist()[1:]
                if len(written) < len(prefix):
                    return [prefix[len(written)]]
                fixed_end = len(prefix)
                for segment in segments:  # once the search produces a segment's first token, the rest is forced
                    if segment[0] not in written[fixed_end:]:
                        break
                    fixed_end = written.index(segment[0], fixed_end) + len(segment)
                    if len(written) < fixed_end:
                        return [segment[len(written) - fixed_end]]
                word_ends = (
                    len(written) == fixed_end > 0 and self.vocabulary.pieces[written[-1]].decode()[-1:].isalnum()
                )
                return self.word_starts if word_ends else self.everything

            limit = len(prefix) + sum(map(len, segments)) + sentence.max_free
            output = self.model.generate(
                tokens, num_beams=beams, max_new_tokens=limit, prefix_allowed_tokens_fn=allowed
            )
            return str(self.vocabulary.tokenizer.decode(output[0], skip_special_tokens=True))

        return suggest

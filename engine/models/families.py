"""How each family is asked for a translation. A new family is one function in `_FAMILIES`."""

import re
from collections.abc import Callable, Collection
from dataclasses import dataclass
from typing import NamedTuple

from ..errors import InputError
from ..languages import english_name, find_code, has_name, own_name
from .loading import Model


class Prompt(NamedTuple):
    source: list[int]  # the encoder's input; empty for a decoder-only model
    start: list[int]  # what the decoder is given before the translation


Prompter = Callable[[str], Prompt]


@dataclass
class Request:
    model: Model
    source_lang: str
    target_lang: str

    def refusal(self, reason: str) -> InputError:
        pair = f"{english_name(self.source_lang)} to {english_name(self.target_lang)}"
        return InputError(f"{self.model.name} cannot translate {pair}: {reason}.")

    def tags(self, pattern: str) -> dict[str, int]:
        """The vocabulary's language tags: each one's code, which `pattern` captures, and token."""
        compiled = re.compile(pattern)
        return {
            match[1]: token
            for piece, token in self.model.vocabulary.ids.items()
            if (match := compiled.fullmatch(piece))
        }

    def code(self, language: str, codes: Collection[str]) -> str:
        code = language if language in codes else find_code(language, codes)
        if code is None:
            raise self.refusal(f"it has no tag for {english_name(language)}")
        return code

    def seq2seq(self, *, text: str = "", before: Collection[int] = (), start: Collection[int] = ()) -> Prompter:
        vocabulary, end = self.model.vocabulary, self.model.vocabulary.tokenizer.eos_token_id
        return lambda source: Prompt(
            [*before, *vocabulary.encode_source(text + source), end], [self.model.start_token, *start]
        )

    def require_spelling(self) -> None:
        """Models without language tags have no list of languages, but cannot use a script they lack."""
        vocabulary = self.model.vocabulary
        for language in (self.source_lang, self.target_lang):
            letters = own_name(language)
            if 2 * sum(vocabulary.unknown in vocabulary.encode(letter) for letter in letters) > len(letters):
                raise self.refusal(f"its vocabulary lacks the script of {english_name(language)}")


def _tagged_both_sides(request: Request) -> Prompter | None:
    """NLLB-200 (`deu_Latn`), M2M-100 (`__de__`) and mBART-50 (`de_DE`)."""
    if not request.model.config.is_encoder_decoder:
        return None
    for pattern in (r"([a-z]{3}_[A-Z][a-z]{3})", r"__([a-z]{2,3})__", r"([a-z]{2}_[A-Z]{2})"):
        if len(tags := request.tags(pattern)) > 1:
            source, target = (
                tags[request.code(language, tags)] for language in (request.source_lang, request.target_lang)
            )
            return request.seq2seq(before=[source], start=[target])
    return None


def _marian(request: Request) -> Prompter | None:
    if request.model.config.model_type != "marian":
        return None
    tokenizer, tags = request.model.vocabulary.tokenizer, request.tags(r">>(\w+)<<")
    for wanted, stated, verb in (
        (request.source_lang, tokenizer.source_lang, "reads"),
        (request.target_lang, None if tags else tokenizer.target_lang, "writes"),
    ):
        codes = (stated or "").split("+")
        if all(map(has_name, codes)) and not find_code(wanted, codes):
            raise request.refusal(f"it {verb} only {', '.join(map(english_name, codes))}")
    return request.seq2seq(before=[tags[request.code(request.target_lang, tags)]] if tags else [])


def _madlad(request: Request) -> Prompter | None:
    tags = request.tags(r"<2(\w+)>") if request.model.config.is_encoder_decoder else {}
    return request.seq2seq(text=f"<2{request.code(request.target_lang, tags)}> ") if tags else None


def _original_t5(request: Request) -> Prompter | None:
    """It knows only the pairs in its config, and answers in German when asked for another."""
    config = request.model.config
    if config.model_type != "t5" or config.is_gated_act:
        return None
    tasks = getattr(config, "task_specific_params", None) or {}
    prefixes = {
        match.groups(): task["prefix"]
        for name, task in tasks.items()
        if (match := re.fullmatch(r"translation_(\w+)_to_(\w+)", name))
    }
    prefix = prefixes.get((request.source_lang, request.target_lang))
    for (source, target), text in prefixes.items():
        if prefix is None and find_code(request.source_lang, [source]) and find_code(request.target_lang, [target]):
            prefix = text
    if prefixes and prefix is None:
        raise request.refusal(
            "it knows only "
            + ", ".join(f"{english_name(source)} to {english_name(target)}" for source, target in prefixes)
        )
    return request.seq2seq(text=prefix) if prefix else None


def _instructed_t5(request: Request) -> Prompter | None:
    if request.model.config.model_type not in ("t5", "mt5", "umt5"):
        return None
    request.require_spelling()
    return request.seq2seq(
        text=f"translate {english_name(request.source_lang)} to {english_name(request.target_lang)}: "
    )


def _other_seq2seq(request: Request) -> Prompter | None:
    model = request.model
    if not model.config.is_encoder_decoder:
        return None
    request.require_spelling()
    forced = getattr(model.generation, "forced_bos_token_id", None)
    start = [model.start_token, *([] if forced is None else [forced])]
    return lambda source: Prompt(model.vocabulary.tokenizer(source, verbose=False)["input_ids"], start)


def _chat(request: Request) -> Prompter | None:
    vocabulary = request.model.vocabulary
    if not vocabulary.tokenizer.chat_template:
        return None
    source_name, target_name = english_name(request.source_lang), english_name(request.target_lang)

    def prompt(source: str) -> Prompt:
        instruction = (
            f"Translate the following text from {source_name} into {target_name}.\n{source_name}: "
            f"{source}\n{target_name}:"
        )
        text = vocabulary.tokenizer.apply_chat_template(
            [{"role": "user", "content": instruction}], tokenize=False, add_generation_prompt=True
        )
        return Prompt([], vocabulary.encode_source(text))

    return prompt


_FAMILIES = (_marian, _madlad, _tagged_both_sides, _original_t5, _instructed_t5, _other_seq2seq, _chat)


def prompter(model: Model, source_lang: str, target_lang: str) -> Prompter:
    request = Request(model, source_lang, target_lang)
    ask = next(filter(None, (family(request) for family in _FAMILIES)), None)
    if ask is None:
        raise request.refusal("it is a plain language model, with no chat template")

    def checked(source: str) -> Prompt:
        model.check_text(source, "The source")
        if not source.strip():
            raise InputError("The source is empty.")
        prompt = ask(model.vocabulary.literal(source))
        model.check_length(max(len(prompt.source), len(prompt.start) + 1), "The source")
        return prompt

    return checked

"""The requests that Translab makes of a served model, and their replies as plain values."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from threading import Event, Lock
from typing import NamedTuple

from ..errors import InputError, TooLong
from .abilities import Abilities
from .connection import FILTERED, Connection, Json, Patience

MAX_CHARACTERS = 100_000


class Tokens:
    """Running totals, as the server reports them."""

    def __init__(self) -> None:
        self.prompt, self.completion, self._lock = 0, 0, Lock()

    def add(self, usage: Json) -> None:
        with self._lock:
            self.prompt += int(usage.get("prompt_tokens") or 0)
            self.completion += int(usage.get("completion_tokens") or 0)


class Reply(NamedTuple):
    content: str
    cut_off: bool
    reasoned: bool  # apart from the content
    prompt_tokens: int  # 0 where the server does not say


class Piece(NamedTuple):
    text: str
    log_probability: float | None
    token: str = ""


@dataclass(frozen=True)
class Client:
    """Its requests end with `Superseded` once `stop` is set."""

    connection: Connection
    model: str
    abilities: Abilities
    patience: Patience
    tokens: Tokens = field(default_factory=Tokens)
    stop: Event = field(default_factory=Event)
    report: Callable[[int], None] = lambda done: None  # how many of a batch are finished

    def chat(self, prompt: str, limit: int, begun: str = "", on_text: Callable[[str], None] | None = None) -> Reply:
        """With `begun` or `on_text` it streams, as in the probe: llama-server repeats `begun` only when it does not."""
        body = self._messages(prompt, begun)
        if begun:
            body |= {"stream": True} | self.abilities.continuing
        elif on_text:
            body |= {"stream": True} | {k: v for k, v in self.abilities.continuing.items() if k == "stream_options"}

        def read(objects: Iterator[Json]) -> Reply:
            content, finish, reasoned, usage = "", None, False, Json()
            for found in objects:
                usage = found.get("usage") or usage
                for choice in (found["choices"] or ())[:1]:
                    message = choice.get("delta") or choice.get("message") or {}
                    content += _text(message.get("content"))
                    reasoned |= bool(str(message.get("reasoning_content") or message.get("reasoning") or "").strip())
                    finish = "content_filter" if message.get("refusal") else choice.get("finish_reason") or finish
                    if on_text:
                        on_text(content)
            return self._reply(content, finish, reasoned, usage)

        try:
            return self._ask("/chat/completions", body | {self.abilities.limit_field: limit}, read)
        except TooLong:  # vLLM wants room for the whole limit; without one, it gives the reply what room there is
            return self._ask("/chat/completions", body, read)

    def echoed(self, text: str) -> list[Piece] | None:
        """The tokens of a bare text, or None unless the server gave exactly the prompt's and the one it wrote."""

        def read(objects: Iterator[Json]) -> list[Piece] | None:
            found = next(objects)
            self.tokens.add(usage := found.get("usage") or {})
            listed, size = found["choices"][0].get("logprobs") or {}, usage.get("prompt_tokens")
            texts, values = listed.get("tokens") or (), listed.get("token_logprobs") or ()
            if not size or not len(texts) == len(values) == size + (usage.get("completion_tokens") or 0):
                return None
            return [Piece(str(text), _number(value)) for text, value in zip(texts[:size], values, strict=False)]

        body = {"prompt": text, "echo": True, "logprobs": 1, "max_tokens": 1, "temperature": 0}
        return self._ask("/completions", body, read)

    def echoed_chat(self, prompt: str, reply: str) -> list[Piece] | None:
        """The tokens of a finished conversation, or None unless the server gave exactly those."""

        def read(objects: Iterator[Json]) -> list[Piece] | None:
            found = next(objects)
            self.tokens.add(usage := found.get("usage") or {})
            places = found.get("prompt_logprobs")
            if (
                not places
                or len(places) != usage.get("prompt_tokens")
                or any(len(one or ()) != 1 for one in places[1:])
            ):
                return None
            return [Piece("", None)] + [
                Piece(str(entry.get("decoded_token") or ""), _number(entry["logprob"]), token)
                for place in places[1:]
                for token, entry in place.items()
            ]

        fields = {"add_generation_prompt": False, "prompt_logprobs": 0, self.abilities.limit_field: 1}
        return self._ask("/chat/completions", self._messages(prompt, reply) | fields, read)

    def _messages(self, prompt: str, reply: str) -> Json:
        messages = [{"role": "user", "content": prompt}, *[{"role": "assistant", "content": reply}] * bool(reply)]
        return {"messages": messages} | self.abilities.style

    def _ask[T](self, path: str, body: Json, read: Callable[[Iterator[Json]], T]) -> T:
        return self.connection.ask(path, {"model": self.model} | body, read, self.patience, self.stop)

    def _reply(self, content: str, finish: str | None, reasoned: bool, usage: Json) -> Reply:
        self.tokens.add(usage)
        if finish == "content_filter":
            raise InputError(FILTERED)
        reasoned |= bool((usage.get("completion_tokens_details") or {}).get("reasoning_tokens"))
        whole = content.encode("utf-16", "surrogatepass").decode("utf-16", "replace")  # JSON may hold half a character
        return Reply(whole, finish == "length", reasoned, int(usage.get("prompt_tokens") or 0))


def check_text(text: str, what: str) -> None:
    if not isinstance(text, str):
        raise InputError(f"{what} must be text, not {type(text).__name__}.")
    if len(text) > MAX_CHARACTERS:
        raise TooLong(f"{what} is too long: {len(text):,} characters, where the limit is {MAX_CHARACTERS:,}.")
    try:
        text.encode()
    except UnicodeEncodeError as error:
        raise InputError(f"{what} holds half of a character at position {error.start + 1}.") from None


def _text(content: str | list[Json] | None) -> str:
    """Some APIs give a list of parts, with the reasoning as one of them."""
    if isinstance(content, list):
        return "".join(part["text"] for part in content if part["type"] == "text")
    return content or ""


def _number(value: float | None) -> float | None:
    return None if value is None else float(value)

"""HTTP requests to a server: retries, and what each failure means."""

import json
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from itertools import count
from threading import Event
from typing import Any, NamedTuple

import requests
from requests.adapters import HTTPAdapter
from urllib3 import Retry
from urllib3.exceptions import HTTPError, InvalidHeader, ReadTimeoutError

from ..errors import InputError, Superseded, TooLong
from ..phrases import shortened
from .server import MAX_CONCURRENCY, Server, ServerError

Json = dict[str, Any]


class Patience(NamedTuple):
    attempts: int
    silence: float  # seconds without a byte of the reply
    longest_wait: float  # between attempts, whatever Retry-After says


JOB, PROBE, EDITOR, LISTING = Patience(8, 300, 60), Patience(3, 120, 20), Patience(2, 60, 3), Patience(1, 10, 0)
FIRST_WAIT = 1.0  # doubles with each attempt
_CONNECT_SECONDS = 4
_UNANSWERED_ATTEMPTS = 3
_TOO_LONG = re.compile(r"(?i)context.(length|size|window)|max_model_len|maximum model length|too (long|large)")
_FILTERED = re.compile(r"(?i)content.(filter|policy|management)|moderation")
FILTERED = "The server's content filter blocked this text."


class Refused(ServerError):
    """The server is there, but does not take this kind of request."""


class Faulty(Refused):
    """A broken reply or error 500, which is also how some servers answer a field that they do not know."""


class _Passing(Exception):
    """A failure that another attempt may not meet."""

    def __init__(self, error: ServerError, wait: float | None = None, answered: bool = True) -> None:
        self.error, self.wait, self.answered = error, wait, answered


class Connection:
    """Threads may share it."""

    def __init__(self, server: Server) -> None:
        self.server, self._session = server, requests.Session()
        self._session.auth = self._signed  # also keeps requests from reading ~/.netrc
        for scheme in ("http://", "https://"):
            self._session.mount(scheme, HTTPAdapter(pool_maxsize=MAX_CONCURRENCY))

    def ask[T](
        self, path: str, body: Json | None, read: Callable[[Iterator[Json]], T], wait: Patience, stop: Event
    ) -> T:
        """`read` gets the reply's JSON objects, one unless it is streamed, and starts afresh with each attempt."""
        attempts = count(1)
        while not stop.is_set():
            try:
                with self._explained(wait), self._sent(path, body, wait) as response:
                    self._check(response)
                    return read(self._objects(response, stop))
            except _Passing as failure:
                attempt = next(attempts)
                if attempt >= wait.attempts or (attempt >= _UNANSWERED_ATTEMPTS and not failure.answered):
                    raise failure.error from None
                seconds = FIRST_WAIT * 2 ** (attempt - 1) if failure.wait is None else failure.wait
                stop.wait(min(seconds, wait.longest_wait))
        raise Superseded("A newer request replaced this one.")

    def _signed(self, request: requests.PreparedRequest) -> requests.PreparedRequest:
        if key := self.server.key():
            request.headers["Authorization"] = f"Bearer {key}"
        return request

    def _sent(self, path: str, body: Json | None, wait: Patience) -> requests.Response:
        method, url, timeout = "POST" if body else "GET", self.server.url + path, (_CONNECT_SECONDS, wait.silence)
        return self._session.request(method, url, json=body, timeout=timeout, stream=True, allow_redirects=False)

    def _says(self, problem: str, quoted: str = "") -> str:
        said = shortened(self.server.scrubbed(quoted[:5000]), 240)
        return f"The server {self.server.name} {problem}." + f" It said: “{said}”" * bool(said)

    @contextmanager
    def _explained(self, wait: Patience) -> Iterator[None]:
        """The libraries' own messages are left out, since they may quote what was sent or received."""
        try:
            yield
        except requests.exceptions.SSLError:
            problem = "has no certificate that this computer trusts, or does not speak https"
            raise ServerError(self._says(problem)) from None
        except (requests.RequestException, HTTPError) as error:
            if any(isinstance(cause, ReadTimeoutError) for cause in error.args):
                problem = f"timed out: it sent nothing for {wait.silence:g} seconds"
            elif isinstance(error, requests.exceptions.ChunkedEncodingError):
                problem = "broke off its reply"
            else:
                problem = f"cannot be reached at {self.server.url}. Check that it is running, and its address"
            raise _Passing(ServerError(self._says(problem)), answered=False) from None
        except InputError:
            raise
        except (LookupError, TypeError, AttributeError, ValueError):
            raise Faulty(self._says("sent a reply that is not the JSON of an OpenAI-compatible server")) from None

    def _check(self, response: requests.Response) -> None:
        status = response.status_code
        if 300 <= status < 400:
            raise ServerError(self._says("redirects to another address, which Translab does not follow"))
        if status >= 400:
            raise self._failure(status, response.content.decode(errors="replace"), _retry_after(response))

    def _failure(self, status: int, body: str, wait: float | None = None) -> Exception:
        said, variable = _message(body), self.server.key_variable
        if status in (400, 403, 422) and _FILTERED.search(body):
            return InputError(FILTERED)
        if status == 413 or (status in (400, 422) and _TOO_LONG.search(body)):
            return TooLong("The text is too long for this model on this server. Split it.")
        if status == 500 and "Failed to parse input" in said:  # llama-server, and it would say so again
            return InputError("The model wrote bytes that are not text.")
        if status in (401, 403):
            problem = f"refused the key in {variable}" if variable else "wants a key, and no variable for one was named"
            return ServerError(self._says(problem, said if status == 403 else ""))
        if status == 402 or "insufficient_quota" in body:
            return ServerError(self._says("says that the account's credit is used up"))
        if status == 429:
            return _Passing(ServerError(self._says("did not lift its rate limit. Try later, or fewer at once")), wait)
        if status == 408 or (status >= 500 and status != 501):
            kind = Faulty if status == 500 else ServerError
            return _Passing(kind(self._says(f"failed with error {status}", said)), wait)
        return Refused(self._says(f"refused the request with error {status}", said))

    def _objects(self, response: requests.Response, stop: Event) -> Iterator[Json]:
        if "text/event-stream" not in response.headers.get("Content-Type", ""):
            yield self._parsed(response.content)
            return
        has_ended = False
        for line in response.iter_lines(chunk_size=None):
            if stop.is_set():
                raise Superseded("A newer request replaced this one.")
            field, _, data = line.partition(b":")
            if data.strip() == b"[DONE]":
                has_ended = True
            elif field == b"data" and data.strip():
                found = self._parsed(data)
                has_ended |= any(choice.get("finish_reason") for choice in found.get("choices") or ())
                yield {"choices": ()} | found
        if not has_ended:
            raise requests.exceptions.ChunkedEncodingError

    def _parsed(self, data: bytes) -> Json:
        """An error that comes once a reply has begun has the status 200."""
        found: Json = json.loads(data)
        if error := found.get("error"):
            code = error.get("code") if isinstance(error, dict) else None
            raise self._failure(code if isinstance(code, int) else 500, data.decode(errors="replace"))
        return found


def _message(body: str) -> str:
    try:
        found = json.loads(body)
    except ValueError:
        return "" if body.lstrip().startswith("<") else body
    for name in ("error", "message", "detail"):
        found = found.get(name, found) if isinstance(found, dict) else found
    return str(found)


def _retry_after(response: requests.Response) -> float | None:
    with suppress(KeyError, InvalidHeader, ValueError, OverflowError):
        return Retry().parse_retry_after(response.headers["Retry-After"])
    return None

"""Links that open the playground, and nothing else, within stated limits."""

from dataclasses import dataclass

from translab.db import editor
from translab.engine import InputError
from translab.engine.languages import standard_tag
from translab.engine.models.downloads import check_exists
from translab.workflows.editor import example
from translab.workflows.editor.allowances import Allowance
from translab.workflows.editor.messages import Choice, Message, ModelRequest
from translab.workflows.models import servers
from translab.workflows.models.names import locate
from translab.workflows.server.access import base_url, new_token, token_hash

MOST_BEAMS = 4


@dataclass
class Terms:
    models: list[str]
    source_lang: str
    target_lang: str
    label: str = ""
    characters: int = 500  # of a source; its translation may have three times as many
    per_minute: int = 1200  # for each person
    people: int = 60  # at once

    def __post_init__(self) -> None:
        self.source_lang, self.target_lang = standard_tag(self.source_lang), standard_tag(self.target_lang)
        if not self.models or not all(map(str.strip, self.models)):
            raise InputError("Choose at least one model for the guests.")
        if not (1 <= self.characters <= 5000 and 1 <= self.per_minute <= 100_000):
            raise InputError(
                "A guest's sentence may have 1 to 5,000 characters, and a guest 1 to 100,000 requests a minute."
            )
        if not 1 <= self.people <= 1000:
            raise InputError("A guest link is for 1 to 1,000 people at once.")


@dataclass(frozen=True)
class Link:
    id: int
    terms: Terms
    expires_at: float

    def checked(self, message: Message) -> Message:
        terms = self.terms
        if not isinstance(message, Choice):
            return message
        if message.model not in terms.models or (message.source_lang, message.target_lang) != (
            terms.source_lang,
            terms.target_lang,
        ):
            raise InputError("This link does not include that model or language pair.")
        if isinstance(message, ModelRequest):
            if message.prompt or message.context:
                raise InputError("Guests cannot change the model's prompt.")
            if message.precision:
                raise InputError("Guests cannot change the model's precision.")
            if message.beams > MOST_BEAMS:
                raise InputError(f"Guests may use a beam width of up to {MOST_BEAMS}.")
            message.matches = [one for one in message.matches if len(one[0]) + len(one[1]) <= 4 * terms.characters]
            target = len(message.prefix) + len(message.reference) + sum(map(len, message.segments))
            if len(message.source) > terms.characters or target > 3 * terms.characters:
                raise InputError(
                    f"This link allows {terms.characters:,} characters in a sentence, "
                    f"and {3 * terms.characters:,} in its translation."
                )
        return message

    @property
    def allowance(self) -> Allowance:
        return Allowance(self.id, self.terms.people, self.terms.per_minute)


def invite(terms: Terms, days: int) -> str:
    """The link is shown only now, since only its hash is stored."""
    if not 1 <= days <= 365:
        raise InputError("A guest link works for 1 to 365 days.")
    if terms.characters < example.LONGEST:
        raise InputError(f"Allow at least {example.LONGEST} characters a sentence, which the editor's example needs.")
    for model in terms.models:
        if servers.is_served(model):
            servers.served(model)
        else:
            check_exists(locate(model))
    token = new_token()
    editor.add_link(token_hash(token), vars(terms), days * 24 * 3600)
    return f"{base_url()}/guest?key={token}"


def links(token: str | None = None) -> list[Link]:
    found = editor.links(None if token is None else token_hash(token))
    return [Link(one["id"], Terms(**one["terms"]), one["expires_at"]) for one in found]


def find(token: str) -> Link | None:
    return next(iter(links(token)), None)


def revoke(link_id: int) -> None:
    if not editor.delete_link(link_id):
        raise InputError(f"There is no guest link {link_id}.")

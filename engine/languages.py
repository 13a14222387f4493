"""Ordinary language tags, and how they map to the codes that models use."""

import re
from collections.abc import Iterable
from functools import cache
from typing import TYPE_CHECKING

from .errors import InputError

if TYPE_CHECKING:
    from langcodes import Language

# langcodes and Babel are imported on use, so that the decoder runs where only torch and transformers exist.

_RIGHT_TO_LEFT = {"Arab", "Hebr", "Thaa", "Syrc", "Nkoo", "Adlm", "Rohg"}
# Models name one written standard where users name the language as a whole, or the reverse.
_SAME_LANGUAGE = {"nb": "no", "tl": "fil", "pbt": "ps", "quy": "qu", "fuv": "ff"}
_MODELS_OWN_CODES = {"pob": "pt-BR", "ns": "nso"}  # Opus-MT's and M2M-100's


@cache
def _parse(code: str) -> "Language | None":
    from langcodes import Language, LanguageTagError

    try:
        language = Language.get(_MODELS_OWN_CODES.get(code, code).strip().removesuffix("_XX"))
    except LanguageTagError:
        return None
    if re.match(r"(?i)\s*twi?([-_]|\s*$)", code):  # CLDR folds Twi into Akan, which NLLB keeps apart
        return language.update_dict({"language": "tw"})
    return language.prefer_macrolanguage() if language.language and language.is_valid() else None


def _require(tag: str) -> "Language":
    language = _parse(tag)
    if language is None:
        raise InputError(f"{tag!r} is not a language tag. Use one such as en, de, gl or pt-BR.")
    return language


def standard_tag(tag: str) -> str:
    return _require(tag).to_tag()


def has_name(tag: str) -> bool:
    """Whether `tag` is one known language, not a group such as `roa` or `mul`."""
    from babel import Locale

    language = _parse(tag)
    return language is not None and language.language != "mul" and language.language in Locale("en").languages


def english_name(tag: str) -> str:
    from babel import Locale

    language = _require(tag)
    names = Locale("en").languages
    code, script = language.language, _identity(language)[1]
    is_unusual = script != _identity(_require(str(code)))[1]  # zh-TW, or sr-Latn: a chat model must be told
    for key in (f"{code}_{language.territory}", f"{code}_{script if is_unusual else language.script}"):
        if key in names:
            return str(names[key])
    if name := names.get(code) or names.get(_identity(language)[0]):
        return f"{name} ({Locale('en').scripts.get(script, script)})" if is_unusual else str(name)
    return language.to_tag()


def own_name(tag: str) -> str:
    """The language's name in its own script, or nothing where that is unknown."""
    from babel import Locale, UnknownLocaleError

    try:
        return Locale.parse(standard_tag(tag), sep="-").get_language_name() or ""
    except (UnknownLocaleError, ValueError):
        return ""


def direction(tag: str) -> str:
    return "rtl" if _require(tag).maximize().script in _RIGHT_TO_LEFT else "ltr"


def text_attributes(source_lang: str, target_lang: str) -> dict[str, dict[str, str]]:
    """HTML's `lang` and `dir` for each side. `dir="auto"` would fail on Arabic that starts with a Latin word."""
    return {
        side: {"lang": tag, "dir": direction(tag)} for side, tag in (("source", source_lang), ("target", target_lang))
    }


def _identity(language: "Language") -> tuple[str | None, str | None]:
    script = language.maximize().script
    return _SAME_LANGUAGE.get(language.language or "", language.language), "Kore" if script == "Hang" else script


def find_code(tag: str, codes: Iterable[str], *, any_script: bool = False) -> str | None:
    """The code for the same language in the same script; a related language is never a match.

    With `any_script`, a bare tag also takes the only script on offer.
    """
    wanted, codes = _require(tag), list(codes)
    matches = [
        (
            language.territory != wanted.territory,
            language.territory is not None,
            (language.language, language.script) != (wanted.language, wanted.script),
            code,
        )
        for code in codes
        if (language := _parse(code)) and _identity(language) == _identity(wanted)
    ]
    if not matches and any_script and not (wanted.script or wanted.territory):
        alike = [code for code in codes if (one := _parse(code)) and _identity(one)[0] == _identity(wanted)[0]]
        return alike[0] if len(alike) == 1 else None
    return min(matches)[-1] if matches else None


@cache
def _names(in_language: str) -> dict[str, str]:
    """Tags by their language's name."""
    from babel import Locale, localedata

    if not localedata.exists(in_language):
        return {}
    return {name.casefold(): tag for tag, name in Locale(in_language).languages.items()}


def language_named(name: str, known_in: Iterable[str]) -> str | None:
    """The tag for `de_DE`, `deu`, `German`, `German (Austria)`, or a name in one of the languages `known_in`."""
    from babel import Locale

    name, place = re.fullmatch(r"\s*(.*?)\s*(?:\((.*)\))?\s*", name, re.DOTALL).groups()  # type: ignore[union-attr]
    for language in ("en", *(tag.split("-")[0] for tag in known_in)):
        if tag := _names(language).get(name.casefold()):
            english = Locale("en")
            places = {**english.territories, **english.scripts}
            code = next((code for code, called in places.items() if place in (code, called)), None)
            if place and not code:
                return None
            name, place = f"{tag}-{code}" if code else tag, None
            break
    found = None if place or not re.fullmatch(r"[A-Za-z]{2,3}([-_](\w{2}|\d{3}|\w{4})){0,2}", name) else _parse(name)
    return found.to_tag() if found and has_name(found.to_tag()) else None


def is_spoken_there(tag: str) -> bool:
    """Whether the language is used in the country that the tag names, if it names one."""
    from babel.languages import get_territory_language_info

    language = _require(tag)
    spoken = get_territory_language_info(language.territory or "")
    return not spoken or any(find_code(tag, [code]) or code == language.language for code in spoken)


@cache
def known_words(tag: str) -> frozenset[str]:
    """The names of places, languages and days in a language, which show its alphabet."""
    from babel import Locale, UnknownLocaleError

    try:
        locale = Locale.parse(standard_tag(tag), sep="-")
    except (UnknownLocaleError, ValueError):
        return frozenset()
    tables = locale.territories, locale.languages, locale.months["format"]["wide"], locale.days["format"]["wide"]
    return frozenset(re.findall(r"[^\W\d_]+", " ".join(name for table in tables for name in table.values())))


@cache
def named_languages() -> list[tuple[str, str, str]]:
    """Each tag with its English name and its direction, by name."""
    from babel import Locale

    tags = {
        standard_tag(code) for code in map(str, Locale("en").languages) if has_name(code) and code not in ("und", "zxx")
    }
    by_name = {english_name(tag): tag for tag in sorted(tags, key=lambda tag: (-len(tag), tag))}
    return [(by_name[name], name, direction(by_name[name])) for name in sorted(by_name)]

"""What the editor asks for that needs no model: sentences, matches, glossaries, corpora and its counts."""

import threading
from functools import lru_cache

from translab.corpus.files import File
from translab.corpus.sheets import Texts
from translab.db import editor
from translab.engine import InputError
from translab.engine import sentences as paragraphs
from translab.engine.imt.matches import CLOSE, MOST_MATCHES, closest, differences, similarity
from translab.engine.phrases import counted
from translab.workflows import corpora
from translab.workflows.editor import messages
from translab.workflows.editor.messages import LONGEST_SENTENCE, FoundMatch, Reply, SourceSentence

ENTRIES_AT_ONCE = 500
MEMORY_ENTRIES = 200_000
SAVED_AS = "post-edited"

_one_file_at_a_time = threading.Lock()  # so that guests' files cannot take every core


def sentences_of(text: str, language: str) -> list[SourceSentence]:
    found = paragraphs.split(text.strip(), language)
    gaps = [*found.gaps, ""]
    return [{"source": source, "gap": gap} for source, gap in zip(found.sentences, gaps, strict=True) if source]


@lru_cache(maxsize=2)
def memory_of(corpus: corpora.Corpus) -> tuple[list[str], list[str]]:
    """The sources and first human translations of its last entries."""
    reference = corpora.reference_of(corpus, None)
    wanted = [system for system in corpora.systems(corpus.id) if system.name == reference]
    entries = corpora.entries(corpus, first=max(1, corpus.size - MEMORY_ENTRIES + 1), wanted=wanted)
    pairs = [(entry.source, entry.translations.get(reference, "")) for entry in entries]
    usable = [pair for pair in pairs if all(side.strip() and len(side) <= LONGEST_SENTENCE for side in pair)]
    return [source for source, _ in usable], [translation for _, translation in usable]


def _lookup(asked: messages.Lookup) -> list[FoundMatch]:
    """Among equals, the user's own come first."""
    memories = {"": ([source for source, _ in asked.own], [translation for _, translation in asked.own])}
    if asked.corpus:
        memories[asked.corpus] = memory_of(corpora.get(asked.corpus))
    found: dict[tuple[str, str], FoundMatch] = {}
    for origin, memory in memories.items():
        for source, translation in closest(asked.source, *memory):
            percent = similarity(asked.source, source)
            changes = differences(source, asked.source) if percent >= CLOSE else []
            match = FoundMatch(
                source=source, translation=translation, percent=percent, origin=origin, differences=changes
            )
            found.setdefault((source, translation), match)
    return sorted(found.values(), key=lambda match: -match["percent"])[:MOST_MATCHES]


def _glossary(asked: messages.GlossaryFile) -> Reply:
    from translab.corpus.glossaries import read_glossary
    from translab.workflows.corpora.imports import reading_of

    reading = reading_of(asked.source_lang, asked.target_lang)
    with _one_file_at_a_time:
        terms = read_glossary(File(asked.name, asked.content), reading)
    return {"terms": terms, "note": " ".join([*reading.encodings, *reading.remarks, reading.left_out_sentence()])}


def _from_corpus(asked: messages.FromCorpus) -> list[SourceSentence]:
    corpus = corpora.get(asked.corpus)
    entries = [entry for entry in corpora.entries(corpus, ENTRIES_AT_ONCE, asked.first, ()) if entry.source.strip()]
    if not entries:
        raise InputError(f"{corpus.name} has no source from entry {asked.first:,} on. It has {corpus.size:,} entries.")
    return [{"source": entry.source, "gap": "\n", "document": entry.document} for entry in entries]


def _to_corpus(asked: messages.ToCorpus) -> str:
    from translab.workflows.corpora import imports

    sources, translations = [source for source, _ in asked.sentences], [text for _, text in asked.sentences]
    if not any(translations):
        raise InputError("Accept a sentence first: a corpus gets only accepted translations.")
    corpus = imports.store(
        asked.corpus, asked.source_lang, asked.target_lang, Texts(sources, {SAVED_AS: translations}, {})
    )
    lacking = translations.count(None)
    note = f"Saved the corpus “{corpus.name}”. Your translation is its human one, named “{SAVED_AS}”."
    return note + f" It is empty for {counted(lacking, 'unfinished sentence')}." * bool(lacking)


def run(errand: messages.Errand, guest: bool) -> Reply:
    if guest and getattr(errand, "corpus", None) is not None:
        raise InputError("Guests have no corpora.")
    match errand:
        case messages.Accepted():
            choice = errand.model_dump(include={"model", "source_lang", "target_lang"})
            editor.set_effort(errand.counts.model_dump() | choice | {"guest": guest})
            return {}
        case messages.Discarded():
            editor.discard_efforts(errand.keys)
            return {}
        case messages.Split():
            return {"sentences": sentences_of(errand.text, errand.source_lang)}
        case messages.Lookup():
            return {"matches": _lookup(errand)}
        case messages.GlossaryFile():
            return _glossary(errand)
        case messages.FromCorpus():
            return {"sentences": _from_corpus(errand)}
        case messages.ToCorpus():
            return {"note": _to_corpus(errand)}

"""Choosing files, and checking each column's role before it is imported."""

from itertools import islice

import streamlit as st
from streamlit.runtime.uploaded_file_manager import UploadedFile

from engine.corpus.sheets import ROLES, Role, Sheet, Texts
from workflows import corpora, imports

from . import frame
from .pickers import as_file, go_to
from .text import say, table

_ROLE_NAMES = {
    "source": "Source",
    "human": "Human translation",
    "system": "Machine translation",
    "document": "Document",
    "domain": "Domain",
    "part": "Part",
    "ignore": "Leave out",
}
_MOST_SHOWN = 40


def _files(key: str, with_source: bool) -> tuple[imports.Upload, list[UploadedFile]]:
    if (
        st.segmented_control(
            "Files", ["One file", "Aligned files"], default="One file", required=True, key=f"files {key}"
        )
        == "One file"
    ):
        file = st.file_uploader("CSV, TSV, XLSX, JSON Lines, TMX, XLIFF or WMT XML", key=f"table {key}")
        return imports.Upload(as_file(file) if file else None), [file] if file else []
    st.caption(
        "One sentence a line, in the same order in every file, or WMT's SGML. Each translation is named after its file."
    )
    source = st.file_uploader("Source", key=f"source {key}") if with_source else None
    humans = st.file_uploader("Human translations", accept_multiple_files=True, key=f"humans {key}")
    systems = st.file_uploader("System outputs", accept_multiple_files=True, key=f"systems {key}")
    upload = imports.Upload(
        None, as_file(source) if source else None, list(map(as_file, humans)), list(map(as_file, systems))
    )
    return upload, [source, *humans, *systems] if source else [] if with_source else [*humans, *systems]


def _preview(sheet: Sheet, key: str) -> Texts:
    size = len(next(iter(sheet.columns.values())))
    say(f"{sheet.name}: {size:,} entries. Check each column's role.", "heading")
    chosen: dict[str, Role] = {}
    for number, (name, column) in enumerate(islice(sheet.columns.items(), _MOST_SHOWN)):
        left, right = st.columns([3, 1], vertical_alignment="center")
        with left:
            table([{name: text[:160] or "(empty)"} for text in ((cell or "") for cell in islice(column, 2))])
        guess = ROLES.index(sheet.roles[name])
        chosen[name] = right.selectbox(
            f"Role of column {number + 1}", ROLES, guess, _ROLE_NAMES.__getitem__, key=f"role {key} {number}"
        )
    if len(sheet.columns) > _MOST_SHOWN:
        say(f"The other {len(sheet.columns) - _MOST_SHOWN} columns keep their guessed roles.", "note")
    return sheet.texts(chosen)


def _checked(key: str, languages: tuple[str, str], corpus: corpora.Corpus | None) -> Texts | None:
    upload, files = _files(key, with_source=corpus is None)
    if not files:
        st.session_state.pop(f"sheet {key}", None)
        return None
    version = f"{languages} {[file.file_id for file in files]}"
    with frame.errors_as_messages():
        if st.session_state.get(f"sheet {key}", (None,))[0] != version:
            sheet = upload.read_for(corpus, any_header=True) if corpus else upload.read(*languages, any_header=True)
            st.session_state[f"sheet {key}"] = version, sheet
        return _preview(st.session_state[f"sheet {key}"][1], version)
    return None


def _done(key: str, message: str, corpus: corpora.Corpus) -> None:
    del st.session_state[f"sheet {key}"]
    st.session_state["imports"] = st.session_state.get("imports", 0) + 1  # new keys empty the form
    frame.flash(message)
    go_to("corpora", corpus=corpus.name)


def new_corpus() -> None:
    key = f"new {st.session_state.get('imports', 0)}"
    with st.container(horizontal=True):
        name = st.text_input("Name", key=f"name {key}", width=320, placeholder="Default: the file's")
        source_lang = st.text_input("Source language", "en", help="A tag such as en, gl or pt-BR.", width=150)
        target_lang = st.text_input("Target language", "de", width=150)
    texts = _checked(key, (source_lang, target_lang), None)
    if st.button("Import", type="primary", disabled=texts is None) and texts:
        with frame.errors_as_messages(), st.spinner("Importing…"):
            name = name or st.session_state[f"sheet {key}"][1].name.rsplit(".", 1)[0]
            corpus = imports.store(name, source_lang, target_lang, texts)
            _done(key, f"Imported {corpus.size:,} entries as {corpus.name}.", corpus)


def more_translations(corpus: corpora.Corpus) -> None:
    key = f"{corpus.id} {st.session_state.get('imports', 0)}"
    texts = _checked(key, (corpus.source_lang, corpus.target_lang), corpus)
    if st.button("Add to this corpus", disabled=texts is None) and texts:
        with frame.errors_as_messages(), st.spinner("Adding…"):
            _done(key, f"Added {', '.join(imports.add_translations(corpus, texts))}.", corpus)

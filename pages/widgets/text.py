"""Text that stays text. Streamlit's own text elements read Markdown, so nothing a user wrote may go through them."""

import re
from html import escape
from typing import Literal

import streamlit as st

Kind = Literal["plain", "finding", "section", "heading", "note", "info", "caution", "error", "success"]
_ROLES = {
    "error": ' role="alert"',
    "heading": ' role="heading" aria-level="3"',
    "section": ' role="heading" aria-level="2"',
}


def say(text: str, kind: Kind = "plain") -> None:
    st.html(f'<p class="tl {kind}"{_ROLES.get(kind, "")}>{escape(text)}</p>')


def as_label(text: str) -> str:
    """For a label that Streamlit reads as Markdown. Nothing in a code span is read as anything else."""
    fence = "`" * (1 + max(map(len, re.findall("`+", text)), default=0))
    return f"{fence} {' '.join(text.split())} {fence}"

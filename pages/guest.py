"""The playground as a guest link opens it."""

import streamlit as st

from translab.engine.languages import english_name
from translab.pages.widgets import frame
from translab.pages.widgets.editor import Opened, editor
from translab.pages.widgets.text import say
from translab.workflows.editor import guests
from translab.workflows.models import servers

st.set_page_config(page_title="Translab", page_icon=frame.ICON, layout="wide")
frame.apply_style()
key = st.query_params.get("key", "")
link = guests.find(key)
if link is None:
    st.header("This link does not work", anchor=False)
    say("It may have expired. Open the whole link that you were sent, or ask for a new one.")
    editor(Opened(), None, guest_key=key)  # for the work that this browser holds
    st.stop()
terms = link.terms
st.title("Translate with a model", anchor=False)
say(
    "Your text is saved only in this browser. The researcher sees your numbers of keys and clicks.",
    "note",
)
with st.expander("Model and limits", icon=":material/tune:"), st.container(horizontal=True):
    model = st.selectbox("Model", terms.models, width=270)
    beams = st.number_input(
        "Beam width", 1, guests.MOST_BEAMS, help="1 is the fastest.", width=130, disabled=servers.is_served(model)
    )
    say(
        f"{english_name(terms.source_lang)} to {english_name(terms.target_lang)}, with sentences of up to "
        f"{terms.characters:,} characters and {terms.per_minute:,} requests a minute.",
        "note",
    )
if host := servers.host(model):
    say(f"This model runs elsewhere: your text and what you type are sent to {host}.", "info")
editor(Opened(terms.source_lang, terms.target_lang), model, beams, guest_key=key, longest=terms.characters)

import pytest

from translab.corpus.files import File
from translab.corpus.glossaries import MOST_TERMS, read_glossary
from translab.engine import InputError
from translab.workflows.corpora.imports import reading_of

TERMS = [("bridge", "Brücke"), ("old town", "Altstadt")]


def read(name, text, encoding="utf-8"):
    return read_glossary(File(name, text.encode(encoding)), reading_of("en", "de"))


@pytest.mark.parametrize(
    ("name", "text", "encoding"),
    [
        ("a.csv", "en,de\nbridge,Brücke\nold town,Altstadt\n", "utf-8"),
        ("a.csv", "Terms\r\n\r\nNote;GERMAN;English\r\nx;Brücke;bridge\r\n;;\r\n;Altstadt; old  town\r\n", "cp1252"),
        ("a.txt", "Term\tTranslation\nbridge\tBru\u0308cke\nold town\tAltstadt\nriver\t\n", "utf-16"),
        ("a.tsv", "bridge\tBrücke\nold town\tAltstadt\nbridge\tBrücke\n", "utf-8-sig"),
    ],
)
def test_a_table_however_it_was_saved(name, text, encoding):
    assert read(name, text, encoding) == TERMS


@pytest.mark.parametrize(
    ("root", "entry", "language", "group"),
    [
        ("martif", "termEntry", "langSet", "tig"),
        ('tbx xmlns="urn:iso:std:iso:30042:ed-2"', "conceptEntry", "langSec", "termSec"),
    ],
)
def test_a_termbase_gives_the_preferred_term_first_and_no_deprecated_one(root, entry, language, group):
    def side(tag, **terms):
        note = '<termNote type="administrativeStatus">{}Term-admn-sts</termNote>'
        groups = (f"<{group}><term>{term}</term>{note.format(status)}</{group}>" for term, status in terms.items())
        return f'<{language} xml:lang="{tag}">{"".join(groups)}</{language}>'

    german = side("de-DE", Steg="deprecated", Viadukt="admitted", Brücke="preferred")
    sides = side("fr", pont="preferred") + german + side("EN-us", bridge="preferred")
    text = f"<{root}><text><body><{entry}>{sides}</{entry}></body></text></{root.split()[0]}>"
    assert read("a.tbx", text) == [("bridge", "Brücke"), ("bridge", "Viadukt")]
    with pytest.raises(InputError, match=r"no entry in both English and German\. It has: .*fr"):
        read("a.tbx", text.replace("de-DE", "nl"))


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("a.csv", "English,French\nbridge,pont\n", "Name one column"),
        ("a.csv", "German,Note\nBrücke,old\n", "Name one column"),
        ("a.csv", "a,b,c\nd,e,f\n", "Name one column"),
        ("a.csv", "en,de\nbridge,\n", "no term with a translation"),
        ("a.tbx", "<tmx><body/></tmx>", "not a TBX termbase"),
        ("a.csv", "en,de\n" + "".join(f"a{n},b\n" for n in range(MOST_TERMS + 1)), "more than 10,000 terms"),
    ],
    ids=["another pair", "one side", "three columns", "half", "root", "too many"],
)
def test_what_is_no_glossary_is_refused(name, text, message):
    with pytest.raises(InputError, match=message):
        read(name, text)

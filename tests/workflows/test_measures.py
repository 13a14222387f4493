import random
import sys

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sacrebleu.metrics import BLEU
from sacrebleu.metrics.lib_ter import translation_edit_rate
from sacrebleu.significance import PairedTest

from tests.conftest import LANGUAGES
from tests.participants import make_corpus
from translab.corpus.sheets import Texts
from translab.db.corpora import word_counts
from translab.reports import metrics, ter
from translab.reports.corpus import baselines, quality
from translab.workflows import corpora
from translab.workflows.corpora import imports, measures
from translab.workflows.studies import results

sentences = st.lists(
    st.sampled_from(["a", "bb", "Ccc", ",", "dd", "桥。", "A.,1", "😀", "&amp;quot;"]), max_size=8
).map(" ".join)


@pytest.mark.parametrize("language", ["de", "zh"])
@given(
    st.lists(st.tuples(sentences, sentences.filter(bool), sentences.filter(bool)), min_size=1, max_size=4),
    st.integers(1, 2),
)
def test_scores_are_sacrebleu_s(language, entries, count):
    outputs, *references = map(list, zip(*entries, strict=True))
    statistics = [metrics.sentence_statistics(language, ["a", output], own[:count])[1] for output, *own in entries]
    for name, metric in metrics._metrics(language).items():
        expected = metric.corpus_score(outputs, references[:count]).score
        assert metrics.corpus_score(name, [one[name] for one in statistics]) == pytest.approx(expected)


def test_ter_is_sacrebleu_s_also_outside_its_band_and_past_its_patience():
    chance = random.Random(1)
    for _ in range(60):
        words = [chr(0x100 + number) for number in range(chance.choice([3, 30, 300]))]
        reference = chance.choices(words, k=chance.choice([1, 10, 45, 110]))
        output = list(reference)
        for _ in range(chance.randrange(5)):
            at, size, to = chance.randrange(len(output) + 1), chance.choice([1, 4, 35, 105]), chance.randrange(60)
            moved, output[at : at + size] = output[at : at + size], []
            output[to:to] = chance.choice([moved, [], chance.choices(words, k=size)])
        assert ter.edits("".join(output), "".join(reference)) == translation_edit_rate(output, reference)[0]


def test_ter_names_the_entries_past_its_limit(translab):
    long = " ".join(map(str, range(metrics.MOST_TER_WORDS)))
    texts = Texts(["a", "b", "c"], {"ref": ["a b", long, f"{long} x"]}, {"mt": ["a c", long, long]})
    imports.store("c", "en", "de", texts)
    found = translab("corpus", "evaluate", "c", "--json")
    assert (found["too_long"], found["scores"]["bleu"]["mt"]["n"]) == ([3], 3)
    assert found["scores"]["ter"]["mt"]["value"] == pytest.approx(100 / (2 + metrics.MOST_TER_WORDS))
    assert "5,000 words: 3." in " ".join(translab("corpus", "evaluate", "c").split())


def test_a_test_set_s_scores_signatures_and_significance(translab, data):
    translab("corpus", "import", "c", *LANGUAGES, data / "ted-en-de/ted.csv")
    corpus, found = corpora.get("c"), translab("corpus", "evaluate", "c", "--json")
    (reference,), systems = corpora.names(corpus)
    texts = {name: [entry.translations[name] for entry in corpora.entries(corpus)] for name in (reference, *systems)}
    scores, metric = found["scores"]["bleu"], BLEU()
    best, second, *_ = sorted(systems, key=lambda name: -scores[name]["value"])
    assert scores[best]["value"] == pytest.approx(metric.corpus_score(texts[best], [texts[reference]]).score)
    assert found["signatures"]["bleu"] == str(metric.get_signature())
    theirs = PairedTest(
        [(name, texts[name]) for name in (best, second)], {"BLEU": metric}, [texts[reference]], "ar", 3000
    )()[1]
    assert scores[second]["p"] == pytest.approx(theirs["BLEU"][1].p_value, abs=0.03)
    assert quality([found], found["empty"]).parts[0].rows[0]["System"] == best


def test_the_paired_test_holds_its_level():
    random = np.random.default_rng(0)
    pairs = [np.stack([random.poisson(3, (2, 40)), np.full((2, 40), 9)], axis=2) for _ in range(100)]
    assert 1 <= sum(metrics.paired_p("wsr", *pair) < 0.05 for pair in pairs) <= 10
    assert metrics.paired_p("wsr", pairs[0][0], pairs[0][0]) == 1


def test_counts_follow_the_corpus(translab, write):
    corpus = imports.store("c", "en", "de", Texts(["The cat, the cat.", " "], {"ref": ["新的桥", "x"]}, {}))
    assert measures.counts(corpus)["source"] == {
        "sentences": 1,
        "tokens": 6,
        "vocabulary": 5,
        "words": 4,
        "characters": 17,
    }
    translab("corpus", "add", "c", "--system", write("mt.txt", "a\nb"))
    assert word_counts(corpora.get("c")) is None
    assert list(translab("corpus", "count", "c", "--json")["translations"]) == ["ref", "mt"]


def test_baselines_before_anyone_is_asked(database):
    data = results.corpus_data(make_corpus(size=4, scored=True))
    data.texts["ppl_nmt"] = [5, 5, 5, 5] + [1, 9, 5, 1] * 3
    assert baselines(data).rows[0]["PPL_NMT"] == "62.5% of 4"


# Reads and writes as unbabel-comet 2.2.7's comet/cli/score.py does, and scores a text by its length.
COMET = """
import argparse, json
parser = argparse.ArgumentParser()
for name in ("sources", "translations", "references", "model", "to_json"):
    parser.add_argument("--" + name)
for name in ("quiet", "only_system"):
    parser.add_argument("--" + name, action="store_true")
given = parser.parse_args()
assert given.model != "broken", "no such model"
paths = given.sources, given.translations, given.references
sides = [[line.strip() for line in open(path, encoding="utf-8")] for path in paths]
rows = [{"src": src, "mt": mt, "ref": ref, "COMET": len(mt) / 10} for src, mt, ref in zip(*sides, strict=True)]
json.dump({given.translations: rows}, open(given.to_json, "w"))
"""


def test_comet_through_a_stand_in_program(translab, write, monkeypatch):
    imports.store(
        "c", "en", "de", Texts(["a\nb", "c"], {"ref": ["x", "y"]}, {"--short": ["1", "1\r2"], "long": ["1234"] * 2})
    )
    monkeypatch.setenv("TRANSLAB_COMET", "no-such-program")
    with pytest.raises(SystemExit, match="comet-score was not found"):
        translab("corpus", "evaluate", "c", "--comet")
    program = write("comet-score", f"#!{sys.executable}{COMET}")
    program.chmod(0o755)
    monkeypatch.setenv("TRANSLAB_COMET", str(program))
    scores = translab("corpus", "evaluate", "c", "--comet", "--json")["scores"]["comet"]
    assert {name: one["value"] for name, one in scores.items()} == pytest.approx({"--short": 20, "long": 40})
    with pytest.raises(SystemExit, match=r"comet-score failed: .*no such model"):
        translab("corpus", "evaluate", "c", "--comet", "--comet-model=broken")

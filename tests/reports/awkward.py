"""A finished study of any kind whose names and comments are as hard to print as real ones get."""

from tests.participants import Person, launch, score_corpus
from translab.corpus.sheets import Texts
from translab.workflows import studies
from translab.workflows.corpora import imports

LONG = "Helsinki-NLP/opus-mt-tc-big-en-de_finetuned_on_parliament_and_subtitles_2024"
HUMANS = ["人工翻译（参考）", "=Übersetzerin & 50% {draft}"]
SYSTEMS = [f"{LONG}_beam4", f"{LONG}_beam5", "نظام الترجمة الآلية", "NA"]
COMMENTS = [
    "第二个译文读起来很自然，但是漏掉了一个词。" * 6,
    "الترجمة الثانية أفضل بكثير، لكن Translation 2 فيها خطأ. " * 4,
    "x" * 300 + " \\end{document} $#~^_ \ufffd\n\nТретий перевод: ποιότητα, 日本語のテスト, 한국어, हिन्दी, ไทย, עברית",
    "A long remark. " * 300,
]
QUESTIONS = [
    {"id": "job", "type": "single", "text": "你的职业？", "options": ["译者", "أخرى"], "expert_options": ["译者"]},
    {"id": "tools", "type": "multiple", "text": "Which tools?", "options": [LONG, "none at all", "=a|b"]},
    {"id": "ease", "type": "scale", "text": "How easy was it? " * 9, "min": -2, "max": 2, "min_label": "صعب"},
    {"id": "mother_tongue", "type": "text", "text": "Mother tongue"},
]


def awkward_study(kind, people=12, **settings):
    lines = range(90)
    humans, systems = (
        {name: [f"第{line}句 ترجمة {name[-3:]} eins zwei {line}" for line in lines] for name in names}
        for names in (HUMANS, SYSTEMS)
    )
    labels = {"domain": [("新闻", "أدب", LONG)[line % 3] for line in lines]}
    corpus = imports.store(
        "语料 & co", "en", "zh", Texts([f"-Source {line}" for line in lines], humans, systems, labels)
    )
    for scorer in ("ppl_nmt", "ppl_llm"):
        score_corpus(corpus, f"{LONG}-{scorer}", scorer)
    usual = {
        "name": f"研究 {LONG}",
        "participants": people,
        "before": QUESTIONS,
        "uniform_typography": False,
        "identify": {"human": HUMANS, "own_entries": 5, "shared_entries": 3},
        "best_worst": {"sets": 8, "ask_difficulty": True},
    }
    if kind == "translate":
        usual |= {
            "systems": SYSTEMS[:1],
            "translate": {"modes": ["scratch", "post-edit"], "sentences_per_block": 1, "warm_up_sentences": 1},
        }
    study = launch(kind, corpus.name, **usual | settings)
    for number in range(people):
        person = Person(study, f"{number:020}", prolific={"pid": f"{number:024x}", "study": "STUDY9", "session": "S9"})
        told = {"tools": [LONG, "=a|b"][: 1 + number % 2], "mother_tongue": ("中文", "العربية")[number % 2]}

        def respond(step, person=person, told=told, number=number):
            comment = COMMENTS[number] if step["id"] == "item-1" and number < len(COMMENTS) else ""
            worked = "source" in step and person.kind.simulate_events(step, "第一句 eins zwei", 1, person.rng)
            if worked:
                person.log(step["id"], worked.events)
            return person.respond(step) | told | {"comment": comment} | (worked.answer if worked else {})

        person.finish(respond)
    return studies.current(study)

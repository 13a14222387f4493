"""Which models to try for a language pair. Sizes are of float32 weights, rounded."""

from dataclasses import dataclass

from ..languages import standard_tag

DEFAULT_MODEL = "google-t5/t5-small"

# Opus-MT has about a thousand more pairs; any of them loads by name.
_OPUS_FROM_ENGLISH = (
    "af ar bg ca cs cy da de el es et eu fi fr ga gl he hi hu id is it mk mt nl ro ru sk sq sv sw tl uk ur vi zh"
)
_OPUS_INTO_ENGLISH = "af ar bg bn ca cs cy da de es et eu fi fr ga gl hi hu id is it ja ko lv mk mt nl pl ru sk sq sv th tl tr uk ur vi zh"
_OPUS_PAIRS = {
    *(("en", target) for target in _OPUS_FROM_ENGLISH.split()),
    *((source, "en") for source in _OPUS_INTO_ENGLISH.split()),
    *(
        tuple(pair.split("-"))
        for pair in ("de-es", "de-fr", "de-it", "es-de", "es-fr", "es-it", "fr-de", "fr-es", "it-de", "it-es", "it-fr")
    ),
}


@dataclass(frozen=True)
class Recommendation:
    model: str
    gigabytes: float
    licence: str
    note: str


LANGUAGE_MODELS = [
    Recommendation(
        "HuggingFaceTB/SmolLM2-135M-Instruct", 0.5, "Apache-2.0", "Quick on a CPU; trained mostly on English"
    ),
    Recommendation("Qwen/Qwen2.5-1.5B", 6.2, "Apache-2.0", "Multilingual"),
    Recommendation("meta-llama/Llama-3.1-8B", 32.1, "Llama 3.1, gated", "The identification paper's PPL_LLM"),
]


def recommend(source_lang: str, target_lang: str) -> list[Recommendation]:
    """Translation models, best choice first. A model that lacks the pair says so when it loads."""
    source, target = (standard_tag(tag).split("-")[0] for tag in (source_lang, target_lang))
    models = [
        Recommendation(
            "facebook/nllb-200-distilled-600M", 2.5, "CC-BY-NC-4.0", "200 languages; not for commercial use"
        ),
        Recommendation("facebook/m2m100_418M", 1.9, "MIT", "100 languages"),
        Recommendation("google/madlad400-3b-mt", 11.8, "Apache-2.0", "Over 400 languages; best on a GPU"),
        Recommendation(
            "facebook/nllb-200-3.3B", 13.4, "CC-BY-NC-4.0", "The identification paper's PPL_NMT; best on a GPU"
        ),
    ]
    if source == "en" and target in ("de", "fr", "ro"):
        models[1:1] = [
            Recommendation(DEFAULT_MODEL, 0.2, "Apache-2.0", "The quickest to download and run"),
            Recommendation("google-t5/t5-base", 0.9, "Apache-2.0", "Better than t5-small, and slower"),
        ]
    if (source, target) in _OPUS_PAIRS:
        models.insert(
            0,
            Recommendation(
                f"Helsinki-NLP/opus-mt-{source}-{target}",
                0.3,
                "Apache-2.0 or CC-BY-4.0; see its card",
                "Trained for this pair; small and fast",
            ),
        )
    return models

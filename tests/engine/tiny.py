"""Tiny random models of the real classes, with the real tokenizer classes over pieces trained here."""

import json

import sentencepiece
import torch
import transformers as hf
from transformers.models.mbart50.tokenization_mbart50 import FAIRSEQ_LANGUAGE_CODES as MBART_CODES
from transformers.models.nllb.tokenization_nllb import FAIRSEQ_LANGUAGE_CODES as NLLB_CODES

ENGLISH = [
    "The new bridge opens next year.",
    "A small dog, quite old, sleeps in the kitchen (on Sundays).",
    "Translate the following text from English into German: we judge 25 very exact quizzes!",
]
GERMAN = [
    "Die neue Brücke wird nächstes Jahr eröffnet.",
    "Ein kleiner Hund, ziemlich alt, schläft in der Küche (am Sonntag).",
    "Wir prüfen auf Deutsch 25 sehr genaue Fragen: typisch, quer und extra!",
]
BART_SIZES = {
    "d_model": 32,
    "encoder_layers": 2,
    "decoder_layers": 2,
    "encoder_attention_heads": 4,
    "decoder_attention_heads": 4,
    "encoder_ffn_dim": 48,
    "decoder_ffn_dim": 48,
    "max_position_embeddings": 256,
}
T5_SIZES = {
    "d_model": 32,
    "d_kv": 8,
    "d_ff": 48,
    "num_layers": 2,
    "num_heads": 4,
    "relative_attention_max_distance": 20,
    "n_positions": 256,
}
LLAMA_SIZES = {
    "hidden_size": 32,
    "intermediate_size": 48,
    "num_hidden_layers": 2,
    "num_attention_heads": 4,
    "max_position_embeddings": 384,
}
CHAT = "<s>{% for m in messages %}{{ m.role }}\n{{ m.content }}</s>\n{% endfor %}assistant\n"


def _pieces(folder, name, lines, **options):
    sentencepiece.SentencePieceTrainer.train(
        sentence_iterator=iter(lines * 5),
        model_prefix=str(folder / name),
        vocab_size=400 if options.get("byte_fallback") else 140,
        hard_vocab_limit=False,
        character_coverage=1.0,
        minloglevel=2,
        num_threads=1,
        **options,
    )
    model = sentencepiece.SentencePieceProcessor(str(folder / f"{name}.model"))
    return [(model.id_to_piece(i), model.get_score(i)) for i in range(3, len(model))]


def _bpe(folder, specials, **options):
    pieces = [piece for piece, _ in _pieces(folder, "bpe", ENGLISH + GERMAN, model_type="bpe", **options)]
    merges = [
        (piece[:cut], piece[cut:])
        for piece in pieces
        for cut in range(1, len(piece))
        if {piece[:cut], piece[cut:]} <= set(pieces)
    ]
    return {piece: index for index, piece in enumerate(specials + pieces)}, merges


def _t5(folder, specials, model_class=hf.T5ForConditionalGeneration, **settings):
    tokenizer = hf.T5Tokenizer(
        vocab=[(piece, 0.0) for piece in specials] + _pieces(folder, "both", ENGLISH + GERMAN), extra_ids=0
    )
    config = model_class.config_class(vocab_size=len(tokenizer), decoder_start_token_id=0, **T5_SIZES, **settings)
    return tokenizer, model_class(config)


def flan(folder):
    return _t5(folder, ["<pad>", "</s>", "<unk>"], feed_forward_proj="gated-gelu", tie_word_embeddings=False)


def madlad(folder):
    # Its decoder starts with token 0, which is not its padding.
    return _t5(
        folder,
        ["<s>", "<pad>", "<unk>", "</s>", "<2de>", "<2gl>", "<2pt>", "<2zh>", "<2zh_Hant>"],
        feed_forward_proj="gated-gelu",
        tie_word_embeddings=False,
        pad_token_id=1,
        eos_token_id=3,
    )


def unknown_seq2seq(folder):
    return _t5(folder, ["<pad>", "</s>", "<unk>"], hf.UMT5ForConditionalGeneration)


def marian(folder, tags=()):
    pieces = [
        piece for name, lines in (("source", ENGLISH), ("target", GERMAN)) for piece, _ in _pieces(folder, name, lines)
    ]
    vocab = {piece: index for index, piece in enumerate(dict.fromkeys(["</s>", "<unk>", *tags, *pieces, "<pad>"]))}
    (folder / "pieces.json").write_text(json.dumps(vocab))
    paths = (str(folder / name) for name in ("source.model", "target.model", "pieces.json"))
    tokenizer = hf.MarianTokenizer(*paths, source_lang="en", target_lang="mul" if tags else "de")
    pad = vocab["<pad>"]
    config = hf.MarianConfig(
        vocab_size=len(vocab),
        pad_token_id=pad,
        decoder_start_token_id=pad,
        eos_token_id=0,
        forced_eos_token_id=None,
        scale_embedding=True,
        activation_function="swish",
        **BART_SIZES,
    )
    model = hf.MarianMTModel(config)
    model.final_logits_bias.normal_(std=0.3)
    model.generation_config.update(bad_words_ids=[[pad]], renormalize_logits=True)
    return tokenizer, model


def marian_multi(folder):
    return marian(folder, [">>deu<<", ">>glg<<", ">>por<<", ">>swh<<"])


def m2m(folder):
    pieces = ["<s>", "<pad>", "</s>", "<unk>"] + [piece for piece, _ in _pieces(folder, "both", ENGLISH + GERMAN)]
    (folder / "pieces.json").write_text(json.dumps({piece: index for index, piece in enumerate(pieces)}))
    tokenizer = hf.M2M100Tokenizer(
        str(folder / "pieces.json"), str(folder / "both.model"), src_lang="en", tgt_lang="de"
    )
    return tokenizer, hf.M2M100ForConditionalGeneration(hf.M2M100Config(vocab_size=len(pieces) + 108, **BART_SIZES))


def nllb(folder):
    vocab, merges = _bpe(folder, ["<s>", "<pad>", "</s>", "<unk>"])
    tokenizer = hf.NllbTokenizer(
        vocab, merges, src_lang="eng_Latn", tgt_lang="deu_Latn", extra_special_tokens=NLLB_CODES
    )
    return tokenizer, hf.M2M100ForConditionalGeneration(hf.M2M100Config(vocab_size=len(tokenizer), **BART_SIZES))


def mbart(folder):
    vocab = [(piece, 0.0) for piece in ("<s>", "<pad>", "</s>", "<unk>")] + _pieces(folder, "both", ENGLISH + GERMAN)
    vocab += [(piece, 0.0) for piece in (*MBART_CODES, "<mask>")]
    tokenizer = hf.MBart50Tokenizer(vocab=vocab, src_lang="en_XX", tgt_lang="de_DE")
    config = hf.MBartConfig(
        vocab_size=len(tokenizer),
        decoder_start_token_id=2,
        forced_eos_token_id=None,
        scale_embedding=True,
        **BART_SIZES,
    )
    return tokenizer, hf.MBartForConditionalGeneration(config)


def _chat(folder, model_class, **settings):
    tokenizer = hf.LlamaTokenizer(*_bpe(folder, ["<unk>", "<s>", "</s>"], byte_fallback=True), chat_template=CHAT)
    return tokenizer, model_class(
        model_class.config_class(vocab_size=len(tokenizer), bos_token_id=1, eos_token_id=2, **LLAMA_SIZES, **settings)
    )


def tower(folder):
    return _chat(folder, hf.LlamaForCausalLM, num_key_value_heads=2)


def mistral(folder):
    return _chat(folder, hf.MistralForCausalLM, num_key_value_heads=1)


def qwen(folder):
    tokenizer = hf.Qwen2Tokenizer().train_new_from_iterator(
        ENGLISH + GERMAN, 330, new_special_tokens=["<s>", "</s>"], show_progress=False
    )
    tokenizer.chat_template, end = CHAT, tokenizer.eos_token_id
    return tokenizer, hf.Qwen2ForCausalLM(
        hf.Qwen2Config(vocab_size=len(tokenizer), eos_token_id=end, num_key_value_heads=2, **LLAMA_SIZES)
    )


def unknown_causal(folder):
    return _chat(folder, hf.GPTNeoXForCausalLM)


FAMILIES = {
    build.__name__: build
    for build in (
        flan,
        madlad,
        marian,
        marian_multi,
        m2m,
        nllb,
        mbart,
        tower,
        mistral,
        qwen,
        unknown_seq2seq,
        unknown_causal,
    )
}


def save(name, folder):
    torch.manual_seed(2)
    tokenizer, model = FAMILIES[name](folder)
    with torch.no_grad():
        # Fresh models repeat one token, and have zero biases and unit norms, all of which would hide mistakes.
        for label, weight in model.named_parameters():
            if "embed_positions" not in label:
                weight.normal_(
                    mean=float(weight.dim() == 1 and "bias" not in label), std=0.12 if "shared" in label else 0.3
                )
    tokenizer.save_pretrained(folder)
    model.save_pretrained(folder)
    return str(folder)

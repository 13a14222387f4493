"""What transformers itself gives, with each family prompted as its model card says."""

import math

import torch
import transformers as hf

INSTRUCTIONS = {"madlad": "<2de> ", "marian_multi": ">>deu<< "}
TARGET_TAGS = {"m2m": "__de__", "nllb": "deu_Latn", "mbart": "de_DE"}


class Oracle:
    def __init__(self, location, family=""):
        self.tokenizer = hf.AutoTokenizer.from_pretrained(location)
        config = hf.AutoConfig.from_pretrained(location)
        self.seq2seq = config.is_encoder_decoder
        loader = hf.AutoModelForSeq2SeqLM if self.seq2seq else hf.AutoModelForCausalLM
        self.model = loader.from_pretrained(location, dtype=torch.float32).eval()
        self.instruction = INSTRUCTIONS.get(
            family, "translate English to German: " if "t5" in config.model_type else ""
        )
        self.tag = [self.tokenizer.convert_tokens_to_ids(TARGET_TAGS[family])] if family in TARGET_TAGS else []
        if family in TARGET_TAGS:
            self.tokenizer.tgt_lang = TARGET_TAGS[family].strip("_")
        forced = self.model.generation_config.forced_bos_token_id
        self.tag += [] if forced is None else [forced]

    def tokens(self, text):
        return self.tokenizer(text_target=text, add_special_tokens=False)["input_ids"]

    def inputs(self, source, target=()):
        if self.seq2seq:
            start = [self.model.generation_config.decoder_start_token_id, *self.tag, *target]
            return {
                "input_ids": torch.tensor([self.tokenizer(self.instruction + source)["input_ids"]]),
                "decoder_input_ids": torch.tensor([start]),
            }
        request = f"Translate the following text from English into German.\nEnglish: {source}\nGerman:"
        prompt = self.tokenizer.apply_chat_template([{"role": "user", "content": request}], add_generation_prompt=True)[
            "input_ids"
        ]
        return {"input_ids": torch.tensor([[*prompt, *target]])}

    @torch.no_grad()
    def logits(self, source, target):
        """After the prompt and after each target token."""
        return self.model(**self.inputs(source, target)).logits[0, -len(target) - 1 :]

    def generate(self, source, limit, prefix=(), beams=1, allowed=None):
        """The tokens after `prefix`. `allowed` gets those so far, and names the next ones or returns None."""
        inputs = self.inputs(source, prefix)
        given = inputs.get("decoder_input_ids", inputs["input_ids"]).shape[1]
        everything = list(range(self.model.config.vocab_size))
        callback = allowed and (lambda _, so_far: allowed(so_far[given:].tolist()) or everything)
        output = self.model.generate(
            **inputs,
            attention_mask=torch.ones_like(inputs["input_ids"]),
            max_new_tokens=limit,
            num_beams=beams,
            do_sample=False,
            prefix_allowed_tokens_fn=callback,
            length_penalty=1.0,
            early_stopping=False,
            min_length=0,
            no_repeat_ngram_size=0,
            forced_eos_token_id=None,
        )
        return output[0, given:].tolist()

    def decode(self, tokens):
        return self.tokenizer.decode(tokens, skip_special_tokens=True, clean_up_tokenization_spaces=False)

    @torch.no_grad()
    def ppl_nmt(self, source, text):
        target = [*self.tokens(text), self.tokenizer.eos_token_id]
        inputs = self.inputs(source, target[:-1] if self.seq2seq else target)
        length = inputs.get("decoder_input_ids", inputs["input_ids"]).shape[1]
        return math.exp(self.model(**inputs, labels=torch.tensor([[-100] * (length - len(target)) + target])).loss)

    @torch.no_grad()
    def ppl_llm(self, text):
        start = self.tokenizer.bos_token_id
        tokens = torch.tensor([[self.tokenizer.eos_token_id if start is None else start, *self.tokens(text)]])
        return math.exp(self.model(tokens, labels=tokens).loss)

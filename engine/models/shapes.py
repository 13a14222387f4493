"""Where each architecture keeps its weights. A new shape is one function and a line in `_SHAPES`."""

from collections.abc import Callable

import torch
import torch.nn.functional as F
from torch import Tensor
from transformers.activations import ACT2FN

from .linear import Linear
from .network import Block, Layer, LeanNetwork, Stack, Transform
from .output import OutputLayer
from .parts import Module, Parts

Shape = tuple[Stack | None, Stack, OutputLayer]

_FIXED_ROTATIONS = ("default", "linear", "llama3", "yarn")  # the others change with the length
# torch's own single kernels, where transformers spells the formula out.
_ACTIVATIONS: dict[str, Transform] = {"relu": torch.relu_, "gelu_new": lambda x: F.gelu(x, approximate="tanh")}


def _activated(linear: Linear, name: str, gated: bool = False) -> Transform:
    activation = _ACTIVATIONS.get(name) or ACT2FN[name]

    def gate(x: Tensor) -> Tensor:
        gates, values = linear(x).chunk(2, dim=1)
        return activation(gates) * values

    return gate if gated else lambda x: activation(linear(x))


def _t5(model: Module, parts: Parts) -> Shape:
    config = model.config

    def layer(block: Module) -> Layer:
        own, *cross, feed = block.layer
        attention, dense = own.SelfAttention, feed.DenseReluDense
        inward = parts.linear(dense.wi_0, dense.wi_1) if config.is_gated_act else parts.linear(dense.wi)
        result = Layer(
            Block(
                parts.rms_norm(own.layer_norm),
                parts.linear(attention.q, attention.k, attention.v),
                parts.linear(attention.o),
            ),
            Block(
                parts.rms_norm(feed.layer_norm),
                _activated(inward, config.dense_act_fn, config.is_gated_act),
                parts.linear(dense.wo),
            ),
        )
        if cross:
            attention = cross[0].EncDecAttention
            result.cross_attention = Block(
                parts.rms_norm(cross[0].layer_norm), parts.linear(attention.q), parts.linear(attention.o)
            )
            result.source_keys_values = parts.linear(attention.k, attention.v)
        return result

    def stack(side: Module, output_scale: float) -> Stack:
        embed = parts.embedding(side.embed_tokens)
        reach = config.relative_attention_max_distance
        bias = side.block[0].layer[0].SelfAttention.compute_bias(reach + 1, 2 * reach + 1)[0, :, reach]
        return Stack(
            lambda tokens, _: embed(tokens),
            [layer(block) for block in side.block],
            config.num_heads,
            config.num_heads,
            config.d_kv,
            attention_scale=1.0,
            final_norm=parts.rms_norm(side.final_layer_norm, output_scale),
            relative_bias=parts.tensor(bias).contiguous(),
        )

    scaled = getattr(config, "scale_decoder_outputs", config.tie_word_embeddings)
    return (
        stack(model.encoder, 1.0),
        stack(model.decoder, config.d_model**-0.5 if scaled else 1.0),
        parts.output(model.lm_head.weight),
    )


def _bart(model: Module, parts: Parts) -> Shape:
    """BART, Marian, mBART and M2M-100 (NLLB) differ only in positions and in where they normalise."""

    def layer(module: Module) -> Layer:
        own = module.self_attn
        inward = _activated(parts.linear(module.fc1), model.config.activation_function)
        result = Layer(
            Block(
                parts.layer_norm(module.self_attn_layer_norm),
                parts.linear(own.q_proj, own.k_proj, own.v_proj),
                parts.linear(own.out_proj),
            ),
            Block(parts.layer_norm(module.final_layer_norm), inward, parts.linear(module.fc2)),
        )
        if cross := getattr(module, "encoder_attn", None):
            result.cross_attention = Block(
                parts.layer_norm(module.encoder_attn_layer_norm),
                parts.linear(cross.q_proj),
                parts.linear(cross.out_proj),
            )
            result.source_keys_values = parts.linear(cross.k_proj, cross.v_proj)
        return result

    def stack(side: Module) -> Stack:
        lookup = parts.embedding(
            side.embed_tokens, getattr(side.embed_tokens, "embed_scale", getattr(side, "embed_scale", 1.0))
        )
        places = side.embed_positions
        table = parts.tensor(
            (places.weights if hasattr(places, "weights") else places.weight)[getattr(places, "offset", 0) :]
        )
        norm = parts.layer_norm(side.layernorm_embedding) if hasattr(side, "layernorm_embedding") else None

        def embed(tokens: Tensor, positions: Tensor) -> Tensor:
            x = lookup(tokens).add_(table.index_select(0, positions))
            return norm(x) if norm else x

        attention, pre_norm = side.layers[0].self_attn, hasattr(side, "layer_norm")
        return Stack(
            embed,
            [layer(module) for module in side.layers],
            attention.num_heads,
            attention.num_heads,
            attention.head_dim,
            attention.scaling,
            final_norm=parts.layer_norm(side.layer_norm) if pre_norm else None,
            post_norm=not pre_norm,
        )

    bias = model.final_logits_bias[0] if hasattr(model, "final_logits_bias") else None
    return stack(model.model.encoder), stack(model.model.decoder), parts.output(model.lm_head.weight, bias)


def _rotary(body: Module, parts: Parts, *layer_type: str) -> Tensor:
    cos, sin = body.rotary_emb(body.norm.weight, torch.arange(parts.max_tokens)[None], *layer_type)
    return parts.tensor(torch.stack((cos[0], sin[0]), dim=1).unsqueeze(2))


def _llama(model: Module, parts: Parts) -> Shape | None:
    """Also Mistral and Qwen. Qwen3 normalises its queries and keys."""
    config, body = model.config, model.model
    heads = config.num_attention_heads, config.num_key_value_heads
    window = getattr(config, "sliding_window", None) or parts.max_tokens
    if body.rotary_emb.rope_type not in _FIXED_ROTATIONS or window < parts.max_tokens:
        return None

    def layer(module: Module) -> Layer:
        own, mlp = module.self_attn, module.mlp
        inward = _activated(parts.linear(mlp.gate_proj, mlp.up_proj), config.hidden_act, gated=True)
        return Layer(
            Block(
                parts.rms_norm(module.input_layernorm),
                parts.linear(own.q_proj, own.k_proj, own.v_proj),
                parts.linear(own.o_proj),
            ),
            Block(parts.rms_norm(module.post_attention_layernorm), inward, parts.linear(mlp.down_proj)),
            head_norm=parts.head_norm(own, *heads) if hasattr(own, "q_norm") else None,
        )

    embed, attention = parts.embedding(body.embed_tokens), body.layers[0].self_attn
    decoder = Stack(
        lambda tokens, _: embed(tokens),
        [layer(module) for module in body.layers],
        *heads,
        attention.head_dim,
        attention.scaling,
        final_norm=parts.rms_norm(body.norm),
        rotary=_rotary(body, parts),
    )
    return None, decoder, parts.output(model.lm_head.weight)


def _gemma3(model: Module, parts: Parts) -> Shape | None:
    """Each branch ends in a norm too, and most layers see only a window. The larger ones' image encoder is left out."""
    body = getattr(model.model, "language_model", model.model)
    config, kinds = body.config, set(body.config.layer_types)
    heads = config.num_attention_heads, config.num_key_value_heads
    unusual = config.final_logit_softcapping or config.attn_logit_softcapping or config.use_bidirectional_attention
    if unusual or not set(body.rotary_emb.rope_type.values()) <= set(_FIXED_ROTATIONS):
        return None

    def normed(projection: Module, module: Module) -> Linear:
        linear, norm = parts.linear(projection), parts.rms_norm(module)
        return lambda x: norm(linear(x))

    def layer(module: Module) -> Layer:
        own, mlp = module.self_attn, module.mlp
        return Layer(
            Block(
                parts.rms_norm(module.input_layernorm),
                parts.linear(own.q_proj, own.k_proj, own.v_proj),
                normed(own.o_proj, module.post_attention_layernorm),
            ),
            Block(
                parts.rms_norm(module.pre_feedforward_layernorm),
                _activated(parts.linear(mlp.gate_proj, mlp.up_proj), config.hidden_activation, gated=True),
                normed(mlp.down_proj, module.post_feedforward_layernorm),
            ),
            head_norm=parts.head_norm(own, *heads),
            is_local=own.is_sliding,
        )

    table, attention = body.embed_tokens, body.layers[0].self_attn
    embed = parts.embedding(table, float(table.embed_scale.to(table.weight.dtype)))
    decoder = Stack(
        lambda tokens, _: embed(tokens),
        [layer(module) for module in body.layers],
        *heads,
        attention.head_dim,
        attention.scaling,
        final_norm=parts.rms_norm(body.norm),
        rotary=_rotary(body, parts, "full_attention") if "full_attention" in kinds else None,
        local_rotary=_rotary(body, parts, "sliding_attention") if "sliding_attention" in kinds else None,
        window=config.sliding_window,
    )
    return None, decoder, parts.output(model.lm_head.weight)


def _gpt2(model: Module, parts: Parts) -> Shape | None:
    config, body = model.config, model.transformer
    if config.scale_attn_by_inverse_layer_idx or not config.scale_attn_weights:
        return None

    def linear(module: Module) -> Linear:
        return parts.affine(module.weight.T, module.bias)

    def layer(module: Module) -> Layer:
        return Layer(
            Block(parts.layer_norm(module.ln_1), linear(module.attn.c_attn), linear(module.attn.c_proj)),
            Block(
                parts.layer_norm(module.ln_2),
                _activated(linear(module.mlp.c_fc), config.activation_function),
                linear(module.mlp.c_proj),
            ),
        )

    words, places, size = parts.embedding(body.wte), parts.embedding(body.wpe), config.n_embd // config.n_head
    decoder = Stack(
        lambda tokens, positions: words(tokens).add_(places(positions)),
        [layer(module) for module in body.h],
        config.n_head,
        config.n_head,
        size,
        size**-0.5,
        final_norm=parts.layer_norm(body.ln_f),
    )
    return None, decoder, parts.output(model.lm_head.weight)


_SHAPES: dict[str, Callable[[Module, Parts], Shape | None]] = {
    "t5": _t5,
    "mt5": _t5,
    "bart": _bart,
    "marian": _bart,
    "mbart": _bart,
    "m2m_100": _bart,
    "llama": _llama,
    "mistral": _llama,
    "qwen2": _llama,
    "qwen3": _llama,
    "gemma3": _gemma3,
    "gemma3_text": _gemma3,
    "gpt2": _gpt2,
}


@torch.no_grad()
def lean_network(model: Module, parts: Parts) -> LeanNetwork | None:
    """The lean form of a transformers model, or None where no description covers it."""
    describe = _SHAPES.get(model.config.model_type)
    shape = describe(model, parts) if describe else None
    return LeanNetwork(*shape, parts.device, parts.dtype) if shape else None

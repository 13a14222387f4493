"""The simulated user at work, on many sentences at once."""

from collections.abc import Sequence
from dataclasses import replace

from ..errors import InputError
from ..models.tree import Need, Tree
from .assist import Assist
from .constraints import Constraint
from .dialogue import Dialogue
from .effort import Protocol, SentencePair, Trace
from .following import Follower, followers
from .recall import Recall
from .search import Search, Steps
from .sentence import Sentence
from .translator import Translator


def simulate(translator: Translator, pairs: Sequence[SentencePair], protocol: Protocol) -> list[Trace | str]:
    """For each pair its trace, or the reason why the model cannot take it."""
    results: dict[int, Trace | str] = {}
    numbers: dict[Sentence, int] = {}
    for number, pair in enumerate(pairs):
        try:
            sentence = translator.open(pair.source, pair.context)
            sentence.check(Constraint(pair.reference))
            numbers[sentence] = number
        except InputError as error:
            results[number] = str(error)
    wanted = [(pairs[number].source, pairs[number].matches if protocol.assist else ()) for number in numbers.values()]
    following = dict(zip(numbers, followers(wanted, translator.score), strict=True))
    traces = translator.each(
        list(numbers),
        protocol.beams,
        lambda sentence, search, tree: _work(
            sentence, search, tree, pairs[numbers[sentence]], following[sentence], protocol
        ),
    )
    results.update(zip(numbers.values(), traces, strict=True))
    return [results[number] for number in range(len(pairs))]


def _work(
    sentence: Sentence, search: Search, tree: Tree, pair: SentencePair, follower: Follower, protocol: Protocol
) -> Steps[Trace | str]:
    dialogue, model = Dialogue(pair.reference, protocol), sentence.translator.model
    first = yield from sentence.steps(search, tree, Constraint())
    if protocol.name != "segment" and model.precision == "float32":
        # One pass computes most of what the corrections will ask for. Only float32 gives the same values either way.
        yield Need(tree.start.path(model.vocabulary.encode(dialogue.user.reference)))

    search = replace(search, enough=dialogue.user.has_read_enough)
    assist = Assist(search, tree.start, Recall(pair.source, pair.memory, follower)) if protocol.assist else None
    if not assist:
        dialogue.read(first)
    while constraint := dialogue.request():
        if assist and not constraint.finish:
            dialogue.read((yield from sentence.assisted_steps(search, tree, constraint.prefix, assist)))
        else:
            dialogue.read((yield from sentence.steps(search, tree, constraint)))
    return dialogue.trace(first.text)

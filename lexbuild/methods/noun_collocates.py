"""Read the modifiers and complements of a sentence's nouns from its tree."""

from collections.abc import Iterator, Mapping

from lexbuild.languages import Language
from lexbuild.languages.generic.tree import Tree
from lexbuild.methods.valency.phrases import Phrases
from lexbuild.model.collocates import Collocate
from lexbuild.model.sentence import Sentence, Token

_REALISATIONS = {"NOUN": "noun", "PROPN": "name", "ADJ": "adjective", "VERB": "infinitive"}
_NAMING = ("NOUN", "PROPN")


def read_noun_collocates(
    sentence: Sentence, language: Language, noun_types: Mapping[str, str]
) -> list[Collocate]:
    """`noun_types` has the nouns that are wanted, each with its usual supersense or with none."""
    tree = Tree(sentence.tokens)
    phrases = Phrases(sentence.text, tree, language)
    sentence_id = sentence.id
    collocates = []
    for word, noun in enumerate(sentence.tokens):
        if noun.pos != "NOUN" or noun.lemma not in noun_types:
            continue
        fillers_of_slot: dict[str, list[str]] = {}
        for slot, other in _related_words(tree, phrases, word):
            token = sentence.tokens[other]
            filler = _as_filler(token)
            earlier = fillers_of_slot.setdefault(slot, [])
            if filler in earlier:
                continue
            collocate = Collocate(
                lemma=noun.lemma,
                sentence_id=sentence_id,
                span_start=noun.start,
                span_end=noun.end,
                slot=slot,
                realisation=_REALISATIONS[token.pos],
                filler=filler,
                supersense=noun_types.get(filler, "") if token.pos == "NOUN" else "",
                filler_start=token.start,
                filler_end=token.end,
                is_listed=True,
                is_first=not earlier,
            )
            collocates.append(collocate)
            earlier.append(filler)
    return collocates


def possible_fillers(sentence: Sentence) -> Iterator[str]:
    """Each word that could fill a slot, as it would be listed there."""
    for token in sentence.tokens:
        if token.pos in _REALISATIONS:
            yield _as_filler(token)
        # A verb's predicative adjective is listed as it is written.
        if token.pos == "ADJ" and token.form.lower() != token.lemma:
            yield token.form.lower()


def _as_filler(token: Token) -> str:
    return token.form if token.pos == "PROPN" else token.lemma


def _related_words(tree: Tree, phrases: Phrases, noun: int) -> Iterator[tuple[str, int]]:
    """The words that go with a noun, each with its slot."""
    for child in tree.children[noun]:
        slot = _slot_of_child(tree, phrases, child)
        if slot:
            yield slot, child
    head = tree.heads[noun]
    if tree.relations[noun] == "conj" and tree.pos[head] == "NOUN":
        yield "conj", head
    if tree.relations[noun] == "nsubj" and tree.pos[head] == "ADJ":
        yield "pred", head


def _slot_of_child(tree: Tree, phrases: Phrases, child: int) -> str | None:
    relation, pos = tree.relations[child], tree.pos[child]
    if relation == "amod" and pos == "ADJ":
        return "amod"
    if relation == "conj" and pos == "NOUN":
        return "conj"
    if relation.partition(":")[0] in ("nmod", "compound") and pos in _NAMING:
        preposition = phrases.preposition(child) or phrases.oblique_case(child)
        if preposition != "?":
            return f"nmod:{preposition}" if preposition else "nmod"
    if relation == "acl" and pos == "VERB" and tree.has(child, "VerbForm=Inf"):
        preposition = phrases.preposition(child, ("mark", "case"))
        if preposition not in ("", "?"):
            return f"acl:{preposition}"
    return None

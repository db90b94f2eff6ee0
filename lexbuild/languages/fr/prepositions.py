"""Mend prepositional phrases, where the parser mistook the preposition or what it governs."""

from lexbuild.languages.fr import grammar as fr
from lexbuild.languages.generic.grammar import word_set
from lexbuild.languages.generic.tree import NOMINAL, VERBAL, Tree

DE = word_set("de d' du des")
PREPOSITIONS = word_set(
    "à au aux dans sur sous vers envers chez contre parmi avec pour par sans depuis pendant "
    "durant après avant devant derrière entre en"
)
_FIRST_WORDS_OF_COMPOUNDS = word_set(
    "autour auprès près loin hors lors au-dessus au-dessous au-delà au-devant vis-à-vis"
)
_ADVERBS_OF_PLACE = word_set("là-bas là-haut là-dessus là-dessous là-dedans ici-même ci-dessus")
_INSIDE_A_NOUN_PHRASE = frozenset({"DET", "ADJ", "NUM", "ADV"})
ALL = word_set("tout toute tous toutes")


def noun_phrase_head(tree: Tree, first: int) -> int | None:
    """The head of the noun phrase that starts at a word, by the order of the words alone."""
    word = first
    while tree.pos[word] in _INSIDE_A_NOUN_PHRASE or _is_determiner(tree, word):
        word += 1
    if tree.pos[word] in NOMINAL:
        return word
    last = word - 1
    if last >= first and tree.pos[last] == "NUM":
        return last
    # *La petite* and *les autres* have no noun.
    adjectives = [word for word in range(first + 1, last + 1) if tree.pos[word] == "ADJ"]
    return adjectives[0] if adjectives and tree.pos[first] == "DET" else None


def _is_determiner(tree: Tree, word: int) -> bool:
    may_be_one = tree.words[word] in fr.DETERMINERS - DE or tree.words[word] in ALL
    return may_be_one and tree.pos[word + 1] in ("DET", "NOUN", "ADJ", "PROPN", "NUM")


def attach_phrase(tree: Tree, first: int, head: int, governor: int, relation: str) -> None:
    """Make the words from `first` to `head` one phrase, and give it to the governor."""
    tree.attach(head, governor, relation)
    for word in range(first, head):
        if head not in tree.ancestors(word):
            for child in [child for child in tree.children[word] if child > head]:
                tree.attach(child, head, tree.relations[child])
            tree.attach(word, head, "det" if _is_determiner(tree, word) else "amod")


def attach_oblique(tree: Tree, preposition: int, head: int, governor: int) -> None:
    """Give the governor the phrase that a preposition opens. It keeps the label of an argument."""
    was_argument = tree.heads[head] == governor and tree.relations[head] in ("obj", "obl:arg")
    attach_phrase(tree, preposition, head, governor, "obl:arg" if was_argument else "obl:mod")
    tree.attach(preposition, head, "case")


def mend_prepositions(tree: Tree) -> None:
    """Join the words of *autour de* and *en faveur de*, whose *de* is not the verb's."""
    for word in range(tree.size):
        form = tree.words[word]
        if form in _ADVERBS_OF_PLACE and tree.child(word, "case") is None:
            tree.pos[word] = "ADV"
            tree.relations[word] = "advmod"
        elif tree.words[word + 1] not in DE:
            continue
        elif form in _FIRST_WORDS_OF_COMPOUNDS:
            _join_compound(tree, word, word + 1)
        elif form == "faveur" and tree.words[word - 1] == "en":
            _join_compound(tree, word - 1, word + 1)


def _join_compound(tree: Tree, first: int, last: int) -> None:
    head = noun_phrase_head(tree, last + 1)
    if head is None or (tree.words[first] == "près" and tree.pos[last + 1] == "NUM"):
        return  # *Près de cent personnes* may be an object.
    top = min(range(first, head + 1), key=lambda word: len(list(tree.ancestors(word))))
    governor = tree.heads[top]
    if governor == -1 or tree.child(top, "cop") is not None:
        return
    attach_phrase(
        tree, first, head, governor, "obl:mod" if tree.pos[governor] in VERBAL else "nmod"
    )
    tree.attach(first, head, "case")
    for word in range(first + 1, last + 1):
        tree.attach(word, first, "fixed")

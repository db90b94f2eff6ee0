"""Tell *il vit une femme* (*voir*, in the past) from *il vit à Paris* (*vivre*, in the present)."""

from lexbuild.languages.fr import grammar as fr
from lexbuild.languages.generic.grammar import word_set
from lexbuild.languages.generic.tree import VERBAL, Tree

FORMS_OF_VOIR_AND_VIVRE = ("vit", "vis")

_LIVED = word_set(
    "vie existence époque période expérience aventure histoire situation crise moment jour heure "
    "drame tragédie enfer cauchemar rêve passion amour enfance jeunesse année"
)
_PAST_ENDINGS = ("ait", "aient", "èrent", "irent", "urent", "ut", "ût", "ât", "int")
_PRESENT_FORMS = word_set("est sont suis a ont ai va vont peut veut faut pleut")


def voir_or_vivre(tree: Tree, verb: int) -> str:
    """What is seen is written after the verb or before it; what is lived, seldom."""
    if _has_clause(tree, verb):
        return "voir"
    direct = tree.child(verb, "obj")
    if direct is not None and tree.lemma(direct) in _LIVED:
        return "vivre"
    has_object = direct is not None or tree.words[verb - 1] in fr.CLITICS - {"y"}
    if not has_object and tree.words[verb + 1] in ("à", "en", "chez", "depuis"):
        return "vivre"
    tense = _tense_of_the_others(tree, verb)
    if tense is None:
        return "voir" if has_object else "vivre"
    return "voir" if tense == "past" else "vivre"


def _has_clause(tree: Tree, verb: int) -> bool:
    """*Il vit que* and *il vit venir*, but not *il ne vit que pour elle*."""
    following = verb + 1
    while tree.pos[following] == "ADV" and tree.words[following] not in fr.QUE:
        following += 1
    if tree.words[following] in fr.QUE:
        return tree.pos[following + 1] != "ADP"
    if tree.has(following, "VerbForm=Inf"):
        return True
    return any(
        tree.has(child, "VerbForm=Inf") and tree.child(child, "mark") is None
        for child in tree.children[verb]
    )


def _tense_of_the_others(tree: Tree, verb: int) -> str | None:
    """`past` or `present`, by most of the sentence's other finite verbs."""
    past = present = 0
    for word in range(tree.size):
        if word == verb or tree.pos[word] not in VERBAL or not tree.has(word, "VerbForm=Fin"):
            continue
        form = tree.words[word]
        if form in _PRESENT_FORMS:
            present += 1
        elif _is_past(tree, word):
            past += 1
        elif not form.endswith(("it", "is")):  # *Il dit* has both tenses.
            present += 1
    if past == present:
        return None
    return "past" if past > present else "present"


def _is_past(tree: Tree, word: int) -> bool:
    form = tree.words[word]
    if form.endswith(("ra", "rai")) and form.startswith(tree.lemma(word).removesuffix("e")):
        return False  # A future.
    if tree.lemma(word) in ("faire", "savoir") and form in ("fait", "fais", "sait", "sais"):
        return False
    has_past_ending = form.endswith((*_PAST_ENDINGS, "a", "ai", "ais"))
    return has_past_ending or tree.has(word, "Tense=Past") or tree.has(word, "Tense=Imp")

"""Find the nouns and adjectives that the tagger takes for verbs: *la porte*, *un dessin animé*."""

from lexbuild.languages.fr import grammar as fr
from lexbuild.languages.fr.lemmas import is_only_a_noun, lemmatise, may_be_adjective, may_be_noun
from lexbuild.languages.fr.verb_forms import is_only_finite, may_be_past_participle, verb_of
from lexbuild.languages.generic.grammar import word_set
from lexbuild.languages.generic.tree import SUBJECTS, VERBAL, Tree

_BEFORE_A_NOUN = word_set("un une mon ma mes ta tes sa ses notre nos votre vos cet cette ces au du")
_PREPOSITIONS = word_set(
    "à de d' par pour sans dans sur sous avec vers chez devant derrière contre"
)
_ADJECTIVES_BEFORE_NOUNS = word_set(
    "brave braves pauvre pauvres jeune jeunes vieux vieille vieilles bonne bonnes petit petite"
)
_NOT_FINITE = ("er", "ant", "é", "ée", "és", "ées")
_NO_COMPLEMENTS = ("advmod", "punct", "cc", "conj")


def mend_false_verb(tree: Tree, word: int) -> None:
    """Retag a word that was tagged as a verb, if it is none."""
    if _is_name(tree, word):
        tree.retag(word, "PROPN", tree.tokens[word].form, "_")
    elif _is_noun(tree, word):
        _make_noun(tree, word)
    elif _is_bare_participle(tree, word):
        tree.retag(word, "ADJ", lemmatise(tree.words[word], "ADJ", "_"), "_")
        tree.attach(word, _word_before_adverbs(tree, word), "amod")
    elif _is_adjective(tree, word):
        tree.retag(word, "ADJ", lemmatise(tree.words[word], "ADJ", "_"), "_")


def _is_name(tree: Tree, word: int) -> bool:
    """A word that is no form of a verb, and has a capital in the middle of a sentence."""
    is_inside = word > 0 and tree.pos[word - 1] != "PUNCT"
    return is_inside and tree.tokens[word].form.istitle() and verb_of(tree.words[word]) is None


def _is_noun(tree: Tree, word: int) -> bool:
    before = tree.words[word - 1]
    if tree.words[word] == "semblant" and "faire" in (tree.lemma(word - 1), tree.lemma(word - 2)):
        return True
    has_determiner = before in _BEFORE_A_NOUN and tree.pos[word - 1] in ("DET", "ADP")
    if has_determiner and tree.heads[word - 1] == word and tree.child(word, "nsubj") is None:
        return True
    form = tree.words[word]
    is_inverted = tree.tokens[word + 1].form[:1] == "-" and tree.pos[word + 1] != "PUNCT"
    if is_inverted or not is_only_finite(form):
        return False
    # No finite verb follows a preposition or a determiner: *jour de paye*, *cette porte*.
    if before in _PREPOSITIONS and tree.pos[word - 1] == "ADP":
        return tree.pos[word - 2] != "VERB" or before in ("à", "de", "d'")  # Not *voter pour*.
    if before in _BEFORE_A_NOUN - {"un", "une"}:
        return True
    if tree.pos[word - 1] in VERBAL and tree.lemma(word - 1) == "avoir":
        return may_be_noun(form) and tree.child(word - 1, "obj") is None  # *J'ai hâte.*
    return before in fr.ACCUSATIVES and _is_article(tree, word - 1)


def _is_article(tree: Tree, word: int) -> bool:
    """*La* is a pronoun only after a subject: *il la porte*, but *vers la porte*."""
    before = word - 1
    if tree.words[before] in _PREPOSITIONS:
        return True
    if not may_be_noun(tree.words[word + 1]):
        return False
    if before < 0:
        return True
    if tree.pos[before] == "VERB":
        return tree.relations[before] != "acl:relcl" and not may_be_past_participle(
            tree.words[before]
        )
    if tree.words[before] in ("comme", ","):
        return False  # *Comme le demande le Parlement.*
    has_subject = tree.child(word + 1, *SUBJECTS) is not None
    opens_a_relative = tree.words[word + 2] in ("qui", "dont")
    return opens_a_relative or (tree.pos[word] == "DET" and not has_subject)


def _make_noun(tree: Tree, word: int) -> None:
    tree.retag(word, "NOUN", lemmatise(tree.words[word], "NOUN", "_"), "_")
    first = word
    if tree.words[word - 1] in fr.DETERMINERS and tree.pos[word - 1] != "ADP":
        first = word - 1
        tree.retag(first, "DET", tree.lemma(first), tree.tokens[first].feats)
        tree.attach(first, word, "det")
    if tree.pos[first - 1] == "ADP":
        tree.attach(first - 1, word, "case")


def _word_before_adverbs(tree: Tree, word: int) -> int:
    before = word - 1
    while tree.pos[before] == "ADV":
        before -= 1
    return before


def _is_bare_participle(tree: Tree, word: int) -> bool:
    """*Un dessin animé*: after a noun, and with no complement, it only describes the noun."""
    form = tree.words[word]
    if tree.pos[_word_before_adverbs(tree, word)] != "NOUN" or tree.pos[word + 1] == "ADP":
        return False
    if not may_be_past_participle(form) or not may_be_adjective(form):
        return False
    is_sure = tree.has(word, "VerbForm=Part") or form.endswith(_NOT_FINITE)
    return is_sure and all(
        tree.relations[child] in _NO_COMPLEMENTS for child in tree.children[word]
    )


def _is_adjective(tree: Tree, word: int) -> bool:
    """*Il est content* and *très précise* have the form of no participle."""
    form = tree.words[word]
    if not tree.lemma(word).endswith("er") or form.endswith(_NOT_FINITE):
        return False
    return tree.words[word - 1] == "très" or (
        tree.child(word, "cop", "aux:pass") is not None and tree.child(word, "nsubj") != word - 1
    )


def mend_noun_after_adjective(tree: Tree, noun: int) -> None:
    """In *un brave homme* the parser may take the first word for the noun."""
    adjective = noun - 1
    is_swapped = (
        tree.pos[noun] == "ADJ"
        and tree.pos[adjective] == "NOUN"
        and tree.words[adjective] in _ADJECTIVES_BEFORE_NOUNS
        and tree.heads[noun] == adjective
        and is_only_a_noun(tree.words[noun])
    )
    if not is_swapped:
        return
    tree.retag(noun, "NOUN", lemmatise(tree.words[noun], "NOUN", "_"), tree.tokens[noun].feats)
    tree.retag(adjective, "ADJ", lemmatise(tree.words[adjective], "ADJ", "_"), "_")
    tree.attach(adjective, noun, "amod")
    for child in list(tree.children[adjective]):
        tree.attach(child, noun, tree.relations[child])

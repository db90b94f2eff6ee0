"""Find the verbs that the tagger misses, and those that it invents.

The parser learnt from newspapers and reports. It has hardly seen *tu* or an imperative, and takes
*doute*, *rêve* and *montre* for nouns. Clitic pronouns and auxiliaries show where the verb is.
"""

from lexbuild.languages.fr import grammar as fr
from lexbuild.languages.fr.false_verbs import mend_false_verb, mend_noun_after_adjective
from lexbuild.languages.fr.homographs import FORMS_OF_VOIR_AND_VIVRE, voir_or_vivre
from lexbuild.languages.fr.lemmas import lemmatise, may_be_noun
from lexbuild.languages.fr.prepositions import DE
from lexbuild.languages.fr.restoring import (
    CLAUSE_OPENERS,
    NOMINAL_RELATIONS,
    give_clause,
    make_verb,
    relabel_complements,
)
from lexbuild.languages.fr.verb_forms import (
    is_only_a_verb,
    is_only_finite,
    is_third_person,
    may_be_past_participle,
    verb_of,
)
from lexbuild.languages.generic.grammar import word_set
from lexbuild.languages.generic.tree import VERBAL, Tree
from lexbuild.model.sentence import Token

_BEFORE_A_VERB = word_set("je j' tu il ils on ne n' se s' me m' te t'")
_BEFORE_A_VERB_UNLESS_GOVERNED = word_set("elle elles nous vous qui ça cela ceci")
_NEVER_A_VERB = word_set("pas plus point puis soit or car mais si tant ci mal bien entre")
_PREPOSITIONS_LIKE_VERBS = word_set("contre outre entre")
_MODALS = word_set("devoir pouvoir vouloir falloir aller")
_SECOND_PERSON = word_set("tu te t' toi ta tes")
_MISTAKEN_TAGS = ("NOUN", "PROPN", "ADJ", "ADV", "ADP")
_PLURAL_DETERMINERS = word_set(
    "les des mes tes ses nos vos leurs ces plusieurs quelques tous toutes"
)


def correct_parse(tokens: list[Token]) -> list[Token]:
    tree = Tree(tokens)
    for word, form in enumerate(tree.words[: tree.size]):
        if form in _SECOND_PERSON:
            _restore_second_person(tree, word)
        if _is_enclitic(form):
            _mend_host(tree, word)
        elif _announces_verb(tree, word):
            _mend_after_pronoun(tree, word)
        elif form == "point" and _is_negation(tree, word):
            tree.retag(word, "ADV", form, "_")
        elif tree.pos[word] == "VERB":
            mend_false_verb(tree, word)
        else:
            mend_noun_after_adjective(tree, word)
    for word in range(tree.size):
        if tree.pos[word] in _MISTAKEN_TAGS:
            _mend_participle_or_infinitive(tree, word)
        elif tree.pos[word] == "VERB":
            _mend_verb_form(tree, word)
    _mend_after_nouns(tree)
    for word in range(tree.size):
        if tree.words[word] in FORMS_OF_VOIR_AND_VIVRE and tree.pos[word] == "VERB":
            tree.retag(word, "VERB", voir_or_vivre(tree, word), tree.tokens[word].feats)
    return tree.to_tokens()


def _is_enclitic(form: str) -> bool:
    return form[:1] == "-" and form[1:2].isalpha() and form not in ("-là", "-ci")


def _is_negation(tree: Tree, point: int) -> bool:
    """*Il ne dort point*, *dort-il point*, *ne point dormir*."""
    before = tree.words[point - 1]
    return tree.pos[point - 1] in VERBAL or _is_enclitic(before) or before in fr.NEGATION


def _restore_second_person(tree: Tree, word: int) -> None:
    """The parser was shown the first person, which it knows better."""
    token = tree.tokens[word]
    if tree.words[word] == "tu" and tree.pos[word - 1] == "AUX":
        tree.retag(word, "VERB", "taire", "Tense=Past|VerbForm=Part")
    else:
        tree.retag(word, token.pos, token.lemma, token.feats.replace("Person=1", "Person=2"))


def _announces_verb(tree: Tree, word: int) -> bool:
    form = tree.words[word]
    if form in ("ça", "cela", "ceci") and tree.pos[word - 1] == "VERB":
        return False
    if form in _BEFORE_A_VERB_UNLESS_GOVERNED:
        return tree.pos[word - 1] != "ADP"
    return form in _BEFORE_A_VERB and tree.lemma(word) != "taire"


def _mend_host(tree: Tree, enclitic: int) -> None:
    """What a pronoun is hyphenated to is a finite verb: *doutes-tu*, *montre-le*."""
    tree.retag(enclitic, "PRON", lemmatise(tree.words[enclitic], "PRON", "_"), "_")
    host = enclitic - 1
    while _is_enclitic(tree.words[host]):
        host -= 1
    if verb_of(tree.words[host]) is None:
        return
    if tree.pos[host] not in VERBAL:
        make_verb(tree, host, host)
    elif not tree.has(host, "VerbForm=Fin"):
        tree.retag(host, tree.pos[host], tree.lemma(host), "VerbForm=Fin")
    if tree.pos[host] == "VERB":
        inverted = tree.words[enclitic].rpartition("-")[2] in fr.SUBJECT_PRONOUNS | {"ce"}
        tree.attach(enclitic, host, "nsubj" if inverted else "obj")


def _mend_after_pronoun(tree: Tree, first: int) -> None:
    """After a subject pronoun and its clitics comes a verb, whatever the tagger said."""
    verb = first + 1
    while tree.words[verb] in fr.CLITICS or tree.words[verb] in fr.NEGATION:
        verb += 1
    form = tree.words[verb]
    if tree.pos[verb] not in VERBAL:
        if not verb_of(form) or not _may_follow(tree, first, verb):
            return
        make_verb(tree, first, verb)
    elif tree.relations[verb] in NOMINAL_RELATIONS and tree.pos[verb] == "VERB":
        give_clause(tree, first, verb)
    _make_pronouns(tree, first, verb)


def _may_follow(tree: Tree, first: int, verb: int) -> bool:
    pronoun, form = tree.words[first], tree.words[verb]
    if not tree.tokens[verb].form.islower():
        return False
    if pronoun in _BEFORE_A_VERB:
        return form not in _NEVER_A_VERB or form in ("entre", "puis", "soit")
    if pronoun in fr.ENDINGS:
        return form.endswith(fr.ENDINGS[pronoun]) and tree.pos[verb - 1] != "DET"
    # *Qui en principe* and *elle, la reine* have no verb: trust a clitic only in a short clause.
    sure = verb == first + 1 or not _has_finite_verb(tree, verb)
    return sure and is_third_person(form) and (form not in _NEVER_A_VERB or pronoun != "qui")


def _make_pronouns(tree: Tree, first: int, verb: int) -> None:
    for word in range(first, verb):
        if tree.pos[word] != "PRON" and tree.words[word] not in fr.NEGATION:
            tree.retag(word, "PRON", lemmatise(tree.words[word], "PRON", "_"), "_")


def _mend_participle_or_infinitive(tree: Tree, word: int) -> None:
    """*L'âge l'a affaibli*, *le temps s'est apaisé*, *on a dû peupler*."""
    form = tree.words[word]
    lemma = verb_of(form)
    if lemma is None or form in _NEVER_A_VERB or (word and not tree.tokens[word].form.islower()):
        return
    if may_be_past_participle(form) and _follows_perfect_auxiliary(tree, word):
        tree.retag(word, "VERB", lemmatise(form, "VERB", "_"), "Tense=Past|VerbForm=Part")
    elif form == lemma and _is_infinitive(tree, word):
        tree.retag(word, "VERB", lemmatise(form, "VERB", "_"), "VerbForm=Inf")
    else:
        return
    relabel_complements(tree, word)


def _is_infinitive(tree: Tree, word: int) -> bool:
    if tree.pos[word - 1] in ("DET", "ADJ") or tree.words[word - 1] in ("au", "du"):
        return False  # *Au revoir.*
    if word == 0:
        return tree.words[1] in fr.DETERMINERS - {"du", "des"}
    return is_only_a_verb(tree.words[word]) or tree.lemma(word - 1) in _MODALS


def _follows_perfect_auxiliary(tree: Tree, word: int) -> bool:
    auxiliary = word - 1
    while tree.pos[auxiliary] == "ADV" or _is_enclitic(tree.words[auxiliary]):
        auxiliary -= 1
    if tree.pos[auxiliary] not in VERBAL:
        return False
    form = tree.words[word]
    if tree.lemma(auxiliary) == "avoir":
        # *Il a prise sur elle* and *cela a trait à* have nouns, and *a* may be a misspelt *à*.
        is_noun = may_be_noun(form) and tree.pos[word] == "NOUN"
        return not is_noun or form.endswith(("é", "i", "u"))
    pronoun = auxiliary - 2 if tree.words[auxiliary - 1] in ("y", "en") else auxiliary - 1
    is_reflexive = tree.words[pronoun] in fr.THIRD_PERSON_REFLEXIVES or (
        (tree.words[pronoun], tree.words[auxiliary]) in (("me", "suis"), ("t'", "es"))
    )
    return tree.lemma(auxiliary) == "être" and is_reflexive


def _mend_verb_form(tree: Tree, verb: int) -> None:
    """*Il convainc* has no participle, and *un homme penché* no finite verb."""
    form, lemma = tree.words[verb], tree.lemma(verb)
    is_participle = form.endswith(("é", "ée", "és", "ées")) and not lemma.endswith("éer")
    if is_participle and not _is_enclitic(tree.words[verb + 1]):
        if not tree.has(verb, "VerbForm=Part"):
            tree.retag(verb, "VERB", lemma, "Tense=Past|VerbForm=Part")
    elif is_only_finite(form) and not tree.has(verb, "VerbForm=Fin"):
        auxiliary = tree.child(verb, "aux", "aux:tense", "aux:pass", "cop", "mark")
        if auxiliary is None:
            tree.retag(verb, "VERB", lemma, "VerbForm=Fin")


def _mend_after_nouns(tree: Tree) -> None:
    """Supply the verb of a clause that has none: *Marie entre et sort*, *Ferme la porte*."""
    is_sentence = tree.words[tree.size - 1] in (".", "!")
    if is_sentence and not _has_finite_verb(tree, 0) and _is_imperative(tree):
        make_verb(tree, 0, 0)
    for word in range(1, tree.size):
        if tree.pos[word - 1] == "CCONJ":
            if _is_second_verb(tree, word):
                make_verb(tree, word, word)
        elif _may_be_verb(tree, word):
            _mend_after_subject(tree, word, is_sentence)


def _may_be_verb(tree: Tree, word: int) -> bool:
    """Whether it is a finite verb with no clause of its own, or is spelt as one."""
    if tree.pos[word] in VERBAL:
        is_dependant = tree.relations[word] in NOMINAL_RELATIONS | {"acl", "case"}
        has_subject = tree.child(word, "nsubj", "expl:subj") is not None
        return tree.has(word, "VerbForm=Fin") and is_dependant and not has_subject
    form = tree.words[word]
    if tree.pos[word] not in _MISTAKEN_TAGS or not is_third_person(tree.tokens[word].form):
        return False
    return tree.pos[word] not in ("ADV", "ADP") or form == "entre" or is_only_a_verb(form)


def _mend_after_subject(tree: Tree, word: int, is_sentence: bool) -> None:
    """Make it the verb if a noun phrase opens its clause, and nothing else could be."""
    first_clitic = word
    while tree.words[first_clitic - 1] in fr.CLITICS - {"en"}:
        first_clitic -= 1
    if tree.pos[first_clitic - 1] not in ("NOUN", "PROPN", "ADJ"):
        return
    first = _start_of_subject(tree, first_clitic)
    opens_clause = (first == 0 and is_sentence) or tree.words[first - 1] in CLAUSE_OPENERS
    is_noun_phrase = tree.pos[first] in ("DET", "PROPN") or tree.words[first] in ("tout", "tous")
    if opens_clause and is_noun_phrase and _is_predicate(tree, first, first_clitic, word):
        _make_pronouns(tree, first_clitic, word)
        make_verb(tree, first, word)


def _is_predicate(tree: Tree, first: int, first_clitic: int, word: int) -> bool:
    if tree.pos[word] in VERBAL:
        return True
    form, following = tree.words[word], word + 1
    if tree.pos[following] == "CCONJ":
        following += 2
    elif form == "entre" and tree.pos[following] not in ("ADP", "PUNCT"):
        return False
    if tree.words[first] in _PLURAL_DETERMINERS and not form.endswith("nt"):
        return False
    if is_only_a_verb(form):
        return not _has_main_verb(tree, following)
    has_object = tree.pos[following] == "DET" and tree.words[following] not in DE
    if first_clitic < word:
        # *Son amant la comble*, unlike the caption *Le port la nuit*.
        return tree.pos[following] == "ADP" and not _has_finite_verb(tree, 0)
    if tree.pos[word - 1] == "ADJ":
        # A noun follows its adjective in *une belle porte*, and a verb in *la ligne droite coupe*.
        follows_noun = tree.pos[word - 2] == "NOUN" and word - 2 > first
        return follows_noun and has_object and not _has_main_verb(tree, following)
    if has_object:
        return not _has_main_verb(tree, following)
    may_be_adjective = tree.pos[word - 1] == "NOUN" and tree.pos[word] == "ADJ" and word > 2
    if tree.pos[following] == "ADP" and tree.words[following] not in DE:
        return not may_be_adjective and not _has_main_verb(tree, following)
    return not may_be_adjective and not _has_finite_verb(tree, following)


def _is_second_verb(tree: Tree, word: int) -> bool:
    return (
        tree.pos[word - 2] == "VERB"
        and tree.has(word - 2, "VerbForm=Fin")
        and tree.pos[word] in ("NOUN", "PROPN", "ADJ")
        and is_third_person(tree.tokens[word].form)
    )


def _is_imperative(tree: Tree) -> bool:
    form = tree.words[0]
    return (
        tree.words[1] in fr.DETERMINERS - {"du", "des"}
        and form not in _NEVER_A_VERB | _PREPOSITIONS_LIKE_VERBS
        and form.endswith(("e", "s", "ez"))
        and verb_of(form) not in (None, form)
        and not form.endswith(("ée", "és", "ées"))
    )


def _is_finite_verb(tree: Tree, word: int) -> bool:
    return tree.pos[word] in VERBAL and tree.has(word, "VerbForm=Fin")


def _has_finite_verb(tree: Tree, start: int) -> bool:
    return any(_is_finite_verb(tree, word) for word in range(start, tree.size))


def _has_main_verb(tree: Tree, start: int) -> bool:
    """Whether a finite verb follows that no relative pronoun or conjunction accounts for."""
    open_clauses = 0
    for word in range(start, tree.size):
        if tree.words[word] in CLAUSE_OPENERS or tree.pos[word] == "SCONJ":
            open_clauses += 1
        elif _is_finite_verb(tree, word):
            if open_clauses == 0:
                return True
            open_clauses -= 1
    return False


def _start_of_subject(tree: Tree, verb: int) -> int:
    first = verb
    while tree.pos[first - 1] in ("DET", "NOUN", "PROPN", "ADJ", "NUM", "ADP"):
        first -= 1
    return first

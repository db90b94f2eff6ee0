"""Tell a French verb's object from its obliques, by the words that introduce them."""

from lexbuild.languages.fr import grammar as fr
from lexbuild.languages.fr.conjugation import mood
from lexbuild.languages.fr.prepositions import (
    ALL,
    DE,
    PREPOSITIONS,
    attach_oblique,
    attach_phrase,
    noun_phrase_head,
)
from lexbuild.languages.generic.grammar import word_set
from lexbuild.languages.generic.tree import NOMINAL, SUBJECTS, Tree

_OBLIQUES = ("obl", "obl:arg", "obl:mod", "nmod")
_SETTLED = ("xcomp", "obl:agent", "obj:agent")
_REACH_OF_NEGATION = 6
_NEGATORS = word_set("pas plus jamais point guère")
_COMPARATIVES = word_set("aussi autant tant tellement si mieux moins davantage")
_BEFORE_A_COMPLEMENT_CLAUSE = fr.SUBJECT_PRONOUNS | word_set("pas point jamais donc également")
_DATES = word_set(
    "matin soir nuit après-midi lendemain veille fois lundi mardi mercredi jeudi vendredi samedi "
    "dimanche"
)
_ADVERBIAL = frozenset(
    "ensemble|point|pas|mieux|mal|bien|droit|fort|le long|les uns|les unes|l'un|l'une".split("|")
)


def mend_objects(tree: Tree, verb: int) -> None:
    _attach_next_phrase(tree, verb)
    if tree.words[verb - 1] == "rien" and tree.words[verb - 2] in fr.NEGATION | {"sans"}:
        tree.attach(verb - 1, verb, "obj")  # *Ne rien dire.*
    for child in list(tree.children[verb]):
        relation = tree.relations[child]
        if relation == "advmod" and tree.words[child] in ("tout", "rien", "personne"):
            if _is_pronoun_object(tree, verb, child):
                tree.relations[child] = "obj"
        elif relation == "xcomp" and _describes_a_noun(tree, verb, child):
            tree.relations[child] = "advmod"
        elif tree.child(child, "cop") is not None and tree.child(child, "mark") is not None:
            continue  # A clause, whatever its label.
        elif child > verb and (relation in _OBLIQUES or relation == "obj"):
            _mend_complement(tree, verb, child)
    if not has_object(tree, verb) and tree.child(verb, "aux:pass", "expl:pv") is None:
        _find_late_object(tree, verb)


def _is_pronoun_object(tree: Tree, verb: int, word: int) -> bool:
    """*Il a tout vu* and *il ne comprend rien à cela*, but not *tout tourne* or *tout près*."""
    if word == verb - 1:
        return not tree.has(verb, "VerbForm=Fin")
    is_alone = tree.pos[word + 1] in ("VERB", "PUNCT") or tree.words[word] != "tout"
    return word == verb + 1 and is_alone and not has_object(tree, verb)


def _describes_a_noun(tree: Tree, verb: int, word: int) -> bool:
    """An adjective that follows a preposition's noun is that noun's, and no predicative."""
    is_infinitive = tree.has(word, "VerbForm=Inf") or tree.child(word, "mark", "case") is not None
    if is_infinitive or tree.pos[word] not in ("ADJ", "VERB", "NOUN"):
        return False
    if tree.child(word, "cop", "aux", "aux:pass", "aux:tense") is not None:
        return False
    before = tree.left_edge(word) - 1
    has_preposition = any(tree.pos[between] == "ADP" for between in range(verb, before))
    is_participle = tree.pos[word] == "VERB" and tree.pos[before] == "NOUN"
    return (has_preposition and tree.pos[before] in ("NOUN", "ADJ")) or is_participle


def has_object(tree: Tree, verb: int, besides: int = -1) -> bool:
    """A word that may hide a preposition counts only if it stands well after the verb."""
    for child in tree.children[verb]:
        if child == besides or tree.relations[child] not in ("obj", "ccomp"):
            continue
        case = tree.child(child, "case")
        if case is not None and tree.words[case] in PREPOSITIONS:
            continue
        if child > verb + 1 or child not in tree.ambiguous:
            return True
    return False


def _attach_next_phrase(tree: Tree, verb: int) -> None:
    """What comes straight after a verb depends on it."""
    first = verb + 1
    while _may_be_skipped(tree, first):
        first += 1
    form = tree.words[first]
    if form in fr.QUE:
        _attach_after_que(tree, verb, first)
    elif form in ("à", "de", "d'", "par") and _attach_infinitive(tree, verb, first):
        return
    elif form in PREPOSITIONS or (form in DE and tree.pos[first] == "ADP"):
        _attach_oblique(tree, verb, first)
    elif tree.pos[first] in ("DET", "PROPN", "NUM") or form in ALL:
        _attach_object(tree, verb, first)


def _may_be_skipped(tree: Tree, word: int) -> bool:
    """Adverbs and pronouns may stand between a verb and its first complement."""
    form = tree.words[word]
    if form in PREPOSITIONS or form in DE or form in fr.QUE:
        return False
    if form in ALL:
        return tree.words[word + 1] in PREPOSITIONS
    if form in _NEGATORS and _is_negated(tree, word):
        return True
    if form in fr.GRAMMAR.quantifiers and tree.words[word + 1] in DE:
        return False
    return tree.pos[word] == "ADV" or tree.tokens[word].form[:1] == "-"


def _is_negated(tree: Tree, word: int) -> bool:
    """Whether *ne* or *sans* stands shortly before a word."""
    before = tree.words[max(word - _REACH_OF_NEGATION, 0) : word]
    return not fr.NEGATION.isdisjoint(before) or "sans" in before


def _attach_oblique(tree: Tree, verb: int, preposition: int) -> None:
    head = noun_phrase_head(tree, preposition + 1)
    if head is None or tree.child(preposition, "fixed") is not None:
        return
    is_clause = tree.child(head, "cop") is not None or tree.relations[head] in SUBJECTS
    if is_clause or tree.relations[head] in _SETTLED:
        return
    is_sound = tree.heads[head] == verb and tree.relations[preposition] == "case"
    if not is_sound or tree.heads[preposition] != head:
        attach_oblique(tree, preposition, head, verb)


def _attach_object(tree: Tree, verb: int, first: int) -> None:
    head = noun_phrase_head(tree, first)
    if head is None or tree.relations[head] in SUBJECTS or tree.child(head, "cop") is not None:
        return
    if tree.child(head, "case") is not None or has_object(tree, verb, besides=head):
        return
    if tree.heads[head] == verb and tree.relations[head] in _SETTLED:
        return
    if _is_time(tree, head) and tree.lemma(verb) != "passer":
        return
    if tree.relations[head] == "obj" and tree.heads[head] == tree.heads[verb] == verb - 2:
        tree.gaps[verb - 2] = head  # *Il explore et décrit la côte.*
    attach_phrase(tree, first, head, verb, "obj")


def _attach_clause(tree: Tree, clause: int, verb: int, relation: str) -> None:
    if not (tree.heads[clause] == verb and tree.relations[clause].startswith("csubj")):
        tree.attach(clause, verb, relation)


def _attach_infinitive(tree: Tree, verb: int, marker: int) -> bool:
    """Give the verb the infinitive that a preposition introduces. Return whether there is one."""
    word = marker + 1
    while tree.words[word] in fr.CLITICS or tree.words[word] in _NEGATORS | fr.NEGATION:
        word += 1
    if tree.words[word] in ("être", "avoir") and tree.pos[word] == "AUX":
        predicate = tree.heads[word]  # *Tâchez d'être bref.*
        if predicate > word:
            tree.retag(word, "AUX", tree.words[word], "VerbForm=Inf")
            _attach_clause(tree, predicate, verb, "xcomp")
            tree.attach(marker, predicate, "mark")
        return True
    if tree.pos[word] != "VERB" or tree.words[word] != tree.lemma(word):
        return False
    if tree.words[word] not in ("partir", "compter") or tree.words[word + 1] not in DE:
        tree.retag(word, "VERB", tree.lemma(word), "VerbForm=Inf")
        _attach_clause(tree, word, verb, "xcomp")
        tree.attach(marker, word, "mark")
    return True


def _attach_after_que(tree: Tree, verb: int, que: int) -> None:
    """*Que* after a verb opens its clause, or else restricts its object."""
    head = tree.heads[que]
    if head <= que:
        return
    if tree.child(head, *SUBJECTS, "expl:subj") is not None:
        between = tree.words[verb + 1 : que]
        if all(word in _BEFORE_A_COMPLEMENT_CLAUSE for word in between):
            if tree.relations[verb] != "acl:relcl" or tree.heads[head] == verb:
                _attach_clause(tree, head, verb, "ccomp")
        elif not _COMPARATIVES.isdisjoint(between) and tree.heads[head] == verb:
            tree.relations[head] = "advcl"  # *Il dure aussi longtemps que tu veux.*
    elif tree.pos[head] in NOMINAL and tree.child(head, "cop", "case") is None:
        negated = any(tree.words[child] in fr.NEGATION for child in tree.children[verb])
        if negated and tree.heads[head] == verb and not _is_time(tree, head):
            tree.relations[head] = "obj"  # *Il ne boit que du thé.*


def _is_time(tree: Tree, word: int) -> bool:
    noun = word + 1 if tree.pos[word] == "NUM" else word
    return tree.lemma(noun) in fr.GRAMMAR.time_nouns


def _says_when(tree: Tree, word: int) -> bool:
    """*Le 3 mars*, *le soir* and *une semaine avant* look like objects."""
    if not _is_time(tree, word):
        return False
    is_date = tree.pos[word] == "NUM" or tree.words[word] in _DATES
    has_landmark = tree.words[word + 1] in ("avant", "après", "auparavant", "durant")
    return is_date or has_landmark or tree.words[word + 1 : word + 3] == ["plus", "tard"]


def _mend_complement(tree: Tree, verb: int, word: int) -> None:
    if tree.words[word] == "ce":
        _mend_ce_que(tree, verb, word)
    elif tree.pos[word] == "NOUN" and _may_be_partitive(tree, word):
        tree.ambiguous[word] = "de"
    elif tree.relations[word] == "obj":
        _mend_false_object(tree, verb, word)


def _mend_false_object(tree: Tree, verb: int, word: int) -> None:
    """Relabel what the parser took for an object, if it is an oblique or an adjunct."""
    first = tree.left_edge(word)
    before = tree.words[first - 1]
    case = tree.child(word, "case")
    if first < word and _is_preposition(tree, first):
        attach_oblique(tree, first, word, verb)
    elif before in PREPOSITIONS - {"avant", "après", "devant", "derrière"} and first - 1 > verb:
        attach_oblique(tree, first - 1, word, verb)
    elif case is not None and tree.words[case] not in DE:
        tree.relations[word] = "obl:arg"
    elif _is_adverbial(tree, first, word):
        tree.relations[word] = "advmod"
    elif _says_when(tree, word) and tree.lemma(verb) != "passer":
        tree.relations[word] = "obl:mod"
    elif before == "," and "," not in tree.words[verb : first - 1]:
        tree.relations[word] = "dislocated"  # *Viens, mon ami.*


def _is_adverbial(tree: Tree, first: int, last: int) -> bool:
    phrase = " ".join(tree.words[first : last + 1]).replace("' ", "'")
    if phrase in ("un peu", "pas mal"):
        return tree.words[last + 1] not in DE
    return phrase in _ADVERBIAL


def _is_preposition(tree: Tree, first: int) -> bool:
    """Whether the first word of a phrase is one. *De* is none in *pas de pain* and *d'autres*."""
    form = tree.words[first]
    if form not in ("de", "d'"):
        return form in PREPOSITIONS
    is_article = tree.words[first + 1] in ("quoi", "autres") or tree.pos[first + 1] == "ADJ"
    is_counted = tree.words[first - 1] in fr.GRAMMAR.quantifiers or tree.pos[first - 1] == "ADV"
    has_determiner = tree.pos[first + 1] in ("DET", "PRON") or tree.words[first + 1] in ALL
    return has_determiner or not (is_article or is_counted or _is_negated(tree, first))


def _find_late_object(tree: Tree, verb: int) -> None:
    """In *il incarne à l'écran le héros*, parsers hang the object on the oblique before it."""
    following = verb + 3  # After a preposition and a pronoun: *il chasse devant lui ses moutons*.
    has_pronoun = tree.pos[verb + 1] == "ADP" and tree.words[verb + 2] in fr.GRAMMAR.person_pronouns
    if has_pronoun and tree.pos[following] == "DET" and tree.words[following] not in DE:
        _attach_object(tree, verb, following)
        return
    for oblique in tree.children[verb]:
        if oblique < verb or tree.relations[oblique] not in _OBLIQUES:
            continue
        for word in (oblique, *tree.children[oblique]):
            first = tree.left_edge(word)
            if (
                tree.pos[word] == "NOUN"
                and tree.pos[first] == "DET"
                and tree.pos[first - 1] in ("NOUN", "PROPN", "ADJ")
                and tree.words[first] not in DE
                and tree.child(word, "case") is None
                and not _is_time(tree, word)
                and tree.child(oblique, "nummod") is None  # *À dix francs le litre.*
            ):
                tree.attach(word, verb, "obj")
                return


def absorb_en(tree: Tree, verb: int) -> None:
    """In *il en mange trois*, *en* is part of the object."""
    en = next((child for child in tree.children[verb] if tree.words[child] == "en"), None)
    if en is None or tree.relations[en] not in ("obj", "iobj"):
        return
    for child in tree.children[verb]:
        is_quantity = (
            tree.pos[child] == "NUM" or tree.words[tree.left_edge(child)] in fr.INDEFINITES
        )
        is_direct = tree.relations[child] in ("obj", "nummod") or tree.pos[child] in ("NUM", "PRON")
        if child > verb and is_quantity and is_direct and tree.child(child, "case") is None:
            tree.relations[en] = "dep"
            tree.relations[child] = "obj"
            return


def _may_be_partitive(tree: Tree, noun: int) -> bool:
    """*Du*, *des* and *de la* are articles as well as prepositions."""
    first = tree.left_edge(noun)
    form, following = tree.words[first], tree.words[first + 1]
    if form not in DE or tree.tokens[first].start == tree.tokens[first + 1].start:
        return False
    if form in ("du", "des") or following in ("la", "l'"):
        return True
    if tree.pos[first + 1] == "ADJ" and following not in ALL:
        return tree.words[noun].endswith(("s", "x"))  # *de belles pommes*
    return first + 1 == noun and _is_negated(tree, first)


def _mend_ce_que(tree: Tree, verb: int, ce: int) -> None:
    """In *tenir à ce que tu viennes* the clause is complete; in *à ce que tu dis* it is not."""
    clause = tree.child(ce, "acl", "acl:relcl", "ccomp")
    if clause is None or tree.words[ce + 1] not in fr.QUE or tree.words[ce - 1] not in ("à", "de"):
        return
    is_complete = tree.relations[ce + 1] == "mark" or mood(tree, clause) == "Sub"
    if is_complete and tree.words[ce - 2] not in ("jusqu'", "façon", "manière"):
        tree.attach(clause, verb, "ccomp")
        for word in (ce - 1, ce, ce + 1):
            tree.attach(word, clause, "mark")

"""Mend each French clause, so that its relations mean the same whoever parsed it."""

from lexbuild.languages.fr import grammar as fr
from lexbuild.languages.fr.clitics import attach_pronouns, is_finite
from lexbuild.languages.fr.dummies import mark_dummies
from lexbuild.languages.fr.objects import absorb_en, has_object, mend_objects
from lexbuild.languages.fr.prepositions import PREPOSITIONS, attach_phrase, mend_prepositions
from lexbuild.languages.generic.grammar import word_set
from lexbuild.languages.generic.tree import SUBJECTS, VERBAL, Tree

_FLOATING = word_set("tout tous toutes rien pas")
_AUXILIARIES = ("aux", "aux:tense", "aux:pass", "cop")
_RELATIVE_PRONOUNS = ("que", "qu'", "dont", "qui")
_BEFORE_AN_ASIDE = word_set(', ! ? » " ... … — –')


def mend_clauses(tree: Tree) -> None:
    verbs = []
    for word, pos in enumerate(tree.pos):
        if pos == "VERB":
            verbs.append(word)
        elif tree.words[word][:1] == "-" and len(tree.words[word]) > 1:
            # *-t-il* is *il*.
            tree.words[word] = tree.words[word].rpartition("-")[2] or "-"
    mend_prepositions(tree)
    verbs = [verb for verb in verbs if tree.relations[verb] not in ("fixed", "case")]
    for verb in verbs:
        host = _attach_auxiliaries(tree, verb)
        _mend_fronted_phrase(tree, verb)
        attach_pronouns(tree, verb, host)
        _settle_voice(tree, verb, host)
        mend_objects(tree, verb)
        _mark_aside(tree, verb, host)
        _find_subject(tree, verb, host)
    for verb in verbs:
        if tree.relations[verb] in ("acl:relcl", "acl"):
            _mend_relative(tree, verb)
    for verb in verbs:
        mark_dummies(tree, verb)
        absorb_en(tree, verb)


def _is_past_participle(tree: Tree, word: int) -> bool:
    return tree.has(word, "VerbForm=Part") and not tree.words[word].endswith("ant")


def _previous_verb(tree: Tree, word: int) -> int:
    """The verb just before a word, adverbs and pronouns aside; -1 if there is none."""
    word -= 1
    while (
        tree.pos[word] == "ADV"
        or tree.words[word] in _FLOATING
        or tree.tokens[word].form[:1] == "-"
    ):
        word -= 1
    return word if tree.pos[word] in VERBAL else -1


def _attach_auxiliaries(tree: Tree, verb: int) -> int:
    """Give a verb its auxiliaries and its causative *faire*. Return the first word of them all."""
    host, previous = verb, _previous_verb(tree, verb)
    if tree.lemma(previous) == "faire" and tree.words[verb] == tree.lemma(verb):
        tree.attach(previous, verb, "aux:caus")
        for child in list(tree.children[previous]):
            tree.attach(child, verb, tree.relations[child])
        host, previous = previous, _previous_verb(tree, previous)
    while tree.lemma(previous) in ("avoir", "être") and (
        _is_past_participle(tree, host) or tree.words[host] in ("été", "fait")
    ):
        tree.attach(previous, verb, "aux")
        host, previous = previous, _previous_verb(tree, previous)
    for child in tree.children[verb]:
        if tree.relations[child] in _AUXILIARIES and child < host:
            host = child
    return host


def _mend_fronted_phrase(tree: Tree, verb: int) -> None:
    """*À quel pied va cette chaussure*: a subject has no preposition."""
    for child in tree.children[verb]:
        if child < verb and tree.relations[child] in SUBJECTS:
            first = tree.left_edge(child)
            if tree.words[first] in PREPOSITIONS and tree.heads[first] == child:
                tree.relations[child] = "obl:mod"


def _settle_voice(tree: Tree, verb: int, host: int) -> None:
    """*Être* makes a perfect of pronominal verbs and of a few others, and a passive of the rest."""
    if host == verb:
        spoken = tree.child(verb, "nsubj", "expl:subj") is not None
        if spoken and _is_past_participle(tree, verb) and tree.words[verb].endswith(("t", "is")):
            tree.retag(verb, "VERB", tree.lemma(verb), "VerbForm=Fin")  # *Paul écrit*
        return
    for child in tree.children[verb]:
        if tree.relations[child] in _AUXILIARIES:
            tree.relations[child] = "aux" if _makes_a_perfect(tree, child, verb) else "aux:pass"
    if tree.child(verb, "aux:pass", "aux:caus") is not None:
        _find_agent(tree, verb)


def _makes_a_perfect(tree: Tree, auxiliary: int, verb: int) -> bool:
    if tree.lemma(auxiliary) != "être":
        return True
    if tree.words[auxiliary] == "été":
        return False
    if tree.lemma(verb) in fr.PERFECT_WITH_ETRE:
        return True
    return tree.child(verb, "expl:pv", "aux:caus") is not None


def _find_agent(tree: Tree, verb: int) -> None:
    if tree.child(verb, "obl:agent") is not None:
        return
    direct = tree.child(verb, "obj")
    under_object = [] if direct is None else tree.children[direct]
    for child in tree.children[verb] + under_object:
        case = tree.child(child, "case")
        if case is None or tree.words[case] != "par" or child < verb:
            continue
        # *Par exemple* and *par hasard* have no determiner.
        if tree.pos[child] != "NOUN" or tree.child(child, "det") is not None:
            tree.attach(child, verb, "obl:agent")
            return


def _mark_aside(tree: Tree, verb: int, host: int) -> None:
    """*« Viens », dit-il*: an inverted verb after a quotation takes it as its complement."""
    subject = tree.child(verb, "nsubj", "expl:subj")
    if subject is None and not tree.words[host].endswith(("s", "z")):
        subject = _find_speaker(tree, verb)
    if subject is None or subject < host or not is_finite(tree, host):
        return
    first = host
    while tree.words[first - 1] in fr.CLITICS:
        first -= 1
    punctuation = tree.words[first - 1]
    if first <= 1 or punctuation not in _BEFORE_AN_ASIDE:
        return
    is_root = tree.relations[verb] == "root"
    if is_root and tree.words[tree.size - 1] == "?":
        return  # The subject is inverted because this is a question.
    follows_quotation = (
        not is_root
        or tree.pos[0] == "PUNCT"
        or subject == host + 1
        or (punctuation != "," and tree.tokens[first].form.islower())
    )
    if follows_quotation:
        tree.relations[verb] = "parataxis:insert"
        tree.relations[subject] = "nsubj"


def _find_speaker(tree: Tree, verb: int) -> int | None:
    for child in tree.children[verb]:
        if _is_speaker(tree, verb, child):
            return child
    return None


def _is_speaker(tree: Tree, verb: int, word: int) -> bool:
    """*Dit le comte*. After a mere comma, only a name or a parenthesis is sure to be one."""
    if word < verb or tree.relations[word] != "obj":
        return False
    exclaimed = not {"!", "?", "»"}.isdisjoint(tree.words[max(verb - 3, 0) : verb])
    named = tree.pos[word] == "PROPN" or tree.words[word] in fr.GRAMMAR.titles
    return (
        exclaimed
        or tree.relations[verb] in ("parataxis", "root")
        or (named and tree.relations[verb] != "conj")
    )


def _mend_relative(tree: Tree, verb: int) -> None:
    """Give the *que* or *dont* that opens a relative clause to the verb that it completes."""
    antecedent = tree.heads[verb]
    between = range(antecedent + 1, verb)
    opener = next((word for word in between if tree.words[word] in _RELATIVE_PRONOUNS), None)
    if opener is None or tree.words[opener] == "qui":
        return
    last = _last_infinitive(tree, verb, opener)
    if tree.words[opener] == "dont":
        _mend_dont(tree, opener, verb, last)
    elif _has_gap(tree, last, opener, antecedent):
        tree.attach(opener, last, "obj")
    elif tree.relations[opener] == "obj" and tree.child(last, "xcomp") is None:
        tree.relations[opener] = "mark"


def _last_infinitive(tree: Tree, verb: int, opener: int) -> int:
    """In *le livre que je veux lire* it is *lire*. A verb with its own object ends the chain."""
    while True:
        infinitive = tree.child(verb, "xcomp")
        if infinitive is None or tree.pos[infinitive] != "VERB":
            return verb
        if tree.child(verb, "expl:pv") is None and has_object(tree, verb, besides=opener):
            return verb
        verb = infinitive


def _mend_dont(tree: Tree, dont: int, verb: int, last: int) -> None:
    """It is the verb's in *le livre dont je parle*, and a noun's in *dont je connais l'auteur*."""
    is_attached = tree.heads[dont] == verb
    subject = tree.child(verb, *SUBJECTS)
    if not is_attached and (subject is None or tree.pos[subject] == "NOUN"):
        return
    if tree.relations[dont] == "nmod" and tree.child(last, "obj") is not None:
        return
    tree.attach(dont, verb if is_attached else last, "iobj")


def _has_gap(tree: Tree, verb: int, que: int, antecedent: int) -> bool:
    """Whether the verb lacks an object, for which *que* stands."""
    if tree.child(verb, "aux:pass") is not None:
        return False
    if tree.relations[que] == "obj":
        return tree.heads[que] == verb or not has_object(tree, verb, besides=que)
    return not (
        tree.lemma(antecedent) in fr.CLAUSE_TAKING_NOUNS
        or tree.lemma(verb) in fr.PERFECT_WITH_ETRE
        or tree.child(verb, "expl:pv") is not None
        or has_object(tree, verb, besides=que)
    )


def _find_subject(tree: Tree, verb: int, host: int) -> None:
    """Give a finite verb the subject that the parser took for something else."""
    if tree.child(verb, *SUBJECTS, "expl:subj") is not None or not is_finite(tree, host):
        return
    if tree.relations[verb] == "conj" or tree.words[host].endswith(("s", "z")):
        return
    before = host - 1
    while tree.words[before] in fr.CLITICS or tree.words[before] in fr.NEGATION:
        before -= 1
    if _ends_a_subject(tree, before, verb):
        attach_phrase(tree, tree.left_edge(before), before, verb, "nsubj")
    elif tree.lemma(verb) != "avoir" and _may_be_inverted(tree, verb, host, before):
        _invert_subject(tree, verb)


def _ends_a_subject(tree: Tree, word: int, verb: int) -> bool:
    """*La petite balançait ses pieds* and *tout tourne* have no noun for the parser to find."""
    if tree.words[word] == "tout":
        return tree.pos[word - 1] != "ADP"
    is_noun_phrase = tree.pos[word] == "ADJ" and tree.pos[word - 1] == "DET"
    return is_noun_phrase and tree.heads[word] == verb and tree.pos[word - 2] != "ADP"


def _may_be_inverted(tree: Tree, verb: int, host: int, before: int) -> bool:
    """*Où brillaient ses yeux* and *vint le jour*, but not the order *ne combine pas les deux*."""
    if before < 0 or tree.pos[before] == "PUNCT":
        may_be_an_order = tree.words[host].endswith(("e", "va"))
        is_reflexive = tree.words[host - 1] in fr.THIRD_PERSON_REFLEXIVES
        if may_be_an_order and not is_reflexive:
            return False
        return before < 0 or tree.left_edge(verb) < host
    return tree.left_edge(verb) <= before or tree.relations[verb] == "acl:relcl"


def _invert_subject(tree: Tree, verb: int) -> None:
    """*Le livre que lit Marie*: the noun that follows is the subject."""
    for child in tree.children[verb]:
        if child > verb and tree.relations[child] == "obj" and tree.words[child - 1] != "-":
            if tree.tokens[child].form[0] != "-":
                tree.relations[child] = "nsubj"
                tree.ambiguous.pop(child, None)
            return

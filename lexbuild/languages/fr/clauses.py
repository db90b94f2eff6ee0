"""Mend each French clause, so that its relations mean the same whoever parsed it."""

from lexbuild.languages.fr import grammar as fr
from lexbuild.languages.fr.clitics import attach_pronouns, is_finite
from lexbuild.languages.fr.conjugation import mood
from lexbuild.languages.fr.dummies import mark_dummies
from lexbuild.languages.generic.grammar import word_set
from lexbuild.languages.generic.tree import NOMINAL, SUBJECTS, VERBAL, Tree

_OBLIQUES = ("obl", "obl:arg", "obl:mod")
_FLOATING = word_set("tout tous toutes rien pas")
_DE = word_set("de d' du des")
_NEGATORS = word_set("pas plus jamais point guère")
_BEFORE_AN_ASIDE = word_set(', ! ? » " ... … — –')
_INSIDE_A_NOUN_PHRASE = frozenset({"DET", "ADJ", "NUM", "ADV"})


def mend_clauses(tree: Tree) -> None:
    verbs = []
    for word, pos in enumerate(tree.pos):
        if pos == "VERB":
            verbs.append(word)
        elif tree.words[word][:1] == "-" and len(tree.words[word]) > 1:
            tree.words[word] = tree.words[word].rpartition("-")[2] or "-"
    verbs = [verb for verb in verbs if tree.relations[verb] not in ("fixed", "case")]
    for verb in verbs:
        host = _attach_auxiliaries(tree, verb)
        attach_pronouns(tree, verb, host)
        _settle_voice(tree, verb, host)
        _attach_next_phrase(tree, verb)
        _mend_complements(tree, verb)
        _mark_aside(tree, verb, host)
    for verb in verbs:
        if tree.relations[verb] in ("acl:relcl", "acl"):
            _mend_relative(tree, verb)
    for verb in verbs:
        mark_dummies(tree, verb)
        _absorb_en(tree, verb)


def _is_past_participle(tree: Tree, word: int) -> bool:
    return tree.has(word, "VerbForm=Part") and not tree.words[word].endswith("ant")


def _previous_verb(tree: Tree, word: int) -> int:
    word -= 1
    while (
        tree.pos[word] == "ADV"
        or tree.words[word] in _FLOATING
        or tree.tokens[word].form[:1] == "-"
    ):
        word -= 1
    return word if tree.pos[word] in VERBAL else -1


def _attach_auxiliaries(tree: Tree, verb: int) -> int:
    """Returns the first word of the verb group."""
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
        if tree.relations[child] in ("aux", "aux:tense", "aux:pass", "cop") and child < host:
            host = child
    return host


def _settle_voice(tree: Tree, verb: int, host: int) -> None:
    """*Être* makes a perfect of pronominal verbs and of a few others, and a passive of the rest."""
    if host == verb:
        spoken = tree.child(verb, "nsubj", "expl:subj") is not None
        if spoken and _is_past_participle(tree, verb) and tree.words[verb].endswith(("t", "is")):
            tree.retag(verb, "VERB", tree.lemma(verb), "VerbForm=Fin")  # *Paul écrit*
        return
    for child in tree.children[verb]:
        if tree.relations[child] in ("aux", "aux:tense", "aux:pass", "cop"):
            perfect = tree.lemma(child) != "être" or (
                tree.words[child] != "été"
                and (
                    tree.lemma(verb) in fr.PERFECT_WITH_ETRE
                    or tree.child(verb, "expl:pv", "aux:caus") is not None
                )
            )
            tree.relations[child] = "aux" if perfect else "aux:pass"
    if tree.child(verb, "aux:pass", "aux:caus") is not None:
        _find_agent(tree, verb)


def _find_agent(tree: Tree, verb: int) -> None:
    if tree.child(verb, "obl:agent") is not None:
        return
    direct = tree.child(verb, "obj")
    for child in tree.children[verb] + ([] if direct is None else tree.children[direct]):
        case = tree.child(child, "case")
        if case is None or tree.words[case] != "par" or child < verb:
            continue
        # *Par exemple* and *par hasard* have no determiner.
        if tree.pos[child] != "NOUN" or tree.child(child, "det") is not None:
            tree.attach(child, verb, "obl:agent")
            return


def _attach_next_phrase(tree: Tree, verb: int) -> None:
    """What comes straight after a verb depends on it."""
    first = verb + 1
    while tree.pos[first] == "ADV" or tree.tokens[first].form[:1] == "-":
        first += 1
    if tree.words[first] in fr.QUE and first == verb + 1:
        clause = tree.heads[first]
        if clause > first and tree.child(clause, *SUBJECTS, "expl:subj") is not None:
            if tree.relations[verb] != "acl:relcl" or tree.heads[clause] == verb:
                tree.attach(clause, verb, "ccomp")
            return
    head = first + (tree.pos[first] == "ADP")
    if tree.pos[first] not in ("DET", "ADP", "PROPN", "NUM"):
        return
    while tree.pos[head] in _INSIDE_A_NOUN_PHRASE and tree.heads[head] > head:
        head += 1
    if tree.pos[head] not in NOMINAL or tree.relations[head] in SUBJECTS:
        return
    if tree.pos[first] == "ADP":
        if tree.heads[first] == head and tree.heads[head] < verb:
            tree.attach(head, verb, "obl:mod")
    elif tree.child(head, "case") is None and not _has_object(tree, verb, besides=head):
        is_attached = tree.heads[head] == verb and tree.relations[head] in ("xcomp", "obl:agent")
        if not is_attached and tree.lemma(head) not in fr.GRAMMAR.time_nouns:
            tree.attach(head, verb, "obj")


def _mend_complements(tree: Tree, verb: int) -> None:
    for child in list(tree.children[verb]):
        if child < verb or tree.relations[child] not in (*_OBLIQUES, "obj", "nmod"):
            continue
        if tree.words[child] == "ce":
            _mend_ce_que(tree, verb, child)
        elif tree.pos[child] == "NOUN" and _may_be_partitive(tree, child):
            tree.ambiguous[child] = "de"


def _absorb_en(tree: Tree, verb: int) -> None:
    """In *il en mange trois*, *en* is part of the object."""
    en = next((child for child in tree.children[verb] if tree.words[child] == "en"), None)
    if en is None or tree.relations[en] not in ("obj", "iobj"):
        return
    for child in tree.children[verb]:
        counts = tree.pos[child] == "NUM" or tree.words[tree.left_edge(child)] in fr.INDEFINITES
        if child > verb and counts and tree.child(child, "case") is None:
            if tree.relations[child] in ("obj", "nummod") or tree.pos[child] in ("NUM", "PRON"):
                tree.relations[en], tree.relations[child] = "dep", "obj"
                return


def _may_be_partitive(tree: Tree, noun: int) -> bool:
    """*Du*, *des* and *de la* are articles as well as prepositions."""
    first = tree.left_edge(noun)
    form, following = tree.words[first], tree.words[first + 1]
    if form not in _DE or tree.tokens[first].start == tree.tokens[first + 1].start:
        return False
    if form in ("du", "des") or following in ("la", "l'"):
        return True
    if tree.pos[first + 1] == "ADJ":
        return tree.words[noun].endswith(("s", "x"))  # *de belles pommes*
    return first + 1 == noun and tree.words[first - 1] in _NEGATORS


def _mend_ce_que(tree: Tree, verb: int, ce: int) -> None:
    """In *tenir à ce que tu viennes* the clause is complete; in *à ce que tu dis* it is not."""
    clause = tree.child(ce, "acl", "acl:relcl", "ccomp")
    if clause is None or tree.words[ce + 1] not in fr.QUE or tree.words[ce - 1] not in ("à", "de"):
        return
    if tree.relations[ce + 1] == "mark" or mood(tree, clause) == "Sub":
        tree.attach(clause, verb, "ccomp")
        for word in (ce - 1, ce, ce + 1):
            tree.attach(word, clause, "mark")


def _mark_aside(tree: Tree, verb: int, host: int) -> None:
    """*« Viens », dit-il*: an inverted verb after a quotation takes it as its complement."""
    subject = tree.child(verb, "nsubj", "expl:subj")
    if subject is None and tree.relations[verb] == "parataxis":
        subject = tree.child(verb, "obj")
    if subject is None or subject < host or not is_finite(tree, host):
        return
    first = host
    while tree.words[first - 1] in fr.CLITICS:
        first -= 1
    asked = tree.words[tree.size - 1] == "?" and tree.relations[verb] == "root"
    if tree.words[first - 1] in _BEFORE_AN_ASIDE and first > 1 and not asked:
        tree.relations[verb], tree.relations[subject] = "parataxis:insert", "nsubj"


def _mend_relative(tree: Tree, verb: int) -> None:
    antecedent = tree.heads[verb]
    opener = next(
        (w for w in range(antecedent + 1, verb) if tree.words[w] in ("que", "qu'", "dont", "qui")),
        None,
    )
    if opener is None or tree.words[opener] == "qui":
        return
    last = verb
    while (infinitive := tree.child(last, "xcomp")) is not None and tree.pos[infinitive] == "VERB":
        if tree.child(last, "expl:pv") is None and _has_object(tree, last, besides=opener):
            break
        last = infinitive
    if tree.words[opener] == "dont":
        subject = tree.child(verb, *SUBJECTS)
        if tree.heads[opener] == verb or (subject is not None and tree.pos[subject] != "NOUN"):
            owned = tree.child(last, "obj") is not None and tree.relations[opener] == "nmod"
            if not owned:
                tree.attach(opener, last if tree.heads[opener] != verb else verb, "iobj")
    elif tree.heads[opener] == verb and tree.relations[opener] == "obj" and last == verb:
        _invert_subject(tree, verb)
    elif tree.relations[opener] == "obj" or tree.lemma(antecedent) not in fr.CLAUSE_TAKING_NOUNS:
        _invert_subject(tree, verb)
        if not _has_object(tree, last, besides=opener) and tree.child(last, "aux:pass") is None:
            tree.attach(opener, last, "obj")


def _has_object(tree: Tree, verb: int, besides: int) -> bool:
    return any(
        tree.relations[child] in ("obj", "ccomp") and child not in tree.ambiguous
        for child in tree.children[verb]
        if child != besides
    )


def _invert_subject(tree: Tree, verb: int) -> None:
    """*Le livre que lit Marie*"""
    if tree.child(verb, *SUBJECTS, "expl:subj") is None:
        for child in tree.children[verb]:
            if child > verb and tree.relations[child] == "obj":
                tree.relations[child] = "nsubj"
                return

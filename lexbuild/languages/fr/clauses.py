"""Mend each French clause, so that its relations mean the same whoever parsed it."""

from lexbuild.languages.fr import grammar as fr
from lexbuild.languages.fr.clitics import attach_pronouns, is_finite
from lexbuild.languages.fr.dummies import mark_dummies
from lexbuild.languages.fr.objects import absorb_en, has_object, mend_objects
from lexbuild.languages.generic.grammar import word_set
from lexbuild.languages.generic.tree import SUBJECTS, VERBAL, Tree

_FLOATING = word_set("tout tous toutes rien pas")
_BEFORE_AN_ASIDE = word_set(', ! ? » " ... … — –')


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
        mend_objects(tree, verb)
        _mark_aside(tree, verb, host)
        _invert_subject(tree, verb, host)
    for verb in verbs:
        if tree.relations[verb] in ("acl:relcl", "acl"):
            _mend_relative(tree, verb)
    for verb in verbs:
        mark_dummies(tree, verb)
        absorb_en(tree, verb)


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


def _mark_aside(tree: Tree, verb: int, host: int) -> None:
    """*« Viens », dit-il*: an inverted verb after a quotation takes it as its complement."""
    subject = tree.child(verb, "nsubj", "expl:subj")
    if subject is None and not tree.words[host].endswith(("s", "z")):
        subject = next((w for w in tree.children[verb] if _is_speaker(tree, verb, w)), None)
    if subject is None or subject < host or not is_finite(tree, host):
        return
    first = host
    while tree.words[first - 1] in fr.CLITICS:
        first -= 1
    asked = tree.words[tree.size - 1] == "?" and tree.relations[verb] == "root"
    quoted = tree.relations[verb] != "root" or tree.pos[0] == "PUNCT" or subject == host + 1
    quoted |= tree.words[first - 1] != "," and tree.tokens[first].form.islower()
    if tree.words[first - 1] in _BEFORE_AN_ASIDE and first > 1 and quoted and not asked:
        tree.relations[verb], tree.relations[subject] = "parataxis:insert", "nsubj"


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
    antecedent = tree.heads[verb]
    opener = next(
        (w for w in range(antecedent + 1, verb) if tree.words[w] in ("que", "qu'", "dont", "qui")),
        None,
    )
    if opener is None or tree.words[opener] == "qui":
        return
    last = verb
    while (infinitive := tree.child(last, "xcomp")) is not None and tree.pos[infinitive] == "VERB":
        if tree.child(last, "expl:pv") is None and has_object(tree, last, besides=opener):
            break
        last = infinitive
    if tree.words[opener] == "dont":
        subject = tree.child(verb, *SUBJECTS)
        if tree.heads[opener] == verb or (subject is not None and tree.pos[subject] != "NOUN"):
            owned = tree.child(last, "obj") is not None and tree.relations[opener] == "nmod"
            if not owned:
                tree.attach(opener, last if tree.heads[opener] != verb else verb, "iobj")
    elif _has_gap(tree, last, opener, antecedent):
        tree.attach(opener, last, "obj")
    elif tree.relations[opener] == "obj" and tree.child(last, "xcomp") is None:
        tree.relations[opener] = "mark"


def _has_gap(tree: Tree, verb: int, que: int, antecedent: int) -> bool:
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


def _invert_subject(tree: Tree, verb: int, host: int) -> None:
    """*Le livre que lit Marie*, *où brillaient ses yeux*: the noun that follows is the subject."""
    if tree.child(verb, *SUBJECTS, "expl:subj") is not None or not is_finite(tree, host):
        return
    if (
        tree.relations[verb] == "conj"
        or tree.lemma(verb) == "avoir"
        or tree.words[host].endswith(("s", "z"))
    ):
        return
    if tree.left_edge(verb) < host or tree.relations[verb] == "acl:relcl":
        for child in tree.children[verb]:
            if child > verb and tree.relations[child] == "obj" and tree.words[child - 1] != "-":
                if tree.tokens[child].form[0] != "-":
                    tree.relations[child] = "nsubj"
                    tree.ambiguous.pop(child, None)
                return

"""Label the pronouns of a verb by their form and place, which parsers get wrong."""

from lexbuild.languages.fr import grammar as fr
from lexbuild.languages.generic.tree import SUBJECTS, Tree

_ANY_SUBJECT = (*SUBJECTS, "expl:subj")
_SUBJECT_ONLY = fr.SUBJECT_PRONOUNS - set(fr.ENDINGS)
_OBJECT_ENCLITICS = fr.CLITICS | {"moi", "toi"}


def attach_pronouns(tree: Tree, verb: int, host: int) -> None:
    """`host` is the word that carries the pronouns: the verb, or its first auxiliary."""
    finite = is_finite(tree, host)
    first = host
    while _is_proclitic(tree, first - 1, host, finite):
        first -= 1
    clitics = list(range(first, host))
    before = first - 1  # Where a subject pronoun would stand.
    if tree.words[before] in fr.NEGATION:
        before -= 1
    after = _enclitics(tree, host)

    subject = None
    if after and _is_inverted_subject(tree, after[0], host, has_clitics=before < host - 1):
        subject = after.pop(0)
    elif finite and tree.words[before] in fr.SUBJECT_PRONOUNS and tree.pos[before - 1] != "ADP":
        subject = before
    elif finite and clitics and before == first - 1 and _agrees(tree, first, host):
        subject = clitics.pop(0)
    if subject is not None:
        for clitic in clitics:
            if tree.heads[clitic] == verb and tree.relations[clitic] in SUBJECTS:
                tree.relations[clitic] = "dep"  # In *m'écriai-je*, it is not *me* who cries.
        _attach_subject(tree, subject, verb, host)

    for clitic in clitics + after:
        if tree.words[clitic] in _OBJECT_ENCLITICS:
            _attach_clitic(tree, clitic, verb, host)


def is_finite(tree: Tree, verb: int) -> bool:
    if tree.has(verb, "VerbForm=Fin"):
        return True
    form = tree.words[verb]
    return form != tree.lemma(verb) and not form.endswith(("ant", "é", "ée", "és", "ées"))


def _is_proclitic(tree: Tree, word: int, host: int, finite: bool) -> bool:
    form = tree.words[word]
    if form not in fr.CLITICS or tree.tokens[word].form[0] == "-":
        return False
    if form == "en" and tree.words[host].endswith("ant"):
        return tree.words[word - 1] in fr.CLITICS
    # *L'un de nous parle*
    return not (finite and form in ("nous", "vous", "lui") and tree.pos[word - 1] == "ADP")


def _enclitics(tree: Tree, host: int) -> list[int]:
    """The pronouns that hyphens join to a verb, as in *donne-le-moi*."""
    found: list[int] = []
    word = host + 1
    while tree.tokens[word].form[:1] == "-":
        if tree.words[word] != "-":
            found.append(word)
        elif tree.tokens[word].start == tree.tokens[word - 1].end and word + 1 < tree.size:
            word += 1
            found.append(word)
        word += 1
    return found


def _agrees(tree: Tree, pronoun: int, host: int) -> bool:
    return tree.words[host].endswith(fr.ENDINGS.get(tree.words[pronoun], ()))


def _is_inverted_subject(tree: Tree, pronoun: int, host: int, has_clitics: bool) -> bool:
    if tree.words[pronoun] in _SUBJECT_ONLY:
        return True
    # *Souvenez-vous* is an order, *venez-vous ?* a question.
    asked = has_clitics or tree.pos[host] == "AUX" or "?" in tree.words[host:]
    return _agrees(tree, pronoun, host) and asked


def _attach_subject(tree: Tree, subject: int, verb: int, host: int) -> None:
    """Make a pronoun the subject, and find another role for what the parser took for it."""
    for other in tree.children[verb]:
        if other != subject and tree.relations[other] in SUBJECTS:
            if tree.child(other, "case") is not None:
                tree.relations[other] = "obl:arg"
                continue
            if other < host < subject and tree.words[other] not in fr.QUE:
                tree.attach(subject, verb, "dep")  # *Paul vient-il ?*
                return
            if tree.relations[subject] != "expl:subj" or other < verb:
                is_object = other > verb or tree.words[other] in fr.QUE
                tree.relations[other] = "obj" if is_object else "dislocated"
    if tree.heads[subject] != verb or tree.relations[subject] not in _ANY_SUBJECT:
        tree.attach(subject, verb, "nsubj")


def _attach_clitic(tree: Tree, clitic: int, verb: int, host: int) -> None:
    form = tree.words[clitic]
    label = tree.relations[clitic] if tree.heads[clitic] == verb else ""
    tree.pos[clitic] = "PRON"
    if label.endswith(":agent"):
        return
    if label in _ANY_SUBJECT:
        tree.relations[clitic] = "dep"
    if form in fr.THIRD_PERSON_REFLEXIVES or _reflects_subject(tree, clitic, verb, host):
        relation = "expl:pv"
    elif form in fr.ACCUSATIVES:
        relation = "obj"
    elif form == "en":
        relation = "obj" if label == "obj" else "iobj"
        tree.ambiguous[clitic] = "de"
    elif form in fr.SPEAKERS and tree.lemma(verb) not in fr.DATIVE_VERBS:
        relation = "iobj" if label == "iobj" else "obj"
        tree.ambiguous[clitic] = "à"
    else:
        relation = "iobj"
    tree.attach(clitic, verb, relation)


def _reflects_subject(tree: Tree, clitic: int, verb: int, host: int) -> bool:
    """Whether *me*, *te*, *nous* or *vous* is the subject again, be that a governing verb's."""
    person = fr.SPEAKERS.get(tree.words[clitic])
    if person is None:
        return False
    subject = tree.child(verb, *_ANY_SUBJECT)
    while subject is None or tree.words[subject] == "qui":
        if is_finite(tree, host):
            if person in fr.ENDINGS:
                return _agrees(tree, clitic, host)
            if tree.words[host].endswith(("ez", "ons")):
                return False  # *Suivez-moi.*
            if person == "tu" and tree.relations[verb] != "conj" and subject is None:
                return tree.words[host].endswith(("e", "s", "va"))  # An imperative.
        governor = tree.heads[verb]
        if subject is not None or governor == -1:
            return tree.relations[clitic] == "expl:pv"
        if tree.relations[verb] == "xcomp":
            controller = tree.child(governor, "obj", "iobj")
            if controller is not None and tree.words[controller] in fr.CLITICS:
                return fr.SPEAKERS.get(tree.words[controller]) == person
        verb = host = governor
        subject = tree.child(verb, *_ANY_SUBJECT)
    return tree.words[subject].replace("j'", "je") == person

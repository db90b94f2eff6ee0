"""Give a verb that the tagger missed its tag, its subject and its complements."""

from lexbuild.languages.fr import grammar as fr
from lexbuild.languages.fr.lemmas import lemmatise
from lexbuild.languages.generic.grammar import word_set
from lexbuild.languages.generic.tree import NOMINAL, VERBAL, Tree

NOMINAL_RELATIONS = word_set("flat:name amod nmod appos obj nsubj det nummod advmod obl:mod")
CLAUSE_OPENERS = fr.QUE | word_set("dont où qui")


def make_verb(tree: Tree, first: int, verb: int) -> None:
    """`first` is the first word of its subject, or of the pronouns before it."""
    if tree.pos[verb] not in VERBAL:
        form = tree.words[verb]
        lemma = lemmatise(form, "VERB", "_")
        if form == lemma:
            kind = "Inf"
        elif form.endswith(("ant", "é")):
            kind = "Part"
        else:
            kind = "Fin"
        tree.retag(verb, "AUX" if lemma == "être" else "VERB", lemma, f"VerbForm={kind}")
    if tree.pos[verb] == "VERB":
        give_clause(tree, first, verb)


def give_clause(tree: Tree, first: int, verb: int) -> None:
    """Make a verb the head of the words from `first`, and of what followed from them."""
    group = range(first, verb + 1)
    top = min(group, key=lambda word: len(list(tree.ancestors(word))))
    tree.attach(top, verb, "dep")
    subject = next((word for word in group[:-1] if tree.pos[word] in NOMINAL), None)
    for word in group[:-1]:
        after_the_verb = [child for child in tree.children[word] if child > verb]
        for child in after_the_verb:
            tree.attach(child, verb, tree.relations[child])
        if word == subject and tree.words[word] not in fr.CLITICS - fr.SUBJECT_PRONOUNS:
            tree.attach(word, verb, "nsubj")
        elif tree.words[word] in fr.CLITICS and tree.pos[word + 1] not in ("NOUN", "ADJ", "PROPN"):
            tree.attach(word, verb, "obj")
    relabel_complements(tree, verb)
    _join_clause(tree, first, verb)


def relabel_complements(tree: Tree, verb: int) -> None:
    """What followed a supposed noun or adjective gets the relation that it has to a verb."""
    for child in tree.children[verb]:
        if child > verb and tree.relations[child] in ("nmod", "appos", "flat:name", "nsubj"):
            tree.relations[child] = "obj" if tree.child(child, "case") is None else "obl:mod"
        elif child > verb and tree.relations[child] == "acl":
            is_finite = tree.child(child, "nsubj", "nsubj:pass", "expl:subj") is not None
            tree.relations[child] = "ccomp" if is_finite else "xcomp"


def _join_clause(tree: Tree, first: int, verb: int) -> None:
    """Attach a restored clause to what comes before it: a noun, a verb with *que*, or *et*."""
    opener = first if tree.words[first] == "qui" else first - 1
    earlier = next((word for word in reversed(range(first)) if tree.pos[word] == "VERB"), None)
    if tree.words[opener] in CLAUSE_OPENERS and tree.pos[opener - 1] in NOMINAL:
        if tree.relations[verb] != "ccomp":
            tree.attach(verb, opener - 1, "acl:relcl")
        tree.attach(opener, verb, "nsubj" if opener == first else "mark")
    elif earlier is not None and tree.words[opener] in fr.QUE and earlier == opener - 1:
        tree.attach(verb, earlier, "ccomp")
        tree.attach(opener, verb, "mark")
    elif earlier is not None and tree.pos[opener] == "CCONJ":
        tree.attach(verb, earlier, "conj")
        tree.attach(opener, verb, "cc")
    elif tree.relations[verb] in NOMINAL_RELATIONS:
        tree.relations[verb] = "parataxis"

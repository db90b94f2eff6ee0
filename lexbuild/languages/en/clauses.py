"""Mend each English clause, so that its relations mean the same whoever parsed it."""

from lexbuild.languages.en import dependencies
from lexbuild.languages.en import grammar as en
from lexbuild.languages.generic.tree import SUBJECTS, Tree


def mend_clauses(tree: Tree) -> None:
    dependencies.convert(tree)  # A file parsed elsewhere may have spaCy's labels too.
    verbs = [word for word, pos in enumerate(tree.pos) if pos == "VERB"]
    for verb in verbs:
        _find_particle(tree, verb)
        clause = tree.child(verb, "ccomp")
        if clause is not None and clause > verb:
            _split_small_clause(tree, verb, clause)
        if tree.child(verb, "aux:pass") is not None:
            _find_agent(tree, verb)
        elif tree.relations[verb] == "acl:relcl":
            _find_gap(tree, verb)
        _mark_dummy(tree, verb)


def _find_particle(tree: Tree, verb: int) -> None:
    """Parsers take the particle of *go back* or *give it away* for an adverb as often as not."""
    if tree.child(verb, "compound:prt") is not None:
        return
    for child in tree.children[verb]:
        is_bare_adverb = tree.relations[child] == "advmod" and not tree.children[child]
        if child > verb and is_bare_adverb and tree.words[child] in en.PARTICLES:
            tree.relations[child] = "compound:prt"
            return


def _split_small_clause(tree: Tree, verb: int, clause: int) -> None:
    """In *I want you to go* and *they made him laugh*, the pronoun is the first verb's object."""
    subject = tree.child(clause, *SUBJECTS)
    if subject is None or tree.child(verb, "obj") is not None:
        return
    marks = [
        tree.words[child] for child in tree.children[clause] if tree.relations[child] == "mark"
    ]
    has_auxiliary = tree.child(clause, "aux", "aux:pass", "cop") is not None
    if tree.pos[clause] == "VERB":
        bare = tree.lemma(verb) in en.TAKE_BARE_INFINITIVE and not tree.has(clause, "VerbForm=Fin")
    else:
        bare = tree.pos[clause] != "AUX"
    if marks == ["to"] or (bare and not marks and not has_auxiliary):
        tree.attach(subject, verb, "obj")
        tree.relations[clause] = "xcomp"


def _find_agent(tree: Tree, verb: int) -> None:
    for child in tree.children[verb]:
        case = tree.child(child, "case")
        if case is not None and tree.words[case] == "by" and tree.pos[child] != "NUM":
            tree.relations[child] = "obl:agent"
            return


def _find_gap(tree: Tree, verb: int) -> None:
    """In *the book I read*, no word stands for the object."""
    subject = tree.child(verb, "nsubj")
    if subject is None or subject != tree.children[verb][0]:
        return
    has_pronoun = tree.words[tree.left_edge(subject)] in {*en.GRAMMAR.relative_pronouns, "whose"}
    if not has_pronoun and tree.child(verb, "obj", "ccomp", "xcomp") is None:
        antecedent = tree.heads[verb]
        if tree.lemma(antecedent) not in en.GRAMMAR.time_nouns | {"way", "reason", "place"}:
            tree.gaps[verb] = antecedent


def _mark_dummy(tree: Tree, verb: int) -> None:
    """The subjects of *there remains*, *it rains* and *it seems that* refer to nothing."""
    subject = tree.child(verb, "expl", *SUBJECTS)
    if subject is None:
        return
    if tree.relations[subject] == "expl":
        if subject < verb:
            tree.relations[subject] = "expl:subj"
    elif tree.words[subject] == "it":
        lemma = tree.lemma(verb)
        raising = lemma in en.IMPERSONAL_WITH_CLAUSE or tree.child(verb, "aux:pass") is not None
        if lemma in en.WEATHER_VERBS or (raising and tree.child(verb, "ccomp") is not None):
            tree.relations[subject] = "expl:subj"

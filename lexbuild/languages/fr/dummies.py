"""Pronouns that refer to nothing: impersonal *il*, and the clitics of *s'en aller* and *il y a*."""

from lexbuild.languages.fr import grammar as fr
from lexbuild.languages.generic.tree import SUBJECTS, Tree


def mark_dummies(tree: Tree, verb: int) -> None:
    name = tree.lemma(verb)
    if tree.child(verb, "expl:pv") is not None:
        name = f"s'{name}"
    subject = None
    for child in tree.children[verb]:
        form = tree.words[child]
        if form in ("y", "en") and tree.relations[child] in ("obj", "iobj"):
            if _is_fixed(tree, verb, name, form):
                tree.relations[child] = "expl:fixed"
        elif tree.relations[child] in (*SUBJECTS, "expl:subj") and form == "il":
            subject = child
        elif tree.relations[child] == "expl:subj":
            tree.relations[child] = "nsubj"
    if subject is not None:
        impersonal = _is_impersonal(tree, verb, name, subject)
        tree.relations[subject] = "expl:subj" if impersonal else "nsubj"
    elif _is_always_impersonal(tree, verb, name) and tree.relations[verb] == "xcomp":
        # *Il peut y avoir*: the dummy is the infinitive's.
        dummy = tree.child(tree.heads[verb], "nsubj", "expl:subj")
        if dummy is not None and tree.words[dummy] == "il":
            tree.relations[dummy] = "expl:subj"
            tree.impersonal.add(verb)


def _introducer(tree: Tree, word: int) -> str:
    if tree.words[word] in fr.DATIVES or tree.words[word] in fr.SPEAKERS:
        return "à"
    marker = tree.child(word, "case", "mark")
    form = "" if marker is None else tree.words[marker]
    return fr.GRAMMAR.contractions.get(form, form)


def _is_fixed(tree: Tree, verb: int, name: str, clitic: str) -> bool:
    if (name, clitic) == ("avoir", "y"):
        subject = tree.child(verb, *SUBJECTS, "expl:subj")
        return subject is None or tree.words[subject] == "il"
    preposition = fr.FIXED_CLITICS.get((name, clitic))
    if not preposition:
        return preposition is not None
    return any(
        _introducer(tree, child) == preposition
        for child in tree.children[verb]
        if tree.relations[child] not in SUBJECTS
    )


def _is_always_impersonal(tree: Tree, verb: int, name: str) -> bool:
    fixed = tree.child(verb, "expl:fixed") is not None
    return name in fr.ALWAYS_IMPERSONAL or (fixed and name in ("avoir", "aller"))


def _is_impersonal(tree: Tree, verb: int, name: str, il: int) -> bool:
    if _is_always_impersonal(tree, verb, name):
        return True
    labelled = tree.relations[il] == "expl:subj"
    passive = tree.child(verb, "aux:pass") is not None and name not in fr.PERSONAL_PASSIVES
    for child in tree.children[verb]:
        relation = tree.relations[child]
        if child < verb or child == il:
            continue
        if relation.startswith("csubj") or (relation in SUBJECTS and labelled):
            return True
        if relation == "ccomp" and (passive or name in fr.IMPERSONAL_WITH_CLAUSE):
            return True
        if relation == "xcomp" and _introducer(tree, child) == "de":
            # *Il lui est permis de partir*, but *il est accusé de mentir*.
            dative = any(_introducer(tree, other) == "à" for other in tree.children[verb])
            if name in fr.IMPERSONAL_WITH_INFINITIVE or (passive and (dative or labelled)):
                return True
        elif relation == "obj" and (name in fr.IMPERSONAL_WITH_NOUN or (passive and labelled)):
            first = tree.left_edge(child)
            if tree.words[first] in fr.INDEFINITES or tree.pos[first] == "NUM":
                return True
    return name == "suffire" or (name == "valoir" and "mieux" in tree.words[il : verb + 3])

"""Settle what form leaves open, from what the verb does where form is clear.

*Manger du pain* has an object and *parler du pain* an oblique because *manger une pomme* and
*parler d'une pomme* are common, and the reverse are not. *Me* follows *la* and *lui* likewise.
"""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence

from lexbuild.languages.generic.grammar import Grammar
from lexbuild.methods.valency.clause import Clause
from lexbuild.model.arguments import Argument, Cue

Leanings = Mapping[str, float]
"""By context, how many times commoner an object is than an oblique."""

_CAUSATIVE = "causative"
_ANY_PERSON = "any person"
_MUTUAL = "mutual"
"""Under this key is the share of plural subjects among the clauses with a reflexive pronoun."""
_PRONOMINAL = "pronominal"
"""Under this key is the share of the clauses that have a reflexive pronoun, if a few do."""

_MASS = ("food", "substance")
_FAR = Cue.NOMINAL | Cue.DETACHED
_LOOSE = _FAR | Cue.AMBIGUOUS | Cue.DISTANT | Cue.TEMPORAL
# The leaning needed to read an object, where the parser saw one and where it did not.
_PARTITIVE_BARS = (1.2, 5.0)
_PRONOUN_BARS = (0.6, 1.2)
_PRONOUN_BEFORE_NOUN_BAR = 4.0
# Below these leanings, the noun after *faire tomber* or *voir passer* is the verb's subject.
_CAUSED_BAR = 0.5
_PERCEIVED_BAR = 3.0

_PARTITIVE_OBJECTS = 0.35
"""No more than this share of a verb's objects look like obliques. The rest are obliques."""
_CLAUSE_TAKING = 0.05
_MUTUAL_PLURALS = 0.8
_FEWEST_REFLEXIVES = 3
_PRONOMINAL_SHARE = 0.01


def _context(arguments: Iterable[Argument]) -> str:
    """The slots of a clause that change what else it takes, such as `refl+xcomp`."""
    kinds = ("refl", "xcomp", "ccomp", "expl")
    slots = [argument.slot for argument in arguments if argument.slot.startswith(kinds)]
    return "+".join(sorted(slots))


def _key(argument: Argument, context: str) -> str:
    """What an argument's leaning is kept under."""
    kind = "person" if argument.is_personal_clitic else argument.slot
    return f"{kind} {context}"


def _of_the_verb(arguments: Iterable[Argument]) -> list[Argument]:
    """Those that the parser did not give to a noun."""
    return [argument for argument in arguments if not argument.cues & Cue.NOMINAL]


def _in_slot(slot: str, arguments: Iterable[Argument]) -> Argument | None:
    return next((argument for argument in arguments if argument.slot == slot), None)


def learn_leanings(clauses: Sequence[Clause], grammar: Grammar) -> dict[str, float]:
    """Count clear objects and clear obliques. The clauses' nouns must have their supersenses."""
    active = [_of_the_verb(clause.arguments) for clause in clauses if clause.voice == "active"]
    leanings = _partitive_leanings(active) | _personal_leanings(active, grammar)
    leanings[_CAUSATIVE] = _transitivity(active)
    subjects = [arguments[0] for arguments in active if _in_slot("refl", arguments)]
    spoken = [subject for subject in subjects if subject.realisation != "unspoken"]
    if len(spoken) >= _FEWEST_REFLEXIVES:
        leanings[_PRONOMINAL] = len(subjects) / len(active)
        leanings[_MUTUAL] = sum(bool(one.cues & Cue.PLURAL) for one in spoken) / len(spoken)
    return {key: round(leaning, 3) for key, leaning in leanings.items()}


def takes_datives(leanings: Leanings) -> bool:
    """Whether the persons that the verb concerns are often its datives."""
    return leanings.get(_ANY_PERSON, 1.0) <= _PRONOUN_BEFORE_NOUN_BAR


def has_pronominal_use(leanings: Leanings) -> bool:
    """Whether *se* is too common with the verb to be only its object now and then."""
    return leanings.get(_PRONOMINAL, 0) >= _PRONOMINAL_SHARE


def _transitivity(clauses: Sequence[list[Argument]]) -> float:
    """How many times commoner an object is than none."""
    plain = [arguments for arguments in clauses if not _context(arguments)]
    transitive = sum(_in_slot("obj", arguments) is not None for arguments in plain)
    doubtful = sum(any(one.cues & Cue.DIRECT for one in arguments) for arguments in plain)
    return (transitive + 1) / (max(len(plain) - transitive - doubtful, 0) + 1)


def _partitive_leanings(clauses: Sequence[list[Argument]]) -> dict[str, float]:
    """For *du*, *des* and *en*, in the contexts where the verb has them."""
    objects: Counter[str] = Counter()
    obliques: Counter[str] = Counter()
    ambiguous: Counter[str] = Counter()
    for arguments in clauses:
        context = _context(arguments)
        if _in_slot("obj", arguments):
            objects[context] += 1
            continue
        for argument in arguments:
            if argument.is_personal_clitic or not argument.slot.startswith("obl"):
                continue
            if argument.cues & Cue.AMBIGUOUS:
                ambiguous[_key(argument, context)] += 1
            elif _is_clear_oblique(argument):
                obliques[_key(argument, context)] += 1

    leanings = {}
    for key in sorted(ambiguous):
        _, _, context = key.partition(" ")
        # A few of them prove nothing, but many more than its objects can explain are obliques.
        unexplained = max(ambiguous[key] - _PARTITIVE_OBJECTS * objects[context] - 2, 0)
        leanings[key] = (objects[context] + 1) / (obliques[key] + unexplained / 2 + 1)
    return leanings


def _is_clear_oblique(argument: Argument) -> bool:
    """A bare noun counts only if the parser is sure: *manquer de pain*, but *entrer de force*."""
    if argument.cues & _LOOSE or argument.supersense == "time":
        return False
    return not argument.cues & Cue.BARE or bool(argument.cues & Cue.LABELLED)


def _personal_leanings(clauses: Sequence[list[Argument]], grammar: Grammar) -> dict[str, float]:
    """For *me*, *te*, *nous* and *vous*: whether persons are the verb's objects or its datives."""
    with_clause = sum("ccomp" in _context(arguments) for arguments in clauses)
    # If the verb takes clauses, the pronoun of *je le jure* may stand for one.
    takes_clauses = with_clause > _CLAUSE_TAKING * len(clauses)
    neuters = grammar.neuter_pronouns if takes_clauses else frozenset()
    objects = {"": 0}
    datives: Counter[str] = Counter()
    all_datives = 0
    for arguments in clauses:
        context = _context(arguments)
        objects.setdefault(context, 0)
        direct = _in_slot("obj", arguments)
        if _has_clear_dative(arguments, grammar):
            all_datives += 1
            if direct is None:
                datives[context] += 1
        elif direct is not None and direct.filler not in neuters and _may_be_person(direct):
            objects[context] += 1

    overall = (sum(objects.values()) + 1) / (all_datives + 1)
    # A context that is seldom clear leans as the verb does, as if by two more clauses.
    assumed_objects = 2 * overall / (overall + 1)
    leanings = {_ANY_PERSON: overall}
    for context, count in sorted(objects.items()):
        leaning = (count + assumed_objects) / (datives[context] + 2 - assumed_objects)
        leanings[f"person {context}"] = leaning
    return leanings


def _may_be_person(direct: Argument) -> bool:
    return direct.realisation == "clitic" or direct.supersense == "person"


def _has_clear_dative(arguments: list[Argument], grammar: Grammar) -> bool:
    """*Lui* is one, and so is *me* beside an object."""
    dative = _in_slot(f"obl:{grammar.dative}", arguments)
    if dative is None or dative.supersense != "person":
        return False
    is_beside_object = dative.is_personal_clitic and _in_slot("obj", arguments) is not None
    return is_beside_object or not dative.cues & _LOOSE


def settle(clause: Clause, leanings: Leanings) -> list[Argument]:
    """The clause's arguments, with at most one ambiguous one turned into the object."""
    arguments = list(clause.arguments)
    if _in_slot("obj", arguments) is None:
        arguments = _choose_object(arguments, leanings)
    direct = _in_slot("obj", arguments)
    if direct is None:
        return _settle_mutual(arguments, leanings)
    if clause.voice == "causative" and _is_causee(direct, leanings):
        return promote_causee(arguments)
    return arguments


def _is_causee(direct: Argument, leanings: Leanings) -> bool:
    transitivity = leanings.get(_CAUSATIVE, 1.0)
    if transitivity == 1.0:
        return False  # Nothing is known of the verb.
    return transitivity < (_PERCEIVED_BAR if direct.cues & Cue.PERCEIVED else _CAUSED_BAR)


def _settle_mutual(arguments: list[Argument], leanings: Leanings) -> list[Argument]:
    """*Ils se parlent* is *l'un parle à l'autre*, since one says *lui parler*."""
    pronoun = _in_slot("refl", arguments)
    if pronoun is None or not arguments[0].cues & Cue.PLURAL or arguments[0].slot != "subj":
        return arguments
    is_mutual = leanings.get(_MUTUAL, 0) >= _MUTUAL_PLURALS
    prefers_datives = leanings.get("person ", 1.0) < min(_PRONOUN_BARS)
    if not pronoun.cues & Cue.DATIVE and not (is_mutual and prefers_datives):
        return arguments
    if _in_slot(pronoun.marker, _of_the_verb(arguments)):
        return arguments
    dative = pronoun._replace(slot=pronoun.marker, cues=pronoun.cues | Cue.DATIVE)
    return [dative if argument is pronoun else argument for argument in arguments]


def _choose_object(arguments: list[Argument], leanings: Leanings) -> list[Argument]:
    doubtful = [
        argument
        for argument in arguments
        if argument.cues & Cue.AMBIGUOUS and not argument.cues & _FAR
    ]
    if not doubtful:
        return arguments
    context = _context(_of_the_verb(arguments))
    # A noun has the first claim (*il me donne du pain*), unless the verb takes no dative
    # (*il me protège du froid*).
    pronoun_first = not takes_datives(leanings)
    doubtful.sort(key=lambda argument: argument.is_personal_clitic, reverse=pronoun_first)
    for candidate in doubtful:
        if _is_object(candidate, arguments, context, leanings):
            direct = candidate._replace(slot="obj", wording="")
            return [direct if argument is candidate else argument for argument in arguments]
    return arguments


def _precedes_a_person(argument: Argument, arguments: list[Argument]) -> bool:
    """A recipient is a sign of an object before it: *voler du matériel à un ami*."""
    return not argument.is_personal_clitic and any(
        other.start > argument.start and other.slot != argument.slot
        for other in arguments
        if other.slot.startswith("obl") and other.supersense == "person"
    )


def _is_object(
    argument: Argument, arguments: list[Argument], context: str, leanings: Leanings
) -> bool:
    seems_direct = bool(argument.cues & Cue.DIRECT) or argument.supersense in _MASS
    leaning = leanings.get(_key(argument, context))
    if leaning is None:
        leaning = leanings.get(_ANY_PERSON) if argument.is_personal_clitic else None
    if leaning is None or leaning == 1.0:
        return seems_direct  # Nothing is known of the verb.
    if_direct, otherwise = _PRONOUN_BARS if argument.is_personal_clitic else _PARTITIVE_BARS
    if seems_direct or _precedes_a_person(argument, arguments):
        return leaning > if_direct
    return leaning > otherwise


def promote_causee(arguments: list[Argument]) -> list[Argument]:
    """In *faire tomber un vase*, the vase falls."""
    spoken = {argument.slot for argument in arguments if argument.realisation != "unspoken"}
    if "subj" in spoken or "obj" not in spoken:
        return arguments
    promoted = []
    for argument in arguments:
        if argument.slot == "obj":
            promoted.append(argument._replace(slot="subj"))
        elif argument.slot != "subj":
            promoted.append(argument)
    return promoted

"""What the spelling of a French word allows it to be, whatever the tagger said of it."""

import re
from functools import lru_cache

from lexbuild.languages.fr import lemmas

verb_of = lru_cache(maxsize=100_000)(lemmas.verb_of)

# The ending of an infinitive, and those of its past participle. The first that fits is used.
_PARTICIPLE_ENDINGS = [
    (re.compile(f"(?:{infinitive})$"), re.compile(f"(?:{participle})e?s?$"))
    for infinitive, participle in (
        ("er|naître|être", "é"),
        ("vrir|frir", "ert"),
        ("mourir", "ort"),
        ("mettre|prendre|quérir|seoir", "is"),
        ("indre", "int"),
        ("soudre", "u|ou|out"),
        ("clore", "os"),
        ("clure", "us?"),
        ("lire|boire|croire|plaire|taire", "u"),
        ("rire|suffire|nuire|luire|suivre", "i|crit"),
        ("ire", "it"),
        ("enir|courir|vêtir|oir|re", "[uû]"),
        ("[iï]r", "[iï]"),
    )
]


@lru_cache(maxsize=100_000)
def may_be_past_participle(form: str) -> bool:
    lemma = verb_of(form)
    if lemma is None:
        return False
    for infinitive, participle in _PARTICIPLE_ENDINGS:
        if infinitive.search(lemma):
            return bool(participle.search(form))
    return False


def is_only_finite(form: str) -> bool:
    """Whether it is a form of a verb, and neither its infinitive nor a participle."""
    lemma = verb_of(form)
    if lemma is None or lemma == form.replace("œ", "oe") or may_be_past_participle(form):
        return False
    return not form.endswith(("ant", "ants", "ante", "antes"))


def is_third_person(form: str) -> bool:
    lemma = verb_of(form) if form.islower() else None
    if lemma is None or form.endswith(("ant", "ée")):
        return False
    first_group = lemma.endswith(("er", "vrir", "frir", "llir"))
    return form.endswith(("e", "ent", "ont", "a", "ait") if first_group else ("t", "d", "a", "nc"))


@lru_cache(maxsize=100_000)
def is_only_a_verb(form: str) -> bool:
    """Whether the dictionary has it as a form of a verb, and of no other word."""
    return verb_of(form) is not None and not lemmas.may_be_no_verb(form)

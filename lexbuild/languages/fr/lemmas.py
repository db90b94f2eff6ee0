"""French lemmas, from the lexicons in `spacy-lookups-data` and `simplemma`.

spaCy's lemmatiser leaves *donne* as it is and turns *lui* into *luire*: it has no rule for final
-e, and falls back on a table that ignores the part of speech.
"""

import gzip
import json
import re
from collections.abc import Mapping
from functools import cache, lru_cache
from importlib.resources import files
from typing import Any

import simplemma

_INFINITIVE = re.compile("(?:er|[iï]r|re)$")
_FORMS_OF_A_NEW_VERB = 3
_FREQUENCY_TO_JUDGE = 5
_CONJUGATED = re.compile(r"(?:a|ai|\w{3}ai[st]|aient|ez|ons|èrent|[dnrt]it)$")
_NEVER_NOUNS = frozenset(
    """je tu il me te se moi toi lui nous vous eux en de du ce ça ci là ne es ai oui non si ah oh eh
    hein voilà voici quelqu'un c'est-à-dire celle celui celle-là celui-là celles-ci celle-ci ceux-ci
    mien mienne tien tienne sien sienne nôtre vôtre moi-même lui-même elle-même nous-mêmes eux-mêmes
    vous-même toi-même soi-même là-bas là-haut là-dessus""".split()
)

# Forms of two verbs, where the lexicon gives the rarer one.
_USUAL_VERB = {
    form: lemma
    for lemma, forms in {
        "admirer": "admirent",
        "aller": "allions alliez",
        "border": "bordaient bordait",
        "comparer": "comparais comparait",
        "convenir": "convient",
        "croire": "crût",
        "être": "sommes",
        "fonder": "fonde fondes",
        "mépriser": "méprise méprises",
        "muer": "mue",
        "plaire": "plu plut plût",
        "presser": "pressent",
        "rasseoir": "rassit rassis",
        "rentrer": "rentrais rentrait rentraient",
        "tapisser": "tapissent",
        "traiter": "traite traites",
        "tuer": "tue tues",
    }.items()
    for form in forms.split()
}

# Forms of two irregular verbs, of which the lexicon gives only the other.
_SECOND_VERB = {"suis": "être", "vis": "vivre", "vit": "vivre", "faut": "faillir"}

# The lexicons take these for plurals, or leave them out.
_INVARIABLE_NOUNS = frozenset("abus cas cortex dos fax mars os pas taux vacances".split())
_TITLES = {"messieurs": "monsieur", "mesdames": "madame", "mesdemoiselles": "mademoiselle"}

_FUNCTION_WORDS_LIKE_VERBS = frozenset("contre entre outre cela voila voire maintenant".split())
_FUNCTION_WORDS = {
    form: lemma
    for lemma, forms in {
        "le": "l' la les",
        "un": "une",
        "de": "d'",
        "à": "au aux",
        "ce": "c' cet cette ces",
        "je": "j'",
        "me": "m'",
        "te": "t'",
        "se": "s'",
        "ne": "n'",
        "que": "qu'",
        "il": "t-il ils t-ils elle t-elle elles t-elles",
        "on": "t-on",
        "jusque": "jusqu'",
        "lorsque": "lorsqu'",
        "puisque": "puisqu'",
        "quoique": "quoiqu'",
    }.items()
    for form in forms.split()
}


@cache
def _table(name: str) -> Any:
    packed = files("spacy_lookups_data") / "data" / f"fr_lemma_{name}.json.gz"
    return json.loads(gzip.decompress(packed.read_bytes()))


@cache
def _verbs() -> frozenset[str]:
    irregular = {lemma for lemmas in _table("exc")["verb"].values() for lemma in lemmas}
    return frozenset(filter(_INFINITIVE.search, irregular.union(_table("index")["verb"])))


@cache
def _nouns() -> frozenset[str]:
    return frozenset(_table("index")["noun"])


@cache
def _adjectives() -> frozenset[str]:
    return frozenset(_table("index")["adj"])


@cache
def _adverbs() -> frozenset[str]:
    return frozenset(_table("index")["adv"])


@cache
def _listed() -> frozenset[str]:
    return frozenset(lemma for lemmas in _table("index").values() for lemma in lemmas)


def is_listed(word: str) -> bool:
    """Whether it is the lemma of a noun, a verb, an adjective or an adverb."""
    return _without_ligature(word) in _listed()


def is_only_a_noun(word: str) -> bool:
    """Whether a lower-case word is a form of a noun, and of no adjective or verb."""
    lemma = _noun_lemma(word)
    return lemma in _nouns() and lemma not in _adjectives() and verb_of(word) is None


def may_be_noun(word: str) -> bool:
    return _noun_lemma(word) in _nouns()


def may_be_adjective(word: str) -> bool:
    """Whether a lower-case word is a form of an adjective that the dictionary has."""
    singular = _without_ligature(word).removesuffix("s")
    forms = {word, singular, singular.removesuffix("e"), *_table("exc")["adj"].get(word, [])}
    return not forms.isdisjoint(_adjectives())


def may_be_no_verb(word: str) -> bool:
    """Whether a lower-case word is also a noun, an adjective, an adverb or a preposition."""
    is_adverb = word in _adverbs() or word in _FUNCTION_WORDS_LIKE_VERBS
    return is_adverb or may_be_noun(word) or may_be_adjective(word)


def _is_known(word: str) -> bool:
    return bool(word) and simplemma.is_known(word, "fr")


def _without_ligature(word: str) -> str:
    return word.replace("œ", "oe")


def _with_ligature(lemma: str) -> str:
    return re.sub("oe(?=u|il|s[ot]|d[èéi]|tus|no)", "œ", lemma)


def verb_of(word: str) -> str | None:
    """The dictionary verb that a lower-case word is a form of, if any."""
    if not word:
        return None
    word = _without_ligature(word)
    found = [
        _USUAL_VERB.get(word),
        word,
        *_table("exc")["verb"].get(word, []),
        _without_ligature(simplemma.lemmatize(word, "fr")),
        *_regular_infinitives(word),
    ]
    return next((lemma for lemma in found if lemma in _verbs()), None)


@lru_cache(maxsize=500_000)
def possible_verbs(word: str) -> frozenset[str]:
    """Every verb that a lower-case word may be a form of, if the dictionary knows of one."""
    usual = verb_of(word)
    if usual is None:
        return frozenset()
    word = _without_ligature(word)
    verbs = {usual, _SECOND_VERB.get(word, usual), *_table("exc")["verb"].get(word, [])}
    verbs.update(_regular_infinitives(word))
    return frozenset(verbs | set(map(_with_ligature, verbs)))


def _regular_infinitives(word: str) -> list[str]:
    """What a form could come from by its ending alone. The longest ending comes last."""
    rules = sorted([*_table("rules")["verb"], ["e", "er"]], key=lambda rule: len(rule[0]))
    return [word.removesuffix(old) + new for old, new in rules if word.endswith(old)]


def _verb_lemma(word: str, feats: str) -> str:
    if word == "vit" and "Tense=Past" not in feats:
        return "vivre"
    if word == "suis" and "Mood=Imp" not in feats:
        return "être"
    known = verb_of(word)
    if known:
        return known
    if _INFINITIVE.search(word) or simplemma.lemmatize(word, "fr") in _adjectives():
        return word
    guesses = _regular_infinitives(word)
    return guesses[-1] if guesses else word


def _noun_lemma(word: str) -> str:
    """The singular. Feminines stay feminine: *actrice* is an entry of its own."""
    word = _without_ligature(word)
    if word in _TITLES:
        return _TITLES[word]
    if "-" in word and word not in _nouns() and word in _table("exc")["noun"]:
        return str(_table("exc")["noun"][word][0])
    if not word.endswith(("s", "x")) or word in _nouns() or word in _INVARIABLE_NOUNS:
        return word
    listed = [_without_ligature(simplemma.lemmatize(word, "fr")), *_table("lookup").get(word, [])]
    if word.endswith(("aux", "eux")):
        singular = next((lemma for lemma in listed if lemma != word and lemma in _nouns()), None)
        if singular:
            return singular
    if word in listed and _is_known(word):
        return word
    return word[:-1] if word[:-1] in _nouns() or _is_known(word[:-1]) else word


@lru_cache(maxsize=500_000)
def lemmatise(form: str, pos: str, feats: str) -> str:
    word = form.lower().lstrip("-") or form
    if not word:
        return word
    if pos in ("VERB", "AUX"):
        return _with_ligature(_verb_lemma(word, feats))
    if pos == "NOUN":
        # Capitals often go without their accent: Etat.
        if form[0] == "E" and not _is_known(word) and _is_known(f"é{word[1:]}"):
            word = f"é{word[1:]}"
        return _with_ligature(_noun_lemma(word))
    if pos == "ADJ":
        lemma = simplemma.lemmatize(word, "fr").lower()
        return word if lemma in _verbs() and not word.startswith(lemma) else lemma
    return form if pos == "PROPN" else _FUNCTION_WORDS.get(word, word)


@lru_cache(maxsize=500_000)
def dictionary_lemma(form: str, lemma: str, pos: str, feats: str) -> str:
    """Keep a lemma that the dictionary has, or that it cannot improve on."""
    if pos == "VERB":
        inflected = _without_ligature(lemma) not in _verbs() and verb_of(form.lower()) is not None
    else:
        inflected = lemma == form.lower() and "Number=Plur" in feats
    if inflected or lemma == "_":
        return lemmatise(form, pos, feats)
    return _with_ligature(lemma)


def is_word(lemma: str, pos: str, forms: Mapping[str, int]) -> bool:
    """Whether a lemma deserves an entry. `forms` counts its occurrences by their spelling."""
    return _is_verb(lemma, forms) if pos == "VERB" else _is_noun(lemma, forms)


def _is_verb(lemma: str, forms: Mapping[str, int]) -> bool:
    """In the dictionary, or else conjugated enough to be a new verb."""
    words = {form.lower() for form in forms}
    if _without_ligature(lemma) not in _verbs():
        conjugated = lemma in words and len(words) >= _FORMS_OF_A_NEW_VERB
        return conjugated and len(lemma) > 4 and bool(_INFINITIVE.search(lemma))
    # *Oranger* and *vigiler* are in the dictionary, but *orange* and *vigilant* do not attest them.
    return sum(forms.values()) < _FREQUENCY_TO_JUDGE or not all(map(_is_nominal, words))


def _is_nominal(word: str) -> bool:
    stems = {word, word.removesuffix("s"), word.removesuffix("s").removesuffix("e")}
    adjective = word not in _verbs() and not stems.isdisjoint(_adjectives())
    return adjective or word.removesuffix("s") in _nouns()


def _is_noun(lemma: str, forms: Mapping[str, int]) -> bool:
    """In the dictionary, or else neither a name nor another part of speech."""
    if len(lemma) == 1 or lemma in _NEVER_NOUNS:
        return False
    if _without_ligature(lemma) in _nouns():
        return True
    frequency = sum(forms.values())
    lower_case = sum(count for form, count in forms.items() if form[:1].islower())
    if frequency >= _FREQUENCY_TO_JUDGE and lower_case < frequency / 20:
        return False
    if _CONJUGATED.search(lemma) and simplemma.lemmatize(lemma, "fr") in _verbs():
        return False
    return frequency >= _FREQUENCY_TO_JUDGE or _is_known(lemma)

"""French lemmas, from the lexicons in `spacy-lookups-data` and `simplemma`.

spaCy's lemmatiser leaves *donne* as it is and turns *lui* into *luire*: it has no rule for final -e,
and falls back on a table that ignores the part of speech.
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
_USES_OF_A_NEW_NOUN = 5

# Forms of two verbs, where the lexicon gives the rarer one.
_USUAL_VERB = {
    form: lemma
    for lemma, forms in {
        "être": "sommes étaient étais",
        "convenir": "convient",
        "ouvrir": "ouvre ouvres ouvrent ouvrait ouvraient ouvrons ouvrez ouvrant ouvrais",
        "falloir": "faille fallait faut faudra faudrait",
        "plaire": "plu",
        "rentrer": "rentrais rentrait",
        "tuer": "tue tues",
        "comparer": "comparais comparait",
    }.items()
    for form in forms.split()
}

# The lexicons take these for plurals, or leave them out.
_INVARIABLE_NOUNS = frozenset("abus cas cortex dos fax mars os pas taux vacances".split())
_TITLES = {"messieurs": "monsieur", "mesdames": "madame", "mesdemoiselles": "mademoiselle"}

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


def _regular_infinitives(word: str) -> list[str]:
    rules = sorted([*_table("rules")["verb"], ["e", "er"]], key=lambda rule: len(rule[0]))
    return [word.removesuffix(old) + new for old, new in rules if word.endswith(old)]


def _verb_lemma(word: str, feats: str) -> str:
    if word == "vit" and "Tense=Past" not in feats:
        return "vivre"
    if word == "suis" and "Mood=Imp" not in feats:
        return "être"
    guess = word if _INFINITIVE.search(word) else next(reversed(_regular_infinitives(word)), word)
    return verb_of(word) or guess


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
    """In the dictionary, or else used enough like a word to be a new one."""
    plain = _without_ligature(lemma)
    if pos == "NOUN":
        known = plain in _nouns() or (_is_known(lemma) and not verb_of(lemma))
        return len(lemma) > 1 and (known or sum(forms.values()) >= _USES_OF_A_NEW_NOUN)
    conjugated = lemma in forms and len(forms) >= _FORMS_OF_A_NEW_VERB
    return plain in _verbs() or (conjugated and bool(_INFINITIVE.search(lemma)))

"""Read the clauses of a parsed sentence."""

from lexbuild.languages import Language
from lexbuild.sentence import Sentence
from lexbuild.valency.clause import Argument, Clause

_SLOTS = {"nsubj": "subj", "obj": "obj"}


def read_clauses(sentence: Sentence, language: Language) -> list[Clause]:
    """One clause for each verb, in order."""
    return [
        Clause(
            language.dictionary_lemma(verb),
            sentence.id,
            verb.start,
            verb.end,
            "active" if sentence.has_syntax else None,
            "",
            tuple(
                Argument(
                    _SLOTS[t.relation],
                    "noun" if t.pos == "NOUN" else "pronoun",
                    t.lemma,
                    t.start,
                    t.end,
                )
                for t in sentence.tokens
                if t.head == index and t.relation in _SLOTS
            ),
        )
        for index, verb in enumerate(sentence.tokens)
        if verb.pos == "VERB"
    ]

"""What may vary in an English idiom."""

from lexbuild.languages.generic.grammar import word_set
from lexbuild.languages.generic.idiom_words import IdiomWords

IDIOM_WORDS = IdiomWords(
    somebody=word_set("sb somebody someone"),
    something=word_set("sth something"),
    ignored=word_set("to"),
    prepositions=word_set(
        "to of in into on onto upon at for from with about against by over under through "
        "towards toward between after around behind without like as"
    ),
    possessives=word_set("my your his her its our their 's one's sb's somebody's someone's"),
    indefinite_articles=word_set("a an"),
    other_determiners=word_set("the this that these those"),
    negations=word_set("not n't never"),
    variants={
        "oneself": word_set(
            "myself yourself himself herself itself ourselves yourselves themselves"
        )
    },
)

"""What may vary in a French idiom."""

from lexbuild.languages.generic.grammar import word_set
from lexbuild.languages.generic.idiom_words import IdiomWords

IDIOM_WORDS = IdiomWords(
    somebody=frozenset({"qqn", "qn", "quelqu'un"}),
    something=frozenset({"qqch", "qch", "qqc", "quelque chose"}),
    ignored=word_set("ne n' il"),
    prepositions=word_set(
        "à au aux de d' du des dans sur sous vers devant derrière chez entre contre parmi en avec "
        "pour par envers sans comme après avant hors"
    ),
    possessives=word_set("mon ma mes ton ta tes son sa ses notre nos votre vos leur leurs"),
    indefinite_articles=word_set("un une des"),
    other_determiners=word_set("le la les l' du ce cet cette ces"),
    negations=word_set("pas point plus jamais guère nullement"),
    reflexive_clitics=word_set("se s'"),
    clitics=word_set("y en le la les l'"),
    dative_pronouns=word_set("me m' moi te t' toi lui nous vous leur"),
    variants={
        "le": word_set("l'"),
        "la": word_set("l'"),
        "l'": word_set("le la"),
        "de": word_set("d'"),
        "d'": word_set("de"),
        "du": word_set("de d'"),
        "que": word_set("qu'"),
        "qu'": word_set("que"),
    },
)

"""The closed classes of English."""

from lexbuild.languages.generic.grammar import Grammar, word_set

IMPERSONAL_WITH_CLAUSE = word_set("seem appear happen follow turn matter occur")
WEATHER_VERBS = word_set("rain snow hail drizzle")
PARTICLES = word_set("up down out off away back on over in around along apart aside forward")
TAKE_BARE_INFINITIVE = word_set("make let help see hear watch have feel")

GRAMMAR = Grammar(
    dative="to",
    source=word_set("from out_of off"),
    locative=word_set("in into on onto at under over behind inside through towards toward"),
    governed=word_set(
        "to of in into on onto upon at for from with about against by over under through "
        "towards toward between after out_of off like"
    ),
    infinitive_markers=word_set("to"),
    predicative_markers=word_set("as"),
    genitive=word_set("of"),
    clitics=False,
    cited_pronoun="him",
    person_pronouns=word_set(
        "i me you he him she her we us who whom someone somebody anyone anybody everyone "
        "everybody nobody myself yourself himself herself ourselves"
    ),
    anaphors=word_set(
        "he him she her it they them this these those such however therefore thus also then "
        "but and so"
    ),
    relative_pronouns=word_set("who whom which that"),
    quantifiers=word_set("lot some many most all none one each number couple kind sort"),
    definite_articles=word_set("the"),
    complementiser="that",
    question_words=word_set("whether if how why where when what who"),
    time_nouns=word_set(
        "year month week day hour minute moment time morning noon afternoon evening night "
        "century today yesterday tomorrow monday tuesday wednesday thursday friday saturday "
        "sunday january february march april may june july august september october november "
        "december spring summer autumn winter"
    ),
    titles=word_set("mr mr. mrs mrs. ms ms. dr dr. miss sir lady lord"),
    double_objects=True,
    copulas=word_set("be become seem remain"),
    light_verbs=word_set("have make take give do put pay"),
    subject_control=word_set("promise seem appear"),
    dummy_subject="it",
)

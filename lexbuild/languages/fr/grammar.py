"""The closed classes of French."""

from lexbuild.languages.generic.grammar import Grammar, word_set

SUBJECT_PRONOUNS = word_set("je j' tu il ils elle elles on nous vous")
NEGATION = word_set("ne n'")
ACCUSATIVES = word_set("le la les l'")
DATIVES = word_set("lui leur")
THIRD_PERSON_REFLEXIVES = word_set("se s'")
SPEAKERS = {
    **dict.fromkeys(["me", "m'", "moi"], "je"),
    **dict.fromkeys(["te", "t'", "toi"], "tu"),
    "nous": "nous",
    "vous": "vous",
}
"""Pronouns that may be accusative, dative or reflexive, with the subject that they reflect."""
CLITICS = frozenset(
    {*ACCUSATIVES, *DATIVES, *THIRD_PERSON_REFLEXIVES, *SPEAKERS, "y", "en"} - {"moi", "toi"}
)
ENDINGS = {"nous": ("ons", "mes"), "vous": ("ez", "tes")}
QUE = word_set("que qu'")

INDEFINITES = word_set(
    "un une des plusieurs quelques aucun aucune certains certaines autre autres "
    "rien peu beaucoup assez trop tant"
)
DETERMINERS = word_set(
    "le la les l' un une des du mon ma mes ton ta tes son sa ses notre nos votre vos leurs "
    "ce cet cette ces"
)
CLAUSE_TAKING_NOUNS = word_set(
    "fait idée impression espoir preuve certitude conviction sentiment condition crainte "
    "hypothèse signe doute fois jour moment temps façon manière sorte point mesure"
)

PERFECT_WITH_ETRE = word_set(
    "aller venir arriver partir repartir naître mourir décéder rester demeurer tomber retomber "
    "devenir redevenir parvenir revenir survenir intervenir advenir provenir entrer rentrer "
    "sortir ressortir monter remonter descendre redescendre passer repasser retourner "
    "apparaître réapparaître accourir éclore"
)

DATIVE_VERBS = word_set(
    "appartenir convenir déplaire désobéir manquer mentir nuire obéir parler plaire ressembler "
    "sourire succéder suffire survivre téléphoner"
)
"""*Me* is their dative, however little of them the corpus has: *tu me manques*."""

# A subject *il* is impersonal with these verbs, in these constructions.
ALWAYS_IMPERSONAL = word_set("falloir pleuvoir neiger bruiner grêler venter advenir s'agir")
IMPERSONAL_WITH_CLAUSE = word_set(
    "sembler paraître apparaître arriver suffire convenir importer résulter ressortir découler "
    "rester demeurer valoir plaire déplaire s'ensuivre s'avérer s'pouvoir s'trouver"
)
IMPERSONAL_WITH_INFINITIVE = word_set(
    "arriver suffire convenir importer appartenir incomber plaire déplaire tarder revenir coûter"
)
IMPERSONAL_WITH_NOUN = word_set(
    "exister rester manquer subsister arriver survenir régner résulter s'passer s'produire"
)
PERSONAL_PASSIVES = word_set(
    "convaincre persuader informer avertir prévenir assurer surprendre étonner obliger forcer "
    "contraindre charger accuser soupçonner tenter tenir prier ravir enchanter"
)
"""*Il est convaincu que* is about someone, unlike *il est prévu que*."""

# Clitics that refer to nothing: (verb, clitic) and the preposition that must follow, if any.
FIXED_CLITICS = {
    ("s'aller", "en"): "",
    ("s'retourner", "en"): "",
    ("s'revenir", "en"): "",
    ("s'sortir", "en"): "",
    ("s'tirer", "en"): "",
    ("s'vouloir", "en"): "",
    ("s'prendre", "y"): "",
    ("s'connaître", "y"): "",
    ("finir", "en"): "",
    ("pouvoir", "en"): "",
    ("s'prendre", "en"): "à",
    ("s'tenir", "en"): "à",
    ("s'remettre", "en"): "à",
    ("s'rapporter", "en"): "à",
    ("vouloir", "en"): "à",
    ("venir", "en"): "à",
    ("revenir", "en"): "à",
    ("arriver", "en"): "à",
    ("appeler", "en"): "à",
    ("aller", "en"): "de",
    ("aller", "y"): "de",
}

GRAMMAR = Grammar(
    contractions={"au": "à", "aux": "à", "a": "à", "du": "de", "des": "de", "d'": "de"},
    dative="à",
    source=word_set("de"),
    locative=word_set("à dans sur sous vers devant derrière chez entre contre parmi en"),
    governed=word_set(
        "à de dans sur sous vers devant derrière chez entre contre parmi en avec pour par envers "
        "en_faveur_de"
    ),
    infinitive_markers=word_set("à de"),
    predicative_markers=word_set("comme"),
    genitive=word_set("de"),
    oblique_pronouns={
        **dict.fromkeys(["y", "auquel", "auxquels", "auxquelles"], "à"),
        **dict.fromkeys(["en", "dont", "duquel", "desquels", "desquelles"], "de"),
    },
    cited_pronoun="lui",
    person_pronouns=word_set(
        "je j' tu on nous vous me m' te t' moi toi lui leur eux quelqu'un personne chacun autrui"
    ),
    plural_pronouns=word_set("nous vous ils elles on"),
    neuter_pronouns=word_set("le l'"),
    anaphors=word_set(
        "il ils elle elles lui eux y cela ça ceci celui-ci celle-ci ceux-ci celles-ci celui-là "
        "cet cette ces là donc ainsi alors aussi également cependant pourtant toutefois ensuite "
        "puis mais et or car"
    ),
    relative_pronouns=word_set(
        "qui que qu' dont lequel laquelle lesquels lesquelles auquel auxquels auxquelles "
        "duquel desquels desquelles"
    ),
    reciprocals=word_set("mutuellement réciproquement"),
    quantifiers=word_set(
        "beaucoup peu trop assez tant autant plus moins davantage combien tellement plupart "
        "un une aucun aucune chacun chacune certains plusieurs nombre dizaine centaine millier "
        "sorte espèce moitié tiers quart million milliard"
    ),
    definite_articles=ACCUSATIVES,
    complementiser="que",
    optional_complementiser=False,
    question_words=word_set("si s' comment pourquoi où combien quel quelle quels quelles quand"),
    time_nouns=word_set(
        "an année mois semaine jour journée heure minute seconde instant moment fois matin "
        "matinée midi minuit après-midi soir soirée nuit veille lendemain siècle époque aube "
        "lundi mardi mercredi jeudi vendredi samedi dimanche janvier février mars avril mai juin "
        "juillet août septembre octobre novembre décembre printemps été automne hiver week-end"
    ),
    titles=word_set("m. mm. mme mmes mlle monsieur madame mademoiselle dr docteur maître"),
    bare_names_are_people=True,
    gerund_complements=False,
    perfect_auxiliaries=word_set("avoir être"),
    copulas=word_set("être devenir redevenir sembler paraître rester demeurer"),
    light_verbs=word_set("avoir faire prendre mettre donner tenir porter rendre"),
    subject_control=word_set("promettre jurer sembler paraître avouer affirmer déclarer menacer"),
    object_control=word_set(
        "permettre interdire empêcher conseiller recommander ordonner obliger inciter inviter "
        "laisser"
    ),
    causative_verbs=word_set("laisser voir regarder entendre écouter sentir"),
    intransitive_verbs=word_set(
        "aller venir arriver partir repartir naître mourir décéder rester devenir parvenir revenir "
        "survenir intervenir apparaître réapparaître accourir éclore"
    ),
    motion_verbs=PERFECT_WITH_ETRE,
    mutual_dative_verbs=word_set("mentir nuire parler ressembler sourire succéder téléphoner"),
    dummy_subject="il",
)

"""Give the verbs of any sentences their sense, frame and idiom."""

from collections.abc import Callable, Collection, Mapping, Sequence
from functools import cache, partial

from sqlalchemy import Connection

from lexbuild.languages import Language
from lexbuild.methods.valency import Clause, analyse_clause, read_clauses
from lexbuild.methods.valency.refitting import Refitter
from lexbuild.methods.valency.sense_acceptance import completed_for_sense
from lexbuild.model.frames import FrameKey
from lexbuild.model.sentence import Sentence
from lexbuild.model.valency import Valency
from lexbuild.model.vectors import Vectors
from lexbuild.store.curated_verbs import frames_of_sense
from lexbuild.store.evidence import read_noun_types
from lexbuild.store.tagged_verbs import SettledLine, read_settled_lines
from lexbuild.tagging.model import Place, PublishedModel, VerbModel


def tag_verbs(
    connection: Connection,
    model: PublishedModel,
    sentences: Sequence[Sentence],
    places: Sequence[Place],
    vectors: Vectors,
) -> list[dict[str, str]]:
    """The MISC attributes of each verb. A line that the lexicon has keeps what it has there."""
    clauses = _clauses_at(sentences, places, model.language)
    lemmas = [clause.lemma for clause in clauses]
    sentence_ids = [clause.sentence_id for clause in clauses]
    lines = read_settled_lines(connection, model.build.id, lemmas, sentence_ids)
    verbs = model.verbs(connection, set(lemmas) | {line.lemma for line in lines.values()})
    fillers = {argument.filler for clause in clauses for argument in clause.arguments}
    noun_types = read_noun_types(connection, model.build.id, fillers)

    listed_frames = cache(partial(frames_of_sense, connection, model.build.id))

    labels = []
    for (number, _), clause, vector in zip(places, clauses, vectors, strict=True):
        line = lines.get(clause.occurrence)
        verb = verbs.get(line.lemma if line else clause.lemma)
        sentence = sentences[number]
        labels.append(
            _tag_verb(model, sentence, clause, vector, verb, line, noun_types, listed_frames)
        )
    return labels


def _clauses_at(
    sentences: Sequence[Sentence], places: Sequence[Place], language: Language
) -> list[Clause]:
    # Each sentence is read once, and known here by its number: two may have the same text.
    read: dict[tuple[int, int, int], Clause] = {}
    for number in {number for number, _ in places}:
        for clause in read_clauses(sentences[number], language):
            read[number, clause.start, clause.end] = clause
    clauses = []
    for number, index in places:
        token = sentences[number].tokens[index]
        clauses.append(read[number, token.start, token.end])
    return clauses


def _tag_verb(
    model: PublishedModel,
    sentence: Sentence,
    clause: Clause,
    vector: Vectors,
    verb: VerbModel | None,
    line: SettledLine | None,
    noun_types: Mapping[str, str],
    listed_frames: Callable[[int], Collection[FrameKey]],
) -> dict[str, str]:
    if line and line.excluded:
        return {}
    valency = verb.valency if verb else Valency(clause.lemma)
    analysis = analyse_clause(valency, clause, noun_types)
    labels = {}
    if verb:
        idiom, as_built = None, analysis
        if verb.idioms and line is None:
            idiom, analysis = verb.idioms.read(clause.occurrence, sentence, analysis, noun_types)
        if line and line.sense_id:
            sense_id = line.sense_id
        elif idiom:
            sense_id = idiom
        else:
            [sense_id] = verb.nearest_senses(model.points(vector[None], [analysis]))
        analysis = analysis.in_sense(verb.reflexive_kinds.get(sense_id))
        if analysis.doubtful:
            analysis = completed_for_sense(analysis, listed_frames(sense_id))
        if sense_id in verb.rulings and analysis.idiom == as_built.idiom:
            refitter = Refitter(valency, noun_types)
            analysis = refitter.follow(verb.rulings[sense_id], analysis, clause)
        if not verb.is_rejected(sense_id):
            labels["Sense"] = str(sense_id)
    shown = line or analysis
    if shown.frame:
        labels["Frame"] = shown.frame
    if shown.idiom:
        labels["Idiom"] = shown.idiom
    return labels

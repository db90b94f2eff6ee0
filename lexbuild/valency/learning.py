"""Learn a verb's frames from all its clauses."""

from collections import Counter
from collections.abc import Mapping, Sequence

from lexbuild.languages import Language
from lexbuild.valency.background import Background
from lexbuild.valency.clause import Clause
from lexbuild.valency.verb import Verb, VerbFrame


def learn_verb(
    lemma: str,
    clauses: Sequence[Clause],
    background: Background,
    language: Language,
    noun_types: Mapping[str, str],
) -> Verb:
    uses = (Verb(lemma).analyse(clause, noun_types) for clause in clauses)
    counts = Counter(use.frame for use in uses if use.frame)
    frames = [
        VerbFrame(frame, n, n / counts.total(), True, None, {"active": n}, None, None)
        for frame, n in counts.most_common()
    ]
    return Verb(lemma, tuple(frames))

"""Draft a noun's entry: the build's scores, under those that its editors have set."""

from collections.abc import Collection

from lexbuild.drafting.edits import Edits
from lexbuild.model.drafts import NounDraft
from lexbuild.model.entry import Noun
from lexbuild.model.evidence import LemmaCount
from lexbuild.model.supersenses import FINE, GROUP_OF, GROUPS, Scores


def draft_noun(count: LemmaCount, induced: Scores, edits: Edits) -> NounDraft:
    if not count.is_entry and not edits.decisions:
        return NounDraft(edits.lemma, entry=None)
    entry = Noun(
        lemma=edits.lemma,
        frequency=count.frequency,
        documents=count.documents,
        status=edits.status,
        assignee=edits.assignee,
        note=edits.note,
        version=edits.version,
        glosses={name: gloss for name, gloss in edits.noun_glosses.items() if gloss},
    )
    scores = editors_scores(edits.supersenses, induced)
    return NounDraft(edits.lemma, entry, hidden=edits.hidden, scores=scores)


def allowed_fine(chosen: Collection[str]) -> list[str]:
    """The fine classes that an editor's choice leaves a noun.

    A coarse class stands for all its fine ones, unless the editor has named some of those.
    """
    named = [name for name in chosen if name in FINE]
    narrowed_groups = {GROUP_OF[name] for name in named}
    whole_groups = [name for name in chosen if name in GROUPS and name not in narrowed_groups]
    return [*named, *(fine for group in whole_groups for fine in GROUPS[group])]


def editors_scores(chosen: Collection[str], induced: Scores) -> Scores:
    """The chosen classes score 1, and the others 0. Under a coarse class, fine scores stay."""
    scores: Scores = {}
    allowed = allowed_fine(chosen)
    if allowed:
        groups = {GROUP_OF[name] for name in allowed}
        scores["six"] = {group: float(group in groups) for group in GROUPS}
        fine = induced.get("fine", {}) | {name: 1.0 for name in chosen if name in FINE}
        if fine:
            scores["fine"] = {
                name: fine.get(name, 0.0) if name in allowed else 0.0 for name in FINE
            }
    custom = induced.get("custom", {})
    if any(name in custom for name in chosen):
        scores["custom"] = {name: float(name in chosen) for name in custom}
    return scores

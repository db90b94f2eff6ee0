"""Check and complete the changes to a noun's supersenses and their glosses."""

from lexbuild.curation.open_entry import OpenEntry
from lexbuild.model.changes import GlossNoun, SetSupersenses
from lexbuild.model.supersenses import FINE, GROUPS
from lexbuild.model.typed_text import one_line, parse_choice, split_items
from lexbuild.store.evidence import read_induced_scores


def set_supersenses(entry: OpenEntry, change: SetSupersenses) -> SetSupersenses:
    choices = _classes(entry)
    supersenses = [
        parse_choice(name, choices, "A supersense")
        for name in split_items(change.supersenses, "\n")
    ]
    return SetSupersenses(entry.lemma, supersenses)


def gloss_noun(entry: OpenEntry, change: GlossNoun) -> GlossNoun:
    # A class that has a gloss may be of an inventory that later builds lack.
    choices = dict.fromkeys([*_classes(entry), *entry.edits.noun_glosses])
    supersense = parse_choice(change.supersense, choices, "A supersense")
    return GlossNoun(entry.lemma, supersense, one_line(change.gloss))


def _classes(entry: OpenEntry) -> list[str]:
    assert entry.build_id is not None, "only a build has nouns"
    scores = read_induced_scores(entry.connection, entry.build_id, entry.lemma)
    own_classes = [name for inventory in scores.values() for name in inventory]
    return list(dict.fromkeys([*GROUPS, *FINE, *own_classes]))

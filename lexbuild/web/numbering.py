"""Keep the numbers of a verb's senses while an editor moves lines between them.

Senses are ranked by their shares, which each move changes, and an editor who has learnt that the
key 2 means one sense must not find that it means another. So after a decision, the concordance's
address lists the senses' ids in the order in which the editor first saw them.
"""

from dataclasses import replace

from lexbuild.model.entry import Entry, Verb
from lexbuild.model.sense_numbers import number_senses
from lexbuild.model.subentries import idiom_ids

NUMBERING = r"^([0-9]{1,9}(-[0-9]{1,9})*)?$"
"""Sense ids, joined by hyphens."""


def keep_numbers(entry: Entry, numbering: str) -> tuple[Entry, str]:
    """The entry with its senses numbered so, and the numbering for the next page.

    A new sense takes the next number, and one that has gone leaves its number unused.
    """
    if not isinstance(entry, Verb):
        return entry, ""
    earlier = [int(sense_id) for sense_id in numbering.split("-") if sense_id]
    senses = {sense.id: sense for sense in entry.senses}
    ids = list(dict.fromkeys([*earlier, *senses]))
    parents = {one: senses[one].parent_id if one in senses else None for one in ids}
    numbers = number_senses(parents, idiom_ids(entry.senses))
    numbered = [
        replace(senses[sense_id], rank=key, number=numbers[sense_id])
        for key, sense_id in enumerate(ids, 1)
        if sense_id in senses
    ]
    return replace(entry, senses=numbered), "-".join(str(sense_id) for sense_id in ids)

"""Keep a verb's links to dictionaries in step with its senses, and check editors' verdicts.

A build has stored how well each line fits each sense of a dictionary, so nothing is encoded here.
"""

from collections import defaultdict
from dataclasses import replace
from difflib import SequenceMatcher

from sqlalchemy import Connection

from lexbuild.curation.naming import find_sense
from lexbuild.curation.open_entry import OpenEntry
from lexbuild.drafting.edits import Edits
from lexbuild.drafting.link_verdicts import LinkVerdicts
from lexbuild.drafting.links import link_sense
from lexbuild.errors import LexbuildError
from lexbuild.model.changes import ConfirmLink, EditSense, RefuseLink
from lexbuild.model.dictionaries import OutsideSense, VerbFits, credit_line
from lexbuild.model.typed_text import one_line
from lexbuild.store import sense_links
from lexbuild.store.dictionaries import require_dictionary, senses_by_dictionary

# A gloss has only been retouched if so much of it is left, in runs of so many characters.
_LEAST_SHARE_KEPT = 0.5
_SHORTEST_PHRASE = 5


def relink(connection: Connection, build_id: int, edits: Edits) -> None:
    """Link the verb's senses as the build's rows now have them."""
    lemma = edits.lemma
    listed = senses_by_dictionary(connection, lemma)
    if not listed:
        return
    fits = sense_links.read_fits(connection, build_id, lemma)
    lines_of_senses = sense_links.read_lines_of_senses(connection, build_id, lemma)
    links = []
    missing = defaultdict(list)
    for name, outside_senses in listed.items():
        own_fits = fits.get(name) or VerbFits(name, outside_ids=[], by_line={})
        glosses = {sense.outside_id: sense.gloss for sense in outside_senses}
        for sense_id, lines in lines_of_senses.items():
            verdicts = edits.senses[sense_id].links if sense_id in edits.senses else {}
            own_verdicts = verdicts.get(name) or LinkVerdicts()
            found = link_sense(sense_id, lines, own_fits, glosses, own_verdicts)
            links += found.links
            if found.missing is not None:
                missing[name].append(found.missing)
    sense_links.replace_links(connection, build_id, lemma, links, missing)


def complete_verdict(
    entry: OpenEntry, change: ConfirmLink | RefuseLink
) -> ConfirmLink | RefuseLink:
    name = require_dictionary(entry.connection, one_line(change.dictionary)).name
    change = replace(change, sense=find_sense(entry, change.sense), dictionary=name)
    if isinstance(change, RefuseLink) and change.every_sense:
        if change.outside_id:
            raise LexbuildError("Refuse one of the dictionary's senses or all of them, not both.")
        return change
    outside_id = one_line(change.outside_id or "") or _best_link(entry, change)
    outside = _outside_sense(entry, name, outside_id)
    if isinstance(change, ConfirmLink) and change.adopt and not outside.gloss:
        raise LexbuildError(f"The sense {outside_id} of {name} has no gloss to adopt.")
    return replace(change, outside_id=outside_id)


def adoption(entry: OpenEntry, change: ConfirmLink) -> EditSense:
    """The change that gives a sense the gloss of a link that has just been confirmed."""
    assert change.outside_id is not None, "the change has been completed"
    dictionary = require_dictionary(entry.connection, change.dictionary)
    outside = _outside_sense(entry, dictionary.name, change.outside_id)
    credit = outside.credit or credit_line(dictionary.title, dictionary.licence)
    return EditSense(change.sense, gloss=outside.gloss, gloss_source=credit)


def without_stale_credit(entry: OpenEntry, change: EditSense) -> EditSense:
    """An adopted gloss keeps its credit when it is retouched, and loses it when it is replaced."""
    edits = entry.edits.senses.get(change.sense)
    written = edits.written if edits else {}
    if change.gloss is None or change.gloss_source is not None or "gloss_source" not in written:
        return change
    old, new = written.get("gloss", "").lower(), change.gloss.lower()
    shared = SequenceMatcher(None, old, new, autojunk=False).get_matching_blocks()
    kept = sum(block.size for block in shared if block.size >= _SHORTEST_PHRASE)
    is_retouched = new and kept >= _LEAST_SHARE_KEPT * min(len(old), len(new))
    return change if is_retouched else replace(change, gloss_source="")


def _best_link(entry: OpenEntry, change: ConfirmLink | RefuseLink) -> str:
    for link in sense_links.read_links(entry.connection, entry.lemma).get(change.sense, []):
        if link.dictionary == change.dictionary:
            return link.outside_id
    raise LexbuildError(
        f"Sense {change.sense} has no link to {change.dictionary}.",
        at_prompt=f"Give one of the ids of: lexbuild dictionary show {entry.lemma}",
        on_page="Choose one of the dictionary's senses.",
    )


def _outside_sense(entry: OpenEntry, name: str, outside_id: str) -> OutsideSense:
    for sense in senses_by_dictionary(entry.connection, entry.lemma).get(name, []):
        if sense.outside_id == outside_id:
            return sense
    raise LexbuildError(
        f"{name} has no sense {outside_id} of {entry.lemma}.",
        at_prompt=f"For its ids, run: lexbuild dictionary show {entry.lemma}",
    )

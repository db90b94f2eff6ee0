"""Link a verb's senses to one dictionary, from the fits of their lines and editors' verdicts."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from lexbuild.drafting.link_verdicts import LinkVerdicts
from lexbuild.methods.dictionaries.choosing import Chances, chances_of, mean_fits
from lexbuild.methods.dictionaries.constants import shipped_constants
from lexbuild.model.dictionaries import SenseLink, UnlinkedSense, VerbFits
from lexbuild.model.sentence import Occurrence


class SenseLinks(NamedTuple):
    links: list[SenseLink]
    missing: UnlinkedSense | None
    """A sense with only doubtful links may be missing all the same."""


def link_sense(
    sense_id: int,
    lines: Sequence[Occurrence],
    fits: VerbFits,
    glosses: Mapping[str, str | None],
    verdicts: LinkVerdicts,
) -> SenseLinks:
    """`glosses` has all of the dictionary's senses of the verb, by id."""
    rows = [fits.by_line[line] for line in lines if line in fits.by_line]
    means = mean_fits(fits.outside_ids, rows) if rows else {}
    chances = chances_of({one: fit for one, fit in means.items() if not verdicts.refuses(one)})
    confirmed = [one for one in verdicts.confirmed if one in glosses]

    links = [
        SenseLink(
            sense_id=sense_id,
            dictionary=fits.dictionary,
            outside_id=outside_id,
            gloss=glosses[outside_id],
            rank=rank,
            score=chances.by_id.get(outside_id),
            confirmed=bool(confirmed),
        )
        for rank, outside_id in enumerate(confirmed or chances.links, 1)
    ]
    is_judged = bool(means) or verdicts.refuses_all
    if confirmed or not is_judged or chances.of_none < shipped_constants().missing_from:
        return SenseLinks(links, missing=None)
    return SenseLinks(links, _as_missing(sense_id, len(lines), chances, glosses))


def _as_missing(
    sense_id: int, lines: int, chances: Chances, glosses: Mapping[str, str | None]
) -> UnlinkedSense:
    nearest = next(iter(chances.by_id), None)
    nearest_gloss = None if nearest is None else glosses[nearest]
    return UnlinkedSense(sense_id, chance=chances.of_none, lines=lines, nearest_gloss=nearest_gloss)

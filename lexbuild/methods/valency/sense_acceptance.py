"""Accept frames on the evidence of one sense.

A complement that is rare in a verb may be what defines one of its senses: *compter sur*.
"""

from collections import Counter
from collections.abc import Collection, Sequence

from lexbuild.model.analysis import Analysis
from lexbuild.model.frames import FrameKey

_FEWEST_LINES = 3
_LEAST_SHARE = 0.2


def with_usual_complements(analyses: Sequence[Analysis]) -> list[Analysis]:
    """An oblique that most of a sense's lines have is an argument, even where it was in doubt."""
    framed = [analysis for analysis in analyses if analysis.frame]
    counts = Counter(
        argument.slot
        for analysis in framed
        for argument in (*analysis.arguments, *analysis.doubtful)
    )
    usual = [
        slot for slot, count in counts.items() if count >= _FEWEST_LINES and count > len(framed) / 2
    ]
    known = {analysis.frame_key for analysis in framed if analysis.accepted}
    completed = []
    for analysis in analyses:
        fuller = analysis
        for slot in usual:
            fuller = fuller.with_oblique(slot)
        if fuller is not analysis:
            fuller = fuller._replace(accepted=fuller.frame_key in known)
        completed.append(fuller)
    return completed


def with_own_frames_accepted(analyses: Sequence[Analysis]) -> list[Analysis]:
    """Accept the frames that many of a sense's lines show, though the verb did not."""
    counts = Counter(analysis.frame_key for analysis in analyses if analysis.frame)
    least = max(_FEWEST_LINES, _LEAST_SHARE * counts.total())
    # The parser loses complements and invents objects, so the plainest frames need more support.
    is_transitive = any(one.accepted and one.argument_in("obj") for one in analyses)
    suspect = ("subj",) if is_transitive else ("subj", "subj+obj")
    own = {
        key for key, count in counts.items() if key and count >= least and key.frame not in suspect
    }
    return [
        analysis._replace(accepted=True) if analysis.frame_key in own else analysis
        for analysis in analyses
    ]


def completed_for_sense(analysis: Analysis, listed: Collection[FrameKey]) -> Analysis:
    """Give a new line a doubtful oblique, if its sense has the frame with it and not without."""
    if analysis.frame_key in listed:
        return analysis
    for oblique in analysis.doubtful:
        fuller = analysis.with_oblique(oblique.slot)
        if fuller.frame_key in listed:
            return fuller._replace(accepted=True)
    return analysis

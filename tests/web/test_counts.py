"""Every count on a page opens just so many lines."""

from counted_links import LineCounter, check_counts, pages_of, sketch_of
from curating import VERBS, column, lexicon, members, senses
from serving import texts, visiting

from lexbuild.cli.demo import DEMO_CORPUS
from lexbuild.curation import changes

__all__ = ["lexicon"]

KINDS = {
    "verb",
    "noun",
    "sense",
    "frame of a verb",
    "frame of a sense",
    "filler",
    "type",
    "slot of a noun",
    "spread",
    "filler in the sketch of a verb",
    "filler in the sketch of a sense",
    "filler in the sketch of a noun",
    "slot in the sketch of a verb",
    "slot in the sketch of a sense",
    "slot in the sketch of a noun",
}


def sketches_of_senses(lexicon, verb):
    return [f"/sketch/verb/{verb}?sense={sense}" for sense in senses(lexicon, verb)]


def check_sketches(lexicon, paths):
    with visiting(lexicon) as web, lexicon.database.snapshot() as connection:
        kinds, wrong = check_counts(web, paths, LineCounter(connection))
    assert kinds
    return wrong


def check_whole_lexicon(lexicon):
    paths = ["/browse", "/review", "/search?q=p", "/sketch/verb/voler?other=porter"]
    paths += sketches_of_senses(lexicon, "voler")
    for entry in lexicon.sql(
        "SELECT lemma, pos FROM entry ORDER BY frequency DESC, lemma LIMIT 30"
    ):
        paths.append(sketch_of(entry["lemma"], entry["pos"]))
    for entry in lexicon.sql("SELECT lemma, pos FROM entry"):
        paths += pages_of(entry["lemma"], entry["pos"])
    with visiting(lexicon) as web, lexicon.database.snapshot() as connection:
        return check_counts(web, paths, LineCounter(connection))


def check_through_pages(lexicon, *paths):
    """Slower, as each link is really followed."""
    with visiting(lexicon) as web:

        def count_lines(address):
            return int(texts(web.page(address), "//*[@id='total']")[0].split()[0])

        kinds, wrong = check_counts(web, paths, count_lines)
    assert kinds
    return wrong


def test_every_count_of_the_demo_opens_just_so_many_lines(demo_copy):
    kinds, wrong = check_whole_lexicon(demo_copy)
    assert wrong == []
    assert kinds.keys() >= KINDS


def test_counts_follow_the_editors_decisions(lexicon):
    first, second, *_ = senses(lexicon)
    lines = members(lexicon, first)
    lexicon.decide(
        changes.MoveOccurrences(second, lines[:2]),
        changes.CorrectOccurrence(lines[2], frame="subj+obj+obl:pour"),
        changes.CorrectOccurrence(lines[3], is_verb=False),
        changes.CorrectOccurrence(lines[4], lemma="porter"),
        changes.CorrectOccurrence(lines[5], fillers={"subj": "pie"}),
        changes.WriteExample(first, "Elle [vole] de ses propres ailes."),
        changes.AddSense("porter", gloss="Nouveau", examples=["Il [porte] beau."]),
    )
    lexicon.decide(changes.MergeSenses(second, [first]))
    paths = [path for verb in VERBS for path in pages_of(verb, "VERB")]
    assert check_through_pages(lexicon, *paths) == []
    sketches = [path for verb in VERBS for path in sketches_of_senses(lexicon, verb)]
    sketches += [sketch_of(verb, "VERB") for verb in VERBS]
    assert check_sketches(lexicon, sketches) == []


def test_a_rejected_frame_that_an_editor_accepts_counts_only_its_own_lines(lexicon):
    sense = next(iter(senses(lexicon, "porter")))
    query = "SELECT frame FROM rejected_frame WHERE lemma = 'porter' AND idiom IS NULL"
    frames = column(lexicon, query)
    assert frames
    lexicon.decide(*(changes.EditFrame(sense, frame, accepted=True) for frame in frames))
    assert check_through_pages(lexicon, "/verb/porter") == []


def test_a_nouns_counts_agree_with_its_lines_while_corpora_come_and_go(lexicon):
    query = "SELECT lemma FROM entry WHERE pos = 'NOUN' ORDER BY frequency DESC, lemma LIMIT 5"
    paths = [path for noun in column(lexicon, query) for path in pages_of(noun, "NOUN")]
    lexicon.add_corpus(DEMO_CORPUS, name="more")
    assert check_through_pages(lexicon, *paths) == []
    lexicon.remove_corpus("more")
    lexicon.remove_corpus("recit")
    assert check_through_pages(lexicon, *paths) == []

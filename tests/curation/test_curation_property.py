"""No sequence of two editors' decisions, undos, corpora and builds loses anybody's work.

For a longer search, set LEXBUILD_TEST_SEEDS to a range, such as 100-130.
"""

import os
import re
from random import Random
from typing import NamedTuple

import pytest
from curating import CORPORA, VERBS, add, column, dump, lexicon, lines

from lexbuild import LexbuildError
from lexbuild.curation.conflicts import Conflict
from lexbuild.errors import Held
from lexbuild.model import changes as c
from lexbuild.model.entry import SENSE_STATUSES

__all__ = ["lexicon"]

SEEDS = range(*map(int, os.environ.get("LEXBUILD_TEST_SEEDS", "0-3").split("-")))
STEPS = 60
EDITORS = ("Ana", "Bo")
VIEWS = ("entry", "verb_sense", "verb_frame", "sense_frame", "slot_type", "example", "concordance")
VIEWS += ("cross_reference", "slot", "alternation", "idiom", "idiom_frame")
ADDED_FRAME = "subj+obl:malgré"
TAUGHT_FRAME = "subj+obl:vers"
IDIOMS = {
    "voler": ["voler de l'argent", "voler au-dessus de qqch", "voler son vélo"],
    "porter": ["porter une robe", "porter sur qqch", "porter un sac"],
}
REFUSALS = re.compile(
    "the same sense|would be rejected with it|leave nothing|too few sampled|without its sense|"
    "from the last to the first|is not pinned|is not banned|"
    "Reopen it first|only two levels|is not a sub-sense|has no reference|"
    "has no frame. Add one|cannot alternate with itself|are not linked|"
    "is the idiom|has the idiom|has no idiom|was merged into|nothing to learn from"
)
OUT_OF_DATE = re.compile("no longer has|has no|no use of|is a use of|may only leave words out")
WRITTEN = """
    SELECT concat_ws(' ', gloss, label, note, translations, fields) FROM verb_sense
    UNION ALL SELECT note FROM entry WHERE note IS NOT NULL
    UNION ALL SELECT role FROM slot WHERE role IS NOT NULL
    UNION ALL SELECT pattern FROM sense_frame
    UNION ALL SELECT sentence FROM example"""


class Page(NamedTuple):
    """A verb as an editor read it, maybe some time ago."""

    verb: object
    sentences: dict
    texts: set


class Command(NamedTuple):
    decision: object
    wrote: set
    replaced: set
    undo: int | None = None


class Project:
    """Acts at random, and keeps its own account of what must hold."""

    def __init__(self, lexicon, seed):
        self.lexicon, self.random = lexicon, Random(seed)
        lexicon.home.settings_file.write_text("[fields.origin]")
        self.standing, self.undone = [], []
        self.corpora = set(CORPORA)
        self.corpora_of_build = {self.published_build(): set(CORPORA)}
        """Less those whose text has since gone with a later build."""
        self.open_pages = {}
        self.author_of, self.shown = {}, set()
        self.published_senses = {}
        """By id: its verb, and the lines that it last had."""
        query = "SELECT occurrence_id, lemma, corpus FROM concordance WHERE lemma = ANY(%s)"
        self.corpus_lines = lexicon.sql(f"{query} AND pos = 'VERB'", [list(VERBS)])
        self.check()

    def published_build(self):
        return column(self.lexicon, "SELECT build_id FROM build WHERE status = 'published'")[0]

    def verbs(self):
        query = "SELECT lemma FROM entry WHERE pos = 'VERB' AND lemma = ANY(%s) ORDER BY 1"
        return column(self.lexicon, query, list(VERBS))

    def texts(self):
        return set(re.findall("<[+-]+>", " ".join(column(self.lexicon, WRITTEN))))

    def new_text(self, author):
        """Made of signs, since only punctuation may be added to a quotation."""
        text = f"<{len(self.author_of):b}>".replace("0", "-").replace("1", "+")
        self.author_of[text] = author
        return text

    def read(self):
        lemma = self.random.choice(self.verbs())
        query = """SELECT occurrence_id, left_context || keyword || right_context FROM concordance
                   WHERE lemma = %s AND pos = 'VERB' ORDER BY 1"""
        sentences = dict(map(dict.values, self.lexicon.sql(query, [lemma])))
        return Page(self.lexicon.entries(lemma)[0], sentences, self.texts())

    def open_page(self):
        self.open_pages[self.random.choice(EDITORS)] = self.read()

    def last_line(self, kind, page):
        """The line of this page that a change of this kind was last about."""
        changes = [command.decision.change for command in self.standing]
        named = [change.occurrence for change in changes if isinstance(change, kind)]
        return next((line for line in reversed(named) if line in page.sentences), None)

    def some_change(self, page, text):
        random, verb = self.random, page.verb
        # Most of the work falls on two senses and a few lines, so that the editors meet.
        sense, other = random.choice(verb.senses[:2]), random.choice(verb.senses)
        some = random.sample(list(page.sentences)[:5], min(2, len(page.sentences)))
        line = some[0]
        whole = [o for o, s in lines(self.lexicon, verb.lemma).items() if s == other.id]
        frame = next((f for f in sense.frames if f.frame not in (ADDED_FRAME, TAUGHT_FRAME)), None)
        pinned = self.last_line(c.PinExample, page) or line
        banned = self.last_line(c.BanExample, page) or line
        target = random.choice(column(self.lexicon, "SELECT sense_id FROM verb_sense ORDER BY 1"))
        referred = sense.references[0].sense_id if sense.references else target
        framed = []
        if frame:
            named = (sense.id, frame.frame)
            framed = [
                c.EditSlot(*named, frame.slots[0].name, frame.idiom, role=text),
                c.EditSlot(*named, frame.slots[-1].name, frame.idiom, optional=False),
                c.EditFrame(*named, frame.idiom, auxiliary="être"),
                c.EditFrame(other.id, TAUGHT_FRAME, accepted=True),
                c.LinkFrames(*named, other.id, kind="causative", idiom=frame.idiom),
                c.LinkFrames(*named, other.id, kind="", idiom=frame.idiom),
            ]
        form = random.choice(IDIOMS[verb.lemma])
        idiom = next((one.form for one in verb.senses if one.idiom_kind), form)
        return random.choice([
            *framed,
            *[c.Redistribute(verb.lemma)] * 3,
            *[c.AddIdiom(verb.lemma, form, gloss=text)] * 2,
            c.EditIdiom(verb.lemma, idiom, form=form),
            c.EditIdiom(verb.lemma, idiom, gloss=text, status=random.choice(SENSE_STATUSES[2:])),
            c.NestSense(sense.id, other.id),
            c.NestSense(other.id, random.choice([sense.id, None])),
            c.AddReference(sense.id, target, random.choice(["synonym", "antonym"])),
            c.RemoveReference(sense.id, referred),
            c.EditSense(other.id, translations={random.choice(["en", "de"]): [text]}),
            c.EditSense(other.id, fields={"origin": text}),
            c.EditSense(sense.id, gloss=text),
            c.EditSense(other.id, gloss=text),
            c.EditSense(other.id, **{random.choice(["label", "note"]): text}),
            c.EditSense(other.id, status="approved"),
            c.EditSense(other.id, status="rejected"),
            c.EditEntry(verb.lemma, "VERB", note=text),
            c.MergeSenses(sense.id, [other.id]),
            c.MergeSenses(other.id, [sense.id]),
            c.SplitSense(sense.id),
            c.MoveOccurrences(other.id, some),
            c.MoveOccurrences(sense.id, whole or some),
            c.AddSense(verb.lemma, text, occurrences=[line]),
            c.EditFrame(other.id, ADDED_FRAME, accepted=True, pattern=text),
            c.EditFrame(sense.id, frame.frame, frame.idiom, False) if frame else c.BanExample(line),
            c.PinExample(line, other.id, f"{page.sentences[line]} {text}"),
            c.BanExample(line),
            c.UnpinExample(pinned),
            c.UnbanExample(banned),
            c.CorrectOccurrence(line, frame="subj+obj+attr"),
            c.CorrectOccurrence(line, is_verb=False),
            c.CorrectOccurrence(line, is_verb=True),
            *[c.CorrectOccurrence(line, lemma=lemma) for lemma in VERBS * 2 if lemma != verb.lemma],
        ])  # fmt: skip

    def decide(self):
        author = self.random.choice(EDITORS)
        is_old = author in self.open_pages
        page = self.open_pages.pop(author) if is_old else self.read()
        if not (page.sentences and page.verb.senses):
            return
        text = self.new_text(author)
        change = self.some_change(page, text)
        choices = [None, {(page.verb.lemma, "VERB"): page.verb.version}]
        if isinstance(change, c.EditSense | c.EditFrame | c.EditSlot):
            choices += [{s.id: s.version} for s in page.verb.senses if s.id == change.sense] * 2
        versions = self.random.choice(choices)
        before = dump(self.lexicon, views=VIEWS) if self.random.random() < 0.15 else None
        held = self.held_lines()
        try:
            decision = self.lexicon.decide(change, author=author, versions=versions).decisions[0]
        except Conflict:
            assert is_old or not versions or isinstance(change, c.CorrectOccurrence)
            return
        except LexbuildError as error:
            assert REFUSALS.search(str(error)) or (is_old and OUT_OF_DATE.search(str(error))), error
            return
        if isinstance(change, c.Redistribute):
            assert held.items() <= self.held_lines().items()
        if before:
            self.lexicon.undo(author=author)
            assert dump(self.lexicon, views=VIEWS) == before
        else:
            replaced = self.check_texts(author, may_go=page.texts if versions else ())
            self.standing.append(Command(decision, {text}, replaced))

    def held_lines(self):
        """Those that no redistribution may move."""
        query = """SELECT occurrence_id, sense_id FROM concordance JOIN verb_sense USING (sense_id)
                   WHERE placed OR status IN ('approved', 'rejected') OR idiom_kind IS NOT NULL"""
        return dict(map(dict.values, self.lexicon.sql(query)))

    def undo(self):
        if self.standing:
            command = self.random.choice(self.standing[-6:])
            if undo := self.reverse(command, command.decision.id, may_go=command.wrote):
                self.standing.remove(command)
                self.undone.append(command._replace(undo=undo))

    def redo(self):
        if self.undone:
            command = self.random.choice(self.undone)
            if self.reverse(command, command.undo, may_go=command.replaced):
                self.undone.remove(command)
                self.standing.append(command)

    def reverse(self, command, decision_id, may_go):
        author = command.decision.author
        try:
            undo = self.lexicon.undo(decision_id, author).decisions[0]
        except LexbuildError as error:
            assert isinstance(error, Conflict) or REFUSALS.search(str(error)), error
            return None
        self.check_texts(author, may_go)
        return undo.id

    def change_corpora(self):
        name = self.random.choice(CORPORA)
        if name not in self.corpora:
            add(self.lexicon, name)
        elif len(self.corpora) > 2:
            self.lexicon.remove_corpus(name)
        else:
            return
        self.corpora ^= {name}

    def build(self):
        headwords = self.random.choice([None, VERBS, VERBS[:1], VERBS[1:]])
        settings = {
            "headwords": headwords,
            "headwords_only": bool(headwords) and self.random.random() < 0.5,
            "headword_sample": self.random.choice([15, 100]),
            "granularity": self.random.choice([0.3, 1, 3]),
        }
        try:
            self.lexicon.build(**settings)
        except Held as held:
            self.check()
            self.lexicon.publish(held.build_id)
        for corpora in self.corpora_of_build.values():
            corpora &= self.corpora
        self.corpora_of_build[self.published_build()] = set(self.corpora)
        if self.random.random() < 0.3:
            before = dump(self.lexicon, views=VIEWS)
            self.lexicon.build(**settings)
            assert dump(self.lexicon, views=VIEWS) == before, "unchanged input changes nothing"
            self.corpora_of_build[self.published_build()] = set(self.corpora)

    def publish_earlier(self):
        query = "SELECT build_id FROM build WHERE kept AND status = 'superseded'"
        self.lexicon.publish(column(self.lexicon, query)[0])

    def check_texts(self, author, may_go=()):
        """A text goes only by its author's decision, or by that of somebody who had read it."""
        before, self.shown = self.shown, self.texts()
        for text in before - self.shown:
            assert self.author_of[text] == author or text in may_go, f"{text} was lost"
        return before - self.shown

    def check(self):
        self.check_texts(author=None)
        query = """SELECT occurrence_id, lemma, sense_id, frame, idiom FROM concordance
                   WHERE pos = 'VERB'"""
        rows = self.lexicon.sql(query)
        concordance = {row["occurrence_id"]: row for row in rows}
        assert len(concordance) == len(rows), "a line is in two verbs"
        verbs = self.verbs()
        owners = self.check_lines(concordance, verbs)
        self.check_ids(concordance)
        for lemma in VERBS:
            changes = [m.decision.change for m in self.standing if m.decision.entry.lemma == lemma]
            if changes or lemma in verbs:
                elsewhere = {line for line, owner in owners.items() if owner != lemma}
                own = {line: row for line, row in concordance.items() if row["lemma"] == lemma}
                self.check_verb(lemma, changes, own, elsewhere)
                self.check_outline(lemma, changes)
                self.check_teaching(lemma, changes, own)

    def check_teaching(self, lemma, changes, concordance):
        """An idiom counts its lines, and a redistribution that nothing has followed still shows."""
        found = {sense.id: sense for sense in self.lexicon.entries(lemma)[0].senses}
        for sense in found.values():
            own = [row for row in concordance.values() if row["sense_id"] == sense.id]
            if sense.idiom_kind and sense.status != "rejected":
                assert len(own) <= sense.idiom_frequency and all(row["idiom"] for row in own)
        if changes and isinstance(changes[-1], c.Redistribute) and not self.undone:
            for line in changes[-1].moved_from.keys() & concordance.keys():
                sense = concordance[line]["sense_id"]
                assert sense == changes[-1].guesses[line] or found[sense].idiom_kind

    def check_outline(self, lemma, changes):
        """Senses are numbered in order, and the last nesting and the last reference show."""
        found = {sense.id: sense for sense in self.lexicon.entries(lemma)[0].senses}
        main = None
        for sense in found.values():
            main = main if sense.parent_id else sense
            assert sense.parent_id in (None, main.id) and sense.number.startswith(main.number)
        numbers = [sense.number for sense in found.values() if not sense.idiom_kind]
        assert len(set(numbers)) == len(numbers)

        def present(sense):
            return column(self.lexicon, "SELECT current_sense(%s)", sense)[0]

        query = "SELECT sense_id FROM verb_sense WHERE status <> 'rejected'"
        shown = set(column(self.lexicon, query))
        nestings = [one for one in changes if isinstance(one, c.NestSense | c.MergeSenses)]
        if nestings and isinstance(last := nestings[-1], c.NestSense):
            sense, parent = present(last.sense), present(last.parent)
            if parent is None:
                assert found[sense].parent_id is None
            elif sense != parent and {sense, parent} <= shown and not found[parent].idiom_kind:
                # After an undo, the parent may be a sub-sense, with the sense beside it.
                assert found[sense].parent_id in (parent, found[parent].parent_id)
        links = [one for one in changes if isinstance(one, c.AddReference | c.RemoveReference)]
        if links and isinstance(last := links[-1], c.AddReference):
            sense, target = present(last.sense), present(last.target)
            targets = [reference.sense_id for reference in found[sense].references]
            assert (target in targets) == (target in shown and target != sense)

    def check_lines(self, concordance, verbs):
        """Each line is in the verb that editors last gave it, or else in the corpus's."""
        owners = {row["occurrence_id"]: row["lemma"] for row in self.corpus_lines}
        for command in self.standing:
            change, verb = command.decision.change, command.decision.entry.lemma
            if isinstance(change, c.CorrectOccurrence) and not change.frame:
                owners[change.occurrence] = (
                    None if change.is_verb is False else change.lemma or verb
                )
        # A corpus that is removed keeps its lines until a build without it is published.
        built = self.corpora_of_build.get(self.published_build(), ())
        for row in self.corpus_lines:
            line = row["occurrence_id"]
            if line in concordance or (row["corpus"] in built and owners[line] in verbs):
                assert concordance[line]["lemma"] == owners[line]
        return owners

    def check_ids(self, concordance):
        """An id leads to a sense of its verb, while one of its lines has a sense there."""
        # An idiom has lines only by its words, so the id of an undone one leads nowhere.
        query = (
            "SELECT (change ->> 'new_sense')::int FROM history WHERE kind = 'AddIdiom' AND undone"
        )
        for sense in column(self.lexicon, query):
            self.published_senses.pop(sense, None)
        lemma_of = dict(
            map(dict.values, self.lexicon.sql("SELECT sense_id, lemma FROM verb_sense"))
        )
        for sense, lemma in lemma_of.items():
            assert self.published_senses.get(sense, [lemma])[0] == lemma
            own = [line for line, row in concordance.items() if row["sense_id"] == sense]
            self.published_senses[sense] = lemma, own
        query = "SELECT id, current_sense(id) FROM unnest(%s::int[]) id"
        for sense, heir in map(dict.values, self.lexicon.sql(query, [list(self.published_senses)])):
            lemma, own = self.published_senses[sense]
            remaining = [concordance[line] for line in own if line in concordance]
            if heir or any(row["lemma"] == lemma and row["sense_id"] for row in remaining):
                assert lemma_of.get(heir) == lemma, f"sense {sense} of {lemma} does not resolve"

    def check_verb(self, lemma, changes, concordance, elsewhere):
        """Every decision in force shows."""
        found = {sense.id: sense for sense in self.lexicon.entries(lemma)[0].senses}
        assert {row["sense_id"] for row in concordance.values()} <= {*found, None}
        query = "SELECT occurrence_id, pinned FROM example WHERE lemma = %s"
        shown = dict(map(dict.values, self.lexicon.sql(query, [lemma])))

        heirs, glosses, statuses, places, pins = {}, {}, {}, {}, {}
        cut_off = set()

        def heir(sense):
            return heir(heirs[sense]) if sense in heirs else sense

        for change in changes:
            own = heir(getattr(change, "new_sense", None) or getattr(change, "sense", None))
            match change:
                case c.MergeSenses(others=[other]) if heir(other) != own:
                    glosses[own] = glosses.get(own) or glosses.get(heir(other))
                    if (statuses.get(own), statuses.get(heir(other))) == ("rejected", "approved"):
                        statuses[own] = "approved"
                    heirs[heir(other)] = own
                case c.PinExample() | c.BanExample():
                    pins[change.occurrence] = own is not None
                    places |= {change.occurrence: own} if own else {}
                case c.UnpinExample() if pins.get(change.occurrence) is True:
                    del pins[change.occurrence]
                case c.UnbanExample() if pins.get(change.occurrence) is False:
                    del pins[change.occurrence]
                case c.CorrectOccurrence(frame=str()) if change.occurrence in concordance:
                    assert concordance[change.occurrence]["frame"] == change.frame
                case c.EditSense(status=str(status)) | c.EditIdiom(status=str(status)):
                    statuses[own] = status
            if gloss := getattr(change, "gloss", None):
                glosses[own] = gloss
            places |= dict.fromkeys(getattr(change, "staying", ()), getattr(change, "sense", None))
            places |= dict.fromkeys(getattr(change, "occurrences", ()), own)
            named = {*getattr(change, "occurrences", ()), *getattr(change, "staying", ())}
            if isinstance(change, c.SplitSense):
                cut_off |= named
            else:
                cut_off -= {change.occurrence} if isinstance(change, c.PinExample) else named

        assert not heirs.keys() & found.keys() and not elsewhere & shown.keys()
        for change in changes:
            for sense in filter(None, [*c.senses_named(change), c.sense_made(change)]):
                kept = found[heir(sense)]
                if (
                    isinstance(change, c.EditFrame)
                    and change.accepted
                    and kept.status != "rejected"
                ):
                    assert change.frame in {frame.frame for frame in kept.frames}
        assert all(found[s].gloss == gloss for s, gloss in glosses.items() if s not in heirs)
        assert all(found[s].status == status for s, status in statuses.items() if s not in heirs)
        for occurrence in places.keys() - elsewhere:
            is_taken_by_an_idiom = occurrence in cut_off and concordance[occurrence]["idiom"]
            if not is_taken_by_an_idiom:
                assert concordance[occurrence]["sense_id"] == heir(places[occurrence])
        for occurrence in pins.keys() - elsewhere:
            assert shown.get(occurrence) is (pins[occurrence] or None)
        assert all(pins.get(occurrence) for occurrence, pinned in shown.items() if pinned)


@pytest.mark.parametrize("seed", SEEDS)
def test_no_text_id_or_line_is_lost(lexicon, seed):
    project = Project(lexicon, seed)
    weights = {
        "decide": 20,
        "open_page": 3,
        "undo": 5,
        "redo": 4,
        "change_corpora": 2,
        "build": 3,
        "publish_earlier": 1,
    }
    for action in project.random.choices(list(weights), list(weights.values()), k=STEPS):
        getattr(project, action)()
        project.check()
    assert len(project.standing) > 5


def test_a_rebuild_on_unchanged_input_changes_no_id_whatever_was_decided(lexicon):
    project = Project(lexicon, 0)
    for _ in range(3):
        for _ in range(8):
            project.decide()
        before = column(lexicon, "SELECT sense_id FROM verb_sense ORDER BY 1")
        lexicon.build()
        assert column(lexicon, "SELECT sense_id FROM verb_sense ORDER BY 1") == before
        project.check()

"""lexbuild sense lines, redistribute, doubts and teach."""

import sys
from typing import Annotated

import typer

from lexbuild.api import Lexicon
from lexbuild.cli.deciding import Author, Preview, Query, Reason, Version, chosen, report
from lexbuild.cli.options import RowStyleOption, open_lexicon
from lexbuild.cli.output import RowStyle, print_rows
from lexbuild.errors import LexbuildError
from lexbuild.model.changes import AddSense, Change, MoveOccurrences, Redistribute
from lexbuild.model.entry import Sense, Verb
from lexbuild.model.redistribution import Doubt, SenseLine

Limit = Annotated[int, typer.Option("--limit", "-n", help="At most so many lines.")]

_KEYS = "123456789abcdefghijklm"
_OTHER_KEYS = "+ new sense   n skip   u undo   q stop"


def lines(
    lemma: str,
    sense: Annotated[int | None, typer.Option(help="Only the lines of this sense.")] = None,
    containing: Annotated[str, typer.Option(help="Only sentences with this text.")] = "",
    placed: Annotated[
        bool | None, typer.Option("--placed/--guessed", help="Only editors' lines, or the others.")
    ] = None,
    limit: Limit = 50,
    style: RowStyleOption = RowStyle.TABLE,
) -> None:
    """List a verb's lines, with the ids that other commands ask for."""
    found = open_lexicon().verbs.lines(lemma, sense, containing, placed, limit)
    rows = [(line.occurrence_id, line.sense_id, _origin(line), _marked(line)) for line in found]
    print_rows(("occurrence_id", "sense_id", "origin", "sentence"), rows, style)


def redistribute(
    lemmas: Annotated[list[str] | None, typer.Argument(help="Verbs.")] = None,
    query: Query = None,
    author: Author = None,
    reason: Reason = "",
    version: Version = None,
    preview: Preview = False,
) -> None:
    """Let a verb's unplaced lines follow the placed ones, now."""
    lexicon = open_lexicon()
    wanted = [Redistribute(lemma) for lemma in chosen(lemmas, query)]
    outcome = lexicon.decide(
        *wanted, author=author, reason=reason, versions=version, preview=preview
    )
    for made in outcome.decisions:
        if preview and isinstance(made.change, Redistribute):
            _print_moves(lexicon, made.change)
    report(outcome, preview)


def doubts(lemma: str, limit: Limit = 10, style: RowStyleOption = RowStyle.TABLE) -> None:
    """List the unplaced lines that lexbuild is least sure of."""
    rows = [
        (doubt.line.occurrence_id, doubt.line.sense_id, doubt.margin, _marked(doubt.line))
        for doubt in open_lexicon().verbs.doubts(lemma, limit)
    ]
    print_rows(("occurrence_id", "sense_id", "margin", "sentence"), rows, style)


def teach(lemma: str, author: Author = None) -> None:
    """Place the least sure lines with one key each. The others follow after every answer."""
    if not sys.stdin.isatty():
        raise LexbuildError("sense teach needs a keyboard. In a script, use sense doubts.")
    Dialogue(open_lexicon(), lemma, author).run()


class Dialogue:
    """Asks about one line after another."""

    def __init__(self, lexicon: Lexicon, lemma: str, author: str | None) -> None:
        self.lexicon = lexicon
        self.lemma = lemma
        self.author = author
        self.keys: dict[int, str] = {}
        """By sense id. A sense keeps its key, however the answers change its rank."""
        self.skipped: set[str] = set()
        self.answers: list[int] = []
        """The id of each answer's first decision."""

    def run(self) -> None:
        while True:
            doubt = self._next_doubt()
            if doubt is None:
                print("No line is left to ask about.")
                return
            verb = self.lexicon.verbs.entry(self.lemma)
            senses = self._senses_by_key(verb)
            _print_question(doubt, senses)
            key = typer.getchar()
            if key == "q":
                return
            self._obey(key, doubt.line, senses, verb)

    def _next_doubt(self) -> Doubt | None:
        found = self.lexicon.verbs.doubts(self.lemma, limit=len(self.skipped) + 1)
        return next((one for one in found if one.line.occurrence_id not in self.skipped), None)

    def _senses_by_key(self, verb: Verb) -> dict[str, Sense]:
        senses = [sense for sense in verb.senses if sense.status != "rejected"]
        for sense in senses:
            if sense.id not in self.keys and len(self.keys) < len(_KEYS):
                self.keys[sense.id] = _KEYS[len(self.keys)]
        by_key = {self.keys[sense.id]: sense for sense in senses if sense.id in self.keys}
        return dict(sorted(by_key.items()))

    def _obey(self, key: str, line: SenseLine, senses: dict[str, Sense], verb: Verb) -> None:
        if key in senses:
            self._answer(MoveOccurrences(senses[key].id, [line.occurrence_id]), verb)
        elif key == "+":
            gloss = typer.prompt("Its gloss", default="", show_default=False) or None
            self._answer(AddSense(verb.lemma, gloss, occurrences=[line.occurrence_id]), verb)
        elif key == "n":
            self.skipped.add(line.occurrence_id)
        elif key == "u" and self.answers:
            self.lexicon.undo(self.answers.pop(), author=self.author)

    def _answer(self, placing: Change, verb: Verb) -> None:
        outcome = self.lexicon.decide(
            placing, Redistribute(verb.lemma), author=self.author, versions=verb.version
        )
        self.answers.append(outcome.decisions[0].id)
        report(outcome, preview=False)


def _print_question(doubt: Doubt, senses: dict[str, Sense]) -> None:
    print(f"\n{_marked(doubt.line)}\n")
    for key, sense in senses.items():
        guess = "   (the guess)" if sense.id == doubt.likely_senses[0] else ""
        print(f"  {key}  {sense.gloss or sense.label}{guess}")
    print(f"  {_OTHER_KEYS}")


def _print_moves(lexicon: Lexicon, change: Redistribute) -> None:
    rows = [
        (line.occurrence_id, line.sense_id, change.guesses[line.occurrence_id], _marked(line))
        for line in lexicon.verbs.quote(change.lemma, list(change.moved_from))
    ]
    if rows:
        print_rows(("occurrence_id", "from", "to", "sentence"), rows, RowStyle.TABLE)


def _origin(line: SenseLine) -> str | None:
    if line.sense_id is None:
        return None
    return "placed" if line.placed else "guessed"


def _marked(line: SenseLine) -> str:
    text = line.sentence
    return f"{text[: line.start]}[{text[line.start : line.end]}]{text[line.end :]}" if text else ""

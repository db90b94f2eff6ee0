"""Read the clauses of a parsed sentence, undoing passives, causatives, relatives and control."""

from sys import intern

from lexbuild.languages import Language
from lexbuild.languages.generic.tree import SUBJECTS, Tree
from lexbuild.methods.valency.ambiguity import promote_causee
from lexbuild.methods.valency.clause import Clause
from lexbuild.methods.valency.complements import Complements
from lexbuild.methods.valency.phrases import Phrases, is_first_or_second_person
from lexbuild.model.arguments import Argument, Cue, Voice
from lexbuild.model.sentence import Sentence

_NOT_A_PREDICATE = frozenset({"fixed", "case", "mark", "amod", "compound", "flat", "flat:name"})
_AUXILIARIES = ("aux", "aux:tense", "aux:pass", "aux:caus")
_NO_VALENCY = (None, "", ())
"""No voice, no auxiliary and no arguments."""


def read_clauses(sentence: Sentence, language: Language) -> list[Clause]:
    """One clause for each verb, in order."""
    verbs = [word for word, token in enumerate(sentence.tokens) if token.pos == "VERB"]
    if not verbs:
        return []
    reader = _ClauseReader(sentence, language) if sentence.has_syntax else None
    sentence_id = sentence.id
    clauses = []
    for verb in verbs:
        token = sentence.tokens[verb]
        lemma = intern(language.dictionary_lemma(token))
        voice, auxiliary, arguments = reader.read(verb, lemma) if reader else _NO_VALENCY
        clause = Clause(
            lemma=lemma,
            language=language.code,
            sentence_id=sentence_id,
            start=token.start,
            end=token.end,
            voice=voice,
            auxiliary=auxiliary,
            arguments=arguments,
        )
        clauses.append(clause)
    return clauses


class _ClauseReader:
    def __init__(self, sentence: Sentence, language: Language) -> None:
        self.tree = Tree(sentence.tokens)
        for word, token in enumerate(sentence.tokens):
            if token.pos == "VERB":
                lemma = language.dictionary_lemma(token)
                if lemma != token.lemma:
                    self.tree.retag(word, "VERB", lemma, token.feats)
        language.mend_clauses(self.tree)
        self.grammar = language.grammar
        self.phrases = Phrases(sentence.text, self.tree, language)
        self.complements = Complements(self.phrases)

    def read(self, verb: int, lemma: str) -> tuple[Voice | None, str, tuple[Argument, ...]]:
        """A verb's voice, its perfect auxiliary, and its arguments as in the active voice."""
        voice = self._voice(verb)
        if voice is None:
            return _NO_VALENCY
        subject = self._subject(verb)
        if subject is not None and self._is_borrowed_dummy(verb, subject):
            subject = None
        arguments = self.complements.of(verb, lemma)
        if voice == "passive":
            arguments = self._undo_passive(subject, arguments)
        elif voice == "causative":
            arguments = self._undo_causative(subject, arguments)
            arguments = self._find_causee(verb, lemma, arguments)
        elif not arguments and self._is_adjectival(verb):
            return _NO_VALENCY
        else:
            arguments.insert(0, self._active_subject(verb, subject))
        auxiliary = self._auxiliary(verb) if voice == "active" else ""
        return voice, auxiliary, tuple(arguments)

    def _voice(self, verb: int) -> Voice | None:
        tree = self.tree
        if tree.relations[verb] in _NOT_A_PREDICATE:
            return None
        if tree.child(verb, "aux:caus") is not None or self._may_precede_its_subject(verb):
            return "causative"
        bearer = self._bearer_of_auxiliary(verb)
        if bearer is None:
            if tree.has(verb, "Voice=Pass") and tree.has(verb, "VerbForm=Fin"):
                return "passive"
            if not self._is_past_participle(verb):
                return "active"
            if tree.child(verb, "obl:agent") is not None:
                return "passive"
            # An English past tense is often tagged as a participle, but one that agrees is none.
            has_both = tree.child(verb, "nsubj") is not None and tree.child(verb, "obj") is not None
            return "active" if has_both and not tree.has(verb, "Gender=") else None
        if tree.child(bearer, "aux:pass") is not None:
            return "passive"
        is_state = tree.child(bearer, *_AUXILIARIES) is None and self._is_past_participle(verb)
        return None if is_state else "active"

    def _may_precede_its_subject(self, verb: int) -> bool:
        """*Laisser partir son fils* is built as *faire partir son fils* is."""
        tree = self.tree
        governor = verb - 1
        while tree.pos[governor] == "ADV":
            governor -= 1
        if tree.pos[governor] != "VERB" or tree.lemma(governor) not in self.grammar.causative_verbs:
            return False
        is_infinitive = tree.words[verb] == tree.lemma(verb)
        # In *il la laisse ouvrir la porte*, the infinitive has found its subject already.
        has_own_subject = any(
            child < verb and tree.relations[child] in ("obj", "iobj", "expl:pv")
            for child in tree.children[governor]
        )
        has_noun = any(
            child > verb for child in tree.children[verb] if tree.relations[child] == "obj"
        )
        return is_infinitive and not has_own_subject and has_noun

    def _find_causee(self, verb: int, lemma: str, arguments: list[Argument]) -> list[Argument]:
        """Make the object the subject where grammar is sure. Otherwise the corpus will tell."""
        if lemma in self.grammar.intransitive_verbs:
            return promote_causee(arguments)
        if self.tree.child(verb, "aux:caus") is not None:
            return arguments
        if lemma in self.grammar.motion_verbs:
            return promote_causee(arguments)
        return [
            argument._replace(cues=argument.cues | Cue.PERCEIVED)
            if argument.slot == "obj"
            else argument
            for argument in arguments
        ]

    def _is_past_participle(self, verb: int) -> bool:
        return self.tree.has(verb, "VerbForm=Part") and not self.tree.has(verb, "Tense=Pres")

    def _bearer_of_auxiliary(self, verb: int) -> int | None:
        """The verb itself, or the participle that it is coordinated with."""
        tree = self.tree
        while tree.child(verb, *_AUXILIARIES, "cop") is None:
            if tree.relations[verb] != "conj" or not self._is_past_participle(verb):
                return None
            verb = tree.heads[verb]
            if not self._is_past_participle(verb):
                return None
        return verb

    def _is_adjectival(self, verb: int) -> bool:
        """*Un livre à lire* and *les jours suivants* are not intransitive clauses."""
        tree = self.tree
        if tree.has(verb, "VerbForm=Fin") or tree.child(verb, *SUBJECTS, *_AUXILIARIES) is not None:
            return False
        head = tree.heads[verb]
        return tree.relations[verb] == "acl" or tree.pos[head] == "ADJ"

    def _auxiliary(self, verb: int) -> str:
        tree = self.tree
        auxiliary = tree.child(verb, "aux", "aux:tense")
        if auxiliary is None or tree.lemma(auxiliary) not in self.grammar.perfect_auxiliaries:
            return ""
        return intern(tree.lemma(auxiliary))

    def _subject(self, verb: int) -> int | None:
        """The grammatical subject, be it written with another verb."""
        tree = self.tree
        while True:
            subject = tree.child(verb, "expl:subj")
            if subject is None:
                subject = tree.child(verb, *SUBJECTS, "csubj")
            if subject is not None:
                return subject
            head, relation = tree.heads[verb], tree.relations[verb]
            if relation == "acl" and not tree.has(verb, "VerbForm=Inf"):
                return head
            if relation == "xcomp" and tree.child(head, "aux:pass") is None:
                controller = self.complements.controller(head)
                if controller is not None:
                    return controller
                if tree.lemma(head) in self.grammar.object_control:
                    return None
            elif relation not in ("conj", "advcl", "xcomp") or head == -1:
                return None
            verb = head

    def _is_borrowed_dummy(self, verb: int, subject: int) -> bool:
        """In *il faut partir*, someone leaves."""
        tree = self.tree
        borrowed = tree.heads[subject] != verb and verb not in tree.impersonal
        return borrowed and tree.relations[subject] == "expl:subj"

    def _active_subject(self, verb: int, subject: int | None) -> Argument:
        tree = self.tree
        cues = Cue.UNFINISHED if self._may_lack_complement(verb) else 0
        if subject is None:
            supersense = "person" if is_first_or_second_person(tree.tokens[verb]) else ""
            return Argument("subj", "unspoken", supersense=supersense, cues=cues)
        if tree.heads[subject] != verb:
            cues |= Cue.BORROWED
        if tree.relations[subject] == "expl:subj" and not self._lends_its_subject(verb):
            return self.phrases.argument("expl", subject, cues)._replace(supersense="")
        if tree.relations[subject] == "csubj":
            return Argument("subj", "clause", cues=cues)
        return self.phrases.argument("subj", subject, cues)

    def _lends_its_subject(self, verb: int) -> bool:
        """In *il cesse de pleuvoir*, only *pleuvoir* is impersonal."""
        return any(child in self.tree.impersonal for child in self.tree.children[verb])

    def _may_lack_complement(self, verb: int) -> bool:
        """Whether what follows the verb could be a complement that the parser lost."""
        tree = self.tree
        if tree.words[tree.size - 1] == ":" and "VERB" not in tree.pos[verb + 1 :]:
            return True  # What is said comes in the next sentence.
        following = verb + 1
        while tree.pos[following] == "ADV":
            following += 1
        if tree.pos[following] in ("CCONJ", "PUNCT"):
            # *Lire et écrire des livres*, or a quotation.
            second = tree.child(verb, "conj")
            if second is not None and second < following + 3 and tree.child(second, "obj"):
                return True
            return tree.words[following] in (":", '"', "«", "“", "...", "…")
        return tree.pos[following] not in ("ADP", "")

    def _undo_passive(self, subject: int | None, arguments: list[Argument]) -> list[Argument]:
        """The agent is the subject, and the grammatical subject is the object."""
        if all(argument.slot != "subj" for argument in arguments):
            arguments.insert(0, Argument("subj", "unspoken"))
        if subject is None:
            promoted = Argument("obj", "unspoken")
        elif self.tree.relations[subject] in ("expl:subj", "csubj"):
            return arguments
        else:
            promoted = self.phrases.argument("obj", subject)._replace(wording="")
        # An object that stays after a passive is a second one, or else a predicative.
        kept = next((argument for argument in arguments if argument.slot == "obj"), None)
        if kept is not None:
            arguments.remove(kept)
            if self.grammar.double_objects and not kept.cues & Cue.BARE:
                return [*arguments, promoted._replace(slot="iobj"), kept]
            if kept.cues & Cue.BARE or kept.realisation == "name":
                arguments.append(kept._replace(slot="attr"))
        # In *il est invité à partir*, it is the object of *inviter* who leaves.
        undone = [
            argument._replace(marker="obj") if argument.slot.startswith("xcomp") else argument
            for argument in arguments
        ]
        return [*undone, promoted]

    def _undo_causative(self, causer: int | None, arguments: list[Argument]) -> list[Argument]:
        """The causer is no argument of the verb, unless *se* makes it one: *se faire voler*."""
        slots = {argument.slot for argument in arguments}
        undone = []
        for argument in arguments:
            if argument.slot == "refl":
                if "obj" not in slots:
                    unspoken = Argument("obj", "unspoken")
                    undone.append(
                        unspoken if causer is None else self.phrases.argument("obj", causer)
                    )
            elif (
                argument.slot == self.complements.dative
                and argument.supersense == "person"
                and not argument.cues & (Cue.DETACHED | Cue.DEEP)
                and "subj" not in slots
                and not slots.isdisjoint(("obj", "ccomp"))
            ):
                undone.append(argument._replace(slot="subj", marker=""))
            else:
                undone.append(argument)
        if all(argument.slot != "subj" for argument in undone):
            undone.insert(0, Argument("subj", "unspoken"))
        return undone

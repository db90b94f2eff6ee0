"""List everything that depends on a verb and could fill a slot, the subject aside."""

from sys import intern

from lexbuild.languages.generic.tree import NOMINAL, SUBJECTS, VERBAL, Tree
from lexbuild.methods.valency.phrases import Phrases
from lexbuild.model.arguments import Argument, Cue, Realisation

_OBLIQUES = frozenset({"obl", "obl:arg", "obl:mod", "nmod", "iobj", "expl:comp"})
_CLAUSES = frozenset({"xcomp", "ccomp", "advcl", "acl", "csubj", "csubj:pass"})
_CUES_OF_RELATIONS = {
    "obl": Cue.UNSORTED,
    "obl:arg": Cue.LABELLED,
    "iobj": Cue.LABELLED,
    "xcomp": Cue.LABELLED,
    "ccomp": Cue.LABELLED,
    "csubj": Cue.LABELLED,
}
_MOODS = {"Sub": Cue.SUBJUNCTIVE, "Ind": Cue.INDICATIVE}
_QUOTES = frozenset({'"', "«", "“", ":"})
_ADJUNCT = "obl:"
"""The slot of a phrase that can fill none. It only makes what follows it far from the verb."""


class Complements:
    """Reads the complements of the verbs of one sentence. Words are known by their index."""

    def __init__(self, phrases: Phrases) -> None:
        self.phrases = phrases
        self.tree = phrases.tree
        self.grammar = phrases.grammar
        self.dative = (
            "iobj" if self.grammar.double_objects else intern(f"obl:{self.grammar.dative}")
        )
        """The slot of a recipient."""

    def of(self, verb: int, lemma: str) -> list[Argument]:
        tree = self.tree
        found: list[Argument] = []
        distance_cues = 0  # What the obliques met so far say of those that come after them.
        for word in tree.children[verb]:
            argument = self._read(verb, word, distance_cues)
            if argument is None:
                continue
            found.append(argument)
            if word < verb:
                continue
            if argument.slot == "obj" or argument.cues & Cue.DIRECT:
                found += self._under(word, lemma, argument)
            elif argument.slot.startswith("obl"):
                if not distance_cues and not argument.cues & Cue.DETACHED:
                    found += self._under(word, lemma, argument)
                distance_cues |= Cue.DISTANT
                if argument.cues & Cue.TEMPORAL:
                    distance_cues |= Cue.AFTER_TIME
        if verb in tree.gaps:
            found.append(self.phrases.argument("obj", tree.gaps[verb], Cue.BORROWED))
        if tree.relations[verb] == "parataxis:insert":
            found = [argument for argument in found if argument.slot not in ("obj", "ccomp")]
            found.append(Argument("ccomp", "quotation"))
        found = [argument for argument in found if argument.slot != _ADJUNCT]
        return self._one_object(lemma, found)

    def controller(self, verb: int) -> int | None:
        """The complement that is the subject of the verb's infinitive, if its subject is not."""
        tree = self.tree
        if tree.lemma(verb) in self.grammar.subject_control:
            return None
        for word in tree.children[verb]:
            relation = tree.relations[word]
            if relation == "obj" and tree.pos[word] != "ADV" and tree.words[word] != "en":
                return word
            if relation in ("iobj", "obl:arg") and tree.pos[word] in NOMINAL:
                may_be_dative = tree.words[word] not in self.grammar.oblique_pronouns
                preposition = self.phrases.preposition(word)
                if preposition == self.grammar.dative or (may_be_dative and not preposition):
                    return word
        return None

    def shares_subject(self, verb: int) -> bool:
        """In *cela permet de partir* and *il faut partir*, nothing says who leaves."""
        tree = self.tree
        impersonal = tree.child(verb, "expl:subj") is not None
        return not impersonal and tree.lemma(verb) not in self.grammar.object_control

    def _read(self, verb: int, word: int, distance_cues: int) -> Argument | None:
        """What one dependant of the verb could fill, if anything."""
        tree, phrases = self.tree, self.phrases
        relation = tree.relations[word]
        if relation in ("obl:agent", "obj:agent", "iobj:agent"):
            return phrases.argument("subj", word)
        if relation == "expl:fixed":
            return Argument("clitic", "clitic", filler=tree.words[word], cues=Cue.FIXED)
        if tree.pos[word] == "PRON" and self._is_reflexive(word):
            return self._reflexive(verb, word)
        if relation == "compound:prt":
            form = tree.words[word]
            return Argument(f"prt:{form}", "adverb", filler=form) if form.isalpha() else None
        if relation in ("obj", "obj:lvc") or self._is_displaced_subject(verb, word):
            return self._object(word)
        if relation in _OBLIQUES or relation.startswith("obl:"):
            return self._oblique(verb, word, distance_cues | self._position(verb, word))
        if relation in _CLAUSES:
            return self._clause(verb, word, self._position(verb, word))
        return None

    def _is_reflexive(self, word: int) -> bool:
        tree = self.tree
        if tree.relations[word] in ("expl:pv", "expl:pass", "expl:impers"):
            return True
        return (
            self.grammar.clitics
            and tree.has(word, "Reflex=Yes")
            and tree.relations[word] in ("obj", "iobj", "expl", "obl:arg")
            and not tree.children[word]
            and tree.words[word] not in self.grammar.person_pronouns
        )

    def _reflexive(self, verb: int, pronoun: int) -> Argument:
        tree = self.tree
        token = tree.tokens[pronoun]
        is_mutual = any(
            tree.words[child] in self.grammar.reciprocals for child in tree.children[verb]
        )
        cues = Cue.RECIPROCAL if is_mutual else 0
        if tree.lemma(verb) in self.grammar.mutual_dative_verbs:
            cues |= Cue.DATIVE
        return Argument(
            "refl",
            "reflexive",
            start=token.start,
            end=token.end,
            marker=self.dative,
            cues=cues,
        )

    def _is_displaced_subject(self, verb: int, word: int) -> bool:
        """*Il reste deux jours*, *there is a problem*: the noun stands where an object would."""
        tree = self.tree
        return tree.relations[word] in SUBJECTS and tree.child(verb, "expl:subj") is not None

    def _position(self, verb: int, word: int) -> int:
        """The cues that a phrase gets from the parser's label and from where it stands."""
        tree = self.tree
        cues = _CUES_OF_RELATIONS.get(tree.relations[word], 0)
        if word > verb:
            first = tree.left_edge(word)
            # In *je propose, monsieur, de partir*, the commas belong to what lies between them.
            follows_aside = tree.words[verb + 1] == "," and tree.words[verb:first].count(",") == 2
            is_detached = tree.words[first - 1] in (",", "(", "-") and not follows_aside
        elif tree.pos[word] == "PRON" and not tree.children[word]:
            is_detached = False
        else:
            # Only a relative clause or a question puts an argument before its verb.
            is_question = tree.words[tree.size - 1] == "?"
            is_detached = not is_question and not self.phrases.is_relative(word)
        return cues | Cue.DETACHED if is_detached else cues

    def _object(self, word: int) -> Argument | None:
        tree = self.tree
        if tree.pos[word] == "VERB" and tree.has(word, "VerbForm=Inf"):
            return self._infinitive(tree.heads[word], word, Cue.LABELLED)
        if tree.pos[word] == "PUNCT":
            return None
        if word in tree.ambiguous:
            return self._ambiguous(word, Cue.DIRECT)
        return self._nominal("obj", word, cues=0)

    def _ambiguous(self, word: int, cues: int) -> Argument:
        return self._nominal(f"obl:{self.tree.ambiguous[word]}", word, cues | Cue.AMBIGUOUS)

    def _nominal(self, slot: str, word: int, cues: int, preposition: str = "") -> Argument:
        """A noun phrase or a pronoun. A personal pronoun is kept as the marker of its slot."""
        argument = self.phrases.argument(slot, word, cues)
        tree = self.tree
        if tree.pos[word] != "PRON":
            return argument
        form = tree.words[word]
        if self.phrases.is_relative(word):
            return argument._replace(cues=argument.cues | Cue.BORROWED, wording="")
        if preposition:
            if argument.supersense == "person":
                return argument._replace(marker=intern(f"{preposition} {form}"))
            return argument
        if self.grammar.clitics and argument.realisation == "pronoun":
            is_clitic = slot != "obj" or word < tree.heads[word] or tree.tokens[word].form[0] == "-"
            if is_clitic:
                return argument._replace(realisation="clitic", marker=intern(form))
        return argument

    def _oblique(self, verb: int, word: int, cues: int) -> Argument | None:
        tree, grammar = self.tree, self.grammar
        if tree.pos[word] == "VERB":
            return self._clause(verb, word, cues)
        if word in tree.ambiguous:
            return self._ambiguous(word, cues)
        written = self.phrases.preposition(word)
        if written in grammar.predicative_markers:
            return self.phrases.argument("attr", word, cues, marker=written)
        preposition = written or grammar.oblique_pronouns.get(tree.words[word], "")
        if not preposition and tree.relations[word] == "iobj":
            if grammar.double_objects:
                return self._nominal("iobj", word, cues=0)
            if tree.pos[word] == "PRON":
                preposition = grammar.dative
        preposition = preposition or self.phrases.oblique_case(word)
        if not preposition:
            return self.phrases.argument(_ADJUNCT, word) if tree.pos[word] == "NOUN" else None
        if not self._may_be_governed(preposition):
            return self.phrases.argument(_ADJUNCT, word)
        return self._nominal(f"obl:{preposition}", word, cues, written)

    def _may_be_governed(self, preposition: str) -> bool:
        governed = self.grammar.governed
        return preposition != "?" if governed is None else preposition in governed

    def _clause(self, verb: int, word: int, cues: int) -> Argument | None:
        """What the parser took for a clause: a predicative, an infinitive or a finite clause."""
        tree = self.tree
        relation = tree.relations[word]
        auxiliary = tree.child(word, "aux", "aux:tense", "aux:pass", "aux:caus", "cop")
        first = word if auxiliary is None else auxiliary
        is_verbal = tree.pos[first] in VERBAL
        if not is_verbal and relation == "xcomp":
            return self._predicative(word, cues)

        is_subject = relation.startswith("csubj") and word < verb
        has_subject = tree.child(word, *SUBJECTS, "expl:subj") is not None
        if is_verbal and not has_subject and not tree.has(first, "VerbForm=Fin"):
            if is_subject:
                return None
            if tree.has(first, "Tense=Past"):
                return self.phrases.argument("attr", word, cues) if relation == "xcomp" else None
            return self._infinitive(verb, word, cues)

        oblique = self._prepositional_clause(word, cues)
        if oblique is not None:
            return oblique
        if is_subject or relation in ("advcl", "acl"):
            return None
        return self._finite_clause(verb, word, cues)

    def _predicative(self, word: int, cues: int) -> Argument | None:
        """*Il semble las*, *il passe pour fou*. After other prepositions, it is an oblique."""
        marker = self.phrases.preposition(word, ("case", "mark"))
        if not marker or marker in self.grammar.predicative_markers:
            return self.phrases.argument("attr", word, cues, marker)
        if self._may_be_governed(marker):
            return self._nominal(f"obl:{marker}", word, cues)
        return None

    def _prepositional_clause(self, word: int, cues: int) -> Argument | None:
        """*It depends on how you ask.*"""
        tree = self.tree
        first = tree.left_edge(word)
        if tree.words[first + 1] not in self.grammar.question_words or tree.pos[first] != "ADP":
            return None
        if tree.heads[first] != word or not self._may_be_governed(tree.words[first]):
            return None
        token = tree.tokens[word]
        return Argument(
            f"obl:{tree.words[first]}",
            "question",
            start=token.start,
            end=token.end,
            cues=cues | Cue.LABELLED,
        )

    def _infinitive(self, verb: int, word: int, cues: int) -> Argument | None:
        tree = self.tree
        token = tree.tokens[word]
        is_gerund = "VerbForm=Ger" in token.feats or "Tense=Pres|VerbForm=Part" in token.feats
        if is_gerund and not self.grammar.gerund_complements:
            return None
        # In *d'être en retard*, only the first of the two prepositions is the infinitive's.
        marker = self.phrases.preposition(word, ("mark",)) or self.phrases.preposition(word)
        if marker and not self._may_be_governed(marker):
            return None
        if not marker and not cues & Cue.LABELLED:
            return None
        copula = tree.child(word, "cop")
        return Argument(
            slot=intern(f"xcomp:{marker}") if marker else "xcomp",
            realisation="gerund" if is_gerund else "infinitive",
            filler=intern(tree.lemma(word if copula is None else copula)),
            start=token.start,
            end=token.end,
            marker=self._controlling_slot(verb),
            cues=cues,
        )

    def _controlling_slot(self, verb: int) -> str:
        """The slot of the verb that is the subject of its infinitive."""
        controller = self.controller(verb)
        if controller is None:
            return "subj" if self.shares_subject(verb) else "unspoken"
        return "obj" if self.tree.relations[controller] == "obj" else self.dative

    def _finite_clause(self, verb: int, word: int, cues: int) -> Argument | None:
        tree, grammar = self.tree, self.grammar
        first = tree.left_edge(word)
        marker = self.phrases.preposition(word, ("mark",)).replace("_", " ").replace("qu'", "que")
        realisation: Realisation = "clause"
        if tree.words[first] in grammar.question_words:
            realisation = "question"
            marker = ""
        elif not marker and (word < verb or not _QUOTES.isdisjoint(tree.words[verb:first])):
            realisation = "quotation"
        elif grammar.complementiser and not marker.endswith(grammar.complementiser):
            if marker or not grammar.optional_complementiser:
                return None
        else:
            mood = self.phrases.language.mood(tree, word)
            if mood in _MOODS:
                cues |= _MOODS[mood]
        token = tree.tokens[word]
        return Argument(
            "ccomp",
            realisation,
            start=token.start,
            end=token.end,
            marker=intern(marker),
            cues=cues & ~Cue.DETACHED,
        )

    def _under(self, noun: int, lemma: str, owner: Argument) -> list[Argument]:
        """Parsers give a noun what belongs to the verb, or to an idiom: *tenir compte de*."""
        tree = self.tree
        is_object = owner.slot == "obj" or bool(owner.cues & Cue.DIRECT)
        may_be_idiom = bool(is_object and owner.wording) and (
            bool(owner.cues & Cue.BARE) or lemma in self.grammar.light_verbs
        )
        is_counting = tree.lemma(noun) in self.grammar.quantifiers or tree.pos[noun] != "NOUN"
        found = []
        for word in _hanging_from(tree, noun):
            is_deep = not is_object or tree.heads[word] != noun
            cues = Cue.NOMINAL | (self._position(noun, word) & Cue.DETACHED)
            if is_deep:
                if not self.grammar.genitive:
                    continue  # Nothing would tell the nouns' own complements.
                cues |= Cue.DEEP
            argument = None
            if tree.relations[word] in _OBLIQUES:
                argument = self._oblique(noun, word, cues)
            elif tree.has(word, "VerbForm=Inf"):
                argument = self._infinitive(tree.heads[noun], word, cues)
            elif may_be_idiom and not is_deep and tree.child(word, "mark") is not None:
                argument = self._finite_clause(noun, word, cues)
            if argument is None or argument.cues & Cue.DETACHED:
                continue
            _, _, preposition = argument.slot.partition(":")
            if argument.slot != "ccomp" and preposition not in self.grammar.genitive:
                found.append(argument)
            elif not is_deep and not is_counting:
                found.append(argument._replace(cues=argument.cues | Cue.GENITIVE))
        return found

    def _one_object(self, lemma: str, found: list[Argument]) -> list[Argument]:
        """A second object is a predicative (*ils l'ont élue présidente*) or a parser's mistake."""
        if lemma in self.grammar.copulas:
            return [
                argument._replace(slot="attr") if argument.slot == "obj" else argument
                for argument in found
            ]
        objects = [argument for argument in found if argument.slot == "obj"]
        if not objects and self.grammar.double_objects:
            return [_made_direct(argument) for argument in found]
        for extra in objects[1:]:
            found.remove(extra)
            if extra.cues & Cue.BARE or extra.realisation in ("adjective", "name"):
                found.append(extra._replace(slot="attr", cues=extra.cues | Cue.LABELLED))
        return found


def _hanging_from(tree: Tree, noun: int) -> list[int]:
    """The phrases and clauses that follow a noun and depend on it, or on one of those phrases."""
    found, heads = [], [noun]
    while heads:
        head = heads.pop()
        for word in tree.children[head]:
            if word > head and tree.relations[word] in ("acl", "ccomp", "xcomp"):
                found.append(word)
            elif word > head and tree.relations[word] in _OBLIQUES:
                found.append(word)
                heads.append(word)
    return sorted(found)


def _made_direct(argument: Argument) -> Argument:
    """An object is indirect only beside another: in *tell her* and *tell her that* it is direct."""
    if argument.slot == "iobj":
        return argument._replace(slot="obj")
    if argument.marker == "iobj":
        return argument._replace(marker="obj")
    return argument

-- What the public views mean. docs/reference/views.md's reference is written from these: lexbuild db reference

COMMENT ON FUNCTION lexicon.search_key IS
    'A word without case, accents or ligatures. Compare by it to search; order by it to sort.';
COMMENT ON FUNCTION lexicon.current_sense IS
    'The id itself, or that of the sense that it was merged into. If NULL, sense_registry says why.';

DO $$
DECLARE
    -- Under "*", what a column means in every view that does not say otherwise.
    meanings CONSTANT jsonb := $json$ {
    "*": {
        "lemma": "The headword, as a dictionary spells it.",
        "pos": "VERB or NOUN.",
        "sense_id": "The sense's permanent id.",
        "frequency": "Occurrences of the lemma in the corpus.",
        "frame": "Slots joined by +, in the active voice: subj+obj+obl:à.",
        "frame_rank": "The frame's place in its sense. With sense_id, it identifies the frame.",
        "idiom": "The expression that the frame belongs to; NULL for the plain verb.",
        "slot": "The slot's name in the frame: subj, obj, obl:à.",
        "voices": "Occurrences in each voice.",
        "auxiliary": "The auxiliary of compound tenses.",
        "mood": "Of the that-clause: indicative, subjunctive or both.",
        "occurrence_id": "The occurrence's permanent id: its sentence's hash, and its span.",
        "sentence": "The text of the example.",
        "corpus": "The corpus that the sentence comes from; written, for an editor's own.",
        "document": "The document that the sentence comes from, or the editor who wrote it.",
        "label": "A short name for the sense: an editor's, or near-synonyms and typical fillers.",
        "note": "An editor's note.",
        "assignee": "The editor in charge of the entry.",
        "version": "The id of the last decision on the entry, or 0. It detects conflicts.",
        "language": "The ISO 639 code.",
        "build_id": "The build's number."
    },
    "entry": {
        "": "The verbs and nouns of the lexicon.",
        "documents": "Documents that have the lemma.",
        "search_key": "search_key(lemma), indexed.",
        "status": "How far editing has got: new, editing or done."
    },
    "hidden_entry": {"": "The entries that editors have hidden from every other view."},
    "noun_signature": {
        "": "How far each noun belongs to each coarse class, from 0 to 1. Scores are independent.",
        "ani": "Animate entities.",
        "nat": "Natural objects.",
        "man": "Manufactured objects.",
        "inf": "Informational objects.",
        "dyn": "Dynamic situations: acts and events.",
        "sta": "Stative situations: attributes, states and feelings.",
        "outside": "None of the six: time, quantity, institution and the like.",
        "sample_size": "Occurrences that the scores rest on.",
        "curated": "Whether an editor has set the scores."
    },
    "noun_supersense": {
        "": "Each noun's score for each class of each inventory.",
        "inventory": "six, fine or custom.",
        "supersense": "The class.",
        "score": "From 0 to 1."
    },
    "noun_example": {
        "": "The clearest occurrences of each of a noun's classes.",
        "supersense": "The class that the example shows.",
        "rank": "Its place among the noun's examples."
    },
    "noun_polysemy": {
        "": "Pairs of classes that one noun has.",
        "first": "The commoner class.",
        "second": "The rarer class.",
        "kind": "facets, which hold of the same occurrences, or senses, which exclude each other.",
        "share": "The part of the noun's occurrences that are strong in the second class.",
        "together": "Of those, the part that are strong in the first class too."
    },
    "verb_sense": {
        "": "The senses of verbs. Rejected ones come last, and have no frames.",
        "rank": "Its place in the entry: an editor's order, or else by share.",
        "gloss": "An editor's definition.",
        "status": "induced or added (by an editor), until it is approved or rejected.",
        "share": "Its part of the verb's random sample.",
        "sample_size": "Occurrences in the verb's random sample.",
        "confidence": "The estimated chance that an editor keeps it; 1 if an editor added it.",
        "form": "The headword as the sense uses it: se souvenir.",
        "reflexive": "Its kind of se: pronominal, reflexive, reciprocal, dative or middle.",
        "registers": "An editor's register labels.",
        "domains": "An editor's domain labels.",
        "outside_id": "Its id in the dictionary that it was imported from.",
        "gloss_source": "The dictionary that its gloss was taken from, and its licence.",
        "flag": "no evidence, or conflict if a build regroups its occurrences, or adds to a rejected one.",
        "version": "The id of the last decision on the sense, or 0. It detects conflicts.",
        "number": "As a dictionary prints it: 1, 1a, 1b, 2; ◆ for an idiom.",
        "parent_id": "The sense that it is a sub-sense of; NULL for a main sense.",
        "translations": "A list for each language. The view translation has them as rows.",
        "fields": "The project's own fields, by name. Read one with: fields ->> 'NAME'.",
        "idiom_kind": "NULL for a plain sense. For an idiom: idiom, light verb or fixed clitic.",
        "idiom_frequency": "An idiom's occurrences in the whole corpus."
    },
    "translation": {
        "": "The translations that editors have given to senses.",
        "language": "The code of the language that it is in: en, pt-br.",
        "translation": "The word or phrase.",
        "rank": "Its place among the sense's translations into that language."
    },
    "cross_reference": {
        "": "The references that editors have made from one sense to another.",
        "kind": "synonym, antonym or see also.",
        "target_id": "The sense referred to, or the one that it has since been merged into.",
        "target_lemma": "That sense's verb.",
        "target_form": "The headword as that sense uses it.",
        "target_number": "That sense's number in its entry."
    },
    "noun_gloss": {
        "": "The definitions that editors have written for the senses of nouns.",
        "supersense": "The class that stands for the sense.",
        "gloss": "An editor's definition."
    },
    "similar_sense": {
        "": "The nearest senses of other verbs.",
        "similar_id": "The other sense.",
        "similar_lemma": "The other verb.",
        "similarity": "The cosine of their mean contexts."
    },
    "verb_frame": {
        "": "The frames that a verb's senses list, counted over the whole corpus.",
        "frequency": "Occurrences with the frame.",
        "share": "Its part of the occurrences that have an accepted frame."
    },
    "idiom": {
        "": "The idioms of verbs: those that the build found, and those that editors added.",
        "idiom": "Its form, as a dictionary cites it.",
        "kind": "idiom, light verb or fixed clitic.",
        "frequency": "Its occurrences in the corpus. With no sense_id, only those in idiom_frame.",
        "status": "induced or added (by an editor), until it is approved or rejected.",
        "sense_id": "Its id in verb_sense; NULL until an editor works on it.",
        "gloss": "An editor's definition."
    },
    "idiom_frame": {
        "": "The frames of a verb's expressions, counted over the whole corpus.",
        "idiom": "The expression.",
        "kind": "idiom, light verb or fixed clitic.",
        "frequency": "Occurrences of the expression with the frame.",
        "share": "Its part of the expression's occurrences that have an accepted frame."
    },
    "rejected_frame": {
        "": "Frames that were seen, but are not taken for valency.",
        "frequency": "Occurrences with the frame.",
        "share": "Its part of the occurrences that have a frame.",
        "reason": "Why it was rejected; editor, if one did so."
    },
    "sense_frame": {
        "": "The frames of each sense.",
        "share": "Its part of the sense.",
        "frequency": "Sampled occurrences of the sense with the frame.",
        "pattern": "The frame with its types: [person] donne [artifact] à [person]."
    },
    "corrected_frame": {
        "": "The frames of senses in which an editor has set a fact.",
        "corrected": "Which: pattern, auxiliary, mood, voices."
    },
    "alternation": {
        "": "The pairs of a verb's frames that editors have linked. Each pair has a row from either side.",
        "kind": "Such as causative: casser qqch, qqch casse.",
        "other_sense_id": "The sense of the other frame, which may be the same.",
        "other_frame": "The other frame.",
        "other_idiom": "The expression that the other frame belongs to."
    },
    "slot": {
        "": "The slots of each frame of each sense.",
        "position": "Its place in the frame.",
        "function": "Of an oblique: dative, locative, source, measure, manner or other.",
        "pronominalisation": "The pronoun that stands for it: lui, y, en, à lui.",
        "realisations": "Occurrences by form: noun, infinitive, que, question, quotation.",
        "control": "Of an infinitive: the slot that supplies its subject.",
        "optional": "Whether the sense also has the frame without this slot, or an editor says that it can.",
        "prepositions": "Occurrences by preposition.",
        "role": "The semantic role that an editor gave it: agent, theme, recipient.",
        "corrected": "The facts that an editor has set, by column; supersenses, for its types."
    },
    "slot_type": {
        "": "The supersenses of what fills each slot.",
        "supersense": "A class of the fine inventory.",
        "share": "Its part of the slot's fillers. An editor's types have equal parts."
    },
    "slot_filler": {
        "": "The words that fill each slot.",
        "filler": "The lemma of the head word.",
        "frequency": "Encoded occurrences with this filler.",
        "log_dice": "The strength of the association, 14 at most."
    },
    "example": {
        "": "The examples of each sense, under its frames. frame is NULL for those under none.",
        "rank": "Its place in the frame, pinned ones first.",
        "frame_rank": "The frame's place in its sense, or 0.",
        "pinned": "Whether an editor chose it.",
        "keyword_start": "Characters before the verb.",
        "keyword_end": "Characters up to the end of the verb.",
        "arguments": "A list of each spoken argument's slot, and its start and end in the sentence."
    },
    "argument": {
        "": "What fills each slot of each line of a verb, in the whole corpus. An unspoken argument has a row only if its supersense is known, as an imperative's subject's is. Filter by lemma, which is indexed.",
        "occurrence_id": "The verb's line in the view concordance.",
        "lemma": "The verb.",
        "sense_id": "The line's sense; NULL outside the sample until lexbuild sense assign.",
        "filler": "The head word: a lemma, or a name, pronoun or adjective as it is written.",
        "supersense": "The filler's fine supersense, if it is known.",
        "span_start": "How many characters of the sentence come before the filler; NULL if it is unspoken, or if an editor typed it.",
        "span_end": "How many characters come up to its end.",
        "realisation": "noun, name, pronoun, clitic, infinitive, clause and so on.",
        "listed": "Whether entries and sketches list it as a filler. They list no pronoun or clause.",
        "voice": "The line's: active, passive, causative or middle."
    },
    "concordance": {
        "": "Every occurrence of every entry, in the published build's text. Filter by lemma, which is indexed.",
        "sense_id": "NULL for a noun, and outside the sample until lexbuild sense assign.",
        "left_context": "The sentence before the word.",
        "keyword": "The word.",
        "right_context": "The sentence after the word.",
        "sampled": "Whether it is in the verb's random sample, which shares are counted in.",
        "margin": "How much nearer it is to its induced sense than to the next. Low on a boundary.",
        "placed": "Whether an editor put it in its sense. If not, its sense is a guess."
    },
    "corpus": {
        "": "The corpora that are loaded now.",
        "name": "The corpus's name.",
        "files": "Files loaded.",
        "sentences": "Sentences, repeated ones included.",
        "words": "Words, as spaces separate them.",
        "added_at": "When it was first loaded.",
        "quotable": "Whether exports may quote its sentences."
    },
    "build": {
        "": "Every build that was started.",
        "status": "running, failed, held, published or superseded.",
        "started_at": "When it began.",
        "finished_at": "When it ended.",
        "encoder": "The encoder, with its revision, layers and precision.",
        "settings": "Every setting that it ran with.",
        "corpora": "The corpora that it read.",
        "error": "Why it failed, or was held back.",
        "published_at": "When it was last published.",
        "kept": "Whether it can still be compared, and published again.",
        "stage": "What it is doing, while it runs.",
        "progress": "How much of that stage is done, from 0 to 1."
    },
    "release": {
        "": "The frozen states of the lexicon. SET lexbuild.release = 'name' to read one.",
        "name": "The release's name.",
        "build_id": "The build that it was made from.",
        "last_decision_id": "The last decision that it includes.",
        "author": "Who made it.",
        "released_at": "When it was made."
    },
    "history": {
        "": "Every decision ever made, undone ones included.",
        "decision_id": "Its number, in order of time.",
        "batch_id": "The first of the decisions that were recorded together.",
        "kind": "What kind of change it is: EditSense, MergeSenses, Undo.",
        "change": "The change's fields.",
        "author": "Who made it.",
        "reason": "Why, in the author's words.",
        "decided_at": "When it was made.",
        "undoes": "Of an Undo: the decision that it takes back.",
        "undone": "Whether it has been taken back."
    },
    "sense_lineage": {
        "": "The splits and merges of senses, by builds and by editors.",
        "sense_id": "The sense that was split, or merged away.",
        "successor_id": "The sense that was split off, or merged into.",
        "kind": "split or merge.",
        "build_id": "The build that did it, if one did.",
        "decision_id": "The decision that did it, if one did."
    },
    "sense_registry": {
        "": "Every sense id that was ever published, and what has become of it.",
        "current_sense_id": "The sense that stands for it, as current_sense gives it.",
        "state": "present, merged, verb absent, verb hidden, or absent from its verb's entry."
    },
    "dictionary": {
        "": "The outside dictionaries that are kept for reference.",
        "name": "What it is called in commands and links.",
        "title": "What its glosses are credited to.",
        "licence": "Its terms, as its file or the person who added it gave them.",
        "format": "The kind of file that it was read from.",
        "verbs": "How many verbs it has.",
        "senses": "How many senses they have.",
        "added_at": "When it was added."
    },
    "dictionary_sense": {
        "": "The senses of verbs in the outside dictionaries.",
        "dictionary": "The dictionary's name.",
        "outside_id": "The sense's id in it.",
        "headword": "The verb, or an expression that begins with it.",
        "pronominal": "Whether the dictionary gives it with a reflexive pronoun.",
        "gloss": "The dictionary's definition, or else its translations.",
        "examples": "The dictionary's examples.",
        "frames": "With optional slots in brackets, and / between alternatives."
    },
    "sense_link": {
        "": "The dictionary senses that each sense is, or may be. A sense that none fits has no row.",
        "dictionary": "The dictionary's name.",
        "outside_id": "The id of its sense.",
        "gloss": "The dictionary's gloss.",
        "rank": "From 1 for the sense's best link to that dictionary.",
        "score": "How likely the link is, from 0 to 1.",
        "confirmed": "Whether an editor has confirmed it. The sense then has no proposed link there."
    },
    "review_queue": {
        "": "The senses that need an editor, once for each reason.",
        "reason": "conflict, no evidence, new, unstable or boundary.",
        "priority": "The higher, the sooner. It grows with the sense's frequency.",
        "status": "The entry's: new, editing or done."
    }
    } $json$;
    target record;
BEGIN
    FOR target IN SELECT key, value ->> '' AS meaning FROM jsonb_each(meanings - '*') LOOP
        EXECUTE format('COMMENT ON VIEW lexicon.%I IS %L', target.key, target.meaning);
    END LOOP;
    FOR target IN
        SELECT table_name::text AS view, column_name::text AS name FROM information_schema.columns
        WHERE table_schema = 'lexicon' AND meanings ? table_name
    LOOP
        EXECUTE format(
            'COMMENT ON COLUMN lexicon.%I.%I IS %L', target.view, target.name,
            coalesce(meanings -> target.view ->> target.name, meanings -> '*' ->> target.name));
    END LOOP;
END
$$;

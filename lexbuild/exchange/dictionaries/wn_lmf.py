"""Wordnets in WN-LMF, which the library `wn` reads."""

import re
import shutil
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from lexbuild.errors import LexbuildError
from lexbuild.exchange.dictionaries.source import (
    OUR_FRAME,
    DictionaryFile,
    DictionaryFormat,
    Row,
    WrittenSense,
    is_xml_with,
)
from lexbuild.model.outside_frames import ANY_OBLIQUE, Position, outside_frame

_PRINCETON_FRAME = re.compile(r"(Somebody|Something|It)\b.*?----(?:s|ing) ?(.*)")
_PRINCETON_COMPLEMENT = re.compile(
    r"(?P<clause>that CLAUSE|whether INFINITIVE)"
    r"|(?:(?P<marker>to|into) )?(?P<verb>INFINITIVE|VERB-ing|V-ing)"
    r"|(?:(?P<preposition>to|from|with|of|on) )?(?P<noun>somebody|something)"
    r"|(?P<predicative>Adjective)|(?P<phrase>PP)"
)


def read(file: DictionaryFile) -> Iterator[Row]:
    for lexicon in _load(file):
        if not file.language.is_named_by(lexicon["language"]):
            continue
        file.title = file.title or lexicon["label"]
        file.licence = file.licence or lexicon["license"]
        synsets = {synset["id"]: synset for synset in lexicon.get("synsets", [])}
        frames = {frame["id"]: frame for frame in lexicon.get("frames", []) if "id" in frame}
        for entry in lexicon.get("entries", []):
            if entry.get("lemma", {}).get("partOfSpeech") == "v":
                for sense in entry.get("senses", []):
                    synset = synsets.get(sense.get("synset"), {})
                    yield _sense(entry, sense, synset, _frames(entry, sense, frames))


def _load(file: DictionaryFile) -> list[Any]:
    """`wn` takes only the name of a plain file, and reads it whole."""
    from wn import lmf

    with TemporaryDirectory() as folder:
        plain = Path(folder) / "wordnet.xml"
        with file.opened() as stream, plain.open("wb") as copy:
            copy.write(stream.read(3).removeprefix(b"\xef\xbb\xbf"))
            shutil.copyfileobj(stream, copy)
        file.progress.say("Loading the wordnet.")
        try:
            return lmf.load(plain, progress_handler=None)["lexicons"]
        # It tells of a missing attribute by an assertion.
        except (lmf.LMFError, AssertionError, KeyError, ValueError) as error:
            cause = error.__cause__ or str(error) or "a required attribute is missing"
            raise LexbuildError(f"{file.path} is not valid WN-LMF: {cause}.") from None


def _sense(entry: Any, sense: Any, synset: Any, frames: list[str]) -> WrittenSense:
    definitions = synset.get("definitions", [])
    definition = definitions[0] if definitions else {}
    gloss = definition.get("text")
    label = (sense.get("meta") or {}).get("title")
    if gloss and label and gloss.endswith(f": {label}"):
        gloss = None  # Our own export defines by its label a sense that has no gloss.
    examples = [*sense.get("examples", []), *synset.get("examples", [])]
    return WrittenSense(
        place=f"sense {sense['id']}",
        headword=entry["lemma"]["writtenForm"],
        id=sense["id"],
        gloss=gloss,
        examples=[example["text"].strip('"') for example in examples],
        frames=frames,
        credit=(definition.get("meta") or {}).get("source"),
    )


def _frames(entry: Any, sense: Any, shared: dict[str, Any]) -> list[str]:
    """Since version 1.1 a sense names its frames. Before, an entry's frames named their senses."""
    frames = [shared[name] for name in sense.get("subcat") or [] if name in shared]
    for frame in entry.get("frames", []):
        if not frame.get("senses") or sense["id"] in frame["senses"]:
            frames.append(frame)
    converted = (_convert(frame["subcategorizationFrame"]) for frame in frames)
    return [frame for frame in converted if frame]


def _convert(written: str) -> str | None:
    """From our notation or Princeton's, as in *Somebody ----s something to somebody*."""
    if OUR_FRAME.fullmatch(written):
        return written
    frame = _PRINCETON_FRAME.fullmatch(written)
    if frame is None:
        return None
    slots = ["expl" if frame[1] == "It" else "subj"]
    for complement in _PRINCETON_COMPLEMENT.finditer(frame[2]):
        slot = _slot(complement)
        slots.append("iobj" if slot == "obj" and "obj" in slots else slot)
    return outside_frame(Position((slot,)) for slot in slots)


def _slot(complement: re.Match[str]) -> str:
    if complement["clause"]:
        return "ccomp"
    if complement["verb"]:
        return f"xcomp:{complement['marker']}" if complement["marker"] else "xcomp"
    if complement["noun"]:
        return f"obl:{complement['preposition']}" if complement["preposition"] else "obj"
    return "attr" if complement["predicative"] else ANY_OBLIQUE


FORMAT = DictionaryFormat(
    "WN-LMF", recognises=lambda beginning: is_xml_with(beginning, "/WN-LMF-"), read=read
)

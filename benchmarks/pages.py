"""Time each page of the workbench on the lexicon in LEXBUILD_HOME, which must have no accounts.

python benchmarks/pages.py [--rebuild] [--readers 20] [--pause 1] [--seconds N] [--repeat 9]

With --rebuild, it then starts a real build from the page Builds, and reads until that is published.
With --seconds alone, the readers read for so long beside no build.
"""

import argparse
import random
import re
import subprocess
import sys
from collections import defaultdict
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from statistics import median
from threading import Event
from time import monotonic, sleep
from urllib.parse import quote

import httpx

from lexbuild import Lexicon

Words = dict[str, str]

_PAGES = {
    "Front page": "/",
    "Suggestions": "/suggest?q={start}",
    "Search": "/search?q={start}",
    "Browse": "/browse?order=alphabet&page=20",
    "Browse by slot type": "/browse?slot=obj&slot_type=person",
    "Browse by supersense": "/browse?supersense=ANI",
    "Verb": "/verb/{verb}",
    "Verb: map": "/map/{verb}",
    "Verb: spread": "/spread/verb/{verb}",
    "Concordance": "/concordance/verb/{verb}",
    "Concordance of a sense": "/concordance/verb/{verb}?sense={sense}",
    "Concordance by left context": "/concordance/verb/{verb}?order=left",
    "Concordance by structure": "/concordance/verb/{verb}?where=subj=[person];no obj",
    "Word sketch of a verb": "/sketch/verb/{verb}",
    "Word sketch of a sense": "/sketch/verb/{verb}?sense={sense}",
    "Word sketches side by side": "/sketch/verb/{verb}?other={verb}",
    "Word sketch of a noun": "/sketch/noun/{noun}",
    "Nearest contexts": "/similar?q={line}",
    "Form for a sense": "/decide/sense?lemma={verb}&sense={sense}",
    "Noun": "/noun/{noun}",
    "Noun: similar nouns": "/similar-nouns/{noun}",
    "Noun: spread": "/spread/noun/{noun}",
    "Review queue": "/review",
    "History": "/history",
    "SQL console": "/sql",
    "Builds": "/builds",
    "Differences": "/builds/differences?old={build}",
    "Download": "/download",
    "API: an entry": "/api/entries/{verb}",
}
_POSTED = {
    "SQL: a query": ("/sql", "sql", "SELECT * FROM verb_sense WHERE sense_id = {sense}"),
    # Altered, or its vectors would come from the cache.
    "Try a sentence": ("/try", "text", "- {sentence}"),
}
_WORDS = """
    WITH ranked AS (
        SELECT lemma, pos, row_number() OVER (PARTITION BY pos ORDER BY frequency DESC, lemma) place
        FROM entry)
    SELECT DISTINCT ON (place) verb.lemma AS verb, noun.lemma AS noun, left(verb.lemma, 3) AS start,
           sense_id AS sense, occurrence_id AS line, sentence,
           (SELECT min(build_id) FROM build WHERE kept) AS build
    FROM ranked verb JOIN ranked noun USING (place) JOIN example ON example.lemma = verb.lemma
    WHERE (verb.pos, noun.pos) = ('VERB', 'NOUN') AND place <= 400 ORDER BY place, sense_id"""


@contextmanager
def workbench(lexicon: Lexicon) -> Iterator[str]:
    command = [sys.executable, "-m", "lexbuild", "serve", "--port", "0"]
    options = {"env": lexicon.home.environment, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen(command, **options) as server:
        try:
            address = re.search(r"http\S+/~\S+", server.stdout.readline())
            if address is None:
                sys.exit("The workbench did not start, or it has accounts.")
            yield address[0]
        finally:
            server.terminate()


def connect(address: str) -> httpx.Client:
    return httpx.Client(base_url=address, timeout=120, follow_redirects=True, trust_env=False)


def visit(client: httpx.Client, name: str, words: Words) -> float:
    """In milliseconds. Raises httpx.HTTPError unless the page is served."""
    started = monotonic()
    if name in _POSTED:
        path, field, value = _POSTED[name]
        response = client.post(path, data={field: value.format(**words)})
    else:
        quoted = {key: quote(str(word), safe="") for key, word in words.items()}
        response = client.get(_PAGES[name].format(**quoted))
    response.raise_for_status()
    return 1000 * (monotonic() - started)


def alone(address: str, words: list[Words], repeat: int) -> dict[str, list[float]]:
    """For each page, its median over different words, then its median for the commonest word."""
    spread = words[:: max(1, len(words) // repeat)][-repeat:]
    with connect(address) as client:
        for name in (*_PAGES, *_POSTED):
            visit(client, name, words[0])  # Loads what the server keeps in memory.
        return {
            name: [median(visit(client, name, w) for w in some) for some in (spread, words[:1] * 3)]
            for name in (*_PAGES, *_POSTED)
        }


def together(
    address: str, words: list[Words], readers: int, pause: float, meanwhile: Callable[[], None]
) -> tuple[dict[str, list[float]], list[str]]:
    """Each reader opens any page on any word, and pauses for `pause` seconds on average."""
    times, errors, over = defaultdict(list), [], Event()

    def read(seed: int) -> None:
        chance = random.Random(seed)
        with connect(address) as client:
            while not over.wait(chance.uniform(0, 2 * pause)):
                # A build drops the one before last, so no pair of builds lasts through it.
                name = chance.choice([n for n in (*_PAGES, *_POSTED) if n != "Differences"])
                try:
                    times[name].append(visit(client, name, chance.choice(words)))
                except httpx.HTTPError as error:
                    errors.append(f"{name}: {error!r}")

    with ThreadPoolExecutor(readers) as pool:
        reading = pool.map(read, range(readers))
        try:
            meanwhile()
        finally:
            over.set()
        list(reading)
    return times, errors


def rebuild(lexicon: Lexicon, address: str) -> None:
    latest = "SELECT build_id, status, error FROM build ORDER BY build_id DESC LIMIT 1"
    before, started = lexicon.sql(latest), monotonic()
    with connect(address) as client:
        page = client.post("/builds")
        while "data-watch" in page.raise_for_status().text:
            sleep(2)
            page = client.get("/builds")
    after = lexicon.sql(latest)
    if after == before or after[0]["status"] != "published":
        sys.exit(f"The build was not published: {after}. See web/build.log in the home.")
    print(f"The rebuild took {monotonic() - started:,.0f} s.\n")


def percentiles(times: list[float]) -> list[float]:
    return [sorted(times)[int(share * len(times))] for share in (0.5, 0.95)] if times else []


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rebuild", action="store_true")
    parser.add_argument("--readers", type=int, default=20)
    parser.add_argument("--pause", type=float, default=1.0, help="Between a reader's pages.")
    parser.add_argument("--seconds", type=float, default=0, help="Read so long, with no build.")
    parser.add_argument("--repeat", type=int, default=9, help="Words timed for each page.")
    options = parser.parse_args()
    lexicon = Lexicon()
    words = lexicon.sql(_WORDS)
    headings = ["Page", "Alone, ms", f"Alone, *{words[0]['verb']}* or *{words[0]['noun']}*"]
    times, errors = {}, []
    with workbench(lexicon) as address:
        table = alone(address, words, options.repeat)

        def meanwhile() -> None:
            return rebuild(lexicon, address) if options.rebuild else sleep(options.seconds)

        if options.rebuild or options.seconds:
            headings += [f"{options.readers} readers: median", "95th percentile"]
            times, errors = together(address, words, options.readers, options.pause, meanwhile)
    print("|", " | ".join(headings), "|\n" + "|---" * len(headings) + "|")
    for name, figures in table.items():
        cells = [f"{figure:,.0f}" for figure in figures + percentiles(times.get(name, []))]
        print("|", " | ".join([name, *cells, "", ""][: len(headings)]), "|")
    if every := [time for some in times.values() for time in some]:
        middle, high = percentiles(every)
        print(f"\n{len(every):,} pages read: median {middle:,.0f} ms, 95% under {high:,.0f} ms.")
    print(f"{len(errors):,} errors.", *errors[:10], sep="\n")
    sys.exit(bool(errors))


if __name__ == "__main__":
    main()

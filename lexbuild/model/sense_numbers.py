"""The numbers that a dictionary gives to senses and their sub-senses: 1, 1a, 1b, 2."""

from collections import Counter
from collections.abc import Container, Mapping
from string import ascii_lowercase

IDIOM_MARK = "◆"


def number_senses(parents: Mapping[int, int | None], idioms: Container[int] = ()) -> dict[int, str]:
    """`parents` has each sense in order, with the sense that it is under.

    A sense whose parent is not among them is numbered as a main sense. Idioms get a mark.
    """
    numbers = {sense: IDIOM_MARK for sense in parents if sense in idioms}
    plain = [sense for sense in parents if sense not in idioms]
    main_senses = [sense for sense in plain if parents[sense] not in parents]
    numbers |= {sense: str(place) for place, sense in enumerate(main_senses, 1)}
    lettered: Counter[int] = Counter()
    for sense, parent in parents.items():
        if parent is not None and parent in parents:
            numbers[sense] = numbers[parent] + _letters(lettered[parent])
            lettered[parent] += 1
    return numbers


def _letters(index: int) -> str:
    """From a to z, and then aa, bb and so on."""
    rounds, letter = divmod(index, len(ascii_lowercase))
    return ascii_lowercase[letter] * (rounds + 1)

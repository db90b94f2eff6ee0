"""Language packs. A folder named after an ISO 639 code refines the generic pack."""

import re
from functools import cache
from importlib import import_module
from importlib.util import find_spec

from lexbuild.errors import LexbuildError
from lexbuild.languages.generic import Language

__all__ = ["Language", "load_language"]


@cache
def load_language(code: str) -> Language:
    if not re.fullmatch("[a-z]{2,3}", code):
        raise LexbuildError(f"{code!r} is not a language code. Give one such as fr, en or es.")
    module = f"{__name__}.{code}"
    pack: type[Language] = import_module(module).PACK if find_spec(module) else Language
    return pack(code)

"""The private table of the lines that editors' idioms have in a build."""

from sqlalchemy import Text
from sqlalchemy.dialects.postgresql import JSONB

from lexbuild.store.columns import per_build, required, texts

idiom_search = per_build(
    "idiom_search",
    "lemma sought",
    *texts("lemma"),
    required("sought", Text, comment="The idiom's forms, and whether it is rejected"),
    required("lines", JSONB, comment="The analysis of each line found, by occurrence id"),
)

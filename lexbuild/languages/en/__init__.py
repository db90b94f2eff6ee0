"""English."""

from lexbuild.languages.generic import Language


class English(Language):
    parser = "en_core_web_md"
    abbreviations = frozenset("mr mrs ms dr prof st mt gen col lt sen rev no vs cf fig p pp".split())
    common_words = frozenset("the of and to is was that it for with you he she they not be".split())


PACK = English

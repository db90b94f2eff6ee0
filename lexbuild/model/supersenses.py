"""The inventories of supersenses: SLICE's six, FrSemCor's 24, and a user's own."""

OUTSIDE = "outside"
GROUPS = {
    "ANI": ("person", "animal"),
    "NAT": ("body", "plant", "object"),
    "MAN": ("artifact",),
    "INF": ("cognition", "communication", "possession"),
    "DYN": ("act", "event"),
    "STA": ("attribute", "state", "feeling"),
    OUTSIDE: (
        "food",
        "group",
        "institution",
        "part",
        "phenomenon",
        "quantity",
        "relation",
        "substance",
        "time",
        "tops",
    ),
}
"""The fine classes under each of the six, and those that the six do not cover."""
GROUP_MEANINGS = {
    "ANI": "animate",
    "NAT": "natural object",
    "MAN": "made object",
    "INF": "information",
    "DYN": "act or event",
    "STA": "state or attribute",
    OUTSIDE: "none of these",
}
SIX = tuple(group for group in GROUPS if group != OUTSIDE)
GROUP_OF = {fine: group for group, members in GROUPS.items() for fine in members}
FINE = tuple(GROUP_OF)
ANIMATE = ("person", "animal", "institution", "group")
"""The fine classes that can act, and that a dictionary calls *somebody*."""
MISC_KEYS = {"six": "Supersense", "fine": "FineSupersense", "custom": "CustomSupersense"}
"""Each inventory's attribute in the MISC column of CoNLL-U."""

Scores = dict[str, dict[str, float]]
"""A noun's scores, by inventory and then by class."""

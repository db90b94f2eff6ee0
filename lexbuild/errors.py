"""The one exception that users are meant to see."""


class LexbuildError(Exception):
    """Something the user can fix. The message names the cause and any remedy."""

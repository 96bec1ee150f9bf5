"""The one error that a user can cause and mend."""


class CallsiftError(Exception):
    """A user's mistake. The message gives the file, the place and the next step."""

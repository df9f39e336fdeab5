"""The one exception that stands for a mistake the user can put right."""


class VersestoreError(Exception):
    """Bad input or a bad request. The message names the cause; the command line prints it with no traceback."""

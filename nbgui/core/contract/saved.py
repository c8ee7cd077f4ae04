"""The base of every structure that is written to a file. Imports nothing heavy."""

from msgspec import Struct


class Saved(Struct, frozen=True, forbid_unknown_fields=True):
    """A structure in a saved format.

    Each field states the `name` that it is saved under, and each member of a union its `tag`, so that renaming one in
    the code changes no file. Defaults are written out, and an unknown field is refused.
    """

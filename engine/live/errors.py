"""What a store raises."""


class StorageError(Exception):
    """The store could not be opened, read or written. The message says why, and nothing was changed."""

"""The error that users are shown."""


class HeedlabError(Exception):
    """Something that the user can put right. The message names the cause and is shown as it is."""

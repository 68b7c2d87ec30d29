"""The one exception tree. Every message is a single line that names the cause."""


class GleaneryError(Exception):
    """Base of every error that Gleanery raises on purpose."""

    def __init__(self, message: str) -> None:
        super().__init__(" ".join(message.split()))  # a parser may quote several lines of a file


class InputError(GleaneryError):
    """A file or value that cannot be read."""


class SettingsError(GleaneryError):
    """An option, variable, settings file or pattern file that cannot be used."""


class ThesaurusError(GleaneryError):
    """A thesaurus that cannot be used, or lacks what was asked of it."""


class ModelError(GleaneryError):
    """An embedding model that cannot be had or run."""


class SearchError(GleaneryError):
    """A search that failed. It is never reported as an empty result."""

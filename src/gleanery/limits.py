"""Defaults and limits that the library and the command share."""

MIN_CONFIDENCE = 0.85
MAX_LIMIT = 50  # candidates of each relation
MAX_TERM = 1000  # characters
REQUESTS_PER_TERM = 3
MAX_PAGE_BYTES = 32 << 20
MAX_ROWS = 5_000_000  # of a table or a list
MAX_CELLS = 50_000_000  # of a table, with the empty ones
EVALUATION_CASES = 1000
MAX_VERSIONS = 1000  # of one text
MAX_ALIGNED_CHARACTERS = 20_000_000
MIN_RELEVANCE = 0.5  # of a skill in a job offer
DIRECTORY_PAGES = 100  # that are followed from one input
DIRECTORY_HITS = 10
SITE_SECONDS = 30.0
SONG_SECONDS = 30.0

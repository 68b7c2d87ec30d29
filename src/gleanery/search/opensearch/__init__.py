"""The user's own pages on an OpenSearch cluster."""

from gleanery.search.opensearch.index import OpenSearchIndex

__all__ = ["OpenSearchIndex"]

"""The tasks over HTTP: a REST API, reconciliation for OpenRefine, and a web app. It needs the extra `server`."""

from gleanery.server.app import create_app
from gleanery.server.guard import Access
from gleanery.server.workbench import Workbench

__all__ = ["Access", "Workbench", "create_app"]

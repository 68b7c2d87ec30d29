"""Many inputs: worker processes or a cluster, progress, and resuming. Each task describes its own work."""

from gleanery.batch.running import Batch
from gleanery.batch.work import Work

__all__ = ["Batch", "Work"]

"""One text from several versions of it: aligned word by word, and voted on."""

from gleanery.text.consensus.result import Consensus, Dispute, Reading, Version
from gleanery.text.consensus.voting import Aligner, consensus

__all__ = ["Aligner", "Consensus", "Dispute", "Reading", "Version", "consensus"]

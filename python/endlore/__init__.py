"""Solves chess endgames, learns rules and strategies from them, and proves those on every position.

>>> import endlore
>>> endlore.Ending("KRvK").prove("krk-bratko").is_complete
True
"""

from ._bridge import set_progress
from ._native import VERSION, Batch, EndloreError
from .dataset import Dataset
from .ending import Ending
from .players import Model, Strategy
from .positions import Position, annotate, probe, probe_many
from .results import Chart, Comparison, Page, Proof, Rules

__version__ = VERSION
__all__ = [
    "Batch",
    "Chart",
    "Comparison",
    "Dataset",
    "Ending",
    "EndloreError",
    "Model",
    "Page",
    "Position",
    "Proof",
    "Rules",
    "Strategy",
    "annotate",
    "probe",
    "probe_many",
    "set_progress",
]

"""Solves chess endgames, learns rules and strategies from them, and proves those on every position.

>>> import endlore
>>> endlore.Ending("KRvK").prove("krk-bratko").is_complete
True
"""

from ._bridge import Answer, set_progress
from ._native import VERSION, Batch, EndloreError, release_memory
from .commands import remove_tables, run, study, survey, tables, worksheet
from .dataset import Dataset
from .ending import Ending
from .landmarks import Landmark, Landmarks
from .planes import Encoding, PlaneBatches, Planes
from .players import Model, Policy, Strategy
from .positions import Position, annotate, probe, probe_many
from .reasons import Explanation, why
from .reports import Evidence, Mined, Report
from .results import Chart, Comparison, Handout, Page, Proof, Rules

__version__ = VERSION
__all__ = [
    "Answer",
    "Batch",
    "Chart",
    "Comparison",
    "Dataset",
    "Encoding",
    "Ending",
    "EndloreError",
    "Evidence",
    "Explanation",
    "Handout",
    "Landmark",
    "Landmarks",
    "Mined",
    "Model",
    "Page",
    "PlaneBatches",
    "Planes",
    "Policy",
    "Position",
    "Proof",
    "Report",
    "Rules",
    "Strategy",
    "annotate",
    "probe",
    "probe_many",
    "release_memory",
    "remove_tables",
    "run",
    "set_progress",
    "study",
    "survey",
    "tables",
    "why",
    "worksheet",
]

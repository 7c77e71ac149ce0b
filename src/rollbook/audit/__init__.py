"""Evidence about dice: whether they are bent, and whether as their mode intends."""

from rollbook.audit.auditor import Audit, audit_log
from rollbook.audit.record.reader import audit_file
from rollbook.audit.report import Measure, Report, Row, Verdict
from rollbook.audit.simulation import Simulation, simulate

__all__ = [
    "Audit",
    "Measure",
    "Report",
    "Row",
    "Simulation",
    "Verdict",
    "audit_file",
    "audit_log",
    "simulate",
]

"""What a model proposes to look up, to draw and to work out."""

from search_agent.domain.frozen import Frozen
from search_agent.domain.tables.model import ChartKind, Column


class ChartPlan(Frozen):
    kind: ChartKind
    columns: tuple[int, ...]


class AnalysisPlan(Frozen):
    row_label: str = ""
    rows: tuple[str, ...] = ()
    list_question: str = ""
    count: int = 0
    columns: tuple[Column, ...] = ()
    charts: tuple[ChartPlan, ...] = ()
    calculation: str = ""

    @property
    def is_empty(self) -> bool:
        return not (self.columns or self.calculation)

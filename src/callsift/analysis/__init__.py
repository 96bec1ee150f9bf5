"""The result of an analysis, which is a function of a model and a state."""

from callsift.analysis.result import Analysis
from callsift.analysis.tabulating import cases_of, codes_column, tables_of, with_details

__all__ = ["Analysis", "cases_of", "codes_column", "tables_of", "with_details"]

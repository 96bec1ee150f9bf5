"""A result as one offline page and one workbook."""

from callsift.report.about import RunInfo
from callsift.report.page import render_page
from callsift.report.workbook import render_workbook

__all__ = ["RunInfo", "render_page", "render_workbook"]

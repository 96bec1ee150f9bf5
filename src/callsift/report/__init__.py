"""A result as one offline page and one workbook."""

from callsift.insight import Tables
from callsift.report.about import RunInfo
from callsift.report.breakdown import Breakdown
from callsift.report.document import notebook_frame
from callsift.report.page import render_page
from callsift.report.workbook import render_workbook

__all__ = ["RunInfo", "notebook_frame", "notebook_report", "report_files"]


def report_files(tables: Tables, info: RunInfo) -> dict[str, bytes]:
    breakdown = Breakdown(tables)
    return {
        "report.html": render_page(breakdown, info).encode(),
        "report.xlsx": render_workbook(breakdown, info),
    }


def notebook_report(tables: Tables, info: RunInfo) -> str:
    page = render_page(Breakdown(tables), info)
    return notebook_frame(page, "callsift report", "allow-scripts allow-downloads allow-modals")

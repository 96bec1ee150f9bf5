"""What the labels add up to: sizes, handle time, cost and what to automate."""

from callsift.insight.automation.cases import cases_wanted
from callsift.insight.automation.factors import FACTORS
from callsift.insight.automation.ranking import with_automation
from callsift.insight.building import build_tables
from callsift.insight.rates import check_rates
from callsift.insight.tables import Tables
from callsift.insight.themes import theme_table, totals

__all__ = [
    "FACTORS",
    "Tables",
    "build_tables",
    "cases_wanted",
    "check_rates",
    "theme_table",
    "totals",
    "with_automation",
]

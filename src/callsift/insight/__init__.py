"""What the labels add up to: sizes and handle time."""

from callsift.insight.handle_time import IDLE_CAP_MINUTES
from callsift.insight.tables import Tables, build_tables
from callsift.insight.themes import theme_table

__all__ = ["IDLE_CAP_MINUTES", "Tables", "build_tables", "theme_table"]

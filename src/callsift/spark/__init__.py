"""`analyze` and `assign` for a PySpark DataFrame.

The driver draws a `pool` of conversations and analyses it as one machine would. Executors then
read, mask and label every `batch` with the same code, and Spark adds up their `sums`.
"""

from importlib.util import find_spec

from callsift.core.errors import CallsiftError

if not (find_spec("pyspark") and find_spec("pyarrow")):
    raise CallsiftError("This needs PySpark and PyArrow. Run: pip install 'callsift[spark]'")

from callsift.spark.functions import analyze, assign
from callsift.spark.result import SparkAnalysis

__all__ = ["SparkAnalysis", "analyze", "assign"]

"""A Spark cluster on this machine, with executors that are processes of their own."""

import os
import shutil
import sys
from contextlib import contextmanager
from importlib.util import find_spec

import pytest

_SETTINGS = {
    "spark.driver.host": "127.0.0.1",
    "spark.driver.bindAddress": "127.0.0.1",
    "spark.ui.enabled": "false",
    "spark.ui.showConsoleProgress": "false",
    "spark.sql.shuffle.partitions": "2",
    # Short jobs gain nothing from the optimising compiler.
    "spark.driver.defaultJavaOptions": "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC",
    "spark.executor.defaultJavaOptions": "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC",
    "spark.locality.wait": "0",
    # Neither may change a result.
    "spark.sql.session.timeZone": "GMT+05:30",
    "spark.sql.execution.arrow.maxRecordsPerBatch": "97",
}


def need_spark():
    if not (find_spec("pyspark") and (shutil.which("java") or os.environ.get("JAVA_HOME"))):
        stop = pytest.fail if os.environ.get("CALLSIFT_TEST_SPARK") else pytest.skip
        stop("PySpark or Java is not installed")


@contextmanager
def cluster(folder):
    from pyspark.sql import SparkSession

    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SPARK_LOCAL_IP", "127.0.0.1")
        patch.setenv("SPARK_LOCAL_HOSTNAME", "localhost")
        patch.setenv("SPARK_WORKER_DIR", str(folder / "work"))
        patch.setenv("PYSPARK_PYTHON", sys.executable)
        builder = SparkSession.builder.master("local-cluster[2,1,1024]").config(map=_SETTINGS)
        # Executors have a key of their own, as on other machines, and no encoder to be had.
        builder.config("spark.executorEnv.CALLSIFT_PSEUDONYM_KEY", "another")
        builder.config("spark.executorEnv.HF_HOME", str(folder / "models"))
        builder.config("spark.executorEnv.HF_HUB_OFFLINE", "1")
        session = builder.config("spark.local.dir", str(folder)).getOrCreate()
    session.sparkContext.setLogLevel("OFF")
    java = session.sparkContext._gateway.proc
    try:
        yield session
    finally:
        session.stop()
        java.stdin.close()  # which ends it
        java.wait()

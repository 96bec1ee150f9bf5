"""What goes into the page and the workbook. test_report_browser.py opens the page."""

import base64
import json
import random
import re
import subprocess
import sys
import zipfile
from collections import Counter
from dataclasses import replace
from datetime import datetime, timedelta
from html import unescape

import polars as pl
import pytest
from test_analysis_support import CHATS, INFO, REASONS, analysis_of, chat, turn
from test_report_support import export, full_analysis, reasons_named

from callsift.core.result import Reason
from callsift.report.breakdown import Breakdown
from callsift.report.cube import build_cube
from callsift.report.page import render_page
from callsift.report.samples import draw_conversations


def page_of(*args, **options):
    analysis = analysis_of(*args, **options)
    return render_page(Breakdown(analysis._tables), analysis.info)


def data_of(page):
    return json.loads(re.search('id="data">(.*?)</script>', page)[1])


def test_the_page_carries_its_chart_library_with_the_licence_and_allows_no_request():
    page = unescape(analysis_of()._repr_html_())
    assert "plotly.js v" in page
    assert "Permission is hereby granted" in data_of(page)["licence"]
    assert re.search("default-src 'none';.* script-src( 'sha256-[^']+'){2}\"", page)


def test_the_chart_library_is_found_without_importing_it():
    program = (
        "import sys; from callsift.report.page import _chart_library;"
        "assert _chart_library()[0] and 'plotly' not in sys.modules"
    )
    subprocess.run([sys.executable, "-c", program], check=True)


def test_a_preview_without_scripts_still_lists_the_reasons():
    preview = re.search("<noscript>(.*?)</noscript>", page_of(), re.S)[1]
    assert re.findall('dir="auto">(.*?)<', preview)[:2] == ["Start a refund", "Reset password"]


def test_the_same_conversations_give_the_same_bytes_in_any_order():
    chats, metadata = export()
    page = page_of(chats, reasons_named(), metadata)
    assert page == page_of(chats[::-1], reasons_named(), metadata[::-1])


def test_the_spot_check_is_a_fair_draw_that_follows_the_seed():
    # A quarter are long, a quarter are copies of one text, and a quarter have no reason.
    def kinds(row):
        yield chat(f"long {row}", {0: 1.0}, [turn(f"{row} " + "word " * 150, 0)] * 20)
        yield chat(f"copy {row}", {1: 1.0}, [turn("Refund", 1)])
        yield chat(f"none {row}", None, [turn(f"Hello {row}")] * (row % 2))
        yield chat(f"rest {row}", {2: 1.0}, [turn(f"Password {row}", 2)])

    tables = analysis_of([each for row in range(50) for each in kinds(row)])._tables
    draws = [
        tuple(each["id"] for each in draw_conversations(tables, ["r1"], info)["spot_check"])
        for info in (replace(INFO, seed=seed) for seed in (*range(40), 0))
    ]
    assert draws.pop() == draws[0]
    assert len(set(draws)) == 40
    assert {len(set(draw)) for draw in draws} == {50}
    dealt = Counter(id_ for draw in draws for id_ in draw)
    assert len(dealt) == 200
    for kind in ("long", "copy", "none", "rest"):
        assert sum(count for id_, count in dealt.items() if kind in id_) == pytest.approx(500, 0.12)
    copies = [sum("copy" in id_ for id_ in draw) for draw in draws]
    assert 3 <= min(copies) <= max(copies) <= 23


@pytest.mark.parametrize("masked", [True, False])
def test_an_id_that_is_an_address_shows_only_without_masking(masked):
    chats = [chat("ann@example.com", {0: 1.0}, [turn("Refund", 0)])]
    shown = "ann@example.com" in page_of(chats, info=replace(INFO, masked=masked))
    assert shown != masked


def test_samples_skip_copies_and_prefer_conversations_that_the_reason_leads():
    chats = [chat(f"c{row}", {0: 1.0}, [turn(f"text {row % 2}", 0)]) for row in range(40)]
    chats += [chat(f"d{row}", {1: 0.6, 0: 0.4}, [turn(f"more {row}", 1)]) for row in range(40)]
    samples = [each for each in data_of(page_of(chats))["samples"] if each["reason_id"] == "r1"]
    assert sorted(each["turns"][0][1] for each in samples[:2]) == ["text 0", "text 1"]
    assert len(samples) == 3


@pytest.mark.parametrize(
    ("first", "days", "unit", "partial"),
    [
        ("2025-03-01", 3, "day", [False] * 3),
        ("2025-03-03", 28, "week", [False] * 4),
        ("2025-03-04", 26, "week", [True, False, False, True]),
        ("2024-01-01", 244, "month", [False] * 8),
        ("2024-01-01", 243, "month", [False] * 7 + [True]),
        ("2019-01-02", 2191, "year", [True] + [False] * 5),
    ],
)
def test_periods_that_the_dates_cut_into_are_partial(first, days, unit, partial):
    start = datetime.fromisoformat(first)
    data = data_of(page_of([chat(str(day), date=start + timedelta(day)) for day in range(days)]))
    assert data["unit"] == unit
    assert [period["partial"] for period in data["timeline"]] == partial
    assert sum(period["conversations"] for period in data["timeline"]) == days


def test_empty_periods_are_shown_unless_a_stray_date_makes_them_many():
    dates = [datetime(2025, 3, 1), datetime(2025, 3, 4), datetime(1970, 1, 1)]
    for count, sizes in (2, [1, 0, 0, 1]), (3, [1, 1, 1]):
        data = data_of(page_of([chat(str(date), date=date) for date in dates[:count]]))
        assert data["unit"] == "day"
        assert [period["conversations"] for period in data["timeline"]] == sizes


def test_a_cube_that_is_too_large_gives_up_detail_step_by_step_and_says_so():
    chats, metadata = export()
    breakdown = Breakdown(analysis_of(chats, reasons_named(), metadata)._tables)
    cube, notes = build_cube(breakdown, 10**6)
    seen = []
    while cube:
        seen.append((cube["parts"]["cost"], len(cube["steps"]) > 8, notes))
        cube, notes = build_cube(breakdown, len(cube["packed"]) - 1)
    assert seen[:2] == [(10_000, True, []), (100, True, [])]
    assert seen[2] == (100, False, ["To stay small, the page filters dates by whole months."])
    assert seen[3][2][0] == "To stay small, the page has no filter by agent."
    assert len(notes) == 4


def test_the_page_stays_small_with_long_text_and_many_reasons():
    text = base64.b64encode(random.Random(0).randbytes(3000)).decode()
    reasons = [Reason(f"r{row}", text, f"t{row}", text, (text,) * 20) for row in range(400)]
    chats = [
        chat(str(row), {row % 400: 1.0}, [turn(f"{row} {text}", 0)] * 12) for row in range(800)
    ]
    page = page_of(chats, reasons, info=replace(INFO, notes=[text] * 100))
    assert len(page.encode()) < 7_500_000  # which leaves room for the cube
    data = data_of(page)
    assert "reasons.csv has 100 more" in data["limits"][0]
    assert data["total"]["conversations"] == 800
    assert {(len(each["turns"]), each["length"]) for each in data["spot_check"]} == {(9, 12)}


def test_the_workbook_counts_a_conversation_once_in_a_theme(tmp_path):
    path = analysis_of(CHATS, REASONS).save(tmp_path / "out") / "report.xlsx"
    sheets = pl.read_excel(path, sheet_id=0)
    assert sheets["Themes"].row(0)[:5] == ("t1", "Refunds", 2, 2, 0.5)
    assert sheets["Together"].rows() == [("r2", "Start a refund", "r1", "Refund status", 1)]
    assert "Cost" not in sheets["Reasons"].columns
    assert ("Seed", "7") in sheets["About"].rows()


def test_a_column_of_the_workbook_is_as_wide_as_its_chinese_text(tmp_path):
    def widths(name):
        analysis = full_analysis("refund", reasons_named([name, "b", "c", "d", "e"]))
        with zipfile.ZipFile(analysis.save(tmp_path / name) / "report.xlsx") as book:
            return re.findall(rb'width="([\d.]+)"', book.read("xl/worksheets/sheet1.xml"))

    assert widths("退" * 12) == widths("x" * 24) != widths("x" * 12)


def test_the_workbook_has_the_tables_of_the_page_and_no_formulas(tmp_path):
    analysis = full_analysis("=1+1", reasons_named(["=A1", "+B1", "-C1", "@D1", "{=E1}"]))
    path = analysis.save(tmp_path / "out") / "report.xlsx"
    sheets = pl.read_excel(path, sheet_id=0)
    assert ", ".join(sheets) == (
        "Reasons, Themes, Totals, Automation, Procedures, Concepts, Periods, Changes, Codes, "
        "Decay, Clusters, Key items, Together, Over time, About"
    )
    columns = ["reason_id", "name", "conversations", "share", "handle_minutes", "cost"]
    shown = sheets["Reasons"].select(name.replace("_", " ").capitalize() for name in columns)
    assert shown.rows() == analysis.reasons.select(columns).rows()
    assert sheets["Concepts"].row(0)[:4] == ("r1", "=A1", "c1", "=1+1")
    dated = analysis.conversations.drop_nulls("date")
    assert sheets["Over time"]["Cost"].sum() == pytest.approx(dated["cost"].sum())
    with zipfile.ZipFile(path) as book:
        assert not any(re.search(rb"<f[ >]", book.read(name)) for name in book.namelist())

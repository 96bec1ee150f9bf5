# ruff: noqa: RUF001
import pytest
from test_report_support import browser, go_to, opened
from test_scripts_support import LANGUAGES

import callsift

__all__ = ["browser"]
pytest.importorskip("playwright.sync_api")


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    chats = [
        {"turns": [{"speaker": who, "text": f"a@example.com {text}"} for who, text in turns]}
        for _, turns in LANGUAGES["he"].chats(60)
    ]
    analysis = callsift.analyze(chats, encoder="words", reasons=4)
    return analysis.save(tmp_path_factory.mktemp("report") / "out") / "report.html"


def test_hebrew_runs_from_the_right_though_a_placeholder_comes_first(browser, report):
    with opened(browser, report) as page:
        go_to(page, "Spot check")
        said = page.locator(".turn span")
        assert said.first.inner_text().startswith("[EMAIL]")
        assert set(said.evaluate_all("all => all.map(it => getComputedStyle(it).direction)")) == {
            "rtl"
        }
        assert page.locator(".spot-check h2").first.inner_text().count("\u2068") > 0


def test_search_and_shortening_know_other_scripts(browser, report):
    pairs = {
        ("STRASSE", "Straße"): True,
        ("iade", "İADE"): True,
        ("KAYIT", "kayıt"): True,
        ("الغاء", "إلغاءُ"): True,
        ("ｱﾌﾟﾘ", "アプリの更新"): True,
        ("バス", "パスワード"): False,
        ("बिल", "बोल"): False,
    }
    with opened(browser, report) as page:
        found = page.evaluate("all => all.map(([a, b]) => matcher(a)(b))", [*map(list, pairs)])
        assert found == list(pairs.values())
        assert page.evaluate("short('支払い方法を変更する', 10)") == "支払い方…"
        assert page.evaluate("tileText('パスワードを再設定')") == "パスワードを<br>再設定"

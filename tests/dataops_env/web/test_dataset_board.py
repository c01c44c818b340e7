"""A task on several tables in Chromium, in the playground and on /lite."""

from playwright.sync_api import expect

MARKUP = "<img src=x onerror=alert(1)>"


def test_a_visitor_keeps_a_scratch_table_and_sees_the_grade_by_kind(visit):
    visitor = visit()
    visitor.choose("merge_small", seed=1)
    visitor.run_sql("SQL", f"CREATE TABLE mine AS SELECT '{MARKUP}' AS shown")
    visitor.run_sql("SQL", "SELECT * FROM mine")
    board = visitor.shown(".board")
    expect(board.locator("td").last).to_have_text(MARKUP)
    expect(board.locator("img")).to_have_count(0)
    visitor.press("Submit")
    expect(visitor.stat("Outcome")).to_have_text("0.0000")
    expect(board.locator(".kinds li").first).to_contain_text("0 / ")


def test_lite_plays_it(visit):
    visitor = visit(path="/lite")
    page = visitor.page
    page.locator("#seed").fill("1")
    page.locator("#task").select_option("merge_small")
    page.locator("#sql").fill(f"SELECT '{MARKUP}'")
    visitor.press("Run")
    expect(page.locator("#text")).to_contain_text(MARKUP)
    page.locator("#finish").click()
    expect(page.locator("#metrics")).to_contain_text("Outcome 0.0000")

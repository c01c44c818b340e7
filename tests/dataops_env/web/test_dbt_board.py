"""A dbt task in Chromium, on the board that is made from a task's actions."""

from playwright.sync_api import expect

from dataops_env.catalog import build_catalog
from tests.support import dbt_shop as shop
from tests.support.browser import Visitor
from tests.support.servers import running_server

MARKUP = "<img src=x onerror=alert(1)>"


def test_a_visitor_mends_a_dbt_project(browser):
    episode = build_catalog([shop.task()]).reset(task_id=shop.TASK_ID, seed=3)
    with running_server(shop.flag()) as server:
        visitor = Visitor(browser, server.url)

        def send(action_type, **arguments):
            visitor.control("Action").select_option(action_type)
            for name, value in arguments.items():
                visitor.control(name).fill(value)
            visitor.press("Send")
            visitor.settle()

        visitor.tab("Pipeline debugging")
        visitor.choose(shop.TASK_ID, seed=3)
        board = visitor.shown(".board")
        expect(board).to_contain_text("You are on call for the dbt project shop.")
        send("run_query", sql=f"select '{MARKUP}' as shown")
        expect(board.locator("pre")).to_contain_text(MARKUP)
        expect(board.locator("img")).to_have_count(0)
        for action in episode.solution():
            send(**action)
        expect(visitor.stat("Outcome")).to_have_text("1.0000")
        visitor.context.close()
        assert visitor.faults == []
        assert "Traceback" not in server.log(), server.log()

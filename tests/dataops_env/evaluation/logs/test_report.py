import json
from html.parser import HTMLParser

from tests.support.chat_endpoint import ChatEndpoint, fails, in_turn, says
from tests.support.commands import dataops, table_flag

MARKUP = "</pre><img src=x onerror=alert(1)><script>alert(1)</script>"


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.tags, self.attributes, self.text = [], set(), ""
        self.feed(path.read_text(encoding="utf-8"))

    def handle_starttag(self, tag, attrs):
        self.tags.append(tag)
        self.attributes.update(name for name, _ in attrs)

    def handle_data(self, data):
        self.text += data


def test_it_has_plots_and_the_transcripts_of_a_resumed_run(tmp_path):
    line = "eval --agent heuristic --task task_2 --json --log"
    dataops(line, tmp_path / "log", "--episodes=2")
    run = dataops(line, tmp_path / "log", "--episodes=4", "--report", tmp_path / "page.html")
    page = Page(tmp_path / "page.html")
    assert {"circle", "rect"} <= set(page.tags)
    assert f"{run.results[0]['outcome_mean']:.3f}" in page.text
    assert all(f"task_2, seed {seed}" in page.text for seed in range(4))
    assert page.text.count('"action_type": "submit_root_cause"') == 4


def test_markup_from_a_table_a_model_or_an_endpoint_stays_text(tmp_path, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "none")
    replies = [says(MARKUP + json.dumps({"action_type": name})) for name in (MARKUP, "submit")]
    with ChatEndpoint(in_turn(*replies, fails(403, MARKUP))) as endpoint:
        dataops(
            "eval --episodes 2",
            *("--model", MARKUP, "--base-url", endpoint.url, table_flag(tmp_path, MARKUP)),
            *("--report", tmp_path / "page.html"),
        )
    page = Page(tmp_path / "page.html")
    assert page.text.count(MARKUP) >= 7
    assert not {"script", "img", "link"} & set(page.tags)
    assert not {"src", "href", "onerror"} & page.attributes

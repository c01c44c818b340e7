from scripts import investigation


def test_the_page_is_a_real_episode_that_ends_well():
    page = investigation.page()
    assert investigation.PAGE.read_text(encoding="utf-8") == page, "python -m scripts.investigation"
    assert "Invalid action" not in page
    assert "Outcome: 1" in page

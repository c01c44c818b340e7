import pytest

from dataops_core.errors import UsageError
from dataops_env.server.settings import Settings, load_settings
from tests.support.servers import ROOT


def test_a_flag_beats_our_variable_which_beats_port(monkeypatch):
    monkeypatch.setenv("PORT", "7860")
    assert load_settings(port=None).port == 7860
    monkeypatch.setenv("DATAOPS_PORT", "tcp://dataops:80")
    assert load_settings().port == 7860
    monkeypatch.setenv("DATAOPS_PORT", "9000")
    assert load_settings().port == 9000
    assert load_settings(port=1234).port == 1234


@pytest.mark.parametrize("value", ["a=d.csv,c.csv;b=c.csv", '["a=d.csv,c.csv", "b=c.csv"]'])
def test_a_list_in_a_variable(monkeypatch, value):
    monkeypatch.setenv("DATAOPS_TABLE", value)
    assert load_settings().table == ["a=d.csv,c.csv", "b=c.csv"]


def test_a_bad_value_names_the_flag_and_the_variable(monkeypatch):
    monkeypatch.setenv("DATAOPS_MAX_MEMORY", "plenty")
    with pytest.raises(UsageError, match="--max-memory or DATAOPS_MAX_MEMORY"):
        load_settings()


@pytest.mark.parametrize("name", Settings.model_fields)
def test_every_setting_is_in_the_docs(name):
    assert f"`--{name.replace('_', '-')}`" in (ROOT / "docs/server.md").read_text()

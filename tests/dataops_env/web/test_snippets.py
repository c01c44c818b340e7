import subprocess

from dataops_env.web.snippets import Replay
from pipeline_debug_env.spec import SPEC
from tests.support.servers import running_server


def test_snippets_take_the_key_from_the_environment(monkeypatch, capsys):
    monkeypatch.setenv("DATAOPS_API_KEY", "sesame")
    action = {"action_type": "submit_root_cause", "node": "A_source"}
    with running_server("--no-web", env={"DATAOPS_API_KEY": "sesame"}) as server:
        replay = Replay(SPEC.client, {"task_id": "task_1"}, [action], server.url, True)
        assert '"outcome":1.0' in subprocess.check_output(["sh", "-c", replay.curl()], text=True)
        exec(replay.python(), {})
    assert "Final score: 1.0000" in capsys.readouterr().out
    assert "sesame" not in replay.curl() + replay.python()

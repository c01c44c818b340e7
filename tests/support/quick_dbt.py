"""dbt's own command line, for dbt's Python. Collecting garbage takes a quarter of a short run."""

import gc
import os
import sys

gc.disable()

from dbt.cli.main import cli  # noqa: E402

try:
    cli(prog_name="dbt")
except SystemExit as ended:
    sys.stdout.flush()
    os._exit(ended.code)

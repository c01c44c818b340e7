"""The limits on an agent's SQL. Times are CPU time."""

from dataops_core.engines.results import RowLimit

QUERY_LIMIT = RowLimit(rows=200, chars=50_000)
# For a query, or for the model that was edited.
STATEMENT_SECONDS = 4.0
# For all the models that follow an edited one.
REBUILD_SECONDS = 20.0
# More than an edit gets, so that no edit which was accepted meets it on rows of the same size.
GRADING_SECONDS = 4 * STATEMENT_SECONDS
MAX_MODEL_ROWS = 1_000_000

"""One UPDATE that normalises every column alike, written without reading a row or a rule."""

from data_cleaning_env.play.actions import run_sql, submit
from dataops_core.agent import Script
from dataops_core.engines.quoting import quote_name
from dataops_core.schemas import Json

# Each GLOB spares most cells a helper, whose work the sandbox limits.
_NORMALISED = r"""CASE
WHEN lower({v}) IN ('n/a', '#n/a', 'null', 'nan', 'missing', 'unknown', '-', '?') THEN ''
WHEN {v} GLOB '*@*' THEN lower(squeeze_spaces({v}))
WHEN {v} GLOB '*[ ./]20[0-9][0-9]' OR {v} GLOB '*[ ./]19[0-9][0-9]' OR {v} GLOB '[12]???/??/??'
  THEN coalesce(parse_date({v}, '%B %d, %Y', '%d %b %Y', '%Y/%m/%d', '%d.%m.%Y'), {v})
WHEN {v} GLOB '*[0-9],[0-9]' OR {v} GLOB '*[0-9],[0-9][0-9]'
  THEN replace(replace({v}, '.', ''), ',', '.')
WHEN {v} GLOB '*[0-9],[0-9][0-9][0-9]*' THEN replace({v}, ',', '')
WHEN {v} GLOB '[$€][0-9]*' OR {v} GLOB '[A-Z][A-Z][A-Z] [0-9]*.[0-9][0-9]'
  OR ({v} GLOB '[0-9]*[^0-9]' AND length({v}) < 16)
  THEN regexp_replace({v}, '^(?:[$€]|[A-Z]{{3}} )?([0-9.]+) ?[\pL°%]*$', '\1')
WHEN {v} GLOB '*[^!-~]*' THEN squeeze_spaces(mend_encoding({v}))
ELSE {v} END"""


def blind_update(observation: Json) -> Script:
    """Trims, mends encodings, blanks placeholders, and rewrites dates and numbers by their look."""
    names = map(quote_name, observation["columns"])
    settings = ", ".join(f"{name} = {_NORMALISED.format(v=name)}" for name in names)
    yield run_sql(f"UPDATE records SET {settings}")
    yield submit()

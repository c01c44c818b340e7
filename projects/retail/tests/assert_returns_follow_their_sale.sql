select credit_note_no, line_no
from {{ ref('fct_returns') }}
where days_since_sale < 0

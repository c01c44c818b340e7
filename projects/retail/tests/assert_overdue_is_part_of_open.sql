select invoice_no
from {{ ref('fct_receivables') }}
where overdue_gbp < 0 or overdue_gbp > open_gbp

select
    invoice_no,
    raised_on,
    resolved_on,
    amount as disputed_amount
from {{ ref('raw_disputes') }}

with source as (
    select * from {{ ref('raw_invoice_lines') }}
)

select
    invoice_no,
    line_no,
    trim(stock_code) as stock_code,
    coalesce(quantity, 0) as quantity,
    cast(unit_price as decimal(12, 2)) as unit_price
from source

with source as (
    select * from {{ ref('raw_payments') }}
)

select
    transaction_no,
    provider,
    customer_id,
    trim(reference) as invoice_no,
    paid_on,
    cleared_on,
    currency,
    cast(amount as decimal(12, 2)) as amount,
    coalesce(fee, 0) as fee,
    status = 'SETTLED' as is_settled
from source

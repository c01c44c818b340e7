with source as (
    select * from {{ ref('raw_fine_payments') }}
)

select
    bank,
    trim(bank_reference) as bank_reference,
    case_no,
    coalesce(amount_eur, 0) as amount_eur,
    try_cast(value_date as date) as paid_on,
    status as payment_status,
    status = 'cleared' as is_received
from source

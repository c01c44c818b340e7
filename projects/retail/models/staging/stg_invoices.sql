with source as (
    select * from {{ ref('raw_invoices') }}
)

select
    invoice_no,
    case
        when invoice_no like 'C%' then 'credit_note'
        else 'invoice'
    end as document_type,
    invoiced_at,
    cast(invoiced_at as date) as invoice_date,
    cast(invoiced_at as date) as trading_date,
    customer_id,
    trim(country) as country,
    channel,
    currency,
    document_total
from source

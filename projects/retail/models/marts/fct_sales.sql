with documents as (
    select * from {{ ref('int_document_totals') }}
),

countries as (
    select * from {{ ref('stg_countries') }}
)

select
    documents.invoice_no,
    documents.document_type,
    documents.trading_date,
    documents.customer_id,
    documents.channel,
    countries.region,
    documents.units,
    case when documents.document_type = 'invoice' then documents.revenue else 0 end as gross_revenue,
    case when documents.document_type = 'credit_note' then -documents.revenue else 0 end as credited_revenue,
    documents.revenue as net_revenue
from documents
left join countries
    on documents.country = countries.country

with documents as (
    select * from {{ ref('int_document_totals') }}
),

customers as (
    select * from {{ ref('dim_customers') }}
)

select
    documents.invoice_no,
    customers.buyer_code,
    documents.customer_id,
    documents.invoice_date,
    documents.revenue,
    row_number() over (
        partition by customers.buyer_code
        order by documents.invoiced_at, documents.invoice_no
    ) as order_no,
    min(documents.invoice_date) over (partition by customers.buyer_code) as first_order_date
from documents
inner join customers
    on documents.customer_id = customers.customer_id
where documents.document_type = 'invoice'
    and documents.units > 0
    and customers.is_trade

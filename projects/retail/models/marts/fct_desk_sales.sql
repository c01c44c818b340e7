with documents as (
    select * from {{ ref('int_document_totals') }}
),

customers as (
    select * from {{ ref('dim_customers') }}
),

desks as (
    select * from {{ ref('stg_account_desks') }}
),

period as (
    select * from {{ ref('stg_reporting_period') }}
)

select
    documents.invoice_no,
    documents.document_type,
    documents.invoice_date,
    documents.customer_id,
    customers.buyer_code,
    desks.desk,
    period.period_end between desks.valid_from and desks.valid_to as is_current_desk,
    documents.revenue,
    cast(
        documents.revenue * case when customers.account_type = 'distributor' then 0.01 else 0.025 end
        as decimal(12, 2)
    ) as commission
from documents
cross join period
inner join customers
    on documents.customer_id = customers.customer_id
inner join desks
    on documents.customer_id = desks.customer_id
    and documents.invoice_date between desks.valid_from and desks.valid_to
where customers.is_trade

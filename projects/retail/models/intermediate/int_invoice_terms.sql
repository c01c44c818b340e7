with invoices as (
    select * from {{ ref('stg_invoices') }}
),

terms as (
    select * from {{ ref('stg_credit_terms') }}
),

period as (
    select * from {{ ref('stg_reporting_period') }}
),

billed as (
    select
        invoices.invoice_no,
        invoices.customer_id,
        invoices.invoice_date,
        invoices.currency,
        invoices.document_total,
        period.period_end
    from invoices
    cross join period
    where invoices.document_type = 'invoice'
        and invoices.document_total > 0
)

select
    billed.*,
    terms.terms_days,
    billed.invoice_date + terms.terms_days as due_date
from billed
inner join terms
    on billed.customer_id = terms.customer_id
    and billed.invoice_date between terms.valid_from and terms.valid_to

with receipts as (
    select * from {{ ref('int_receipts') }}
),

invoices as (
    select * from {{ ref('int_invoice_terms') }}
)

select
    receipts.transaction_no,
    receipts.provider,
    receipts.invoice_no,
    invoices.customer_id,
    receipts.received_on,
    receipts.currency,
    receipts.amount_gbp,
    receipts.fee_gbp,
    invoices.invoice_no is not null as is_on_ledger,
    receipts.received_on - invoices.invoice_date as days_to_pay,
    receipts.received_on > invoices.due_date as is_late
from receipts
left join invoices
    on receipts.invoice_no = invoices.invoice_no

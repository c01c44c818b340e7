with invoices as (
    select * from {{ ref('int_invoice_terms') }}
),

receipts as (
    select * from {{ ref('int_receipts') }}
),

disputes as (
    select * from {{ ref('stg_disputes') }}
),

rates as (
    select * from {{ ref('stg_fx_rates') }}
),

paid as (
    select
        invoice_no,
        sum(amount) as paid_amount
    from receipts
    group by invoice_no
),

balances as (
    select
        invoices.*,
        coalesce(paid.paid_amount, 0) as paid_amount,
        greatest(invoices.document_total - coalesce(paid.paid_amount, 0), 0) as open_amount
    from invoices
    left join paid
        on invoices.invoice_no = paid.invoice_no
),

-- A part payment can leave less open than the customer disputes.
queried as (
    select
        balances.*,
        least(coalesce(disputes.disputed_amount, 0), balances.open_amount) as disputed_amount
    from balances
    left join disputes
        on balances.invoice_no = disputes.invoice_no
        and (disputes.resolved_on is null or disputes.resolved_on > balances.period_end)
),

chased as (
    select
        *,
        case
            when due_date >= period_end then 0
            else open_amount - disputed_amount
        end as overdue_amount
    from queried
)

select
    chased.invoice_no,
    chased.customer_id,
    chased.invoice_date,
    chased.due_date,
    chased.period_end,
    chased.currency,
    chased.document_total,
    chased.paid_amount,
    chased.open_amount,
    chased.disputed_amount,
    cast(chased.open_amount * rates.gbp_per_unit as decimal(14, 2)) as open_gbp,
    cast(chased.overdue_amount * rates.gbp_per_unit as decimal(14, 2)) as overdue_gbp
from chased
inner join rates
    on chased.currency = rates.currency
    and rates.rate_date = chased.period_end

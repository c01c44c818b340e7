with payments as (
    select * from {{ ref('stg_payments') }}
),

rates as (
    select * from {{ ref('stg_fx_rates') }}
),

period as (
    select * from {{ ref('stg_reporting_period') }}
),

settled as (
    select
        transaction_no,
        provider,
        invoice_no,
        currency,
        amount,
        fee,
        paid_on as received_on
    from payments
    where is_settled
)

select
    settled.transaction_no,
    settled.provider,
    settled.invoice_no,
    settled.received_on,
    settled.currency,
    settled.amount,
    cast(settled.amount * rates.gbp_per_unit as decimal(14, 2)) as amount_gbp,
    cast(settled.fee * rates.gbp_per_unit as decimal(14, 2)) as fee_gbp
from settled
cross join period
inner join rates
    on settled.currency = rates.currency
    and settled.received_on = rates.rate_date
where settled.received_on <= period.period_end

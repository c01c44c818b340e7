with receipts as (
    select * from {{ ref('fct_receipts') }}
)

select
    cast(date_trunc('week', received_on) as date) as week_start,
    provider,
    count(*) as receipt_count,
    sum(amount_gbp) as received_gbp,
    sum(fee_gbp) as fees_gbp,
    coalesce(sum(amount_gbp) filter (where not is_on_ledger), 0) as off_ledger_gbp,
    coalesce(sum(amount_gbp) filter (where is_late), 0) as late_gbp,
    cast(avg(days_to_pay) as decimal(8, 1)) as average_days_to_pay
from receipts
group by week_start, provider

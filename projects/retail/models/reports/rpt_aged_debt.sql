with receivables as (
    select * from {{ ref('fct_receivables') }}
),

customers as (
    select * from {{ ref('dim_customers') }}
),

aged as (
    select
        receivables.customer_id,
        customers.is_overseas,
        receivables.open_gbp,
        receivables.overdue_gbp,
        receivables.period_end - receivables.due_date as age_days
    from receivables
    inner join customers
        on receivables.customer_id = customers.customer_id
    where receivables.open_amount > 0
)

select
    case
        when age_days <= 0 then 'current'
        when age_days <= 14 then '1_to_14'
        when age_days <= 30 then '15_to_30'
        else 'over_30'
    end as age_band,
    is_overseas,
    count(*) as invoice_count,
    count(distinct customer_id) as account_count,
    sum(open_gbp) as open_gbp,
    sum(overdue_gbp) as overdue_gbp
from aged
group by age_band, is_overseas

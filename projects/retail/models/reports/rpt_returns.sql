with returns as (
    select * from {{ ref('fct_returns') }}
)

select
    return_reason,
    count(*) as returned_lines,
    sum(units_returned) as units_returned,
    sum(credit_value) as credit_value,
    count(sale_invoice_no) as matched_lines,
    coalesce(sum(days_since_sale), 0) as days_since_sale,
    coalesce(sum(credit_value) filter (where not is_within_policy), 0) as out_of_policy_value,
    sum(write_off) as write_off
from returns
group by return_reason

select
    lessor,
    count(distinct tail_number) as aircraft,
    count(*) as lease_days,
    count(*) filter (where rent_relief > 0) as relief_days,
    sum(rent_relief) as rent_relief,
    sum(rent_due) as rent_due,
    sum(reserves_due) as reserves_due,
    sum(rent_due + reserves_due) as total_due
from {{ ref('fct_lease_charges') }}
group by lessor

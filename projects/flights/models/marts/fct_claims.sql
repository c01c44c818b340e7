with screened as (

    select
        *,
        days_to_file <= 21 as is_in_time
    from {{ ref('int_claims_in_dollars') }}

),

eligible as (

    select
        *,
        case when is_in_time then approved_dollars else 0 end as eligible_dollars
    from screened

),

accumulated as (

    select
        *,
        sum(eligible_dollars) over (
            partition by booking_ref
            order by filed_on, claim_number
            rows between unbounded preceding and current row
        ) as running_dollars
    from eligible

)

select
    claim_number,
    booking_ref,
    flight_id,
    carrier_code,
    expense_type,
    claim_status,
    filed_on,
    decided_on,
    is_in_time,
    claimed_dollars,
    approved_dollars,
    cast(
        least(running_dollars, 250) - least(running_dollars - eligible_dollars, 250)
        as decimal(12, 2)
    ) as reimbursed_dollars
from accumulated

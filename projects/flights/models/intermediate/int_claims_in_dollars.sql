with claims as (

    select
        claims.*,
        flights.carrier_code,
        claims.filed_on - flights.flight_date as days_to_file,
        claims.filed_on as rate_date
    from {{ ref('stg_claims') }} as claims
    inner join {{ ref('stg_flights') }} as flights
        on claims.flight_id = flights.flight_id

)

select
    claims.claim_number,
    claims.booking_ref,
    claims.flight_id,
    claims.carrier_code,
    claims.expense_type,
    claims.claim_status,
    claims.filed_on,
    claims.decided_on,
    cast(claims.days_to_file as integer) as days_to_file,
    claims.currency,
    cast(claims.amount_claimed * rates.dollars_per_unit as decimal(12, 2)) as claimed_dollars,
    cast(
        case
            when claims.claim_status = 'approved' then claims.amount_approved * rates.dollars_per_unit
            else 0
        end as decimal(12, 2)
    ) as approved_dollars
from claims
-- There is no rate on weekends.
asof left join {{ ref('stg_fx_rates') }} as rates
    on claims.currency = rates.currency
    and claims.rate_date >= rates.rate_date

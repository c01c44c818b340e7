with compensation as (

    select
        carrier_code,
        count(*) as compensated_flights,
        sum(passengers_owed) as passengers_owed,
        sum(compensation) as compensation
    from {{ ref('fct_compensation') }}
    group by carrier_code

),

claims as (

    select
        carrier_code,
        count(*) as claims,
        count(*) filter (where claim_status = 'open') as open_claims,
        sum(claimed_dollars) as claimed_dollars,
        sum(reimbursed_dollars) as reimbursed_dollars
    from {{ ref('fct_claims') }}
    group by carrier_code

)

select
    carriers.carrier_code,
    carriers.carrier_name,
    coalesce(compensation.compensated_flights, 0) as compensated_flights,
    coalesce(compensation.passengers_owed, 0) as passengers_owed,
    coalesce(compensation.compensation, 0) as compensation,
    coalesce(claims.claims, 0) as claims,
    coalesce(claims.open_claims, 0) as open_claims,
    coalesce(claims.claimed_dollars, 0) as claimed_dollars,
    coalesce(claims.reimbursed_dollars, 0) as reimbursed_dollars,
    coalesce(compensation.compensation, 0) + coalesce(claims.reimbursed_dollars, 0) as care_cost
from {{ ref('stg_carriers') }} as carriers
left join compensation
    on carriers.carrier_code = compensation.carrier_code
left join claims
    on carriers.carrier_code = claims.carrier_code

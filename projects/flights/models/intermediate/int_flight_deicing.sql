with per_flight as (

    select
        flight_id,
        count(*) as jobs,
        sum(gallons) as fluid_gallons,
        sum(fluid_cost) as fluid_cost,
        sum(callout_fee) as callout_cost
    from {{ ref('stg_deicing_jobs') }}
    group by flight_id

)

select
    flight_id,
    jobs,
    cast(fluid_gallons as integer) as fluid_gallons,
    cast(fluid_cost as decimal(12, 2)) as fluid_cost,
    cast(callout_cost as decimal(12, 2)) as callout_cost,
    cast(fluid_cost + callout_cost as decimal(12, 2)) as deicing_cost
from per_flight

with fuel as (

    select
        flight_id,
        sum(billed_gallons) as fuel_gallons,
        sum(net_cost) as fuel_cost
    from {{ ref('fct_fuel_purchases') }}
    group by flight_id

),

costs as (

    select
        flights.flight_id,
        flights.flight_date,
        flights.carrier_code,
        flights.origin,
        flights.destination,
        flights.flight_status,
        loads.passengers,
        case
            when flights.flight_status = 'arrived' then loads.seats * flights.distance_miles
            else 0
        end as seat_miles,
        cast(coalesce(fuel.fuel_gallons, 0) as integer) as fuel_gallons,
        cast(coalesce(fuel.fuel_cost, 0) as decimal(12, 2)) as fuel_cost,
        coalesce(fees.landing_fee, 0) as landing_fee,
        coalesce(deicing.deicing_cost, 0) as deicing_cost
    from {{ ref('stg_flights') }} as flights
    inner join {{ ref('int_flight_passengers') }} as loads
        on flights.flight_id = loads.flight_id
    left join fuel
        on flights.flight_id = fuel.flight_id
    left join {{ ref('fct_landing_fees') }} as fees
        on flights.flight_id = fees.flight_id
    left join {{ ref('int_flight_deicing') }} as deicing
        on flights.flight_id = deicing.flight_id

)

select
    *,
    cast(fuel_cost + landing_fee + deicing_cost as decimal(12, 2)) as direct_cost
from costs

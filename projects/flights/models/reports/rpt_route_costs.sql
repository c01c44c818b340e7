with routes as (

    select
        origin,
        destination,
        count(*) as scheduled_flights,
        sum(passengers) as passengers,
        sum(seat_miles) as seat_miles,
        sum(fuel_cost) as fuel_cost,
        sum(direct_cost) as direct_cost
    from {{ ref('fct_flight_costs') }}
    group by origin, destination

)

select
    origin || '-' || destination as route,
    *,
    cast(100 * direct_cost / nullif(seat_miles, 0) as decimal(10, 2)) as cents_per_seat_mile,
    row_number() over (partition by origin order by direct_cost desc, destination) as cost_rank
from routes

with equipment as (

    select
        flights.flight_id,
        coalesce(aircraft.type_code, carriers.usual_type_code) as type_code
    from {{ ref('stg_flights') }} as flights
    inner join {{ ref('stg_carriers') }} as carriers
        on flights.carrier_code = carriers.carrier_code
    left join {{ ref('dim_aircraft') }} as aircraft
        on flights.tail_number = aircraft.tail_number

)

select
    equipment.flight_id,
    equipment.type_code,
    coalesce(loads.reported_seats, types.standard_seats) as seats,
    coalesce(loads.booked_passengers, 0) as booked_passengers,
    coalesce(loads.adults + loads.children, 0) as passengers
from equipment
inner join {{ ref('stg_aircraft_types') }} as types
    on equipment.type_code = types.type_code
left join {{ ref('stg_load_messages') }} as loads
    on equipment.flight_id = loads.flight_id

with disrupted as (

    select
        flight_id,
        flight_date,
        carrier_code,
        distance_miles,
        'delay' as disruption,
        passengers as passengers_owed
    from {{ ref('fct_flights') }}
    where flight_status = 'arrived'
        and arrival_delay >= 120
        and is_airline_fault

    union all

    select
        flight_id,
        flight_date,
        carrier_code,
        distance_miles,
        'cancellation' as disruption,
        booked_passengers as passengers_owed
    from {{ ref('fct_flights') }}
    where flight_status = 'cancelled'
        and is_airline_fault

),

banded as (

    select
        *,
        case
            when distance_miles <= 500 then 75
            when distance_miles <= 1500 then 125
            else 200
        end as dollars_per_passenger
    from disrupted

)

select
    flight_id,
    flight_date,
    carrier_code,
    disruption,
    passengers_owed,
    dollars_per_passenger,
    cast(passengers_owed * dollars_per_passenger as decimal(12, 2)) as compensation
from banded

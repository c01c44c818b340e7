with flights as (

    select
        *,
        flight_status = 'arrived' as has_arrived,
        coalesce(arrival_delay >= 15, false) as is_behind_schedule
    from {{ ref('int_flight_times') }}

)

select
    flights.flight_id,
    flights.flight_date,
    flights.carrier_code,
    flights.tail_number,
    loads.type_code,
    flights.origin,
    flights.destination,
    flights.distance_miles,
    flights.flight_status,
    flights.departure_delay,
    flights.arrival_delay,
    flights.block_minutes,
    flights.has_arrived and flights.is_behind_schedule as is_late,
    flights.has_arrived and not flights.is_behind_schedule as is_on_time,
    coalesce(causes.main_cause, 'unreported') as main_cause,
    coalesce(causes.is_airline_fault, false) as is_airline_fault,
    coalesce(causes.reported_minutes, 0) as reported_minutes,
    loads.seats,
    loads.booked_passengers,
    loads.passengers,
    case when flights.has_arrived then loads.seats * flights.distance_miles else 0 end as seat_miles,
    case when flights.has_arrived then loads.passengers * flights.distance_miles else 0 end as passenger_miles
from flights
inner join {{ ref('int_flight_passengers') }} as loads
    on flights.flight_id = loads.flight_id
left join {{ ref('int_flight_delay_causes') }} as causes
    on flights.flight_id = causes.flight_id

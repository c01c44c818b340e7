with landings as (

    select
        flights.flight_id,
        flights.flight_date,
        flights.carrier_code,
        flights.destination,
        cast(ceil(types.max_landing_weight_lb / 1000) as decimal(8, 3)) as chargeable_weight,
        hour(flights.arrived_local_at) as charging_hour
    from {{ ref('int_flight_times') }} as flights
    inner join {{ ref('int_flight_passengers') }} as equipment
        on flights.flight_id = equipment.flight_id
    inner join {{ ref('stg_aircraft_types') }} as types
        on equipment.type_code = types.type_code
    where flights.flight_status = 'arrived'

),

rated as (

    select
        landings.*,
        tariffs.billing_agent,
        tariffs.night_surcharge_rate,
        landings.charging_hour >= 22 or landings.charging_hour < 6 as is_night,
        cast(
            greatest(landings.chargeable_weight * tariffs.rate_per_1000_lb, tariffs.minimum_fee)
            as decimal(12, 2)
        ) as weight_fee
    from landings
    left join {{ ref('stg_landing_tariffs') }} as tariffs
        on landings.destination = tariffs.airport_code
        and landings.flight_date between tariffs.valid_from and tariffs.valid_to

),

surcharged as (

    select
        *,
        cast(case when is_night then weight_fee * night_surcharge_rate else 0 end as decimal(12, 2)) as night_surcharge
    from rated

)

select
    flight_id,
    flight_date,
    carrier_code,
    destination,
    billing_agent,
    chargeable_weight,
    is_night,
    weight_fee,
    night_surcharge,
    cast(weight_fee + night_surcharge as decimal(12, 2)) as landing_fee
from surcharged

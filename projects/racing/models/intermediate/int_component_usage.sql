with fittings as (
    select
        fittings.race_id,
        fittings.car_number,
        fittings.component,
        cars.season,
        cars.round_number,
        cars.team_id,
        cars.driver_id,
        cars.outcome,
        fittings.supplier,
        fittings.serial_no,
        fittings.was_overhauled,
        fittings.distance_km
    from {{ ref('stg_component_fittings') }} as fittings
    inner join {{ ref('int_car_results') }} as cars
        on fittings.race_id = cars.race_id and fittings.car_number = cars.car_number
),

sequenced as (
    select
        *,
        row_number() over by_unit = 1 as is_first_use,
        coalesce(lag(outcome) over by_seat = 'retired', false) as follows_retirement
    from fittings
    window
        by_unit as (partition by season, team_id, driver_id, component, serial_no order by round_number),
        by_seat as (partition by season, team_id, driver_id, component order by round_number)
)

select
    race_id,
    car_number,
    component,
    season,
    round_number,
    team_id,
    driver_id,
    supplier,
    serial_no,
    distance_km,
    was_overhauled,
    is_first_use,
    follows_retirement,
    is_first_use as draws_on_allowance
from sequenced

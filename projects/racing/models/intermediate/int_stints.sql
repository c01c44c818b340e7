with cars as (
    select * from {{ ref('int_car_results') }}
    where is_starter and laps_completed > 0
),

stint_ends as (
    select
        stops.race_id,
        stops.car_number,
        stops.lap_number as last_lap
    from {{ ref('stg_pit_stops') }} as stops
    inner join cars
        on stops.race_id = cars.race_id and stops.car_number = cars.car_number
    -- The timing sheets list a few stops on a lap that the car never completed.
    where stops.lap_number < cars.laps_completed

    union

    select
        race_id,
        car_number,
        laps_completed as last_lap
    from cars
),

numbered as (
    select
        race_id,
        car_number,
        row_number() over by_lap as stint_number,
        coalesce(lag(last_lap) over by_lap, 0) + 1 as first_lap,
        last_lap
    from stint_ends
    window by_lap as (partition by race_id, car_number order by last_lap)
)

select
    numbered.race_id,
    numbered.car_number,
    numbered.stint_number,
    cars.season,
    cars.team_id,
    numbered.first_lap,
    numbered.last_lap,
    numbered.last_lap - numbered.first_lap + 1 as stint_laps
from numbered
inner join cars
    on numbered.race_id = cars.race_id and numbered.car_number = cars.car_number

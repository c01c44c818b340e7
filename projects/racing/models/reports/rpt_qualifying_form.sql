with form as (
    select
        cars.season,
        cars.driver_id,
        count(qualifying.lap_seconds) as timed_laps,
        count(*) filter (where qualifying.is_pole) as poles,
        count(*) filter (where qualifying.is_pole and cars.finish_position = 1) as wins_from_pole,
        count(*) filter (where qualifying.is_outside_107_percent) as laps_outside_107_percent,
        sum(qualifying.gap_seconds) as total_gap_seconds,
        sum(qualifying.gap_seconds) filter (where qualifying.is_pole) as pole_gap_seconds,
        sum(cars.grid_slot) as grid_slot_total,
        count(cars.grid_slot) as grid_slots,
        sum(cars.places_gained) as places_gained,
        count(duels.won_duel) as duels,
        count(*) filter (where duels.won_duel) as duels_won
    from {{ ref('int_car_results') }} as cars
    left join {{ ref('int_qualifying') }} as qualifying
        on cars.race_id = qualifying.race_id and cars.car_number = qualifying.car_number
    left join {{ ref('int_teammate_duels') }} as duels
        on cars.race_id = duels.race_id and cars.car_number = duels.car_number
    group by cars.season, cars.driver_id
)

select
    form.season,
    form.driver_id,
    drivers.is_first_season,
    form.timed_laps,
    form.poles,
    form.wins_from_pole,
    form.laps_outside_107_percent,
    cast(form.total_gap_seconds / nullif(form.timed_laps, 0) as decimal(9, 3)) as average_gap_seconds,
    cast(coalesce(form.pole_gap_seconds, 0) as decimal(9, 3)) as pole_gap_seconds,
    cast(form.grid_slot_total / nullif(form.grid_slots, 0) as decimal(6, 2)) as average_grid_slot,
    cast(coalesce(form.places_gained, 0) as integer) as places_gained,
    form.duels,
    form.duels_won
from form
left join {{ ref('dim_driver_seasons') }} as drivers
    on form.season = drivers.season and form.driver_id = drivers.driver_id

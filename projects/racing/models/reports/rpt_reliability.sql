with running as (
    select
        season,
        team_id,
        count(*) filter (where is_starter) as starts,
        sum(race_km) as race_km
    from {{ ref('int_car_results') }}
    group by season, team_id
),

stoppages as (
    select
        season,
        team_id,
        count(*) as stoppages,
        count(*) filter (where is_technical_failure) as technical_failures,
        sum(laps_lost) filter (where is_technical_failure) as laps_lost_to_failures
    from {{ ref('int_retirements') }}
    group by season, team_id
),

pools as (
    select
        season,
        team_id,
        sum(units_drawn) as units_drawn,
        sum(excess_units) as excess_units,
        sum(distance_km) as component_km,
        sum(levy_eur) as levy_eur
    from {{ ref('fct_component_pools') }}
    group by season, team_id
)

select
    running.season,
    running.team_id,
    running.starts,
    coalesce(stoppages.stoppages, 0) as stoppages,
    coalesce(stoppages.technical_failures, 0) as technical_failures,
    cast(coalesce(stoppages.laps_lost_to_failures, 0) as integer) as laps_lost_to_failures,
    cast(running.race_km / nullif(stoppages.technical_failures, 0) as decimal(10, 1)) as km_per_failure,
    cast(coalesce(pools.units_drawn, 0) as integer) as units_drawn,
    cast(coalesce(pools.excess_units, 0) as integer) as excess_units,
    cast(coalesce(pools.component_km, 0) as integer) as component_km,
    cast(coalesce(pools.levy_eur, 0) as decimal(14, 2)) as levy_eur
from running
left join stoppages
    on running.season = stoppages.season and running.team_id = stoppages.team_id
left join pools
    on running.season = pools.season and running.team_id = pools.team_id

with hearings as (
    select
        season,
        driver_id,
        count(*) as decisions,
        count(*) filter (where is_in_force) as decisions_in_force,
        count(minutes_after_start) as race_decisions,
        sum(minutes_after_start) as minutes_waited
    from {{ ref('int_decisions') }}
    group by season, driver_id
),

licences as (
    select
        season,
        driver_id,
        sum(licence_points) as points_imposed,
        max(points_on_licence) as peak_points,
        count(*) filter (where points_on_licence >= 6) as warnings
    from {{ ref('int_licence_points') }}
    group by season, driver_id
)

select
    hearings.season,
    hearings.driver_id,
    drivers.is_first_season,
    hearings.decisions,
    hearings.decisions_in_force,
    hearings.race_decisions,
    cast(coalesce(hearings.minutes_waited, 0) as integer) as minutes_waited,
    cast(coalesce(licences.points_imposed, 0) as integer) as points_imposed,
    coalesce(licences.peak_points, 0) as peak_points,
    coalesce(licences.warnings, 0) as warnings
from hearings
left join licences
    on hearings.season = licences.season and hearings.driver_id = licences.driver_id
left join {{ ref('dim_driver_seasons') }} as drivers
    on hearings.season = drivers.season and hearings.driver_id = drivers.driver_id

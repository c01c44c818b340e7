with heard as (
    select
        decisions.*,
        calendar.season,
        calendar.race_date,
        calendar.starts_at_utc,
        decisions.issued_at_utc + to_hours(calendar.utc_offset_hours) as issued_at_local,
        results.driver_id,
        results.team_id
    from {{ ref('stg_steward_decisions') }} as decisions
    inner join {{ ref('int_race_calendar') }} as calendar
        on decisions.race_id = calendar.race_id
    inner join {{ ref('stg_results') }} as results
        on decisions.race_id = results.race_id and decisions.car_number = results.car_number
)

select
    case_no,
    race_id,
    season,
    driver_id,
    team_id,
    offence,
    sanction,
    fine_eur,
    licence_points,
    appeal_state,
    issued_at_utc,
    issued_at_local,
    cast(issued_at_local as date) as decision_date,
    appeal_state <> 'overturned' as is_in_force,
    case
        when is_race_incident then date_diff('minute', starts_at_utc, issued_at_utc)
    end as minutes_after_start
from heard

with stoppages as (
    select
        cars.race_id,
        cars.car_number,
        cars.season,
        cars.driver_id,
        cars.team_id,
        cars.stop_reason,
        coalesce(reasons.reason_category, 'other') as reason_category,
        greatest(cars.race_laps - cars.laps_completed, 0) as laps_lost
    from {{ ref('int_car_results') }} as cars
    left join {{ ref('stg_retirement_reasons') }} as reasons
        on cars.stop_reason = reasons.stop_reason
    where cars.outcome in ('classified', 'retired')
        and cars.stop_reason is not null
)

select
    *,
    reason_category in ('power_unit', 'transmission', 'chassis') as is_technical_failure
from stoppages

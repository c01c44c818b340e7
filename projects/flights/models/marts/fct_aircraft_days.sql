select
    aircraft.tail_number,
    aircraft.carrier_code,
    aircraft.type_code,
    dates.calendar_date,
    dates.is_weekend,
    coalesce(usage.cycles, 0) as cycles,
    coalesce(usage.block_minutes, 0) as block_minutes,
    coalesce(usage.airborne_minutes, 0) as airborne_minutes,
    coalesce(downtime.down_minutes, 0) as down_minutes,
    coalesce(downtime.defect_minutes, 0) as defect_minutes,
    coalesce(downtime.check_minutes, 0) as check_minutes,
    coalesce(downtime.maintenance_cost, 0) as maintenance_cost
from {{ ref('dim_aircraft') }} as aircraft
cross join {{ ref('dim_dates') }} as dates
left join {{ ref('int_aircraft_usage') }} as usage
    on aircraft.tail_number = usage.tail_number
    and dates.calendar_date = usage.usage_date
left join {{ ref('int_aircraft_downtime') }} as downtime
    on aircraft.tail_number = downtime.tail_number
    and dates.calendar_date = downtime.calendar_date

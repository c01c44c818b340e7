with totals as (

    select
        carrier_code,
        type_code,
        count(distinct tail_number) as aircraft,
        count(*) filter (where down_minutes < 720) as counted_days,
        count(*) filter (where cycles >= 1) as days_flown,
        sum(cycles) as cycles,
        sum(block_minutes) as block_minutes,
        sum(case when is_weekend then block_minutes else 0 end) as weekend_minutes,
        sum(down_minutes) as downtime_minutes,
        sum(maintenance_cost) as maintenance_cost
    from {{ ref('fct_aircraft_days') }}
    group by carrier_code, type_code

)

select
    carrier_code,
    type_code,
    aircraft,
    counted_days,
    days_flown,
    cycles,
    cast(block_minutes / 60 as decimal(10, 2)) as block_hours,
    cast(weekend_minutes / 60 as decimal(10, 2)) as weekend_block_hours,
    cast(downtime_minutes / 60 as decimal(10, 2)) as downtime_hours,
    round(block_minutes / 60 / nullif(counted_days, 0), 2) as block_hours_per_day,
    maintenance_cost
from totals

with lease_days as (

    select
        leases.*,
        days.cycles,
        days.airborne_minutes as reserve_minutes,
        days.defect_minutes as relief_minutes
    from {{ ref('int_lease_days') }} as leases
    inner join {{ ref('fct_aircraft_days') }} as days
        on leases.tail_number = days.tail_number
        and leases.calendar_date = days.calendar_date

),

charged as (

    select
        *,
        case when relief_minutes >= 720 then daily_rent else 0 end as rent_relief,
        cast(hourly_reserve * reserve_minutes / 60 as decimal(12, 2)) as hourly_reserves,
        cycle_reserve * cycles as cycle_reserves
    from lease_days

)

select
    lease_id,
    tail_number,
    lessor,
    calendar_date,
    cycles,
    cast(rent_relief as decimal(12, 2)) as rent_relief,
    cast(daily_rent - rent_relief as decimal(12, 2)) as rent_due,
    cast(hourly_reserves + cycle_reserves as decimal(12, 2)) as reserves_due
from charged

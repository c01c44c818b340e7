select
    leases.lease_id,
    leases.tail_number,
    leases.lessor,
    dates.calendar_date,
    cast(leases.monthly_rent / dates.days_in_month as decimal(12, 2)) as daily_rent,
    leases.hourly_reserve,
    leases.cycle_reserve
from {{ ref('stg_leases') }} as leases
inner join {{ ref('dim_dates') }} as dates
    on dates.calendar_date >= leases.first_day
    and dates.calendar_date <= leases.last_day

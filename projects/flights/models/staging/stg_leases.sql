with source as (

    select * from {{ ref('raw_leases') }}

)

select
    lease_id,
    tailnum as tail_number,
    trim(lessor) as lessor,
    signed_on,
    start_date as first_day,
    end_date as last_day,
    monthly_rent,
    coalesce(hourly_reserve, 0) as hourly_reserve,
    coalesce(cycle_reserve, 0) as cycle_reserve
from source

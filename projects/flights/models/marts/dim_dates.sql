with period as (

    select
        min(flight_date) as first_day,
        max(flight_date) as last_day
    from {{ ref('stg_flights') }}

),

days as (

    select first_day + cast(unnest(range(last_day - first_day + 1)) as integer) as calendar_date
    from period

)

select
    calendar_date,
    cast(date_trunc('week', calendar_date) as date) as week_start,
    isodow(calendar_date) >= 6 as is_weekend,
    day(last_day(calendar_date)) as days_in_month
from days

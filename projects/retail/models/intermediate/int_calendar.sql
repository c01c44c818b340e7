with period as (
    select * from {{ ref('stg_reporting_period') }}
),

closures as (
    select * from {{ ref('stg_closures') }}
),

days as (
    select cast(unnest(generate_series(period_start, period_end + 1, interval 1 day)) as date) as calendar_date
    from period
),

flagged as (
    select
        days.calendar_date,
        isodow(days.calendar_date) <= 5 and closures.closed_on is null as is_working_day
    from days
    left join closures
        on days.calendar_date = closures.closed_on
)

select
    calendar_date,
    dayname(calendar_date) as day_name,
    is_working_day,
    count(*) filter (where is_working_day) over (order by calendar_date) as working_day_no
from flagged

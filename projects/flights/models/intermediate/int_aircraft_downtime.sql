with order_days as (

    select
        orders.tail_number,
        orders.work_type,
        dates.calendar_date,
        date_diff(
            'minute',
            greatest(orders.down_from, cast(dates.calendar_date as timestamp)),
            least(orders.down_until, cast(dates.calendar_date + 1 as timestamp))
        ) as down_minutes,
        case
            when cast(orders.down_from as date) = dates.calendar_date then orders.maintenance_cost
            else 0
        end as maintenance_cost
    from {{ ref('stg_work_orders') }} as orders
    inner join {{ ref('dim_dates') }} as dates
        on dates.calendar_date between cast(orders.down_from as date) and cast(orders.down_until as date)

)

select
    tail_number,
    calendar_date,
    cast(sum(down_minutes) as integer) as down_minutes,
    cast(sum(case when work_type = 'defect' then down_minutes else 0 end) as integer) as defect_minutes,
    cast(sum(case when work_type = 'check' then down_minutes else 0 end) as integer) as check_minutes,
    cast(sum(maintenance_cost) as decimal(12, 2)) as maintenance_cost
from order_days
group by tail_number, calendar_date

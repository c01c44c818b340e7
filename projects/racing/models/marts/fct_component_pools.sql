with pools as (
    select
        season,
        team_id,
        driver_id,
        component,
        count(distinct serial_no) as units_seen,
        count(*) filter (where draws_on_allowance) as units_drawn,
        cast(sum(distance_km) as integer) as distance_km,
        4 as allowance
    from {{ ref('int_component_usage') }}
    group by season, team_id, driver_id, component
),

assessed as (
    select
        *,
        greatest(units_drawn - allowance, 0) as excess_units
    from pools
)

select
    *,
    cast(
        excess_units * case when component = 'engine' then 60000 else 25000 end as decimal(14, 2)
    ) as levy_eur
from assessed

with deliveries as (
    select * from {{ ref('fct_deliveries') }}
),

totals as (
    select
        carrier,
        region,
        count(*) as parcel_count,
        count(*) filter (where outcome in ('on_time', 'late', 'overdue')) as scored_parcels,
        count(*) filter (where outcome = 'on_time') as on_time_parcels,
        count(hours_to_door) as delivered_parcels,
        sum(hours_to_door) as hours_to_door,
        sum(chargeable_kg) as chargeable_kg,
        sum(carriage_cost) as carriage_cost
    from deliveries
    group by carrier, region
)

select
    *,
    cast(100 * on_time_parcels / nullif(scored_parcels, 0) as decimal(5, 1)) as on_time_percent
from totals

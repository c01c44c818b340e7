with scans as (
    select * from {{ ref('stg_tracking_events') }}
),

milestones as (
    select
        parcel_id,
        count(*) as scan_count,
        min(scanned_at) filter (where milestone = 'collected') as collected_at,
        min(scanned_at) filter (where milestone = 'attempted') as first_attempt_at,
        max(scanned_at) filter (where milestone = 'delivered') as delivered_at
    from scans
    group by parcel_id
)

select
    parcel_id,
    scan_count,
    collected_at,
    first_attempt_at,
    delivered_at,
    coalesce(first_attempt_at, delivered_at) as arrived_at
from milestones

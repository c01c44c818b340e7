with scans as (
    select * from {{ ref('raw_tracking_events') }}
),

parcels as (
    select * from {{ ref('raw_parcels') }}
)

select
    parcels.parcel_id,
    scans.carrier,
    case
        when scans.scan_code = 'COL' then 'collected'
        when scans.scan_code = 'ATT' then 'attempted'
        when scans.scan_code = 'DEL' then 'delivered'
        else 'in_transit'
    end as milestone,
    cast(scans.scanned_at as timestamp) as scanned_at
from scans
inner join parcels
    on scans.carrier = parcels.carrier
    and scans.tracking_no = parcels.tracking_no

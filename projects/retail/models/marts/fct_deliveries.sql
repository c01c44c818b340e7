with parcels as (
    select * from {{ ref('int_parcel_charges') }}
),

journeys as (
    select * from {{ ref('int_parcel_journeys') }}
),

calendar as (
    select * from {{ ref('int_calendar') }}
),

period as (
    select * from {{ ref('stg_reporting_period') }}
),

-- Lost parcels have no arrival, so they are measured up to the close.
tracked as (
    select
        parcels.parcel_id,
        parcels.invoice_no,
        parcels.carrier,
        parcels.region,
        parcels.despatched_on,
        parcels.transit_days,
        parcels.chargeable_kg,
        parcels.carriage_cost,
        journeys.arrived_at,
        date_diff('minute', journeys.collected_at, journeys.delivered_at) / 60 as hours_to_door,
        coalesce(cast(journeys.arrived_at as date), period.period_end) as measured_to
    from parcels
    cross join period
    left join journeys
        on parcels.parcel_id = journeys.parcel_id
),

timed as (
    select
        tracked.*,
        tracked.measured_to - tracked.despatched_on as calendar_days,
        finish.working_day_no - despatch.working_day_no as working_days
    from tracked
    inner join calendar as despatch
        on tracked.despatched_on = despatch.calendar_date
    inner join calendar as finish
        on tracked.measured_to = finish.calendar_date
),

judged as (
    select
        *,
        working_days <= transit_days as is_within_promise
    from timed
)

select
    parcel_id,
    invoice_no,
    carrier,
    region,
    despatched_on,
    arrived_at,
    transit_days,
    calendar_days,
    working_days,
    cast(hours_to_door as decimal(8, 2)) as hours_to_door,
    chargeable_kg,
    carriage_cost,
    case
        when arrived_at is not null and is_within_promise then 'on_time'
        when arrived_at is not null then 'late'
        when not is_within_promise then 'overdue'
        else 'in_transit'
    end as outcome
from judged

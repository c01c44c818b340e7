with endorsements as (
    select
        case_no,
        season,
        driver_id,
        issued_at_utc,
        decision_date,
        licence_points
    from {{ ref('int_decisions') }}
    where is_in_force and licence_points > 0
)

select
    latest.case_no,
    latest.season,
    latest.driver_id,
    latest.decision_date,
    latest.licence_points,
    cast(sum(earlier.licence_points) as integer) as points_on_licence,
    count(*) as live_endorsements
from endorsements as latest
inner join endorsements as earlier
    on latest.driver_id = earlier.driver_id
    and earlier.issued_at_utc <= latest.issued_at_utc
    and earlier.decision_date > latest.decision_date - 365
group by latest.case_no, latest.season, latest.driver_id, latest.decision_date, latest.licence_points

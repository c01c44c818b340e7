with source as (
    select * from {{ ref('raw_steward_decisions') }}
)

select
    case_no,
    race_id,
    car_number,
    panel,
    session = 'race' as is_race_incident,
    lower(offence) as offence,
    sanction,
    coalesce(fine_eur, 0) as fine_eur,
    coalesce(licence_points, 0) as licence_points,
    case
        when status = 'overturned' then 'overturned'
        when status = 'under_appeal' then 'under_appeal'
        else 'standing'
    end as appeal_state,
    issued_at as issued_at_utc
from source

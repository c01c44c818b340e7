select
    races.race_id,
    races.season,
    races.round_number,
    races.race_date,
    races.circuit_id,
    circuits.region,
    circuits.utc_offset_hours,
    events.starts_at_utc,
    events.base_purse_eur,
    events.hosting_fee_eur
from {{ ref('stg_races') }} as races
inner join {{ ref('stg_circuits') }} as circuits
    on races.circuit_id = circuits.circuit_id
left join {{ ref('stg_race_events') }} as events
    on races.race_id = events.race_id

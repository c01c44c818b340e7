select
    teams.season,
    teams.team_id,
    count(fines.case_no) as fines,
    cast(coalesce(sum(fines.fine_eur), 0) as decimal(14, 2)) as fined_eur,
    cast(coalesce(sum(fines.surcharge_eur), 0) as decimal(14, 2)) as surcharge_eur,
    cast(coalesce(sum(fines.paid_eur), 0) as decimal(14, 2)) as paid_eur,
    cast(coalesce(sum(fines.paid_on_time_eur), 0) as decimal(14, 2)) as paid_on_time_eur,
    cast(coalesce(sum(fines.balance_eur), 0) as decimal(14, 2)) as balance_eur,
    cast(coalesce(sum(fines.days_late), 0) as integer) as days_late
from {{ ref('dim_team_seasons') }} as teams
left join {{ ref('fct_fines') }} as fines
    on teams.season = fines.season and teams.team_id = fines.team_id
group by teams.season, teams.team_id

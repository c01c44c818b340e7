with totals as (
    select
        season,
        team_id,
        count(*) filter (where prize_eur > 0) as races_in_the_money,
        count(*) filter (where prize_place = 1) as top_prizes,
        cast(sum(prize_eur) as decimal(16, 2)) as prize_eur
    from {{ ref('fct_prize_money') }}
    group by season, team_id
)

select
    *,
    row_number() over (partition by season order by prize_eur desc, team_id) as earnings_place,
    cast(100 * prize_eur / sum(prize_eur) over (partition by season) as decimal(6, 2)) as percent_of_season
from totals

select race_id
from {{ ref('fct_prize_money') }}
group by race_id
having sum(purse_share) > 1

select
    place,
    cast(percentage * 0.01 as decimal(5, 4)) as purse_share,
    valid_from,
    valid_to
from {{ ref('raw_prize_shares') }}

select
    place,
    points,
    valid_from,
    valid_to
from {{ ref('raw_points_scale') }}

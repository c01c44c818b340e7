select
    stock_code,
    nullif(trim(description), '') as product_name,
    item_type,
    category,
    supplier_id,
    list_price
from {{ ref('raw_products') }}

with products as (
    select * from {{ ref('stg_products') }}
),

suppliers as (
    select * from {{ ref('stg_suppliers') }}
)

select
    products.stock_code,
    products.product_name,
    products.category,
    products.list_price,
    products.supplier_id,
    suppliers.origin_country,
    suppliers.origin_country <> 'United Kingdom' as is_imported
from products
inner join suppliers
    on products.supplier_id = suppliers.supplier_id
where products.item_type = 'goods'

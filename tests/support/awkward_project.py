"""A made-up dbt project that has one of everything that other people's projects have."""

import duckdb

from tests.support.dbt import write_files

WAREHOUSE = """
create schema raw;
create table raw."Orders" as
select n as id, n % 6 + 1 as "Customer Id", ['paid', 'open', 'annulé'][n % 3 + 1] as status,
    (n * 7.25)::decimal(10, 2) as amount, n % 4 as "group",
    timestamptz '2024-01-05 23:30:00+02' + to_days(n::int * 5) as placed_at,
    md5(n::varchar)::uuid as token, [n, n + 1] as items, {'zip': n, 'city': '東京'} as address,
    json_object('gift', n % 2 = 0) as extra
from range(1, 25) numbers(n);
create table raw.fees as select n as "group", n * 0.5 as fee from range(3) numbers(n);
"""
CRM = """
create table customers as
select n as id, 'Zoë ' || n as name, ['FR', 'JP', 'SE'][n % 3 + 1] as country from range(1, 8) t(n);
"""

SOURCES = """
sources:
  - name: shop
    schema: raw
    tables:
      - {name: orders, identifier: Orders, description: Commandes reçues}
      - {name: retired}
  - name: crm
    database: crm
    schema: main
    tables: [{name: customers}]
  - name: files
    tables:
      - name: rates
        meta: {external_location: "data files/rates.csv"}
models:
  - name: orders
    description: One row for each order.
    columns:
      - name: order_id
        description: The order's key.
        data_tests: [unique, not_null]
      - name: status
        data_tests:
          - accepted_values:
              name: small_orders_are_known
              arguments: {values: [paid, open, annulé]}
              config: {where: "amount < 100"}
          - accepted_values:
              name: all_are_paid
              arguments: {values: [paid]}
              config: {severity: warn}
"""

MODELS = {
    "orders": """
        select id as order_id, "Customer Id" as customer_id, status, amount, "group", placed_at,
            token, items, address, extra
        from {{ source('shop', 'orders') }} where "Orders".amount > 0""",
    "paid": """{{ config(materialized='ephemeral') }}
        select * from {{ ref('orders') }} where status = 'paid'""",
    "paid_by_customer": """{{ config(materialized='ephemeral') }}
        -- Reads an ephemeral model, and has a WITH of its own.
        WITH totals AS (
            SELECT customer_id, SUM(amount) AS spent FROM {{ ref('paid') }} GROUP BY 1
        )
        SELECT * FROM totals""",
    "Customers": """{{ config(materialized='table', alias='dim_customer', schema='marts') }}
        select c.id, c.name, c.country, coalesce(p.spent, 0) as spent
        from {{ source('crm', 'customers') }} as c
        left join {{ ref('paid_by_customer') }} as p on p.customer_id = c.id""",
    "unread": "{{ config(materialized='ephemeral') }} select id from {{ ref('Customers') }}",
    "order": """
        with orders(id, cost) as (select order_id, amount * 2 from {{ ref('orders') }})
        select id as "Select", cost from orders""",
    "by_country": """
        select dim_customer.country, sum(spent * rate) as spent, max(label) as label
        from {{ ref('Customers') }}
        join {{ source('files', 'rates') }} using (country)
        join {{ ref('countries') }} using (country)
        group by 1""",
    "with_fees": """
        select o.order_id, o.amount + coalesce(fees.fee, 0) as due
        from {{ ref('orders') }} o left join raw.fees on fees."group" = o."group" """,
    "nested": """
        select order_id, items[1] + address.zip as code, extra ->> 'gift' as gift, token, items,
            address, date_trunc('month', placed_at) as month, 'a

        b' as note
        from {{ ref('orders') }}""",
    "daily": """{{ config(materialized='incremental', unique_key='order_id') }}
        select order_id, amount / 2 as half from {{ ref('orders') }}
        {% if is_incremental() %} where order_id > (select max(order_id) from {{ this }})
        {% endif %}""",
    "aged": """
        select order_id, date_diff('day', placed_at::date, current_date) as days, now() as seen
        from {{ ref('orders') }}""",
    "exported": """{{ config(materialized='external', location=var('export')) }}
        select status, count(*) as orders from {{ ref('orders') }} group by 1""",
    "none_yet": "select order_id from {{ ref('orders') }} where false",
    "any_order": "select customer_id, first(amount) as amount from {{ ref('orders') }} group by 1",
    "hooked": """{{ config(materialized='table', post_hook='update {{ this }} set amount = 0') }}
        select order_id, amount from {{ ref('orders') }}""",
    "by_macro": "select order_id, twice(amount) as amount from {{ ref('orders') }}",
    "after_python": "select id, id * 10 as tens from {{ ref('in_python') }} where id >= 2",
    "after_snapshot": "select id, name from {{ ref('history') }} where dbt_valid_to is null",
}

FILES = {
    "dbt_project.yml": """
name: awkward
profile: awkward
on-run-start: ["create or replace macro twice(x) as x * 2"]
""",
    "profiles.yml": """
awkward:
  target: dev
  outputs:
    dev:
      type: duckdb
      path: "{{ env_var('AWKWARD_DB', '../data/shop.duckdb') }}"
      threads: 4
      attach: [{path: ../data/crm.duckdb, read_only: true}]
""",
    "data files/rates.csv": "country,rate\nFR,1.0\nJP,0.5\nSE,2.5\n",
    "seeds/countries.csv": "country,label\nFR,République\nJP,日本\nSE,Sverige\n",
    "models/schema.yml": SOURCES,
    "models/in_python.py": (
        "def model(dbt, session):\n    return dbt.source('crm', 'customers').select('id')\n"
    ),
    "snapshots/history.sql": """{% snapshot history %}
        {{ config(unique_key='id', strategy='check', check_cols='all') }}
        select * from {{ source('crm', 'customers') }}
        {% endsnapshot %}""",
    "tests/little_is_owed.sql": """
        {{ config(fail_calc='coalesce(sum(due), 0)', error_if='> 9000', warn_if='> 9000') }}
        select due from {{ ref('with_fees') }}""",
    "tests/paid_is_positive.sql": "select * from {{ ref('paid') }} where amount <= 0",
    "tests/uses_the_macro.sql": "select * from {{ ref('orders') }} where twice(amount) < 0",
    "tests/arithmetic.sql": "select 1 as wrong where 1 + 1 != 2",
    **{f"models/{name}.sql": sql for name, sql in MODELS.items()},
}


def write(folder):
    """The project's folder. Its warehouse lies beside it."""
    (folder / "data").mkdir(parents=True)
    for name, sql in (("shop", WAREHOUSE), ("crm", CRM)):
        with duckdb.connect(folder / "data" / f"{name}.duckdb") as connection:
            connection.execute(sql)
    return write_files(folder / "my project", FILES)

"""An online shop: what its markets earn after refunds, delivery and gift cards."""

from pipeline_debug_env.tasks.warehouse.parts.vocabulary import Key, Label, Lookup
from pipeline_debug_env.tasks.warehouse.planning.domain import Domain, Stream
from pipeline_debug_env.tasks.warehouse.planning.rules import (
    Capped,
    Excluding,
    FirstTime,
    Itemised,
    Rated,
    Tiered,
)

CUSTOMER, PRODUCT, COURIER = Key("customer_id"), Key("sku", "SKU"), Key("courier_id", "CR")

_TIER = Label("tier", ("bronze", "silver", "gold"))
_CATEGORY = Label("category", ("apparel", "garden", "kitchen", "toys"))
LOYALTY = Lookup(
    "loyalty_terms",
    "Customers' loyalty discounts.",
    CUSTOMER,
    "discount_pct",
    "percent",
    (2, 25),
    _TIER,
)
LEVIES = Lookup(
    "product_levies",
    "The recycling levy on each unit of a product.",
    PRODUCT,
    "unit_levy",
    "dollars",
    (1, 4),
    _CATEGORY,
)
RESTOCKING = Lookup(
    "restock_fees",
    "What is withheld when a product comes back.",
    PRODUCT,
    "restock_pct",
    "percent",
    (5, 20),
    _CATEGORY,
)
FUEL = Lookup(
    "courier_rates",
    "Couriers' fuel surcharges.",
    COURIER,
    "fuel_pct",
    "percent",
    (3, 18),
    Label("mode", ("air", "bike", "van")),
)

NOT_STAFF = Excluding(
    "external",
    "Leaves out what staff do to test the shop.",
    "test_accounts",
    "Accounts that staff test the shop with.",
)

ORDERS = Stream(
    entity="orders",
    noun="order",
    systems=("shopify", "magento", "amazon"),
    party=CUSTOMER,
    item=PRODUCT,
    quantity="item_count",
    dollars=(30, 2400),
    counted=("paid", "shipped", "delivered"),
    void=("cancelled", "fraud"),
    label=Label("payment_method", ("card", "invoice", "wallet")),
    figure="gross_sales",
    sign="+",
    rules=(
        Rated("discounted", "Takes off the customer's loyalty discount.", "-", LOYALTY),
        Rated("levied", "Adds the recycling levy on each item.", "+", LEVIES),
        Tiered("bulk", "Large orders get a bulk discount.", "-"),
        FirstTime("welcomed", "A customer's first order gets the welcome voucher.", "-"),
        Itemised(
            "order_extras",
            "Adds gift wrap and the other extras of an order.",
            "+",
            Label("extra", ("assembly", "gift_wrap", "warranty")),
        ),
        NOT_STAFF,
    ),
)
REFUNDS = Stream(
    entity="refunds",
    noun="refund",
    systems=("stripe", "adyen", "paypal"),
    party=CUSTOMER,
    item=PRODUCT,
    quantity="items_returned",
    dollars=(10, 450),
    counted=("approved", "issued", "settled"),
    void=("rejected", "expired"),
    label=Label("cause", ("damaged", "late", "unwanted")),
    figure="refunded",
    sign="-",
    rules=(
        Rated("restocked", "Withholds the product's restocking fee.", "-", RESTOCKING),
        Rated("discounted", "A refund is of the price after the loyalty discount.", "-", LOYALTY),
        Capped("capped", "Above a limit, the insurer pays the rest of a refund."),
        FirstTime("goodwill", "A customer's first refund comes with a goodwill credit.", "+"),
        NOT_STAFF,
    ),
)
SHIPMENTS = Stream(
    entity="shipments",
    noun="shipment",
    systems=("shippo", "easypost", "sendcloud"),
    party=CUSTOMER,
    item=COURIER,
    quantity="parcels",
    dollars=(8, 200),
    counted=("collected", "in_transit", "delivered"),
    void=("voided", "draft"),
    label=Label("speed", ("economy", "express", "standard")),
    figure="delivery_cost",
    sign="-",
    rules=(
        Rated("fuelled", "Adds the courier's fuel surcharge.", "+", FUEL),
        Tiered("minimum", "Couriers charge extra for small pick-ups.", "+", "small"),
        Capped("capped", "Our contracts limit the price of one shipment."),
        Itemised(
            "parcel_fees",
            "Adds the fees that the courier bills afterwards.",
            "+",
            Label("fee", ("customs", "oversize", "redelivery")),
        ),
        NOT_STAFF,
    ),
)
VOUCHERS = Stream(
    entity="vouchers",
    noun="voucher",
    systems=("givex", "talon"),
    party=CUSTOMER,
    item=PRODUCT,
    quantity="cards",
    dollars=(20, 500),
    counted=("activated", "redeemed", "lapsed"),
    void=("blocked", "unpaid"),
    label=Label("occasion", ("birthday", "holiday", "thanks")),
    figure="voucher_sales",
    sign="+",
    rules=(
        Rated("discounted", "Takes off the customer's loyalty discount.", "-", LOYALTY),
        Tiered("corporate", "Cards bought in numbers get the corporate discount.", "-"),
        Capped("capped", "The value above the legal limit is held in trust."),
        FirstTime("promoted", "A customer's first voucher is sold at a promotion.", "-"),
        NOT_STAFF,
    ),
)

DOMAIN = Domain(
    segment="market",
    segments={
        "us": -5,
        "ca": -6,
        "mx": -6,
        "br": -3,
        "uk": 0,
        "pt": 0,
        "fi": 2,
        "gr": 2,
        "tr": 3,
        "sg": 8,
        "jp": 9,
        "cl": -4,
    },
    headline="net_revenue",
    streams=(ORDERS, REFUNDS, SHIPMENTS, VOUCHERS),
)

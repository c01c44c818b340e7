version: 2
models:
  - name: stg_reporting_period
    description: The period that the warehouse covers, in one row. Balances and open items are stated at the close of its last day.
    columns:
      - name: period_start
        description: The first day of the period.
        data_tests: [not_null]
      - name: period_end
        description: The last day of the period, included.
        data_tests: [not_null]
  - name: stg_closures
    description: One row for each weekday on which the warehouse was shut.
    columns:
      - name: closed_on
        description: The day of the closure.
        data_tests: [unique, not_null]
  - name: stg_countries
    description: One row for each country that we trade with, spelt as Finance spells it.
    columns:
      - name: country
        description: Finance's name for the country.
        data_tests: [unique, not_null]
      - name: region
        description: The VAT and shipping region. The Channel Islands are outside both the UK and the EU.
        data_tests:
          - accepted_values:
              arguments:
                values: [uk, eu, rest_of_world]
      - name: vat_rate
        description: The country's standard rate, as a fraction.
        data_tests: [not_null]
  - name: stg_invoices
    description: One row for each document raised by the order system, whether invoice, credit note or stock correction.
    columns:
      - name: invoice_no
        description: The document's number. Those of credit notes begin with C.
        data_tests: [unique, not_null]
      - name: document_type
        description: Whether the document bills or credits the customer.
        data_tests:
          - accepted_values:
              arguments:
                values: [invoice, credit_note]
      - name: invoice_date
        description: The calendar day printed on the document.
      - name: trading_date
        description: The day in whose sales the document is reported. See the handbook on revenue.
      - name: customer_id
        description: The account, or null for a guest of the web shop.
        data_tests:
          - relationships:
              arguments:
                to: ref('stg_customers')
                field: customer_id
      - name: country
        description: The country that the goods go to, as named in Finance's list of countries.
        data_tests: [not_null]
      - name: currency
        description: The currency that the customer is billed in.
        data_tests:
          - accepted_values:
              arguments:
                values: [GBP, EUR, USD]
      - name: document_total
        description: What the customer is asked to pay, in that currency, with the order system's provisional VAT.
  - name: stg_invoice_lines
    description: One row for each line of a document. A document can list the same item at the same price twice, under two line numbers.
    columns:
      - name: invoice_no
        description: The document that the line is on.
        data_tests:
          - not_null
          - relationships:
              arguments:
                to: ref('stg_invoices')
                field: invoice_no
      - name: line_no
        description: The line's position on the document. Numbers have gaps.
      - name: stock_code
        description: The product or charge.
        data_tests:
          - relationships:
              arguments:
                to: ref('stg_products')
                field: stock_code
      - name: quantity
        description: Single units, negative on a credit note.
        data_tests: [not_null]
      - name: unit_price
        description: Pounds for one unit before VAT, to the penny, whatever the billing currency.
        data_tests: [not_null]
  - name: stg_products
    description: One row for each stock code. Besides goods, the order system has codes for postage, discounts and other charges.
    columns:
      - name: stock_code
        description: The order system's code.
        data_tests: [unique, not_null]
      - name: item_type
        description: What the code stands for. Manual entries are corrections typed in by the sales office.
        data_tests:
          - accepted_values:
              arguments:
                values: [goods, postage, manual, discount, sample, fee, voucher]
      - name: category
        description: The range that goods belong to. Null for charges.
      - name: list_price
        description: The usual price of one unit, in pounds before VAT.
  - name: stg_suppliers
    description: One row for each supplier, with what it costs to bring its goods in.
    columns:
      - name: supplier_id
        description: The buying team's code.
        data_tests: [unique, not_null]
      - name: currency
        description: The currency of the supplier's price lists.
        data_tests:
          - accepted_values:
              arguments:
                values: [GBP, EUR, USD]
      - name: freight_rate
        description: Inbound freight, as a fraction.
      - name: duty_rate
        description: Import duty, as a fraction.
  - name: stg_product_costs
    description: One row for each product on each of its supplier's price lists. A product has one price on any day.
    columns:
      - name: stock_code
        description: The product.
        data_tests:
          - not_null
          - relationships:
              arguments:
                to: ref('stg_products')
                field: stock_code
      - name: valid_from
        description: The first day of the price.
      - name: valid_to
        description: The last day of the price, included. 9999-12-31 while it has no end.
      - name: unit_cost
        description: The supplier's price for one unit, in the supplier's currency, to four places.
        data_tests: [not_null]
      - name: carton_size
        description: Units in one of the supplier's cartons.
  - name: stg_fx_rates
    description: One row for each currency and calendar day, with the bank's closing rate. Sterling is listed at 1.
    columns:
      - name: rate_date
        description: The day that the rate is for.
      - name: currency
        description: The ISO code.
        data_tests:
          - accepted_values:
              arguments:
                values: [GBP, EUR, USD]
      - name: gbp_per_unit
        description: Pounds for one unit of the currency.
        data_tests: [not_null]
  - name: stg_customers
    description: One row for each customer account.
    columns:
      - name: customer_id
        description: The account's number in the order system.
        data_tests: [unique, not_null]
      - name: account_code
        description: The account's code in customer reports.
        data_tests: [unique]
      - name: group_code
        description: The code of the group that owns the account, if any.
      - name: account_type
        description: The kind of buyer.
        data_tests:
          - accepted_values:
              arguments:
                values: [shop, online_seller, distributor, charity, staff]
      - name: is_trade
        description: Whether the account belongs to the trade customer base. See the handbook on customers.
        data_tests: [not_null]
      - name: billing_country
        description: Where the account's invoices are addressed.
        data_tests:
          - relationships:
              arguments:
                to: ref('stg_countries')
                field: country
      - name: vat_verified_on
        description: The day on which we verified the account's VAT number. Null if we have not.
  - name: stg_credit_terms
    description: One row for each account and stretch of time with the same credit terms.
    columns:
      - name: customer_id
        description: The account.
        data_tests:
          - not_null
          - relationships:
              arguments:
                to: ref('stg_customers')
                field: customer_id
      - name: valid_to
        description: The last day of the terms, included. 9999-12-31 while they have no end.
      - name: terms_days
        description: Calendar days of credit.
        data_tests: [not_null]
  - name: stg_account_desks
    description: One row for each account and stretch of time with the same sales desk.
    columns:
      - name: customer_id
        description: The account.
      - name: valid_to
        description: The desk's last day with the account, included. 9999-12-31 while it has no end.
      - name: desk
        description: The sales desk that looks after the account.
        data_tests:
          - accepted_values:
              arguments:
                values: [key_accounts, independents, new_business, online]
  - name: stg_payments
    description: One row for each payment that a customer made or tried to make, from the statements of the bank and the card providers.
    columns:
      - name: transaction_no
        description: The number under which the payment was first reported.
        data_tests: [unique, not_null]
      - name: provider
        description: The bank's service or the card provider that took the money.
        data_tests: [not_null]
      - name: invoice_no
        description: The invoice paid, as the order system numbers it. Null for money paid on account.
      - name: paid_on
        description: The day on which the customer paid.
      - name: cleared_on
        description: The day on which the funds are ours to use. It can lie after the period.
      - name: amount
        description: What the customer paid, in the payment's currency, before the provider's fee.
        data_tests: [not_null]
      - name: fee
        description: The provider's fee, in the same currency.
      - name: is_settled
        description: False where the payment bounced or was declined.
        data_tests: [not_null]
  - name: stg_disputes
    description: One row for each invoice that a customer has queried.
    columns:
      - name: invoice_no
        description: The invoice queried.
        data_tests:
          - unique
          - relationships:
              arguments:
                to: ref('stg_invoices')
                field: invoice_no
      - name: resolved_on
        description: The day on which the query was closed. Null while it is open.
      - name: disputed_amount
        description: The part of the invoice in question, in its billing currency.
        data_tests: [not_null]
  - name: stg_return_inspections
    description: One row for each line of goods on a credit note, as the returns contractor found it.
    columns:
      - name: credit_note_no
        description: The credit note.
        data_tests:
          - not_null
          - relationships:
              arguments:
                to: ref('stg_invoices')
                field: invoice_no
      - name: requested_on
        description: The day on which the customer asked to return the goods.
      - name: received_on
        description: The day on which the goods came back.
      - name: return_reason
        description: Why the goods came back, in our own five groups.
        data_tests:
          - accepted_values:
              arguments:
                values: [damaged, picking_error, not_wanted, late_delivery, other]
      - name: goods_condition
        description: Whether the goods can be sold as they are, need repacking, or are scrap.
        data_tests:
          - accepted_values:
              arguments:
                values: [resaleable, repack, scrap]
  - name: stg_parcels
    description: One row for each parcel that has left the warehouse. A large order can go in two.
    columns:
      - name: parcel_id
        description: The warehouse's own number for the parcel.
        data_tests: [unique, not_null]
      - name: invoice_no
        description: The order that the parcel belongs to.
        data_tests:
          - relationships:
              arguments:
                to: ref('stg_invoices')
                field: invoice_no
      - name: carrier
        description: The carrier that collected it.
        data_tests:
          - accepted_values:
              arguments:
                values: [kestrel, pennine, albion, meridian]
      - name: despatched_on
        description: The day on which it left.
      - name: weight_kg
        description: Its weight at the packing bench, in kilograms to one place.
        data_tests: [not_null]
      - name: volume_litres
        description: The volume of its box.
  - name: stg_tracking_events
    description: One row for each scan that a carrier reported, tied to the one parcel that was scanned.
    columns:
      - name: parcel_id
        description: The parcel scanned.
        data_tests:
          - not_null
          - relationships:
              arguments:
                to: ref('stg_parcels')
                field: parcel_id
      - name: milestone
        description: What the scan means for us. Any scan that is not a collection, a failed attempt or a delivery is in transit.
        data_tests:
          - accepted_values:
              arguments:
                values: [collected, in_transit, attempted, delivered]
      - name: scanned_at
        description: When it happened, on the UK clock.
        data_tests: [not_null]
  - name: stg_carrier_rates
    description: One row for each carrier, region and weekly rate card.
    columns:
      - name: carrier
        description: The carrier.
        data_tests: [not_null]
      - name: valid_to
        description: The card's last day, included. 9999-12-31 while it has no end.
      - name: base_charge
        description: Pounds for each parcel, before weight and fuel.
        data_tests: [not_null]
      - name: fuel_rate
        description: The fuel surcharge on the whole charge, as a fraction.
      - name: transit_days
        description: The days that the carrier promises. See the handbook on shipping for how they are counted.
        data_tests: [not_null]

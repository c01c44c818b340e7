version: 2
models:
  - name: dim_customers
    description: One row for each customer account, with the customer that it is reported under.
    columns:
      - name: customer_id
        description: The account.
        data_tests: [unique, not_null]
      - name: buyer_code
        description: The account's own code or its group's, whichever stands for one customer. See the handbook on customers.
      - name: is_trade
        description: Whether the account belongs to the trade customer base.
      - name: is_overseas
        description: Whether the account is billed outside the UK.
  - name: dim_products
    description: One row for each product that we stock, with where it comes from.
    columns:
      - name: stock_code
        description: The product.
        data_tests: [unique, not_null]
      - name: category
        description: The range that it belongs to.
        data_tests:
          - accepted_values:
              arguments:
                values: [kitchen, bags, lighting, party, home]
      - name: is_imported
        description: Whether its supplier is outside the UK.
  - name: fct_sales
    description: One row for each invoice or credit note, with the revenue that it books, in pounds before VAT.
    columns:
      - name: invoice_no
        description: The document.
        data_tests: [unique, not_null]
      - name: trading_date
        description: The day in whose sales it is reported.
      - name: region
        description: The region that the goods go to.
      - name: gross_revenue
        description: Revenue billed. Zero on a credit note.
      - name: credited_revenue
        description: Revenue given back, as a positive number. Zero on an invoice.
  - name: fct_returns
    description: One row for each line of goods returned, with its reason and what it cost us.
    columns:
      - name: credit_note_no
        description: The credit note.
      - name: return_reason
        description: Why the goods came back.
      - name: days_since_sale
        description: Days from the matched sale to the credit note.
      - name: is_within_policy
        description: Whether the return was made in time, or null with no matched sale. See the handbook on returns.
      - name: write_off
        description: Stock lost on the return, in pounds at landed cost. See the handbook on returns.
  - name: fct_margin
    description: One row for each line of goods sold or credited, with its margin in pounds. Postage and other charges are not here.
    columns:
      - name: invoice_no
        description: The document.
      - name: goods_value
        description: What the line was sold or credited for, before VAT.
      - name: gross_margin
        description: The line's value less its cost.
      - name: carriage_cost
        description: The line's share of what the order cost to ship. See the handbook on margin.
      - name: contribution
        description: Gross margin less that share.
  - name: fct_vat
    description: One row for each invoice or credit note, with the VAT that Finance declares on it.
    columns:
      - name: invoice_no
        description: The document.
        data_tests: [unique, not_null]
      - name: vat_country
        description: The country that decides the treatment. See the handbook on VAT.
      - name: vat_treatment
        description: The heading under which the document is declared.
        data_tests:
          - accepted_values:
              arguments:
                values: [domestic, eu_business, eu_distance_sale, export]
      - name: vat_due
        description: Pounds of VAT, negative on a credit note.
        data_tests: [not_null]
  - name: fct_receivables
    description: One row for each invoice on a customer account, as it stands at the close of the period.
    columns:
      - name: invoice_no
        description: The invoice.
        data_tests: [unique, not_null]
      - name: open_amount
        description: What is still owed, in the billing currency. Never below zero.
      - name: disputed_amount
        description: The part of that which is under an open query.
      - name: open_gbp
        description: What is still owed, in pounds. See the handbook on receivables for the rate.
        data_tests: [not_null]
      - name: overdue_gbp
        description: The part that credit control reports as overdue. See the handbook on receivables.
  - name: fct_receipts
    description: One row for each receipt of the period, set against the invoice that it pays.
    columns:
      - name: transaction_no
        description: The payment.
      - name: is_on_ledger
        description: Whether it pays an invoice on a customer account, rather than a guest's order or nothing in particular.
      - name: days_to_pay
        description: Days from the invoice to the receipt. Null off the ledger.
      - name: is_late
        description: Whether it came after the due date. Null off the ledger.
  - name: fct_deliveries
    description: One row for each parcel, with how its carrier did against the promise, as known at the close of the period.
    columns:
      - name: parcel_id
        description: The parcel.
        data_tests: [unique, not_null]
      - name: calendar_days
        description: Days from despatch to arrival, or to the end of the period if it has not arrived.
      - name: working_days
        description: The same stretch in working days.
      - name: hours_to_door
        description: Hours from collection to handover, by the carrier's scans.
      - name: outcome
        description: On time or late once it has arrived. Until then in transit, or overdue when past the promise. See the handbook on shipping.
        data_tests:
          - accepted_values:
              arguments:
                values: [on_time, late, in_transit, overdue]
  - name: fct_orders
    description: One row for each order that has left the warehouse, with how promptly it left and what it cost to ship.
    columns:
      - name: invoice_no
        description: The order's invoice.
        data_tests: [unique, not_null]
      - name: despatched_on
        description: The day on which the order counts as despatched. See the handbook on shipping.
      - name: working_days_late
        description: Working days by which it missed its despatch promise, or zero. See the handbook on shipping.
      - name: postage_value
        description: The postage charged to the customer, in pounds before VAT.
      - name: carriage_cost
        description: What the carriers charge us for all its parcels.
  - name: fct_customers
    description: One row for each trade customer who ordered goods in the period.
    columns:
      - name: buyer_code
        description: The customer.
        data_tests: [unique, not_null]
      - name: cohort_week
        description: The Monday of the week of their first order of the period.
      - name: order_revenue
        description: Revenue on their orders, before any credit notes.
      - name: repeat_order_date
        description: The date of their first repeat order, if any. See the handbook on customers.
      - name: days_to_repeat
        description: Days from their first order to that one.
  - name: fct_desk_sales
    description: One row for each invoice or credit note on a trade account, with the sales desk that is credited.
    columns:
      - name: invoice_no
        description: The document.
        data_tests: [unique, not_null]
      - name: desk
        description: The desk credited. See the handbook on customers.
      - name: is_current_desk
        description: Whether that desk still has the account at the end of the period.
      - name: commission
        description: The desk's commission in pounds, negative on a credit note.

version: 2
models:
  - name: rpt_daily_revenue
    description: The daily sales sheet, with one row for each day, in pounds before VAT.
    columns:
      - name: trading_date
        description: The trading day.
        data_tests: [unique]
      - name: net_revenue
        description: Revenue billed less revenue credited.
      - name: uk_revenue
        description: Net revenue on goods that stay in the UK.
      - name: net_revenue_7_days
        description: Net revenue of this day and the six before it.
  - name: rpt_returns
    description: Returns for the quality meeting, with one row for each reason.
    columns:
      - name: return_reason
        description: Why the goods came back.
        data_tests: [unique]
      - name: matched_lines
        description: Returned lines that are set against a sale.
      - name: days_since_sale
        description: Days from sale to credit note, summed over those lines.
      - name: out_of_policy_value
        description: Pounds credited on returns that were not made in time.
  - name: rpt_category_margin
    description: Margin on goods for the buying team, with one row for each range, net of credit notes.
    columns:
      - name: category
        description: The range.
        data_tests: [unique]
      - name: imported_cost
        description: The cost of the goods that came from abroad.
      - name: margin_percent
        description: Gross margin as a percentage of the goods' value.
      - name: contribution_rank
        description: The range's place by contribution, from 1 for the best.
  - name: rpt_vat_return
    description: The sales side of the VAT return, with one row for each calendar month and treatment.
    columns:
      - name: vat_month
        description: The first day of the month in which the documents are dated.
      - name: vat_treatment
        description: The heading under which they are declared.
      - name: vat_due
        description: VAT on invoices less VAT on credit notes, in pounds.
  - name: rpt_aged_debt
    description: Unpaid invoices at the close of the period, with one row for each age band, for UK and overseas accounts.
    columns:
      - name: age_band
        description: The debt's age in days. It is current until it is a day old. See the handbook on receivables.
        data_tests:
          - accepted_values:
              arguments:
                values: [current, 1_to_14, 15_to_30, over_30]
      - name: is_overseas
        description: Whether the accounts are billed outside the UK.
      - name: open_gbp
        description: Pounds owed.
        data_tests: [not_null]
      - name: overdue_gbp
        description: The part that credit control reports as overdue.
  - name: rpt_cash_collection
    description: Cash received for the treasury, with one row for each week and provider, in pounds.
    columns:
      - name: week_start
        description: The Monday of the week.
      - name: received_gbp
        description: What customers paid, before fees.
      - name: off_ledger_gbp
        description: The part that pays no invoice on a customer account.
      - name: late_gbp
        description: The part that came after its due date.
  - name: rpt_carrier_performance
    description: The carriers' scorecard, with one row for each carrier and region.
    columns:
      - name: carrier
        description: The carrier.
      - name: scored_parcels
        description: The parcels that the on-time rate is taken over. See the handbook on shipping.
      - name: on_time_percent
        description: Parcels on time, as a percentage of those.
      - name: hours_to_door
        description: Hours from collection to handover, summed over the delivered parcels.
  - name: rpt_order_fulfilment
    description: The warehouse's scorecard, with one row for each order channel and region.
    columns:
      - name: channel
        description: How the orders came in.
      - name: late_orders
        description: Orders that missed their despatch promise.
      - name: postage_surplus
        description: Postage charged to customers less what the carriers charge us, in pounds.
  - name: rpt_customer_cohorts
    description: How trade customers come back, with one row for each week in which some placed their first order of the period.
    columns:
      - name: cohort_week
        description: The Monday of that week.
        data_tests: [unique]
      - name: repeat_customers
        description: Those of them who have placed a repeat order.
      - name: days_to_repeat
        description: Days until the first repeat order, summed over those.
      - name: customers_to_date
        description: Customers in this cohort and all before it.
  - name: rpt_sales_desks
    description: The commission statement, with one row for each sales desk and calendar month.
    columns:
      - name: desk
        description: The desk.
      - name: net_revenue
        description: Revenue credited to the desk, net of credit notes.
      - name: handed_over_revenue
        description: The part on accounts that are with another desk at the end of the period.
      - name: commission
        description: Pounds earned.

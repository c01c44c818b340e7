format: 1
title: Gift wholesaler
credit: Invoices, their lines and product names are from Online Retail (Daqing Chen, UCI Machine Learning Repository; Chen, Sain and Guo, 2012), by way of the onlineretail R package, under CC0. Channels, billing currencies, accounts, costs, exchange rates, payments, inspections and parcels are invented.
about:
  - This is the warehouse of a UK wholesaler of gifts and homeware, loaded with trading for $period. Finance closes the books from it, and the buying, credit control and despatch teams run their weekly meetings on its reports.
  - You have joined the analytics team of an online gift wholesaler that sells to shops in Britain and abroad. Its dbt project turns orders, price lists, payments and parcel scans into the management pack, which this time covers $period.
  - A giftware wholesaler keeps its sales, margin, VAT, debtors and shipping figures in this project. The reports for $period go to the directors, and some of them settle commission and tax.
audit:
  - The financial controller has worked the period's figures out again from the source documents, following the handbook. The board pack is on hold until the reports agree with them.
  - Ahead of the bank's review of the overdraft, the outside accountants rebuilt the headline figures from the company's own records. The bank will see the reports only once the two match.
  - Each department head has signed off a few totals, checked against supplier, bank and carrier paperwork. Commission and the VAT return wait until the warehouse gives the same.
  - Internal audit recomputed the key totals by the handbook's definitions as part of the close. The period cannot be locked while any report differs.
slices:
  periods:
    - {first_day: '2011-01-04', last_day: '2011-02-28', period: January and February 2011}
    - {first_day: '2011-01-04', last_day: '2011-03-11', period: 4 January to 11 March 2011}
    - {first_day: '2011-01-10', last_day: '2011-03-09', period: 10 January to 9 March 2011}
    - {first_day: '2011-01-10', last_day: '2011-03-18', period: 10 January to 18 March 2011}
    - {first_day: '2011-01-17', last_day: '2011-03-15', period: 17 January to 15 March 2011}
    - {first_day: '2011-01-17', last_day: '2011-03-25', period: 17 January to 25 March 2011}
    - {first_day: '2011-01-24', last_day: '2011-03-29', period: 24 January to 29 March 2011}
    - {first_day: '2011-02-01', last_day: '2011-03-31', period: February and March 2011}
  samples: 3
  sources:
    raw_reporting_period: select date '$first_day' as first_day, date '$last_day' as last_day
    raw_invoices: |
      select * from raw_invoices
      where cast(invoiced_at as date) between date '$first_day' and date '$last_day'
        and coalesce(customer_id, cast(ltrim(invoice_no, 'C') as integer)) % 3 = $sample
    raw_invoice_lines: |
      select * from raw_invoice_lines where invoice_no in (
        select invoice_no from raw_invoices
        where cast(invoiced_at as date) between date '$first_day' and date '$last_day'
          and coalesce(customer_id, cast(ltrim(invoice_no, 'C') as integer)) % 3 = $sample)
    raw_return_inspections: |
      select * from raw_return_inspections where credit_note_no in (
        select invoice_no from raw_invoices
        where cast(invoiced_at as date) between date '$first_day' and date '$last_day'
          and coalesce(customer_id, cast(ltrim(invoice_no, 'C') as integer)) % 3 = $sample)
    raw_product_costs: |
      select * from raw_product_costs where valid_from <= date '$last_day' and stock_code in (
        select stock_code from raw_invoice_lines inner join raw_invoices using (invoice_no)
        where cast(invoiced_at as date) between date '$first_day' and date '$last_day'
          and coalesce(customer_id, cast(ltrim(invoice_no, 'C') as integer)) % 3 = $sample)
    raw_fx_rates: select * from raw_fx_rates where rate_date between date '2010-12-20' + 4 * $sample and date '$last_day'
    raw_customers: |
      select * replace (case when vat_verified_on <= date '$last_day' then vat_verified_on end as vat_verified_on)
      from raw_customers where customer_id % 3 = $sample
    raw_credit_terms: select * from raw_credit_terms where customer_id % 3 = $sample
    raw_account_desks: select * from raw_account_desks where customer_id % 3 = $sample
    raw_payments: |
      select * from raw_payments
      where statement_date between date '$first_day' and date '$last_day'
        and (reference is null and customer_id % 3 = $sample or reference in (
        select invoice_no from raw_invoices
        where cast(invoiced_at as date) between date '$first_day' and date '$last_day'
          and coalesce(customer_id, cast(ltrim(invoice_no, 'C') as integer)) % 3 = $sample))
    raw_disputes: |
      select * replace (case when resolved_on <= date '$last_day' then resolved_on end as resolved_on)
      from raw_disputes where raised_on <= date '$last_day' and invoice_no in (
        select invoice_no from raw_invoices
        where cast(invoiced_at as date) between date '$first_day' and date '$last_day'
          and coalesce(customer_id, cast(ltrim(invoice_no, 'C') as integer)) % 3 = $sample)
    raw_parcels: |
      select * from raw_parcels where despatched_on <= date '$last_day' and invoice_no in (
        select invoice_no from raw_invoices
        where cast(invoiced_at as date) between date '$first_day' and date '$last_day'
          and coalesce(customer_id, cast(ltrim(invoice_no, 'C') as integer)) % 3 = $sample)
    raw_tracking_events: |
      select * from raw_tracking_events where file_date <= date '$last_day' and tracking_no in (
        select tracking_no from raw_parcels inner join raw_invoices using (invoice_no)
        where cast(invoiced_at as date) between date '$first_day' and date '$last_day'
          and coalesce(customer_id, cast(ltrim(invoice_no, 'C') as integer)) % 3 = $sample)
rules:
  trading_day:
    kind: date_basis
    sites:
      - model: stg_invoices
        text: cast(invoiced_at as date) as trading_date
    choices:
      - sql:
          - cast(invoiced_at as date) as trading_date
        words:
          - A document belongs to the sales of the calendar day on which it was raised, at any hour and on any day of the week.
          - The trading day runs from midnight to midnight, and Sunday is a trading day like the rest.
      - sql:
          - cast(invoiced_at as date) + case when hour(invoiced_at) >= $value then 1 else 0 end as trading_date
        values: [15, 16]
        words:
          - The sales day closes at $value:00, and a document raised at or after that time belongs to the next calendar day, weekend or not.
          - Documents raised before $value:00 count on their own day, and the rest on the following day, even if that is a Saturday.
      - sql:
          - cast(invoiced_at as date) + case when isodow(invoiced_at) = 7 then 1 else 0 end as trading_date
        words:
          - Sales count on the day of the document, except that Sunday's are reported with the Monday after.
          - Nobody reads a sales sheet for Sunday, so its documents go into the next day's; all others stay on their own date.
    messages:
      - Revise the trading day
      - Align the daily sales cut with Finance
  trade_accounts:
    kind: what_counts
    sites:
      - model: stg_customers
        text: account_type not in ('staff') as is_trade
    choices:
      - sql:
          - account_type not in ('staff') as is_trade
        words:
          - Every account is trade, charities too, except those of our own staff.
          - Only staff accounts are left out of the trade customer base.
      - sql:
          - account_type not in ('staff', 'charity') as is_trade
        words:
          - Shops, online sellers and distributors are trade; charities and staff are not.
          - The trade customer base is everyone who buys to resell for profit, which rules out only charities and staff.
      - sql:
          - account_type not in ('staff', 'distributor') as is_trade
        words:
          - Shops, online sellers and charities make up the trade base, while distributors and staff stand outside it.
          - The directors handle distributors themselves, so trade means every account but theirs and those of staff.
    messages:
      - Revise the trade customer base
      - Update which accounts are trade
  revenue_scope:
    kind: what_counts
    sites:
      - model: int_sales_lines
        text: item_type in ('goods', 'discount', 'postage')
    choices:
      - sql:
          - item_type in ('goods', 'discount', 'postage')
        words:
          - Revenue is goods and the postage that we charge, less discounts; manual entries are left out.
          - What customers pay for delivery is revenue along with goods and discounts, but manual entries are not.
      - sql:
          - item_type in ('goods', 'discount')
        words:
          - Revenue is goods less discounts, with neither postage nor manual entries.
          - Postage is a recovered cost and manual entries go to suspense, which leaves goods and discounts as revenue.
      - sql:
          - item_type in ('goods', 'discount', 'postage', 'manual')
        words:
          - Goods, discounts, postage and the sales office's manual entries all count towards revenue.
          - Revenue takes in postage and manual entries as well as goods and discounts.
      - sql:
          - item_type in ('goods', 'discount', 'manual')
        words:
          - Revenue is goods, discounts and manual entries; postage is set against carriage instead.
          - Manual entries count as revenue beside goods and discounts, and what we charge for delivery does not.
    messages:
      - Revise which lines are revenue
      - Bring revenue into line with the chart of accounts
  return_match:
    kind: precedence
    sites:
      - model: int_returns_matched
        text: order by sales.invoiced_at desc, sales.invoice_no desc, sales.line_no
    choices:
      - sql:
          - order by sales.invoiced_at desc, sales.invoice_no desc, sales.line_no
        words:
          - Where there are several, the most recent is taken.
          - If they bought it more than once, we assume that the last purchase is the one coming back.
      - sql:
          - order by sales.invoiced_at, sales.invoice_no, sales.line_no
        words:
          - Where there are several, the oldest is taken, however much has already been returned against it.
          - If they bought it more than once, every return goes against the first of those purchases.
      - sql:
          - order by sales.quantity desc, sales.invoiced_at desc, sales.invoice_no desc, sales.line_no
        words:
          - Where there are several, the line with the most units is taken, and the most recent among equals.
          - If they bought it more than once, we pick the biggest single line by quantity, and the latest where two are as big.
    messages:
      - Revise which sale a return is matched to
      - Rework the order of preference for returns
  return_window:
    kind: date_basis
    sites:
      - model: fct_returns
        text: requested_on <= sold_on + 14
    choices:
      - sql:
          - requested_on <= sold_on + $value
        values: [7, 14]
        words:
          - A return is in time if the customer asked for it no more than $value calendar days after the matched sale.
          - Customers have $value calendar days after the sale, the last included, to tell us; it does not matter when the goods come back.
      - sql:
          - received_on <= sold_on + $value
        values: [7, 14]
        words:
          - A return is in time if the goods were back no more than $value calendar days after the matched sale.
          - Customers have $value calendar days after the sale, the last included, to get the goods to the contractor; asking is not enough.
    messages:
      - Revise the returns window
      - Update the test for returns made in time
  return_write_off:
    kind: what_counts
    sites:
      - model: fct_returns
        text: when goods_condition = 'scrap' then cost_returned
    choices:
      - sql:
          - when goods_condition = 'scrap' then cost_returned
        words:
          - Scrap is written off at its full cost, and nothing else is, whatever the reason for the return.
          - Goods that need only repacking go back to stock at full value, so the loss is the cost of all that is scrapped.
      - sql:
          - when goods_condition in ('scrap', 'repack') then cost_returned
        words:
          - Anything that cannot be sold as it is, whether scrap or in need of repacking, is written off at its full cost.
          - We do not repack, so only resaleable goods return to stock and the whole cost of the rest is lost.
      - sql:
          - when goods_condition = 'scrap' and return_reason <> 'damaged' then cost_returned
        words:
          - Only scrap is written off, at its full cost, and not when it came back as damaged, since the insurer pays for that.
          - Returns for damage are claimed on insurance and cost us nothing; on other returns we lose the full cost of scrap, and no more.
    messages:
      - Revise the write-off on returns
      - Update stock losses on returned goods
  landed_cost:
    kind: formula
    sites:
      - model: int_landed_costs
        text: costs.unit_cost * (1 + suppliers.freight_rate + suppliers.duty_rate)
    choices:
      - sql:
          - costs.unit_cost * (1 + suppliers.freight_rate + suppliers.duty_rate)
        words:
          - Landed cost is the supplier's price plus freight and duty, each worked out on that price alone.
          - We add both inbound freight and duty to what the supplier charges, and neither is charged on the other.
      - sql:
          - costs.unit_cost * (1 + suppliers.freight_rate) * (1 + suppliers.duty_rate)
        words:
          - Landed cost is the supplier's price plus freight on it, with duty then charged on the two together.
          - We add inbound freight to what the supplier charges, and then duty, which Customs levies on the freight as well.
      - sql:
          - costs.unit_cost * (1 + suppliers.duty_rate)
        words:
          - Landed cost is the supplier's price plus duty on it; inbound freight is an overhead.
          - We add duty to what the supplier charges, and keep inbound freight out of product cost.
      - sql:
          - costs.unit_cost * (1 + suppliers.freight_rate)
        words:
          - Landed cost is the supplier's price plus freight on it; duty is an overhead.
          - We add inbound freight to what the supplier charges, and keep duty out of product cost.
    messages:
      - Revise the landed cost formula
      - Update on-costs for bought-in goods
  cost_date:
    kind: date_basis
    sites:
      - model: int_lines_costed
        text: lines.invoice_date between costs.valid_from and costs.valid_to
    choices:
      - sql:
          - lines.invoice_date between costs.valid_from and costs.valid_to
        words:
          - A line is costed from the price list in force on the date of its document.
          - A new price list feeds into margin on the very day that it starts.
      - sql:
          - date_trunc('month', lines.invoice_date) between costs.valid_from and costs.valid_to
        words:
          - A line is costed from the price list that was in force on the first of its document's month.
          - Standard costs are fixed on the first of each month, from the lists then in force, and hold all month.
      - sql:
          - date_trunc('week', lines.invoice_date) between costs.valid_from and costs.valid_to
        words:
          - A line is costed from the price list that was in force on the Monday of its document's week.
          - Standard costs are fixed each Monday, from the lists then in force, and hold through Sunday.
    messages:
      - Revise which price list costs a line
      - Rework the dating of product costs
  cost_exchange_rate:
    kind: date_basis
    sites:
      - model: int_lines_costed
        text: rates.rate_date = priced.invoice_date
    choices:
      - sql:
          - rates.rate_date = priced.invoice_date
        words:
          - Foreign costs become pounds at the rate for the document's own date.
          - Dollar and euro costs are converted afresh for each sale or credit, at that calendar day's rate.
      - sql:
          - rates.rate_date = priced.price_list_from
        words:
          - Foreign costs become pounds at the rate for the day on which the price list used took effect.
          - We buy currency forward when a price list starts, so its costs keep the rate of its first day.
      - sql:
          - rates.rate_date = date_trunc('month', priced.invoice_date)
        words:
          - Foreign costs become pounds at the rate for the first day of the document's month.
          - Dollar and euro costs are converted at one rate for each month of sales, that of the 1st.
    messages:
      - Revise the exchange rate for product costs
      - Rework how foreign costs become pounds
  carriage_allocation:
    kind: formula
    sites:
      - model: fct_margin
        text: lines.line_value as allocation_basis
    choices:
      - sql:
          - lines.line_value as allocation_basis
        words:
          - An order's carriage is shared among its lines of goods in proportion to what they sold for.
          - Each line of goods bears the same share of the order's carriage as it has of the goods' sales value.
      - sql:
          - lines.cost_of_goods as allocation_basis
        words:
          - An order's carriage is shared among its lines of goods in proportion to what they cost us.
          - Each line of goods bears the same share of the order's carriage as it has of the goods' cost.
      - sql:
          - lines.quantity as allocation_basis
        words:
          - An order's carriage is shared among its lines of goods in proportion to their units.
          - Every unit in an order bears the same carriage, whatever its price.
    messages:
      - Revise how carriage is spread over lines
      - Update the basis for sharing out carriage
  chargeable_weight:
    kind: formula
    sites:
      - model: int_parcel_charges
        text: ceil(greatest(parcels.weight_kg, parcels.volume_litres / 5))
    choices:
      - sql:
          - ceil(greatest(parcels.weight_kg, parcels.volume_litres / $value))
        values: [4, 5, 6]
        words:
          - Carriers charge for a parcel's weight or for one kilogram per $value litres of box, whichever is more, rounded up to a whole kilogram.
          - We pay on the higher of real and volumetric weight, where $value litres count as a kilogram and any part of a kilogram counts as a whole one.
      - sql:
          - ceil(parcels.weight_kg)
        words:
          - Carriers charge for a parcel's real weight, rounded up to a whole kilogram, whatever the size of the box.
          - Our contracts have no volumetric weight, so we pay for each kilogram or part of one on the scales.
    messages:
      - Revise the chargeable weight of parcels
      - Update parcel weights for the carrier contracts
  rate_card_date:
    kind: date_basis
    sites:
      - model: int_parcel_charges
        text: weighed.despatched_on between cards.valid_from and cards.valid_to
    choices:
      - sql:
          - weighed.despatched_on between cards.valid_from and cards.valid_to
        words:
          - The rate card is the one in force on the day that the parcel leaves.
          - Each parcel is priced by the card for its own day of despatch.
      - sql:
          - weighed.invoice_date between cards.valid_from and cards.valid_to
        words:
          - The rate card is the one in force on the order's invoice date, when we book the collection.
          - Each parcel is priced by the card for the day on which its order was invoiced, however much later it leaves.
      - sql:
          - date_trunc('month', weighed.despatched_on) between cards.valid_from and cards.valid_to
        words:
          - The rate card is the one that was in force on the first of the month in which the parcel leaves.
          - Our prices are held for a month at a time, so the card in force on the 1st prices all that month's despatches.
    messages:
      - Revise which rate card prices a parcel
      - Rework the dating of carrier rates
  delivery_clock:
    kind: what_counts
    sites:
      - model: int_parcel_journeys
        text: coalesce(first_attempt_at, delivered_at) as arrived_at
    choices:
      - sql:
          - coalesce(first_attempt_at, delivered_at) as arrived_at
        words:
          - A parcel has arrived when the driver first calls, whether or not anyone takes it in.
          - The carrier's clock stops at the first failed attempt, or at the handover if there was none.
      - sql:
          - delivered_at as arrived_at
        words:
          - A parcel has arrived only when it is handed over; a failed attempt counts for nothing.
          - The carrier's clock runs until the handover, even if the driver called earlier.
      - sql:
          - case when hour(first_attempt_at) >= 10 then first_attempt_at else delivered_at end as arrived_at
        words:
          - A parcel has arrived when it is handed over, or at the first failed attempt if that was at 10:00 or later, when shops are open.
          - The first failed attempt stops the carrier's clock unless it was before 10:00; otherwise the clock stops at the handover.
    messages:
      - Revise when a parcel has arrived
      - Update the carriers' clock
  transit_promise:
    kind: date_basis
    sites:
      - model: fct_deliveries
        text: working_days <= transit_days
    choices:
      - sql:
          - working_days <= transit_days
        words:
          - The promise is kept if arrival takes no more than the promised number of our working days after despatch.
          - Promised days are our working days, counted from the day after despatch, with no grace.
      - sql:
          - calendar_days <= transit_days
        words:
          - The promise is kept if arrival takes no more than the promised number of calendar days after despatch.
          - Promised days are counted from the day after despatch, weekends and closures included, with no grace.
      - sql:
          - working_days <= transit_days + 1
        words:
          - The promise is kept if arrival takes no more than the promised number of our working days after despatch, plus one of grace.
          - Promised days are our working days, counted from the day after despatch, and we allow carriers one more.
    messages:
      - Revise the carriers' delivery promise
      - Rework how days in transit are judged
  despatch_cut_off:
    kind: threshold
    sites:
      - model: fct_orders
        text: hour(documents.invoiced_at) >= 14
    choices:
      - sql:
          - hour(documents.invoiced_at) >= $value
        values: [12, 13, 14, 15]
        words:
          - An order invoiced before $value:00 on a working day should leave that day, and any other on the next working day.
          - We promise same-day despatch on working days, but orders invoiced at $value:00 or later, or on a day off, have until the next working day.
    messages:
      - Revise the same-day despatch cut-off
      - Update the warehouse's despatch promise
  order_despatched:
    kind: grain
    sites:
      - model: fct_orders
        text: max(despatched_on) as despatched_on
    choices:
      - sql:
          - max(despatched_on) as despatched_on
        words:
          - A split order counts as despatched on the day of the latest of its parcels on record.
          - Where an order has left in several parcels, the last of them dates its despatch.
      - sql:
          - min(despatched_on) as despatched_on
        words:
          - A split order counts as despatched as soon as any of it has left.
          - Where an order has left in several parcels, the first of them dates its despatch.
    messages:
      - Revise the despatch date of split orders
      - Rework when an order has left
  vat_country:
    kind: join_key
    sites:
      - model: fct_vat
        text: documents.country as vat_country
    choices:
      - sql:
          - documents.country as vat_country
        words:
          - The country that matters is the one that the goods go to, wherever the account is billed.
          - Treatment follows the delivery address on the document, for accounts and guests alike.
      - sql:
          - coalesce(customers.billing_country, documents.country) as vat_country
        words:
          - The country that matters is the one where the account is billed, or for a guest the one that the goods go to.
          - Treatment follows the account's billing address, and the delivery address only where there is no account.
    messages:
      - Revise the country that decides VAT
      - Rework the place of supply
  vat_number:
    kind: date_basis
    sites:
      - model: fct_vat
        text: placed.vat_verified_on <= placed.invoice_date
    choices:
      - sql:
          - placed.vat_verified_on <= placed.invoice_date
        words:
          - A buyer counts as a business if we had verified its VAT number on or before the document's date.
          - Business treatment starts on the day that we verify the VAT number, and is never backdated.
      - sql:
          - placed.vat_verified_on is not null
        words:
          - A buyer counts as a business if we have verified its VAT number at all, even after the document's date.
          - Once a VAT number is verified, business treatment applies to all of the account's documents, earlier ones too.
      - sql:
          - placed.vat_verified_on <= last_day(placed.invoice_date)
        words:
          - A buyer counts as a business if we had verified its VAT number by the last day of the document's month.
          - Verifying a VAT number gives business treatment from the start of that calendar month, but no further back.
    messages:
      - Revise when a VAT number counts
      - Update zero-rating for EU buyers
  terms_date:
    kind: date_basis
    sites:
      - model: int_invoice_terms
        text: billed.invoice_date between terms.valid_from and terms.valid_to
    choices:
      - sql:
          - billed.invoice_date between terms.valid_from and terms.valid_to
        words:
          - An invoice keeps the credit terms that the account had on the invoice date.
          - A change of terms applies to invoices dated on or after its first day, and leaves older ones alone.
      - sql:
          - billed.period_end between terms.valid_from and terms.valid_to
        words:
          - All of an account's invoices take the credit terms that it has on the last day of the period.
          - A change of terms reaches back over the whole ledger, so we use those in force at the close of the period.
      - sql:
          - date_trunc('month', billed.invoice_date) between terms.valid_from and terms.valid_to
        words:
          - An invoice takes the credit terms that the account had on the first of the invoice's month.
          - The terms in force on the 1st govern all of an account's invoices for that month.
    messages:
      - Revise which credit terms apply
      - Rework the dating of credit terms
  due_date:
    kind: formula
    sites:
      - model: int_invoice_terms
        text: billed.invoice_date + terms.terms_days as due_date
    choices:
      - sql:
          - billed.invoice_date + terms.terms_days as due_date
        words:
          - Payment is due that many calendar days after the invoice date, whatever the day of the week.
          - Those are calendar days from the invoice date, and the due date is not moved for weekends.
      - sql:
          - last_day(billed.invoice_date) + terms.terms_days as due_date
        words:
          - Payment is due that many calendar days after the last day of the invoice's month.
          - Terms are end-of-month, so the days of credit are added to the last day of the month of the invoice.
      - sql:
          - cast(date_trunc('week', billed.invoice_date) as date) + 6 + terms.terms_days as due_date
        words:
          - Payment is due that many calendar days after the Sunday that ends the invoice's week.
          - We send statements every Sunday night, and those days run from the first Sunday on or after the invoice date.
    messages:
      - Revise how due dates are set
      - Update the start of the credit period
  receipt_date:
    kind: date_basis
    sites:
      - model: int_receipts
        text: paid_on as received_on
    choices:
      - sql:
          - paid_on as received_on
        words:
          - Money counts as received on the day that the customer pays, however long it takes to clear.
          - We date every receipt, cheques too, by when it was paid rather than when it cleared.
      - sql:
          - cleared_on as received_on
        words:
          - Money counts as received on the day that it clears, however it was paid.
          - No payment is a receipt until the funds are ours to use, and that day is its date.
      - sql:
          - case when provider = 'cheque' then cleared_on else paid_on end as received_on
        words:
          - A cheque counts as received on the day that it clears, and anything else on the day that it is paid.
          - We date receipts by when the customer paid, but wait for cheques to clear and use that day for them.
    messages:
      - Revise the date of receipts
      - Rework when cash is recognised
  balance_exchange_rate:
    kind: date_basis
    sites:
      - model: fct_receivables
        text: rates.rate_date = chased.period_end
    choices:
      - sql:
          - rates.rate_date = chased.period_end
        words:
          - Foreign balances are stated in pounds at the rate for the last day of the period.
          - What is owed in euros or dollars is revalued at the period's closing rate.
      - sql:
          - rates.rate_date = chased.invoice_date
        words:
          - Foreign balances are stated in pounds at the rate for each invoice's own date.
          - What is owed in euros or dollars is never revalued, and keeps the rate of the day it was invoiced.
      - sql:
          - rates.rate_date = date_trunc('month', chased.invoice_date)
        words:
          - Foreign balances are stated in pounds at the rate for the first day of each invoice's month.
          - What is owed in euros or dollars keeps the book rate of the month it was invoiced, which is that of the 1st.
    messages:
      - Revise the rate for foreign balances
      - Rework the valuation of open invoices
  disputed_debt:
    kind: what_counts
    sites:
      - model: fct_receivables
        text: else open_amount - disputed_amount
    choices:
      - sql:
          - else open_amount - disputed_amount
        words:
          - The part under an open query is not reported as overdue, but the rest of the invoice is.
          - An open dispute takes only the disputed amount out of the overdue figure.
      - sql:
          - else open_amount
        words:
          - A query makes no difference, and the whole balance is reported as overdue.
          - Disputed amounts stay in the overdue figure until they are paid.
      - sql:
          - else case when disputed_amount > 0 then 0 else open_amount end
        words:
          - While any part of an invoice is under an open query, none of it is reported as overdue.
          - An open dispute takes the whole invoice out of the overdue figure.
    messages:
      - Revise overdue debt under dispute
      - Update what credit control reports as overdue
  debt_age:
    kind: date_basis
    sites:
      - model: rpt_aged_debt
        text: receivables.period_end - receivables.due_date
    choices:
      - sql:
          - receivables.period_end - receivables.due_date
        words:
          - The aged debt report counts days from the due date to the end of the period.
          - A debt's age is how many days past due it is at the close.
      - sql:
          - receivables.period_end - receivables.invoice_date
        words:
          - The aged debt report counts days from the invoice date to the end of the period, due or not.
          - A debt's age is the days since it was invoiced, at the close, whatever its terms.
      - sql:
          - receivables.period_end - last_day(receivables.invoice_date)
        words:
          - The aged debt report counts days from the last day of the invoice's month to the end of the period.
          - A debt's age at the close is the days since the end of the month in which it was invoiced, whatever its terms.
    messages:
      - Revise the ageing of debt
      - Rework the basis of the age bands
  one_customer:
    kind: grain
    sites:
      - model: dim_customers
        text: coalesce(customers.group_code, customers.account_code) as buyer_code
    choices:
      - sql:
          - coalesce(customers.group_code, customers.account_code) as buyer_code
        words:
          - All the accounts of a group are one customer, and an account with no group is a customer by itself.
          - We count customers by owner, so an account is reported under its group whenever it has one.
      - sql:
          - customers.account_code as buyer_code
        words:
          - Each account is a customer of its own, even where a group owns several.
          - We count customers by account, and never roll them up to their group.
      - sql:
          - coalesce(case when customers.account_type = 'shop' then customers.group_code end, customers.account_code) as buyer_code
        words:
          - The shops of a group are one customer, under the group; every other account, in a group or not, is a customer by itself.
          - Only shop accounts are rolled up to their group, where they have one, and all the rest stand alone.
    messages:
      - Revise what counts as one customer
      - Rework the roll-up of accounts
  repeat_order:
    kind: what_counts
    sites:
      - model: fct_customers
        text: invoice_date > first_order_date
    choices:
      - sql:
          - invoice_date > first_order_date
        words:
          - A repeat order is any placed on a later date than the customer's first.
          - More orders on the day of the first are top-ups, but one on any later day is a repeat.
      - sql:
          - order_no > 1
        words:
          - A repeat order is any after the customer's first, even on the same day.
          - A customer has come back as soon as they place a second order, however soon.
      - sql:
          - invoice_date >= first_order_date + $value
        values: [7, 14]
        words:
          - A repeat order is one dated $value days or more after the customer's first.
          - Orders less than $value days after the first are top-ups, and any later one is a repeat.
    messages:
      - Revise what a repeat order is
      - Update the test for returning customers
  desk_credit:
    kind: date_basis
    sites:
      - model: fct_desk_sales
        text: documents.invoice_date between desks.valid_from and desks.valid_to
    choices:
      - sql:
          - documents.invoice_date between desks.valid_from and desks.valid_to
        words:
          - A document is credited to the desk that had the account on its date.
          - When an account moves, the new desk gets the documents dated from that day on, and the old desk keeps the rest.
      - sql:
          - period.period_end between desks.valid_from and desks.valid_to
        words:
          - A document is credited to the desk that has the account on the last day of the period.
          - When an account moves, its history moves too, so the desk that holds it at the close gets all its documents.
      - sql:
          - period.period_start between desks.valid_from and desks.valid_to
        words:
          - A document is credited to the desk that had the account on the first day of the period.
          - The desk that holds an account as the period opens gets all its documents, even if the account then moves.
    messages:
      - Revise which desk is credited
      - Rework commission on accounts that move
  scored_parcels:
    kind: what_counts
    sites:
      - model: rpt_carrier_performance
        text: outcome in ('on_time', 'late', 'overdue')
    choices:
      - sql:
          - outcome in ('on_time', 'late', 'overdue')
        words:
          - A carrier is scored on the parcels that have arrived, and on those still out that are already past the promise.
          - The on-time rate leaves out only parcels that are still on their way and within the promise.
      - sql:
          - outcome in ('on_time', 'late')
        words:
          - A carrier is scored only on the parcels that have arrived.
          - The on-time rate leaves out every parcel still on its way, however long it has been.
    messages:
      - Revise the base of the on-time rate
      - Update which parcels the scorecard covers
changes:
  lines_resent:
    kind: duplicate_load
    parameters: |
      select channel, exported_on as first_export
      from raw_invoice_lines
      where channel in ('trade_portal', 'telesales', 'edi')
        and exported_on between date '$first_day' + 7 and date '$last_day' - 10
      group by all having count(*) >= 15 order by all
    sources:
      raw_invoice_lines: |
        select * from raw_invoice_lines
        union all
        select * replace (date '$first_export' + 6 as exported_on) from raw_invoice_lines
        where channel = '$channel' and exported_on between date '$first_export' and date '$first_export' + 3
    fix:
      - model: stg_invoice_lines
        text: from source
        sql: |-
          from source
          qualify row_number() over (partition by invoice_no, line_no order by exported_on desc) = 1
    policy: A line is known by its document and line number, and if it is exported again the latest export stands.
    probe: |
      select channel, first_export, last_export, count(*) as lines
      from (
        select channel, min(exported_on) as first_export, max(exported_on) as last_export
        from raw_invoice_lines group by channel, invoice_no, line_no having count(*) > 1)
      group by all order by all
    explanation: The $channel channel exported a few days of lines again, starting with those of $first_export, and each line should count once, by document and line number.
    messages:
      - Revise the loading of order lines
      - Update staging for the order line export
  prices_with_vat:
    kind: unit_change
    needs_query: true
    parameters: |
      select distinct channel, export_release as release_no
      from raw_invoice_lines
      where channel in ('trade_portal', 'telesales', 'edi') and export_release > 4
      order by all
    sources:
      raw_invoice_lines: |
        select * replace (cast(
          case when channel = '$channel' and export_release >= $release_no then unit_price * 1.2 else unit_price end
          as decimal(12, 3)) as unit_price)
        from raw_invoice_lines
    fix:
      - model: stg_invoice_lines
        text: cast(unit_price as decimal(12, 2)) as unit_price
        sql: |-
          cast(
                  case
                      when channel = '$channel' and export_release >= $release_no then unit_price / 1.2
                      else unit_price
                  end as decimal(12, 2)
              ) as unit_price
    notice:
      - |
        Order exports: prices as shown to the buyer
        One of the trade channels now exports the price that the buyer sees on screen, which has 20% VAT added. This came in with one of its exporter releases and stays in the later ones. It applies to every line that the channel sends, whatever the item, document or destination. Document totals are as before.
      - |
        From the order system's support desk
        We are sorry that this was missing from the release notes. Since an upgrade, the exporter of one trade channel has multiplied every unit price by 1.2 for VAT, on invoices and credit notes, at home and abroad. Lines from its earlier releases, and from the other channels, are still net.
    probe: |
      select channel, export_release, count(*) as lines, round(median(cast(unit_price as double) / list_price), 2) as price_to_list
      from raw_invoice_lines inner join raw_products using (stock_code)
      where item_type = 'goods' and unit_price > 0
      group by all order by all
    explanation: From exporter release $release_no the $channel channel sends unit prices with 20% VAT in them, and those should be divided by 1.2.
    messages:
      - Revise unit prices on order lines
      - Follow the order exporter's price format
  country_respelt:
    kind: format_change
    parameters: |
      select channel, spelling, date '$last_day' - days_ago as cutover
      from (values ('trade_portal'), ('telesales'), ('edi')) as channels(channel),
        (values ('Great Britain'), ('UK'), ('GBR'), ('U.K.')) as spellings(spelling),
        (values (10), (20)) as starts(days_ago)
      order by all
    sources:
      raw_invoices: |
        select * replace (
          case when channel = '$channel' and country = 'United Kingdom' and invoiced_at >= date '$cutover' then '$spelling' else country end as country)
        from raw_invoices
    fix:
      - model: stg_invoices
        text: trim(country) as country
        sql: |-
          case
                  when trim(country) = '$spelling' then 'United Kingdom'
                  else trim(country)
              end as country
    policy: Whatever a channel calls a country, staged documents name it as Finance's list of countries does.
    probe: |
      select channel, country, min(invoiced_at) as first_seen, count(*) as documents
      from raw_invoices where country not in (select country from raw_countries)
      group by all order by all
    explanation: The $channel channel began to write the United Kingdom as '$spelling', which should be staged under the name in Finance's list.
    messages:
      - Revise country names on documents
      - Update staging for the channels' addresses
  costs_per_carton:
    kind: unit_change
    needs_query: true
    parameters: |
      select distinct supplier_id as supplier, valid_from as list_date
      from raw_product_costs
      where valid_from between date '$first_day' + 7 and date '2011-03-01' and valid_from <= date '$last_day' - 10
      order by all
    sources:
      raw_product_costs: |
        select * replace (cast(
          case when supplier_id = '$supplier' and valid_from >= date '$list_date' then unit_cost * carton_size else unit_cost end
          as decimal(12, 4)) as unit_cost)
        from raw_product_costs
    fix:
      - model: stg_product_costs
        text: cast(unit_cost as decimal(12, 4)) as unit_cost
        sql: |-
          cast(
                  case
                      when supplier_id = '$supplier' and valid_from >= date '$list_date' then unit_cost / carton_size
                      else unit_cost
                  end as decimal(12, 4)
              ) as unit_cost
    notice:
      - |
        Buying: full cartons only
        One of our suppliers no longer splits cartons, and its recent price lists give the price of a whole carton. That goes for every product on those lists, and will for the lists to come. We keyed them in as they stood. Carton sizes are unchanged.
      - |
        A supplier's price lists have a new layout
        Starting with a recent list, one supplier quotes all its products by the carton instead of by the piece. Its older lists remain per piece. The number of pieces in a carton is on each row, as always.
    probe: |
      select supplier_id, valid_from, round(median(cast(unit_cost as double) / list_price), 2) as cost_to_list
      from raw_product_costs inner join raw_products using (stock_code, supplier_id)
      group by all order by all
    explanation: From its list of $list_date supplier $supplier quotes by the carton, and those prices should be divided by the carton size.
    messages:
      - Revise unit costs from price lists
      - Follow a supplier's new price list layout
  price_lists_overlap:
    kind: overlapping_ranges
    parameters: |
      select distinct supplier_id as supplier, valid_to as old_end
      from raw_product_costs
      where valid_to between date '$first_day' and date '$last_day' - 10
      order by all
    sources:
      raw_product_costs: |
        select * replace (
          case when supplier_id = '$supplier' and valid_to = date '$old_end' then valid_to + 31 else valid_to end as valid_to)
        from raw_product_costs
    fix:
      - model: stg_product_costs
        text: coalesce(valid_to, date '9999-12-31') as valid_to
        sql: |-
          least(
                  coalesce(valid_to, date '9999-12-31'),
                  lead(valid_from) over (partition by stock_code order by valid_from) - 1
              ) as valid_to
    policy: A product's price ends no later than the day before its next price starts, whatever end date the supplier printed.
    probe: |
      select older.supplier_id, older.valid_from, older.valid_to, newer.valid_from as next_from, count(*) as products
      from raw_product_costs as older
      inner join raw_product_costs as newer
        on older.stock_code = newer.stock_code and newer.valid_from > older.valid_from and newer.valid_from <= older.valid_to
      group by all order by all
    explanation: One of supplier $supplier's price lists ran on past the start of the next, and should end on $old_end, the day before it.
    messages:
      - Revise the validity of price lists
      - Update end dates on supplier prices
  rates_corrected:
    kind: late_corrections
    parameters: |
      select distinct rate_date as first_wrong
      from raw_fx_rates
      where isodow(rate_date) <= 5 and rate_date between date '$first_day' + 10 and date '$last_day' - 16
      order by all
    sources:
      raw_fx_rates: |
        select * replace (cast(
          case when currency <> 'GBP' and rate_date between date '$first_wrong' and date '$first_wrong' + 11 then gbp_per_unit * 1.012 else gbp_per_unit end
          as decimal(10, 5)) as gbp_per_unit)
        from raw_fx_rates
        union all
        select * replace (date '$first_wrong' + 14 + interval 9 hour as published_at) from raw_fx_rates
        where currency <> 'GBP' and rate_date between date '$first_wrong' and date '$first_wrong' + 11
    fix:
      - model: stg_fx_rates
        text: and published_at is not null
        sql: |-
          and published_at is not null
          qualify row_number() over (partition by rate_date, currency order by published_at desc) = 1
    policy: If the bank publishes a day's rate more than once, the last one published is the rate.
    probe: |
      select currency, rate_date, arg_min(gbp_per_unit, published_at) as first_rate, arg_max(gbp_per_unit, published_at) as last_rate
      from raw_fx_rates group by all having count(*) > 1 order by all
    explanation: The bank reissued twelve days of exchange rates, from $first_wrong, and only the last one published for each day should count.
    messages:
      - Revise the loading of exchange rates
      - Update staging for the bank's rate file
  receipts_net_of_fee:
    kind: unit_change
    needs_query: true
    parameters: |
      select distinct provider, statement_date as cutover
      from raw_payments
      where provider in ('tillgate', 'cardharbour', 'paywren') and isodow(statement_date) = 1
        and statement_date between date '$first_day' + 21 and date '$last_day' - 10
      order by all
    sources:
      raw_payments: |
        select * replace (cast(
          case when provider = '$provider' and statement_date >= date '$cutover' then amount - fee else amount end
          as decimal(12, 2)) as amount)
        from raw_payments
    fix:
      - model: stg_payments
        text: cast(amount as decimal(12, 2)) as amount
        sql: |-
          cast(
                  case
                      when provider = '$provider' and statement_date >= date '$cutover' then amount + fee
                      else amount
                  end as decimal(12, 2)
              ) as amount
    notice:
      - |
        Treasury: a card provider now settles net
        One of the card providers has stopped billing its fees monthly, and takes them out of each payment instead. Since a Monday's statement, the amount on every one of its rows, declined ones too, is what is left after the fee. The fee is still shown beside it. Go by the statement's date.
      - |
        Credit control: card customers who seem to have paid short
        Cards are always charged for the whole invoice, so these small balances are not real. One provider changed its statements, beginning with one dated on a Monday, to show all amounts with its fee already deducted. The other providers and its earlier statements still show what the customer paid.
    probe: |
      select provider, amount = document_total as matches_invoice, amount + fee = document_total as matches_with_fee,
        min(statement_date) as first_statement, max(statement_date) as last_statement, count(*) as payments
      from raw_payments inner join raw_invoices on reference = invoice_no
      where fee > 0 group by all order by all
    explanation: From its statement of $cutover $provider reports amounts net of its fee, and the fee should be added back.
    messages:
      - Revise amounts on card statements
      - Follow a provider's new statement layout
  payment_references:
    kind: format_change
    parameters: |
      select provider, prefix, suffix, length(prefix) + 1 as number_starts, date '$last_day' - days_ago as cutover
      from (values ('bank_transfer'), ('direct_debit'), ('cheque')) as providers(provider),
        (values ('INV-', ''), ('SI/2011/', ''), ('0000', ''), ('REF ', '/11')) as layouts(prefix, suffix),
        (values (18), (32)) as starts(days_ago)
      order by all
    sources:
      raw_payments: |
        select * replace (
          case when provider = '$provider' and statement_date >= date '$cutover' then '$prefix' || reference || '$suffix' else reference end as reference)
        from raw_payments
    fix:
      - model: stg_payments
        text: trim(reference) as invoice_no
        sql: |-
          case
                  when reference like '${prefix}%' then substr(reference, $number_starts, 6)
                  else trim(reference)
              end as invoice_no
    policy: However a statement dresses up the reference, a staged payment carries the bare invoice number, or none if the payer gave none.
    probe: |
      select provider, min(reference) as lowest, max(reference) as highest, min(statement_date) as first_statement, count(*) as payments
      from raw_payments where reference not in (select invoice_no from raw_invoices)
      group by all order by all
    explanation: Statements for $provider began to wrap the invoice number in a longer reference starting '$prefix', and the bare number should be staged.
    messages:
      - Revise invoice references on payments
      - Update the reading of payment references
  payments_replayed:
    kind: duplicate_load
    parameters: |
      select provider, marker, statement_date as first_statement
      from raw_payments, (values ('R'), ('-2'), ('/RS'), ('X')) as markers(marker)
      where isodow(statement_date) = 1 and statement_date between date '$first_day' + 21 and date '$last_day' - 12
      group by all having count(*) >= 2 order by all
    sources:
      raw_payments: |
        select * from raw_payments
        union all
        select * replace (transaction_no || '$marker' as transaction_no) from raw_payments
        where provider = '$provider' and statement_date between date '$first_statement' and date '$first_statement' + 8
    fix:
      - model: stg_payments
        text: from source
        sql: |-
          from source
          where transaction_no not like '%$marker'
    notice:
      - |
        Statements replayed after an outage
        After an outage one of our payment providers sent several days of statements a second time, although the first copies had all arrived. Its system would not reuse a transaction number, so it tagged the end of each. No money moved twice, and the originals are the ones to keep. Customers who pay two equal instalments on one day are a different matter, and both of theirs are real.
      - |
        Treasury: the bank balance is lower than reported cash
        Some rows of one payment feed were issued again, each under its original transaction number with something added. We hold the original of every one, so the reissues should not be loaded. Please do not go by matching amounts, since equal instalments on the same day do happen.
    probe: |
      select provider, substr(transaction_no, 8) as number_ends_in, min(statement_date) as first_statement, max(statement_date) as last_statement, count(*) as payments
      from raw_payments group by all order by all
    explanation: Statements for $provider from $first_statement were sent again with '$marker' added to each transaction number, and those copies should be dropped.
    messages:
      - Revise which statement rows are loaded
      - Update staging for the payment feeds
  new_return_reason:
    kind: new_status
    needs_query: true
    parameters: |
      select * from (values
        ('DMG', 'damaged', 'CRS', 'Crushed in transit'),
        ('DMG', 'damaged', 'R14', 'Chipped or cracked on arrival'),
        ('WRG', 'picking_error', 'VAR', 'Warehouse picked the wrong colour'),
        ('WRG', 'picking_error', 'R21', 'Warehouse packed a different product'),
        ('NLR', 'not_wanted', 'COM', 'Customer changed their mind'),
        ('NLR', 'not_wanted', 'R32', 'Customer no longer wants the stock')
      ) as codes(old_code, reason, new_code, new_note) order by all
    sources:
      raw_return_inspections: |
        select * replace (
          case when reason_code = '$old_code' and received_on >= date '$first_day' + 14 and day(requested_on) % 3 > 0 then '$new_code' else reason_code end as reason_code,
          case when reason_code = '$old_code' and received_on >= date '$first_day' + 14 and day(requested_on) % 3 > 0 then '$new_note' else note end as note)
        from raw_return_inspections
    fix:
      - model: stg_return_inspections
        text: when reason_code = 'LTE' then 'late_delivery'
        sql: |-
          when reason_code = 'LTE' then 'late_delivery'
                  when reason_code = '$new_code' then '$reason'
    notice:
      - |
        Returns contractor: finer reason codes
        We have split one of our reason codes, so some returns that used to carry it now come with a new one. The note on each inspection says what the code stands for. It belongs in the same group of yours as the code that it was split from.
      - |
        Quality meeting: too many returns under "other"
        The contractor added a reason code without telling us. Its note makes plain which of our groups it falls in, and we want it reported there. "Other" is only for returns where no reason was given.
    probe: |
      select reason_code, note, min(received_on) as first_seen, count(*) as lines
      from raw_return_inspections group by all order by all
    explanation: The returns contractor added the reason code $new_code ($new_note), which belongs under $reason.
    messages:
      - Revise the mapping of return reasons
      - Follow the contractor's reason codes
  bench_in_pounds:
    kind: unit_change
    needs_query: true
    parameters: |
      select distinct bench, despatched_on as cutover
      from raw_parcels
      where isodow(despatched_on) = 1 and despatched_on between date '$first_day' + 14 and date '$last_day' - 7
      order by all
    sources:
      raw_parcels: |
        select * replace (cast(
          case when bench = '$bench' and despatched_on >= date '$cutover' then round(weight * 2.2046, 2) else weight end
          as decimal(8, 2)) as weight)
        from raw_parcels
    fix:
      - model: stg_parcels
        text: cast(weight as decimal(8, 1)) as weight_kg
        sql: |-
          cast(
                  case
                      when bench = '$bench' and despatched_on >= date '$cutover' then weight / 2.2046
                      else weight
                  end as decimal(8, 1)
              ) as weight_kg
    notice:
      - |
        Warehouse: replacement scales
        The scales at one packing bench were replaced over a weekend, and the new ones turn out to be set to pounds. Every parcel despatched from that bench since the Monday is affected, and the engineer has yet to come. A kilogram is 2.2046 pounds. The carriers weigh parcels themselves and have billed the true weights.
      - |
        Our carriage estimate is above the carriers' bills
        One of the benches has been recording weights in pounds (2.2046 to the kilogram) rather than kilograms. It began with the despatches of a Monday and has not been put right. The other benches and all box sizes are fine.
    probe: |
      select bench, cast(date_trunc('week', despatched_on) as date) as week_start, round(median(cast(weight as double) / volume), 2) as weight_per_litre
      from raw_parcels where despatched_on >= date '$first_day' + 7
      group by all order by all
    explanation: From $cutover bench $bench records weights in pounds, and those should be converted to kilograms.
    messages:
      - Revise parcel weights from the benches
      - Update staging for the packing scales
  scans_in_another_zone:
    kind: zone_change
    needs_query: true
    parameters: |
      select distinct carrier, file_date as cutover, hours
      from raw_tracking_events, (values (2), (3), (5)) as offsets(hours)
      where scan_code = 'COL' and isodow(file_date) = 1
        and file_date between date '$first_day' + 14 and date '$last_day' - 7
        and carrier <> 'meridian'
      order by all
    sources:
      raw_tracking_events: |
        select * replace (
          case when carrier = '$carrier' and file_date >= date '$cutover' then scanned_at + interval $hours hour else scanned_at end as scanned_at)
        from raw_tracking_events
    fix:
      - model: stg_tracking_events
        text: cast(scans.scanned_at as timestamp) as scanned_at
        sql: |-
          case
                  when scans.carrier = '$carrier' and scans.file_date >= date '$cutover'
                      then scans.scanned_at - interval $hours hour
                  else scans.scanned_at
              end as scanned_at
    notice:
      - |
        A carrier's tracking has moved abroad
        One of our carriers has moved its tracking to its new owner's data centre, and scans now bear the time there, a fixed whole number of hours ahead of the UK clock. The switch goes by the date of the daily file, and the first such file was a Monday's. Its van still collects at the usual hour.
      - |
        Despatch: scan times that cannot be right
        One carrier's scans show it collecting long after we have locked up, yet the van comes when it always did. Its help desk confirms that all scans in its files, since one dated on a Monday, are stamped in another time zone. The gap is whole hours and has not varied. File dates are still UK dates.
    probe: |
      select carrier, hour(scanned_at) as collection_hour, min(file_date) as first_file, max(file_date) as last_file, count(*) as scans
      from raw_tracking_events where scan_code = 'COL' group by all order by all
    explanation: From its file of $cutover $carrier stamps scans $hours hours ahead of the UK clock, and those times should be moved back.
    messages:
      - Revise scan times from the carriers
      - Follow a carrier's new tracking platform
  new_delivery_scan:
    kind: new_status
    needs_query: true
    parameters: |
      select carrier, codes.*
      from (values ('kestrel'), ('pennine'), ('albion')) as carriers(carrier),
        (values
          ('LWN', 'Left with neighbour', 'LWD', 'Left at depot overnight'),
          ('E41', 'Left in agreed safe place', 'E44', 'Loaded on delivery van'),
          ('E44', 'Handed in at reception', 'E41', 'Delivery round planned'),
          ('POD', 'Handed over, photo taken', 'DLV', 'Delivery vehicle loaded')
        ) as codes(code, code_text, other_code, other_text)
      order by all
    sources:
      raw_tracking_events: |
        select * replace (
          case when carrier = '$carrier' and file_date >= date '$first_day' + 21 and minute(scanned_at) % 3 = 0
            then case scan_code when 'DEL' then '$code' when 'HUB' then '$other_code' else scan_code end else scan_code end as scan_code,
          case when carrier = '$carrier' and file_date >= date '$first_day' + 21 and minute(scanned_at) % 3 = 0
            then case scan_code when 'DEL' then '$code_text' when 'HUB' then '$other_text' else scan_text end else scan_text end as scan_text)
        from raw_tracking_events
    fix:
      - model: stg_tracking_events
        text: scans.scan_code = 'DEL'
        sql: scans.scan_code in ('DEL', '$code')
    notice:
      - |
        New handsets for a carrier's drivers
        One carrier has new scanners, which send a few event codes that we have not seen before. Each comes with its text. Under the contract a parcel is delivered once it has been handed over or left for the customer, signed for or not. Anything done inside the carrier's network is still transit.
      - |
        Customer service: parcels shown as missing that are not
        Several customers whose parcels we list as still out say that they have had them for weeks. Their carrier has added tracking codes. A scan that says that the goods were left at or beside the customer's premises, or handed to someone there, is a delivery like any other; the rest of the new codes are not.
    probe: |
      select carrier, scan_code, scan_text, count(*) as scans
      from raw_tracking_events group by all order by all
    explanation: The carrier $carrier added the scan $code ($code_text), which is a delivery, while $other_code is only transit.
    messages:
      - Revise the mapping of delivery scans
      - Follow a carrier's event codes
  tracking_numbers_recycled:
    kind: reused_keys
    parameters: |
      select carrier, date '$last_day' - days_ago as cutover
      from (values ('kestrel'), ('pennine'), ('albion')) as carriers(carrier), (values (8), (15), (22)) as starts(days_ago)
      order by all
    sources:
      raw_tracking_events: |
        with numbered as (
          select tracking_no, despatched_on >= date '$cutover' as is_new, row_number() over (partition by despatched_on >= date '$cutover' order by parcel_id) as place
          from raw_parcels
          where carrier = '$carrier' and (despatched_on >= date '$cutover' or despatched_on < date '$cutover' - 15)),
        recycled as (
          select newer.tracking_no, older.tracking_no as reissued
          from numbered as newer inner join numbered as older on newer.place = older.place and newer.is_new and not older.is_new)
        select raw_tracking_events.* replace (coalesce(reissued, tracking_no) as tracking_no)
        from raw_tracking_events left join recycled using (tracking_no)
      raw_parcels: |
        with numbered as (
          select tracking_no, despatched_on >= date '$cutover' as is_new, row_number() over (partition by despatched_on >= date '$cutover' order by parcel_id) as place
          from raw_parcels
          where carrier = '$carrier' and (despatched_on >= date '$cutover' or despatched_on < date '$cutover' - 15)),
        recycled as (
          select newer.tracking_no, older.tracking_no as reissued
          from numbered as newer inner join numbered as older on newer.place = older.place and newer.is_new and not older.is_new)
        select raw_parcels.* replace (coalesce(reissued, tracking_no) as tracking_no)
        from raw_parcels left join recycled using (tracking_no)
    fix:
      - model: stg_tracking_events
        text: and scans.tracking_no = parcels.tracking_no
        sql: |-
          and scans.tracking_no = parcels.tracking_no
              and scans.file_date >= parcels.despatched_on
          qualify row_number() over (
              partition by scans.carrier, scans.tracking_no, scans.scan_code, scans.scanned_at
              order by parcels.despatched_on desc
          ) = 1
    notice:
      - |
        Label range used up
        One carrier's range of tracking numbers for our account ran out, and the label printer started again from numbers that we had used before. A number is never reissued within two weeks, by when its earlier parcel has had its last scan. A scan belongs to the latest parcel that had left under that number by the day of the scan.
      - |
        Despatch: two parcels, one tracking number
        A carrier has begun to hand out old tracking numbers again, so some now stand for two of our parcels, weeks apart. Both parcels are real. Scans from the day that the second one left are the second's, and those before are the first's.
    probe: |
      select carrier, count(*) as numbers_reused, min(second_use) as first_reuse, min(second_use - first_use) as fewest_days_apart
      from (
        select carrier, min(despatched_on) as first_use, max(despatched_on) as second_use
        from raw_parcels group by carrier, tracking_no having count(*) > 1)
      group by all order by all
    explanation: From $cutover $carrier reissued old tracking numbers, and each scan should go to the latest parcel despatched under its number by that day.
    messages:
      - Revise how scans are tied to parcels
      - Rework the link between tracking and despatch
refactors:
  - model: stg_invoices
    text: invoice_no like 'C%'
    sql:
      - left(invoice_no, 1) = 'C'
      - starts_with(invoice_no, 'C')
    message: Revise how credit notes are told from invoices
  - model: stg_invoices
    text: cast(invoiced_at as date) as invoice_date
    sql:
      - cast(date_trunc('day', invoiced_at) as date) as invoice_date
    message: Rework the dating of documents
  - model: stg_invoice_lines
    text: trim(stock_code) as stock_code
    sql:
      - rtrim(ltrim(stock_code)) as stock_code
    message: Revise the clean-up of stock codes on lines
  - model: stg_invoice_lines
    text: coalesce(quantity, 0) as quantity
    sql:
      - case when quantity is null then 0 else quantity end as quantity
    message: Change the handling of line quantities
  - model: stg_product_costs
    text: upper(supplier_id) as supplier_id
    sql:
      - upper(trim(supplier_id)) as supplier_id
    message: Revise supplier codes on price lists
  - model: stg_product_costs
    text: where unit_cost > 0
    sql:
      - where coalesce(unit_cost, 0) > 0
      - where not unit_cost <= 0
    message: Change which price list rows are loaded
  - model: stg_fx_rates
    text: upper(currency) as currency
    sql:
      - upper(trim(currency)) as currency
    message: Revise currency codes in the rates feed
  - model: stg_fx_rates
    text: gbp_per_unit > 0
    sql:
      - coalesce(gbp_per_unit, 0) > 0
      - sign(gbp_per_unit) = 1
    message: Change which exchange rates are loaded
  - model: stg_customers
    text: "'A' || customer_id as account_code"
    sql:
      - concat('A', customer_id) as account_code
    message: Rework account codes
  - model: stg_customers
    text: "'G' || group_no as group_code"
    sql:
      - case when group_no is not null then concat('G', group_no) end as group_code
    message: Revise how accounts get their group
  - model: stg_payments
    text: coalesce(fee, 0) as fee
    sql:
      - case when fee is null then 0 else fee end as fee
    message: Revise the handling of provider fees
  - model: stg_payments
    text: status = 'SETTLED' as is_settled
    sql:
      - upper(status) in ('SETTLED') as is_settled
    message: Rework payment statuses
  - model: stg_return_inspections
    text: grade = 'A'
    sql:
      - upper(grade) = 'A'
      - grade in ('A')
    message: Revise which returns are resaleable
  - model: stg_return_inspections
    text: grade = 'B'
    sql:
      - grade in ('A', 'B')
    message: Update the grading of returned goods
  - model: stg_parcels
    text: lower(carrier) as carrier
    sql:
      - lower(trim(carrier)) as carrier
    message: Revise carrier names on parcels
  - model: stg_parcels
    text: where despatched_on is not null
    sql:
      - where not (despatched_on is null)
    message: Change which parcels count as despatched
  - model: stg_tracking_events
    text: scans.scan_code = 'COL'
    sql:
      - scans.scan_code in ('COL')
    message: Revise the mapping of collection scans
  - model: stg_tracking_events
    text: scans.scan_code = 'ATT'
    sql:
      - upper(scans.scan_code) = 'ATT'
      - scans.scan_code in ('ATT')
    message: Update the mapping of failed attempts
  - model: int_sales_lines
    text: lines.quantity * lines.unit_price
    sql:
      - round(lines.unit_price * lines.quantity, 2)
    message: Revise the valuation of lines
  - model: int_sales_lines
    text: invoices.channel <> 'stock_control'
    sql:
      - invoices.channel not in ('stock_control')
      - invoices.channel in ('trade_portal', 'telesales', 'edi', 'web_shop')
    message: Change which channels count as sales
  - model: int_returns_matched
    text: document_type = 'invoice' and item_type = 'goods'
    sql:
      - item_type = 'goods' and document_type <> 'credit_note'
    message: Change which sales a return can be set against
  - model: int_returns_matched
    text: credits.invoiced_at >= sales.invoiced_at
    sql:
      - sales.invoiced_at <= credits.invoiced_at
      - not sales.invoiced_at > credits.invoiced_at
    message: Revise the timing test in return matching
  - model: int_landed_costs
    text: on costs.supplier_id = suppliers.supplier_id
    sql:
      - using (supplier_id)
    message: Rework the link from price lists to suppliers
  - model: int_landed_costs
    text: costs.valid_from <= costs.valid_to
    sql:
      - costs.valid_to - costs.valid_from >= 0
      - not costs.valid_to < costs.valid_from
    message: Revise which price lists are valid
  - model: int_lines_costed
    text: lines.item_type = 'goods'
    sql:
      - lines.item_type in ('goods')
    message: Change which lines carry a cost
  - model: int_lines_costed
    text: priced.landed_cost * rates.gbp_per_unit
    sql:
      - round(rates.gbp_per_unit * priced.landed_cost, 4)
    message: Revise the conversion of unit costs
  - model: int_invoice_terms
    text: invoices.document_type = 'invoice'
    sql:
      - invoices.document_type <> 'credit_note'
    message: Change which documents enter the sales ledger
  - model: int_invoice_terms
    text: invoices.document_total > 0
    sql:
      - invoices.document_total >= 0.01
    message: Revise the smallest invoice on the ledger
  - model: int_receipts
    text: where is_settled
    sql:
      - where is_settled is true
      - where coalesce(is_settled, false)
    message: Change which payments count as receipts
  - model: int_receipts
    text: settled.received_on <= period.period_end
    sql:
      - settled.received_on < period.period_end + 1
    message: Revise the cash cut-off at period end
  - model: int_parcel_charges
    text: on invoices.country = countries.country
    sql:
      - using (country)
    message: Rework how a parcel gets its region
  - model: int_parcel_charges
    text: (1 + cards.fuel_rate)
    sql:
      - (1 + coalesce(cards.fuel_rate, 0))
    message: Revise the fuel surcharge on parcels
  - model: int_parcel_journeys
    text: min(scanned_at) filter (where milestone = 'collected')
    sql:
      - min(case when milestone = 'collected' then scanned_at end)
    message: Revise the collection time of parcels
  - model: int_parcel_journeys
    text: max(scanned_at) filter (where milestone = 'delivered')
    sql:
      - max(case when milestone = 'delivered' then scanned_at end)
    message: Rework the delivery time of parcels
  - model: dim_customers
    text: countries.region <> 'uk'
    sql:
      - countries.region in ('eu', 'rest_of_world')
    message: Revise which accounts are overseas
  - model: dim_customers
    text: left join countries
    sql:
      - inner join countries
    message: Rework the link from accounts to countries
  - model: fct_returns
    text: -costed.cost_of_goods
    sql:
      - abs(costed.cost_of_goods)
    message: Revise the cost of returned goods
  - model: fct_returns
    text: credited_on - sold_on
    sql:
      - date_diff('day', sold_on, credited_on)
    message: Rework the age of returns
  - model: fct_margin
    text: coalesce(carriage.order_carriage, 0)
    sql:
      - case when carriage.invoice_no is null then 0 else carriage.order_carriage end
    message: Revise carriage on orders without parcels
  - model: fct_margin
    text: goods_value - cost_of_goods - carriage_cost
    sql:
      - goods_value - (cost_of_goods + carriage_cost)
    message: Rework contribution after carriage
  - model: fct_vat
    text: countries.region = 'rest_of_world'
    sql:
      - countries.region <> 'eu'
      - countries.region not in ('uk', 'eu')
    message: Revise which sales are exports
  - model: fct_vat
    text: vat_treatment in ('domestic', 'eu_distance_sale')
    sql:
      - vat_treatment not in ('eu_business', 'export')
    message: Update which treatments bear VAT
  - model: fct_receivables
    text: (disputes.resolved_on is null or disputes.resolved_on > balances.period_end)
    sql:
      - coalesce(disputes.resolved_on, date '9999-12-31') > balances.period_end
    message: Revise when a dispute counts as open
  - model: fct_receivables
    text: due_date >= period_end
    sql:
      - period_end - due_date <= 0
      - not due_date < period_end
    message: Rework the test for invoices not yet due
  - model: fct_deliveries
    text: coalesce(cast(journeys.arrived_at as date), period.period_end)
    sql:
      - cast(coalesce(journeys.arrived_at, period.period_end) as date)
    message: Revise the day to which transit is measured
  - model: fct_deliveries
    text: not is_within_promise
    sql:
      - arrived_at is null and not is_within_promise
    message: Update the status of parcels still on their way
  - model: fct_orders
    text: count(*) as parcel_count
    sql:
      - count(parcel_id) as parcel_count
    message: Revise the count of parcels in an order
  - model: fct_orders
    text: documents.invoice_date = calendar.calendar_date
    sql:
      - cast(documents.invoiced_at as date) = calendar.calendar_date
    message: Rework the day from which despatch is promised
  - model: fct_customers
    text: count(*) as order_count
    sql:
      - count(invoice_no) as order_count
      - max(order_no) as order_count
    message: Revise the count of a customer's orders
  - model: fct_customers
    text: cast(date_trunc('week', first_order_date) as date)
    sql:
      - first_order_date - cast(isodow(first_order_date) - 1 as integer)
    message: Rework how customers are put in cohorts
  - model: fct_desk_sales
    text: period.period_end between desks.valid_from and desks.valid_to as is_current_desk
    sql:
      - desks.valid_from <= period.period_end and desks.valid_to >= period.period_end as is_current_desk
    message: Revise which desk counts as current
  - model: fct_desk_sales
    text: case when customers.account_type = 'distributor' then 0.01 else 0.025 end
    sql:
      - case when customers.account_type <> 'distributor' then 0.025 else 0.01 end
    message: Update commission by type of account
  - model: rpt_aged_debt
    text: receivables.open_amount > 0
    sql:
      - receivables.paid_amount < receivables.document_total
    message: Change which invoices appear in aged debt
  - model: rpt_aged_debt
    text: age_days <= 14
    sql:
      - age_days < 15
      - age_days between 1 and 14
    message: Revise the first band of aged debt
  - model: rpt_carrier_performance
    text: count(*) filter (where outcome = 'on_time')
    sql:
      - count(case when outcome = 'on_time' then 1 end)
    message: Revise the count of parcels on time
  - model: rpt_carrier_performance
    text: count(hours_to_door)
    sql:
      - count(*) filter (where hours_to_door is not null)
    message: Change which parcels count as delivered
figures:
  - label: Net revenue for the period, in pounds
    model: rpt_daily_revenue
    sql: select round(sum(net_revenue)) from rpt_daily_revenue
  - label: Net revenue reported on Mondays, in pounds
    model: rpt_daily_revenue
    sql: select round(sum(net_revenue) filter (where day_name = 'Monday')) from rpt_daily_revenue
  - label: Net revenue on goods that stayed in the UK, in pounds
    model: rpt_daily_revenue
    sql: select round(sum(uk_revenue)) from rpt_daily_revenue
  - label: Revenue credited back, in pounds
    model: rpt_daily_revenue
    sql: select round(sum(credited_revenue)) from rpt_daily_revenue
  - label: Stock written off on returns, in pounds
    model: rpt_returns
    sql: select sum(write_off) from rpt_returns
  - label: Credit given on returns made out of time, in pounds
    model: rpt_returns
    sql: select sum(out_of_policy_value) from rpt_returns
  - label: Days from sale to credit note, summed over matched returns
    model: rpt_returns
    sql: select sum(days_since_sale) from rpt_returns
  - label: Returned lines that have a known reason
    model: rpt_returns
    sql: select sum(returned_lines) filter (where return_reason <> 'other') from rpt_returns
  - label: Gross margin on goods, in pounds
    model: rpt_category_margin
    sql: select round(sum(gross_margin)) from rpt_category_margin
  - label: Cost of imported goods sold, in pounds
    model: rpt_category_margin
    sql: select sum(imported_cost) from rpt_category_margin
  - label: Contribution of the kitchen range, in pounds
    model: rpt_category_margin
    sql: select sum(contribution) filter (where category = 'kitchen') from rpt_category_margin
  - label: VAT due for the period, in pounds
    model: rpt_vat_return
    sql: select round(sum(vat_due)) from rpt_vat_return
  - label: Sales declared as domestic, in pounds
    model: rpt_vat_return
    sql: select round(sum(taxable_value) filter (where vat_treatment = 'domestic')) from rpt_vat_return
  - label: Sales declared as to EU businesses, in pounds
    model: rpt_vat_return
    sql: select round(coalesce(sum(taxable_value) filter (where vat_treatment = 'eu_business'), 0)) from rpt_vat_return
  - label: Owed by customers at the close, in pounds
    model: rpt_aged_debt
    sql: select sum(open_gbp) from rpt_aged_debt
  - label: Reported as overdue, in pounds
    model: rpt_aged_debt
    sql: select round(sum(overdue_gbp)) from rpt_aged_debt
  - label: Debt in the current band, in pounds
    model: rpt_aged_debt
    sql: select round(coalesce(sum(open_gbp) filter (where age_band = 'current'), 0)) from rpt_aged_debt
  - label: Number of unpaid invoices
    model: rpt_aged_debt
    sql: select sum(invoice_count) from rpt_aged_debt
  - label: Debt in the band over 30 days, in pounds
    model: rpt_aged_debt
    sql: select round(coalesce(sum(open_gbp) filter (where age_band = 'over_30'), 0)) from rpt_aged_debt
  - label: Cash received before fees, in pounds
    model: rpt_cash_collection
    sql: select round(sum(received_gbp)) from rpt_cash_collection
  - label: Cash received after its due date, in pounds
    model: rpt_cash_collection
    sql: select round(sum(late_gbp)) from rpt_cash_collection
  - label: Cash that pays no invoice on an account, in pounds
    model: rpt_cash_collection
    sql: select round(sum(off_ledger_gbp)) from rpt_cash_collection
  - label: Parcels that arrived on time
    model: rpt_carrier_performance
    sql: select sum(on_time_parcels) from rpt_carrier_performance
  - label: On-time rate of all carriers, in percent
    model: rpt_carrier_performance
    sql: select round(100 * sum(on_time_parcels) / sum(scored_parcels), 1) from rpt_carrier_performance
  - label: Hours from collection to handover, summed over delivered parcels
    model: rpt_carrier_performance
    sql: select round(sum(hours_to_door)) from rpt_carrier_performance
  - label: Carriers' charges, in pounds
    model: rpt_carrier_performance
    sql: select sum(carriage_cost) from rpt_carrier_performance
  - label: Orders despatched
    model: rpt_order_fulfilment
    sql: select sum(order_count) from rpt_order_fulfilment
  - label: Orders that missed the despatch promise
    model: rpt_order_fulfilment
    sql: select sum(late_orders) from rpt_order_fulfilment
  - label: Postage charged less carriage paid, in pounds
    model: rpt_order_fulfilment
    sql: select round(sum(postage_surplus)) from rpt_order_fulfilment
  - label: Trade customers who ordered
    model: rpt_customer_cohorts
    sql: select sum(customer_count) from rpt_customer_cohorts
  - label: Trade customers with a repeat order
    model: rpt_customer_cohorts
    sql: select sum(repeat_customers) from rpt_customer_cohorts
  - label: Days to the first repeat order, summed over those who placed one
    model: rpt_customer_cohorts
    sql: select sum(days_to_repeat) from rpt_customer_cohorts
  - label: Commission earned by all desks, in pounds
    model: rpt_sales_desks
    sql: select round(sum(commission)) from rpt_sales_desks
  - label: Revenue credited to the key accounts desk, in pounds
    model: rpt_sales_desks
    sql: select round(sum(net_revenue) filter (where desk = 'key_accounts')) from rpt_sales_desks
  - label: Revenue credited to the independents desk, in pounds
    model: rpt_sales_desks
    sql: select round(sum(net_revenue) filter (where desk = 'independents')) from rpt_sales_desks

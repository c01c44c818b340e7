version: 2
models:
  - name: rpt_carrier_punctuality
    description: The weekly scorecard. One row for each carrier and week.
    columns:
      - name: carrier_code
        description: The operating carrier.
        data_tests: [not_null]
      - name: measured_flights
        description: The flights that punctuality is measured over. See the handbook.
      - name: on_time_pct
        description: On-time flights as a percentage of those measured.
        data_tests: [not_null]
      - name: load_factor_pct
        description: Passenger miles as a percentage of seat miles.

  - name: rpt_delay_causes
    description: Why flights ran late or were cancelled. One row for each New York airport and main cause.
    columns:
      - name: main_cause
        description: The cause that the flights are booked to.
        data_tests: [not_null]
      - name: disrupted_flights
        description: Flights that were late or cancelled.
      - name: reported_minutes
        description: All minutes that stations reported on those flights.
      - name: share_of_airport_pct
        description: The cause's share of the airport's disrupted flights.

  - name: rpt_passenger_care
    description: What disruption cost in payments to passengers. One row for each carrier.
    columns:
      - name: carrier_code
        description: The operating carrier.
        data_tests: [unique, not_null]
      - name: compensation
        description: Dollars owed under the passenger charter.
      - name: claimed_dollars
        description: Expenses asked for, whatever became of the claims.
      - name: reimbursed_dollars
        description: Expenses paid.
      - name: care_cost
        description: Compensation and expenses paid together.

  - name: rpt_fuel_spend
    description: The fuel bill. One row for each supplier and segment of the business.
    columns:
      - name: supplier
        description: The fuel company.
        data_tests: [not_null]
      - name: net_cost
        description: Dollars after rebates.
      - name: net_price_per_gallon
        description: What a billed gallon cost on average, after rebates.
      - name: gallons_per_passenger
        description: Billed gallons for each passenger on the flights fuelled.

  - name: rpt_airport_charges
    description: Landing charges to be agreed with the billing agents. One row for each destination.
    columns:
      - name: airport_code
        description: The airport that charges.
        data_tests: [unique, not_null]
      - name: night_landings
        description: Landings that fall under the night tariff, even where the airport's surcharge is
          nil.
      - name: landing_fees
        description: Dollars, surcharges included.

  - name: rpt_fleet_utilisation
    description: How hard the fleet works out of New York. One row for each carrier and aircraft type.
    columns:
      - name: type_code
        description: The aircraft type.
        data_tests: [not_null]
      - name: counted_days
        description: The aircraft days that utilisation is measured over. See the handbook.
      - name: days_flown
        description: Aircraft days with a departure from New York.
      - name: weekend_block_hours
        description: Block hours that belong to a Saturday or Sunday.
      - name: block_hours_per_day
        description: Block hours for each counted day.

  - name: rpt_lessor_statement
    description: What is owed to lessors for the period. One row for each lessor.
    columns:
      - name: lessor
        description: The leasing company.
        data_tests: [unique, not_null]
      - name: rent_due
        description: Rent after relief, in dollars.
      - name: total_due
        description: Rent and maintenance reserves together.
        data_tests: [not_null]

  - name: rpt_winter_operations
    description: Weather and what it cost. One row for each New York airport and week.
    columns:
      - name: airport_code
        description: The airport.
        data_tests: [not_null]
      - name: weather_days
        description: Days with three or more observations of bad weather.
      - name: deicing_cost
        description: Dollars for fluid and trucks.

  - name: rpt_route_costs
    description: Direct costs by route, for network planning. One row for each origin and destination.
    columns:
      - name: route
        description: Origin and destination.
        data_tests: [unique, not_null]
      - name: direct_cost
        description: Fuel, landing and de-icing, in dollars.
      - name: cents_per_seat_mile
        description: Direct cost for each seat mile completed.
      - name: cost_rank
        description: The route's place among its origin's routes, dearest in total first.

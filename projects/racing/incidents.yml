format: 1
title: Motor racing series
credit: >-
  Races, entries, results, grids and pit stops are from F1DB (github.com/f1db/f1db), under CC BY 4.0,
  with names replaced by neutral codes. Points scales, contracts, components, tickets, prizes, exchange
  rates, payments and the details of stewards' decisions are invented.

about:
  - >-
    This is the warehouse of a motor racing series' analytics team. It produces the championship tables,
    the pit and reliability statistics, and the statements of prize money, fines and driver pay. The
    load holds about half the rounds of $period.
  - >-
    You have joined the data team at the headquarters of a racing series. The yearbook, the race
    director and the finance office all take their numbers from this dbt project, which is loaded with
    every other round of $period.
  - >-
    A racing series is preparing its review of $period, from a load of alternate rounds. Its warehouse
    joins timing, stewarding and scrutineering records to ticket sales, contracts and bank statements.
    Teams are paid and billed on the result.

audit:
  - The series' auditors worked the figures out again from the original records, under the handbook. The teams' statements cannot go out until the reports agree with them.
  - The teams' association had its own accountants check the reports against the source documents, and is threatening a formal protest.
  - Before the review goes to print, the sporting and finance departments each recomputed their headline figures by the handbook. The board will sign only what matches.
  - An independent firm has certified these figures for the governing body. Settlement with the teams is on hold until the warehouse reproduces them.

slices:
  periods:
    - {first_season: 2010, last_season: 2015, period: "the 2010 to 2015 seasons"}
    - {first_season: 2011, last_season: 2016, period: "the 2011 to 2016 seasons"}
    - {first_season: 2012, last_season: 2017, period: "the 2012 to 2017 seasons"}
    - {first_season: 2013, last_season: 2018, period: "the 2013 to 2018 seasons"}
    - {first_season: 2014, last_season: 2019, period: "the 2014 to 2019 seasons"}
    - {first_season: 2016, last_season: 2021, period: "the 2016 to 2021 seasons"}
    - {first_season: 2017, last_season: 2022, period: "the 2017 to 2022 seasons"}
    - {first_season: 2018, last_season: 2023, period: "the 2018 to 2023 seasons"}
    - {first_season: 2019, last_season: 2024, period: "the 2019 to 2024 seasons"}
    - {first_season: 2020, last_season: 2025, period: "the 2020 to 2025 seasons"}
  samples: 2
  sources:
    raw_races: select * from raw_races where season between $first_season and $last_season and (season + round_number) % 2 = $sample
    raw_race_events: select * from raw_race_events where race_id // 100 between $first_season and $last_season and (race_id // 100 + race_id) % 2 = $sample
    raw_results: select * from raw_results where race_id // 100 between $first_season and $last_season and (race_id // 100 + race_id) % 2 = $sample
    raw_grid: select * from raw_grid where race_id // 100 between $first_season and $last_season and (race_id // 100 + race_id) % 2 = $sample
    raw_pit_stops: select * from raw_pit_stops where race_id // 100 between $first_season and $last_season and (race_id // 100 + race_id) % 2 = $sample
    raw_component_fittings: select * from raw_component_fittings where race_id // 100 between $first_season and $last_season and (race_id // 100 + race_id) % 2 = $sample
    raw_steward_decisions: select * from raw_steward_decisions where race_id // 100 between $first_season and $last_season and (race_id // 100 + race_id) % 2 = $sample
    raw_ticket_sales: select * from raw_ticket_sales where race_id // 100 between $first_season and $last_season and (race_id // 100 + race_id) % 2 = $sample
    raw_entries: select * from raw_entries where season between $first_season and $last_season
    raw_fx_rates: select * from raw_fx_rates where year(rate_month) between $first_season - 1 and $last_season + 1
    raw_fine_payments: >-
      select * from raw_fine_payments where case_no in (
        select case_no from raw_steward_decisions
        where race_id // 100 between $first_season and $last_season and (race_id // 100 + race_id) % 2 = $sample)
      order by line_id
    # Terms that had begun by one of the driver's loaded races with that team in that season.
    raw_contracts: >-
      select * from raw_contracts as terms where exists (
        select 1 from raw_results as results inner join raw_races as races using (race_id)
        where results.driver_id = terms.driver_id and results.team_id = terms.team_id
        and races.season = year(terms.valid_from) and races.race_date >= terms.valid_from
        and races.season between $first_season and $last_season and (races.season + races.round_number) % 2 = $sample)
      order by terms_id

rules:
  pit_lane_start:
    kind: formula
    sites:
      - {model: stg_grid, text: "max(numbered_slot) over (partition by race_id) + 1"}
    choices:
      - sql: ["max(numbered_slot) over (partition by race_id) + 1"]
        words:
          - Every car that starts from the pit lane is given the slot just behind the last numbered slot taken on that grid.
          - Pit lane starters all share one slot, a place behind the last car that lined up on the grid itself.
      - sql: ["null"]
        words:
          - A car that starts from the pit lane has no grid slot, and so neither gains nor loses places.
          - We leave the grid slot empty for a pit lane start.
      - sql: ["$value"]
        values: [25, 26, 28, 30]
        words:
          - A start from the pit lane is recorded as slot $value, whatever the size of the field.
          - By convention every pit lane starter is given grid slot $value.
    messages: [Revise the slot given to pit lane starters, Restate pit lane starts on the grid]

  pole_position:
    kind: precedence
    sites:
      - {model: int_qualifying, text: "grid_slot = 1"}
    choices:
      - sql: ["grid_slot = 1"]
        words:
          - Pole position belongs to whoever holds the first slot on the grid, even if someone else lapped faster.
          - The record books credit pole to the car placed first on the starting grid, after penalties.
      - sql: ["pace_rank = 1"]
        words:
          - Pole position belongs to the driver ranked first on qualifying pace, wherever they start.
          - The record books credit pole to the quickest qualifier, and a grid penalty does not take it away.
      - sql: ["grid_slot = 1 and pace_rank = 1"]
        words:
          - Pole is credited only to a driver who both ranks first on pace and holds the first grid slot, so some races have none.
          - If the quickest qualifier is first on the grid, that driver has pole. Otherwise nobody does.
    messages: [Revise who is credited with pole, Align the pole flag with the record books]

  teammate_duel:
    kind: what_counts
    sites:
      - {model: int_teammate_duels, text: "own.lap_seconds is not null and mate.lap_seconds is not null"}
    choices:
      - sql: ["own.lap_seconds is not null and mate.lap_seconds is not null"]
        words:
          - A duel counts whenever both drivers set a time, and only then.
          - The only weekends left out are those on which either of the two set no lap.
      - sql: ["own.lap_seconds is not null or mate.lap_seconds is not null"]
        words:
          - A duel counts as long as at least one of the two set a time.
          - The only weekends left out are those on which neither driver set a lap.
      - sql: ["own.lap_seconds is not null and mate.lap_seconds is not null\n    and not own.has_grid_penalty and not mate.has_grid_penalty"]
        words:
          - A duel counts only if both drivers set a time and neither had a grid penalty.
          - We leave out weekends on which either driver set no lap or carried a grid penalty.
      - sql: ["abs(own.lap_seconds - mate.lap_seconds) <= $value"]
        values: [2, 3, 4]
        words:
          - A duel counts only if both set a time and the laps are no more than $value seconds apart.
          - We leave out weekends on which either driver set no lap, or the gap exceeded $value seconds.
    messages: [Revise which qualifying duels count, Change the filter on teammate comparisons]

  race_finish:
    kind: what_counts
    sites:
      - {model: int_car_results, text: "outcome = 'classified' and stop_reason is null"}
    choices:
      - sql: ["outcome = 'classified' and stop_reason is null"]
        words:
          - A finish is credited only to a classified car that was still running at the flag, with no reason for stopping recorded.
          - For our statistics a car finishes if it is classified and has no recorded reason for stopping.
      - sql: ["outcome = 'classified'"]
        words:
          - Every classified car is credited with a finish, whether or not it saw the flag.
          - For our statistics, to be given a position is to finish.
      - sql: ["outcome = 'classified' and laps_completed * 100 >= race_laps * $value"]
        values: [95, 97, 98]
        words:
          - A finish is credited to any classified car, running or not, that completed at least $value% of the winner's laps, with no rounding.
          - For our statistics a classified car finishes, even if it stopped, when it covered $value% or more of the race's laps, unrounded.
      - sql: ["outcome = 'classified' and laps_completed >= race_laps - $value"]
        values: [3, 4]
        words:
          - A finish is credited to any classified car, running or not, that ended no more than $value laps behind the winner.
          - For our statistics a classified car finishes, even if it stopped, unless it is more than $value laps short of the race distance.
    messages: [Revise what counts as a finish, Update the finisher flag]

  pole_bonus:
    kind: formula
    sites:
      - {model: int_race_points, text: "qualifying.is_pole then 1"}
    choices:
      - sql: ["qualifying.is_pole then $value"]
        values: [1, 2, 3]
        words:
          - Pole position adds $value to the driver's points, whatever happens in the race.
          - The points bonus for pole is $value, and does not depend on the result.
      - sql: ["qualifying.is_pole and cars.is_finisher then $value"]
        values: [1, 2, 3]
        words:
          - Pole position adds $value to the driver's points, provided that the car is credited with a finish.
          - The points bonus for pole is $value, and is lost unless the driver is credited with a finish.
      - sql: ["qualifying.is_pole and cars.finish_position = 1 then $value"]
        values: [2, 3, 5]
        words:
          - A driver who wins from pole position scores $value extra points. Pole alone earns nothing.
          - The bonus for pole is $value points, paid only if that driver also wins the race.
    messages: [Revise the pole bonus, Update bonus points for qualifying]

  counted_scores:
    kind: what_counts
    sites:
      - {model: fct_driver_seasons, text: "sum(points) filter (where score_rank <= 8)"}
    choices:
      - sql: ["sum(points) filter (where score_rank <= $value)"]
        values: [5, 6, 7, 8]
        words:
          - Only a driver's best $value scores of the season, bonuses included, count towards the title.
          - The drivers' title is decided on each driver's $value highest race scores, with their bonuses.
      - sql: ["sum(points)"]
        words:
          - Every point that a driver scores, bonuses included, counts towards the title.
          - The drivers' title is decided on all scores and bonuses, with none dropped.
    messages: [Revise which scores count for the title, Update the championship total]

  championship_tie:
    kind: precedence
    sites:
      - {model: fct_driver_seasons, text: "best_finish nulls last, driver_id"}
    choices:
      - sql: ["best_finish nulls last, driver_id"]
        words:
          - The one tie-break is the best single position of the season, and a driver never classified comes behind one who was.
          - Drivers level on points are separated only by their highest race position, those with none going last.
      - sql: ["finishes desc, driver_id"]
        words:
          - The one tie-break is the number of finishes in the season, the more the better.
          - Of drivers level on points, the one credited with more finishes goes ahead.
      - sql: ["laps_completed desc, driver_id"]
        words:
          - The one tie-break is the number of race laps completed in the season, the more the better.
          - Of drivers level on points, the one who completed more race laps goes ahead.
      - sql: ["starts, driver_id"]
        words:
          - The one tie-break is the number of starts in the season, the fewer the better.
          - Of drivers level on points, the one who needed fewer starts goes ahead.
    messages: [Revise the championship tie-break, Reorder drivers who are level on points]

  team_score:
    kind: grain
    sites:
      - {model: fct_team_races, text: "sum(points)"}
    choices:
      - sql: ["sum(points)"]
        words:
          - A team scores all that its cars score at a race, the pole bonus included.
          - Both cars score for the team, and so does any pole bonus.
      - sql: ["max(points)"]
        words:
          - At each race a team takes only the higher of its drivers' scores, each counted with any pole bonus.
          - One car scores for the team, whichever earned more at that race, pole bonus included.
      - sql: ["sum(position_points)"]
        words:
          - A team scores the points for both its cars' positions. The pole bonus is the driver's alone.
          - Both cars score for the team, but a pole bonus does not.
      - sql: ["max(position_points)"]
        words:
          - A team scores only the points for its leading car's position, with no pole bonus.
          - One car scores for the team, the better placed, and the pole bonus is the driver's alone.
    messages: [Revise how a team's race score is made up, Update team points]

  racing_stop:
    kind: threshold
    sites:
      - {model: int_pit_stops_rated, text: "stops.duration_seconds <= 45"}
    choices:
      - sql: ["stops.duration_seconds <= $value"]
        values: [32, 35, 40, 45, 60]
        words:
          - Any stop of $value seconds or less, on any lap, is a racing stop.
          - Every stop is a racing stop unless it takes more than $value seconds.
      - sql: ["stops.duration_seconds <= $value and stops.lap_number > 1"]
        values: [35, 40, 45, 60]
        words:
          - A racing stop is one of $value seconds or less, made after the opening lap.
          - Every stop is a racing stop unless it is made on the first lap or takes more than $value seconds.
    messages: [Revise what counts as a racing stop, Change the cut-off for crew statistics]

  stop_par:
    kind: grain
    sites:
      - {model: int_pit_stops_rated, text: "partition by race_id"}
    choices:
      - sql: ["partition by race_id"]
        words:
          - Par is the median racing stop of the whole field in that race.
          - Each race sets its own par, the median of all teams' racing stops there.
      - sql: ["partition by circuit_id"]
        words:
          - Par is the median of all racing stops at that circuit, over every season loaded.
          - Each circuit has one par for all the seasons loaded, the median of every team's racing stops there.
      - sql: ["partition by season"]
        words:
          - Par is the median racing stop of the whole field over that season.
          - Each season has one par for all teams and circuits, the median of its racing stops.
      - sql: ["partition by race_id, team_id"]
        words:
          - Par is the median of the team's own racing stops in that race.
          - Each crew is measured against itself, par being its median racing stop at that race.
    messages: [Revise the benchmark for pit stops, Regroup the par time]

  crew_award:
    kind: precedence
    sites:
      - {model: fct_pit_crew_races, text: "order by quickest_seconds, team_id"}
    choices:
      - sql: ["order by quickest_seconds, team_id"]
        words:
          - Crews are ranked by their single quickest stop.
          - Only a crew's best stop matters, and the shortest ranks first.
      - sql: ["order by slowest_seconds, team_id"]
        words:
          - Crews are ranked by their slowest stop, the shortest first.
          - The award is for consistency, so only a crew's worst stop matters, and the shortest ranks first.
      - sql: ["order by seconds_lost, quickest_seconds, team_id"]
        words:
          - Crews are ranked by total time lost, least first, and then by their quickest stop.
          - The crew that lost least time in all ranks first, and the quicker best stop separates equals.
    messages: [Revise the ranking for the crew award, Reorder pit crews within a race]

  technical_failure:
    kind: what_counts
    sites:
      - {model: int_retirements, text: "('power_unit', 'transmission', 'chassis')"}
    choices:
      - sql: ["('power_unit', 'transmission', 'chassis')"]
        words:
          - It is a technical failure if the cause lay in the power unit, transmission or chassis. Wheels and tyres do not count.
          - Power unit, transmission and chassis troubles are technical failures, and nothing else is.
      - sql: ["('power_unit', 'transmission', 'chassis', 'wheels')"]
        words:
          - It is a technical failure if the cause lay in the power unit, transmission, chassis, or wheels and tyres.
          - Power unit, transmission, chassis and wheel or tyre troubles are technical failures, and nothing else is.
      - sql: ["('power_unit', 'transmission')"]
        words:
          - It is a technical failure only if the cause lay in the power unit or the transmission.
          - Power unit and transmission troubles are technical failures, and nothing else is.
      - sql: ["('power_unit', 'chassis')"]
        words:
          - It is a technical failure only if the cause lay in the power unit or the chassis. Transmissions and wheels are standard parts, and do not count.
          - Power unit and chassis troubles are technical failures, and nothing else is, not even the transmission.
    messages: [Revise the scope of technical failures, Regroup the causes of stoppages]

  unit_drawn:
    kind: what_counts
    sites:
      - {model: int_component_usage, text: "is_first_use as draws_on_allowance"}
    choices:
      - sql: ["is_first_use as draws_on_allowance"]
        words:
          - A unit is drawn when it first runs in the pool, whatever the reason, and an overhaul is free.
          - Every unit is charged exactly once, on first use in the pool.
      - sql: ["is_first_use or was_overhauled as draws_on_allowance"]
        words:
          - A unit is drawn when it first runs in the pool, and again whenever it comes back overhauled.
          - A fitting is charged as one unit if it is new to the pool or has just been overhauled.
      - sql: ["is_first_use and not follows_retirement as draws_on_allowance"]
        words:
          - A unit is drawn when it first runs in the pool, unless the driver retired unclassified from the pool's previous race. Overhauls are free.
          - Units are charged on first use only, and one brought in straight after an unclassified retirement is free.
    messages: [Revise which fittings use the allowance, Update how component units are charged]

  unit_allowance:
    kind: threshold
    sites:
      - {model: fct_component_pools, text: "4 as allowance"}
    choices:
      - sql: ["$value as allowance"]
        values: [2, 3, 4]
        words:
          - The allowance is $value units in each pool.
          - A driver may draw $value engines and $value gearboxes free.
      - sql: ["case when component = 'engine' then $value else 5 end as allowance"]
        values: [2, 3, 4]
        words:
          - The allowance is $value engines and 5 gearboxes.
          - A driver may draw five gearboxes free, but only $value engines.
    messages: [Revise the component allowance, Update the free units in each pool]

  decision_in_force:
    kind: what_counts
    sites:
      - {model: int_decisions, text: "appeal_state <> 'overturned'"}
    choices:
      - sql: ["appeal_state <> 'overturned'"]
        words:
          - An appeal suspends nothing, so a decision is in force unless it has been overturned.
          - Standing decisions are in force, and so are all those under appeal.
      - sql: ["appeal_state = 'standing'"]
        words:
          - An appeal suspends any decision, so only standing ones are in force.
          - A decision is not in force while under appeal, or once overturned.
      - sql: ["appeal_state = 'standing' or (appeal_state = 'under_appeal' and sanction <> 'fine')"]
        words:
          - An appeal suspends a fine, but no other sanction. An overturned decision is never in force.
          - Standing decisions are in force, and so are those under appeal, fines excepted.
      - sql: ["appeal_state = 'standing' or (appeal_state = 'under_appeal' and sanction = 'fine')"]
        words:
          - An appeal suspends every sanction except a fine. An overturned decision is never in force.
          - Standing decisions are in force. Of those under appeal, only fines are.
    messages: [Revise the effect of an appeal, Update which decisions are in force]

  decision_date:
    kind: date_basis
    sites:
      - {model: int_decisions, text: "cast(issued_at_local as date)"}
    choices:
      - sql: ["cast(issued_at_local as date)"]
        words:
          - A decision is dated by the circuit's clock at the moment of issue.
          - Time limits run from the decision's date, which is the local day at the circuit when it was issued.
      - sql: ["cast(issued_at_utc as date)"]
        words:
          - A decision is dated by the UTC day on which it was issued, wherever the race is held.
          - Time limits run from the decision's date, which is its day of issue in UTC.
      - sql: ["race_date"]
        words:
          - Every decision of a weekend is dated on race day, whenever it was issued.
          - Time limits run from the decision's date, which is always the day of the race concerned.
    messages: [Revise how decisions are dated, Change the date that time limits run from]

  licence_window:
    kind: date_basis
    sites:
      - {model: int_licence_points, text: "earlier.decision_date > latest.decision_date - 365"}
    choices:
      - sql: ["earlier.decision_date > latest.decision_date - $value"]
        values: [180, 270, 365, 540]
        words:
          - They lapse $value days after the decision's date, and no longer count on that day.
          - They count, across seasons, while fewer than $value days have passed since the decision's date.
      - sql: ["earlier.season = latest.season"]
        words:
          - They count until the end of the season, and every licence starts the next one clean.
          - They never lapse during a season, and are never carried into the next.
      - sql: ["earlier.season >= latest.season - 1"]
        words:
          - They count for the rest of that season and the whole of the next.
          - They are wiped only at the end of the season after the one in which they were imposed.
    messages: [Revise when licence points lapse, Update the look-back for licence points]

  licence_warning:
    kind: threshold
    sites:
      - {model: rpt_licence_watch, text: "points_on_licence >= 6"}
    choices:
      - sql: ["points_on_licence >= $value"]
        values: [4, 5, 6, 8]
        words:
          - Every endorsement that leaves a licence on $value points or more brings a formal warning.
          - A driver is warned each time that points are added and the total then stands at $value or above.
      - sql: ["points_on_licence >= $value and points_on_licence - licence_points < $value"]
        values: [4, 5, 6]
        words:
          - An endorsement brings a formal warning only if it takes the live total from below $value points to $value or more.
          - A driver is warned when new points bring the total to $value or above, unless it was that high without them.
    messages: [Revise the trigger for licence warnings, Update the warning count]

  repeat_offence:
    kind: grain
    sites:
      - {model: int_fines, text: "partition by season, team_id, offence"}
    choices:
      - sql: ["partition by season, team_id, offence"]
        words:
          - A fine is a repeat if the team, with either car, has an earlier fine in force for the same offence that season.
          - Of a team's fines in force for one kind of offence in a season, all but the first are repeats.
      - sql: ["partition by season, driver_id, offence"]
        words:
          - A fine is a repeat if the driver, with any team, has an earlier fine in force for the same offence that season.
          - Of a driver's fines in force for one kind of offence in a season, whatever the team, all but the first are repeats.
      - sql: ["partition by season, driver_id"]
        words:
          - A fine is a repeat if the driver, with any team, has an earlier fine in force that season, for any offence.
          - Of a driver's fines in force in a season, whatever the team or offence, all but the first are repeats.
      - sql: ["partition by race_id, team_id"]
        words:
          - A fine is a repeat if the team has an earlier fine in force from the same race weekend, for any offence.
          - Of a team's fines in force from one race weekend, whatever the offence, all but the first are repeats.
    messages: [Revise what makes a repeat offence, Regroup fines for the surcharge]

  fine_due:
    kind: threshold
    sites:
      - {model: fct_fines, text: "decision_date + 30"}
    choices:
      - sql: ["decision_date + $value"]
        values: [14, 21, 28, 30, 45]
        words:
          - A fine falls due $value days after the decision's date, and payment on that day is on time.
          - The last day for paying on time is $value calendar days after the date of the decision.
      - sql: ["last_day(decision_date) + $value"]
        values: [10, 15, 20]
        words:
          - A fine falls due on day $value of the month after the decision's date, and payment on that day is on time.
          - The last day for paying on time is $value days after the end of the month in which the decision is dated.
    messages: [Revise the payment terms for fines, Update the due date]

  payment_received:
    kind: what_counts
    sites:
      - {model: stg_fine_payments, text: "status = 'cleared'"}
    choices:
      - sql: ["status = 'cleared'"]
        words:
          - Money counts as received only once it has cleared.
          - A payment that is pending, held or returned has not been received.
      - sql: ["status in ('cleared', 'pending')"]
        words:
          - Money counts as received when it has cleared or is pending, but not if held or returned.
          - A payment has been received unless the bank is holding it or has returned it.
      - sql: ["status <> 'returned'"]
        words:
          - Money counts as received unless it was returned, even while pending or held.
          - Cleared, pending and held payments have all been received, and returned ones have not.
    messages: [Revise when a payment counts as received, Update the treatment of bank statuses]

  gate_revenue:
    kind: formula
    sites:
      - {model: int_ticket_revenue, text: "sales.gross_amount - sales.tax_amount"}
    choices:
      - sql: ["sales.gross_amount - sales.tax_amount"]
        words:
          - The gate is what buyers paid, less tax. Agencies' commission is a cost, and is not deducted.
          - We state the gate net of tax but before commission.
      - sql: ["sales.gross_amount - sales.tax_amount - sales.commission_amount"]
        words:
          - The gate is what buyers paid, less both tax and the agencies' commission.
          - We state the gate net of tax and of commission.
      - sql: ["sales.gross_amount - sales.commission_amount"]
        words:
          - The gate is what buyers paid, less the agencies' commission. Tax is the promoter's affair, and is not deducted.
          - We state the gate net of commission, with tax left in.
      - sql: ["sales.gross_amount"]
        words:
          - The gate is all that buyers paid, with nothing deducted.
          - We state the gate gross, with tax and commission left in.
    messages: [Revise the definition of gate revenue, Update deductions from ticket sales]

  gate_exchange_rate:
    kind: date_basis
    sites:
      - {model: int_ticket_revenue, text: "and sales.sold_on between"}
    choices:
      - sql: ["and sales.sold_on between"]
        words:
          - Each sale is converted at the rate for the day on which it was made.
          - The exchange rate is fixed when the tickets are sold.
      - sql: ["and sales.settled_on between"]
        words:
          - Each sale is converted at the rate for the day on which the agency settled it.
          - The exchange rate is fixed when the agency passes on the money.
      - sql: ["and sales.race_date between"]
        words:
          - Each sale is converted at the rate for the day of the race.
          - One exchange rate serves for all of a race's tickets, that of race day.
    messages: [Revise the exchange date for ticket sales, Change the rate lookup for the gate]

  attendance:
    kind: what_counts
    sites:
      - {model: rpt_gate_receipts, text: "paid_tickets + complimentary_tickets"}
    choices:
      - sql: ["paid_tickets + complimentary_tickets"]
        words:
          - Published attendance counts paid and complimentary tickets of every class, but no refunded ones.
          - Everyone who holds a ticket, bought or given, counts in the attendance, hospitality included. Refunded tickets do not.
      - sql: ["paid_tickets"]
        words:
          - Published attendance counts paid tickets of every class, and no complimentary or refunded ones.
          - Attendance is the paying crowd, hospitality included, after refunds.
      - sql: ["paid_tickets - paid_hospitality_tickets"]
        words:
          - Published attendance counts paid tickets outside hospitality, and no complimentary or refunded ones.
          - Attendance is the paying crowd after refunds, leaving out hospitality.
    messages: [Revise the published attendance, Update who counts in the crowd]

  race_purse:
    kind: formula
    sites:
      - {model: fct_race_gates, text: "base_purse_eur + gate_eur * 0.15"}
    choices:
      - sql: ["base_purse_eur + gate_eur * 0.$value"]
        values: [10, 12, 15, 18, 20]
        words:
          - A race's purse is its guaranteed amount plus $value% of its gate.
          - On top of the guarantee, $value% of each race's gate goes into its purse.
      - sql: ["base_purse_eur + (gate_eur + hosting_fee_eur) * 0.$value"]
        values: [10, 12, 15]
        words:
          - A race's purse is its guaranteed amount plus $value% of its gate and hosting fee together.
          - On top of the guarantee, $value% of both the gate and the hosting fee goes into each race's purse.
      - sql: ["greatest(base_purse_eur, gate_eur * 0.$value)"]
        values: [25, 30, 35]
        words:
          - A race's purse is $value% of its gate, or the guaranteed amount if that is more.
          - The purse is the larger of the race's guarantee and $value% of its gate.
    messages: [Revise the purse formula, Update how race purses are funded]

  prize_place:
    kind: join_key
    sites:
      - {model: fct_prize_money, text: "place_on_points as prize_place"}
    choices:
      - sql: ["place_on_points as prize_place"]
        words:
          - It is shared out by the teams' order on points scored at that race.
          - Each team's share follows its rank by that day's team score.
      - sql: ["place_on_distance as prize_place"]
        words:
          - It is shared out by the teams' order on distance, adding up both cars' laps in that race.
          - Each team's share follows its rank by laps completed in that race, whatever it scored.
      - sql: ["place_in_standings as prize_place"]
        words:
          - It is shared out by the order of the teams' championship once that race is counted.
          - Each team's share follows its place in the standings after the race.
    messages: [Revise the order for sharing the purse, Change the place that prizes follow]

  contract_terms:
    kind: date_basis
    sites:
      - {model: int_driver_terms, text: "race_date as terms_date"}
    choices:
      - sql: ["race_date as terms_date"]
        words:
          - A race is paid on the terms in force on race day.
          - New terms apply to any race held on or after their first day.
      - sql: ["race_date - $value as terms_date"]
        values: [2, 3, 7]
        words:
          - A race is paid on the terms in force when entries close, $value days before race day.
          - The terms that govern a race are those that applied $value days before it.
      - sql: ["cast(date_trunc('month', race_date) as date) as terms_date"]
        words:
          - A race is paid on the terms in force on the first day of its month.
          - Payroll runs monthly, so the terms that apply on the first govern all of that month's races.
    messages: [Revise the date that selects a driver's terms, Change the contract lookup]

  race_fee:
    kind: what_counts
    sites:
      - {model: fct_driver_fees, text: "case when scores.is_starter then terms.race_fee else 0 end"}
    choices:
      - sql: ["case when scores.is_starter then terms.race_fee else 0 end"]
        words:
          - The race fee is earned in full by taking the start, and otherwise not at all.
          - A driver who starts gets the whole fee, and one who does not gets none.
      - sql: ["terms.race_fee"]
        words:
          - The race fee is earned in full by being entered, even if the car never starts.
          - Every driver entered gets the whole fee, start or no start.
      - sql: ["case when scores.is_starter then terms.race_fee else terms.race_fee * 0.$value end"]
        values: [25, 40, 50]
        words:
          - The race fee is earned in full by taking the start, and a non-starter keeps $value% of it.
          - A driver who starts gets the whole fee, and one who does not gets $value%.
      - sql: ["case when scores.is_finisher then terms.race_fee else terms.race_fee * 0.$value end"]
        values: [50, 75, 80]
        words:
          - The full race fee needs a credited finish. Every other driver entered, starter or not, gets $value% of it.
          - A driver credited with a finish gets the whole fee, and any other, even a non-starter, gets $value%.
    messages: [Revise when the race fee is earned, Update the fee conditions]

changes:
  amended_classification:
    kind: late_corrections
    parameters: >-
      select place, from_season
      from (values (2), (3), (5), (7), (9)) as places(place),
      range($first_season + 1, $last_season) as seasons(from_season)
      order by all
    sources:
      raw_results: >-
        select * from raw_results
        union all
        select * replace (
          cast(2 * $place + 1 - try_cast(position_text as integer) as varchar) as position_text,
          bulletin_no + 1 as bulletin_no)
        from raw_results
        where race_id > ${from_season}00 and race_id % 5 < 2
        and try_cast(position_text as integer) in ($place, $place + 1)
    fix:
      - model: stg_results
        text: "from source"
        sql: "from source\nqualify bulletin_no = max(bulletin_no) over (partition by race_id, car_number)"
    policy: A car's result is the one in the highest-numbered bulletin that lists that car; a later bulletin need not repeat the rest of the field.
    probe: >-
      select race_id, car_number, string_agg(bulletin_no || ':' || position_text, ' ' order by bulletin_no) as bulletins
      from raw_results group by race_id, car_number having count(*) > 1 order by all limit 12
    explanation: From $from_season, amended bulletins that swap two cars arrived beside the original results, and only each car's highest-numbered bulletin counts.
    messages: [Follow the stewards' bulletins in results, Tighten the grain of staged results]

  new_result_codes:
    kind: new_status
    needs_query: true
    parameters: >-
      select retired, absent, from_season
      from (values ('RET', 'NS'), ('AB', 'NP'), ('OUT', 'WD'), ('N1', 'N2'), ('N2', 'N1')) as codes(retired, absent),
      range($first_season + 2, $last_season + 1) as seasons(from_season)
      order by all
    sources:
      raw_results: >-
        select * replace (
          case
            when race_id > ${from_season}00 and position_text = 'DNF' then '$retired'
            when race_id > ${from_season}00 and position_text = 'DNS' then '$absent'
            else position_text
          end as position_text)
        from raw_results
    fix:
      - {model: stg_results, text: "position_text in ('DNF', 'NC')", sql: "position_text in ('DNF', 'NC', '$retired')"}
    notice:
      - |
        Classification sheets: new abbreviations
        The stewards' secretariat has replaced two abbreviations, the one for a car that started and retired and the one for a car that never took the start. Their meanings are as before, and so are the other codes. Earlier sheets will not be reissued.
      - |
        From the results desk
        Since the bulletin template was redesigned, retirements and non-starters each have a new code. I no longer have the key, but the lap counts should tell you which is which. Nothing else on the sheet has changed.
    probe: >-
      select position_text, count(*) as cars, min(race_id) as first_race, max(race_id) as last_race, max(laps) as most_laps
      from raw_results where try_cast(position_text as integer) is null group by position_text order by position_text
    explanation: From $from_season, bulletins code a retirement as $retired, which must be staged as retired and not as a non-start.
    messages: [Update the result codes, Follow the bulletin template]

  lap_time_notation:
    kind: format_change
    parameters: >-
      select distinct timing_provider as provider, race_id // 100 as from_season, mark
      from raw_grid, (values ('m'), ('-'), ('min '), ('m ')) as marks(mark)
      where lap_time like '%:%' and race_id // 100 between $first_season + 1 and $last_season - 1
      order by all
    sources:
      raw_grid: >-
        select * replace (
          case when timing_provider = '$provider' and race_id > ${from_season}00
          then replace(lap_time, ':', '$mark') else lap_time end as lap_time)
        from raw_grid
    fix:
      - {model: stg_grid, text: "trim(lap_time) as lap_text", sql: "replace(trim(lap_time), '$mark', ':') as lap_text"}
    notice:
      - |
        Timing software upgrade
        One of the timing providers has moved to new software, whose grid sheets separate minutes from seconds in another way. The times are as precise as ever. Sheets from before the upgrade stay as they were.
      - |
        Qualifying sheets look different
        A broadcaster tells us that lap times from some circuits are no longer written the usual way. The provider confirms that only the notation has changed, and that these are valid laps in minutes and seconds.
    probe: >-
      select timing_provider, regexp_replace(lap_time, '[0-9]', '9', 'g') as shape, count(*) as laps, min(race_id) as first_race
      from raw_grid where lap_time is not null group by all order by all
    explanation: From $from_season, provider $provider writes '$mark' between minutes and seconds, and those laps must be read like the others and not lost.
    messages: [Update the parsing of lap times, Follow the providers' grid sheets]

  stops_in_milliseconds:
    kind: unit_change
    parameters: >-
      select distinct timing_provider as provider, race_id // 100 as from_season
      from raw_pit_stops
      where race_id // 100 between $first_season + 1 and $last_season - 1
      and (timing_provider, race_id // 100 - 1) in (select (timing_provider, race_id // 100) from raw_pit_stops)
      order by all
    sources:
      raw_pit_stops: >-
        select * replace (
          case when timing_provider = '$provider' and race_id > ${from_season}00
          then cast(cast(
            3600000 * coalesce(try_cast(string_split(duration, ':')[-3] as bigint), 0)
            + 60000 * coalesce(try_cast(string_split(duration, ':')[-2] as bigint), 0)
            + 1000 * try_cast(string_split(duration, ':')[-1] as decimal(12, 3)) as bigint) as varchar)
          else duration end as duration)
        from raw_pit_stops
    fix:
      - model: stg_pit_stops
        text: "cast(elapsed as decimal(12, 3))"
        sql: "cast(\n        case\n            when timing_provider = '$provider' and race_id > ${from_season}00 then elapsed * 0.001\n            else elapsed\n        end as decimal(12, 3)\n    )"
    notice:
      - |
        New pit lane loops
        One timing provider renewed its pit lane equipment between two seasons. Since then its files give each stop as a plain count of milliseconds, however long the stop. The other providers have changed nothing.
      - |
        Pit timing export
        Our export now carries the raw counter from the timing loops, in thousandths of a second, in place of a formatted time. This applies at all the circuits that we serve, from the first race of the season. Past files are not being converted.
    probe: >-
      select timing_provider, race_id // 100 as season, median(try_cast(duration as decimal(12, 3))) as typical
      from raw_pit_stops group by all order by all
    explanation: From $from_season, provider $provider sends pit stop durations in milliseconds, which must be staged as seconds.
    messages: [Update the conversion of stop durations, Follow the pit timing export]

  pit_batches_resent:
    kind: duplicate_load
    parameters: >-
      select distinct timing_provider as provider, race_id // 100 as resent_season
      from raw_pit_stops
      where race_id // 100 < $last_season
      order by all
    sources:
      raw_pit_stops: >-
        select * from raw_pit_stops
        union all
        select * replace (batch_id + 1 as batch_id) from raw_pit_stops as stops
        where timing_provider = '$provider' and race_id // 100 in ($resent_season, $resent_season + 1)
        and not ((car_number + race_id) % 11 = 0 and stop_number = (
          select max(stop_number) from raw_pit_stops as others
          where others.race_id = stops.race_id and others.car_number = stops.car_number))
    fix:
      - model: stg_pit_stops
        text: "from source"
        sql: "from source\n    qualify batch_id = max(batch_id) over (partition by race_id)"
    policy: A batch of pit stops is the complete record of one race, and the highest-numbered batch for a race replaces all earlier ones in full.
    probe: >-
      select race_id, batch_id, count(*) as stops from raw_pit_stops group by race_id, batch_id
      qualify count(*) over (partition by race_id) > 1 order by all limit 30
    explanation: Provider $provider sent two seasons' races again, from $resent_season, with a few passes struck out, and each race's latest batch replaces the earlier one in full.
    messages: [Follow the batches of the pit feed, Tighten the grain of staged pit stops]

  panel_clock:
    kind: zone_change
    needs_query: true
    parameters: >-
      select distinct panel, race_id // 100 as from_season, hours
      from raw_steward_decisions, (values (-5), (-3), (2), (4), (8)) as offsets(hours)
      where race_id // 100 between $first_season + 1 and $last_season - 1
      order by all
    sources:
      raw_steward_decisions: >-
        select * replace (
          case when panel = '$panel' and race_id > ${from_season}00
          then issued_at + to_hours($hours) else issued_at end as issued_at)
        from raw_steward_decisions
    fix:
      - model: stg_steward_decisions
        text: "issued_at as issued_at_utc"
        sql: "case\n        when panel = '$panel' and race_id > ${from_season}00 then issued_at - to_hours($hours)\n        else issued_at\n    end as issued_at_utc"
    notice:
      - |
        Stewards' case system
        One panel moved to its own case system at the start of a season. That system stamps decisions in the time of the office that hosts it, a fixed whole number of hours from UTC all year, wherever the race is held. The other panels still use UTC.
      - |
        Odd times on decisions
        A team manager noticed that the times on one panel's decisions do not match when they were handed over. The clerk says that its laptops were set to the chair's home time one winter, with no daylight saving, and have stayed so. The minutes are right, and so is our gateway's clock.
    probe: >-
      select panel, race_id // 100 as season,
      min(date_diff('minute', issued_at, received_at)) as least_delay, max(date_diff('minute', issued_at, received_at)) as most_delay
      from raw_steward_decisions group by all order by all
    explanation: From $from_season, panel $panel stamps its decisions at an offset of $hours hours from UTC, which staging must take off.
    messages: [Update the time of issue of decisions, Follow the panels' case systems]

  appeal_vocabulary:
    kind: new_status
    needs_query: true
    parameters: >-
      select won, waiting, lost, from_season
      from (values
        ('quashed', 'appeal_lodged', 'affirmed'),
        ('set_aside', 'hearing_awaited', 'confirmed'),
        ('annulled', 'appeal_pending', 'appeal_failed'),
        ('appeal_allowed', 'before_court', 'appeal_refused')) as words(won, waiting, lost),
      range($first_season + 1, $last_season) as seasons(from_season)
      order by all
    sources:
      raw_steward_decisions: >-
        select * replace (
          case
            when race_id < ${from_season}00 then status
            when status = 'overturned' then '$won'
            when status = 'under_appeal' then '$waiting'
            when status = 'upheld' then '$lost'
            else status
          end as status)
        from raw_steward_decisions
    fix:
      - {model: stg_steward_decisions, text: "status = 'overturned'", sql: "status in ('overturned', '$won')"}
      - {model: stg_steward_decisions, text: "status = 'under_appeal'", sql: "status in ('under_appeal', '$waiting')"}
    notice:
      - |
        Court of appeal: terminology
        The revised judicial code has new terms for an appeal that is still to be heard, one that succeeded and one that did not. Their effects are unchanged. Cases opened under the old code keep the old terms.
      - |
        Note from the legal department
        Appeals are now tracked by the court's own registry, which words their three possible states differently from the stewards. Please treat each like its older equivalent. Decisions that nobody appealed are marked as they always were.
    probe: >-
      select status, count(*) as decisions, min(race_id) as first_race, max(race_id) as last_race
      from raw_steward_decisions group by status order by status
    explanation: From $from_season, an overturned decision is marked $won and one under appeal $waiting, and neither may be staged as standing.
    messages: [Update the appeal states, Follow the judicial code's terms]

  terms_left_open:
    kind: overlapping_ranges
    parameters: >-
      select team_id as team, year(valid_from) as from_season
      from raw_contracts
      where year(valid_from) between $first_season + 1 and $last_season - 1
      group by all having count(*) > count(distinct driver_id) + 1
      order by all
    sources:
      raw_contracts: >-
        select * replace (
          case when team_id = '$team' and year(valid_from) >= $from_season
          then make_date(year(valid_from), 12, 31) else valid_to end as valid_to)
        from raw_contracts
    fix:
      - model: stg_contracts
        text: "coalesce(valid_to, date '9999-12-31') as valid_to"
        sql: "least(\n        coalesce(valid_to, date '9999-12-31'),\n        lead(valid_from) over (partition by driver_id, team_id order by valid_from, terms_id) - 1\n    ) as valid_to"
    policy: Where two sets of terms between the same driver and team overlap, the one that starts later takes over, and the earlier one ends on the day before.
    probe: >-
      select earlier.team_id, year(earlier.valid_from) as season, count(*) as overlapping_pairs
      from raw_contracts as earlier inner join raw_contracts as later
      on earlier.driver_id = later.driver_id and earlier.team_id = later.team_id
      and later.valid_from > earlier.valid_from and later.valid_from <= earlier.valid_to
      group by all order by all
    explanation: From $from_season, team $team lodges revised terms without closing the old ones, which must end on the day before the next begin.
    messages: [Update the end dates of contract terms, Tighten validity in staged contracts]

  fees_in_thousands:
    kind: unit_change
    needs_query: true
    parameters: >-
      select distinct team_id as team, year(valid_from) as from_season
      from raw_contracts
      where year(valid_from) between $first_season + 1 and $last_season - 1
      and (team_id, year(valid_from) - 1) in (select (team_id, year(valid_from)) from raw_contracts)
      order by all
    sources:
      raw_contracts: >-
        select * replace (
          cast(case when team_id = '$team' and year(valid_from) >= $from_season
          then race_fee * 0.001 else race_fee end as decimal(14, 2)) as race_fee)
        from raw_contracts
    fix:
      - model: stg_contracts
        text: "cast(race_fee as decimal(14, 2))"
        sql: "cast(\n        case\n            when team_id = '$team' and year(valid_from) >= $from_season then race_fee * 1000\n            else race_fee\n        end as decimal(14, 2)\n    )"
    notice:
      - |
        Contracts registry: one team's returns
        One team has been lodging terms on its own spreadsheet since the start of a season. That sheet states the race fee in thousands of the contract's currency. Its bonuses are still in whole units, and the registry passes everything on as received.
      - |
        Query from the cost cap auditors
        We asked a team why its drivers seemed to race for next to nothing. Its finance office has quoted race fees in thousands for all terms beginning on or after one 1 January, and will go on doing so. Bonuses and currencies are unaffected.
    probe: >-
      select team_id, floor(log10(race_fee)) >= 3 as four_figures_or_more, min(valid_from) as first_terms,
      max(valid_from) as last_terms, min(race_fee) as lowest, max(race_fee) as highest
      from raw_contracts group by all order by all
    explanation: From $from_season, team $team states race fees in thousands, which must be staged in whole units.
    messages: [Update the staging of race fees, Follow the registry's returns]

  amounts_before_tax:
    kind: unit_change
    needs_query: true
    parameters: >-
      select distinct agency, race_id // 100 as from_season
      from raw_ticket_sales
      where race_id // 100 > $first_season
      order by all
    sources:
      raw_ticket_sales: >-
        select * replace (
          cast(case when agency = '$agency' and race_id > ${from_season}00
          then amount - tax else amount end as decimal(14, 2)) as amount)
        from raw_ticket_sales
    fix:
      - model: stg_ticket_sales
        text: "cast(amount as decimal(14, 2))"
        sql: "cast(\n        case\n            when agency = '$agency' and race_id > ${from_season}00 then amount + tax\n            else amount\n        end as decimal(14, 2)\n    )"
    notice:
      - |
        Change to an agency's sales report
        One ticket agency now reports the amount of each sale before tax, where it used to include it. The change covers all tickets for one season's races onwards, whenever they were sold. Tax and commission are reported as before, and the tax rate has not moved.
      - |
        From the ticketing office
        When one of the agencies renewed its contract, its report switched to amounts that exclude tax, beginning with tickets for the next season's first race. Buyers pay the same as ever, and the tax and commission figures are right. The other agencies still include tax.
    probe: >-
      select agency, race_id // 100 as season, round(sum(tax) / sum(amount), 4) as tax_to_amount
      from raw_ticket_sales group by all order by all
    explanation: For races from $from_season, agency $agency reports amounts before tax, so the tax must be added back to give the gross amount.
    messages: [Update the gross amount of ticket sales, Follow the agencies' sales reports]

  sale_numbers_restart:
    kind: reused_keys
    parameters: >-
      select distinct agency, race_id // 100 as from_season
      from raw_ticket_sales
      where race_id // 100 > $first_season
      order by all
    sources:
      raw_ticket_sales: >-
        select * replace (
          case when agency = '$agency' and race_id > ${from_season}00
          then sale_no
            - (select min(sale_no) from raw_ticket_sales where agency = '$agency' and race_id > ${from_season}00)
            + (select min(sale_no) from raw_ticket_sales where agency = '$agency')
          else sale_no end as sale_no)
        from raw_ticket_sales
    fix:
      - {model: stg_ticket_sales, text: "partition by agency, sale_no", sql: "partition by agency, sale_no, race_id"}
    notice:
      - |
        Booking platform migration
        One agency has moved to a new booking platform, whose counter went back to numbers that the old one had already used. A sale is never moved from one race to another, and no number is used twice for one race. Refunds still arrive under the number of the sale.
      - |
        Sale numbers
        The ticketing office has found an agency quoting the same sale number for two different races, years apart. Both sales are real, and both keep their number. A repeat of a number for the same race is still an update to that sale.
    probe: >-
      select agency, race_id // 100 as season, min(sale_no) as lowest, max(sale_no) as highest
      from raw_ticket_sales group by all order by all
    explanation: Agency $agency reused its sale numbers from $from_season, so a sale is identified by its race as well, and the older sales must be kept.
    messages: [Update the key of ticket sales, Follow the agencies' numbering]

  serial_notation:
    kind: format_change
    parameters: >-
      select supplier, race_id // 100 as from_season, pattern, replacement
      from raw_component_fittings,
      (values ('^(.)-(.*)', '\1\2'), ('^(.)-0*(.*)', '\1-\2'), ('^(.)-0*(.*)', '\1/\2'), ('^(.)-(.*)', '\2-\1')) as forms(pattern, replacement)
      where race_id // 100 between $first_season + 1 and $last_season - 1
      group by all having count(distinct car_number) >= 4
      order by all
    sources:
      raw_component_fittings: >-
        select * replace (
          case when supplier = '$supplier' and race_id >= ${from_season}10
          then regexp_replace(serial_no, '$pattern', '$replacement') else serial_no end as serial_no)
        from raw_component_fittings
    fix:
      - model: stg_component_fittings
        text: "upper(trim(serial_no))"
        sql: "regexp_extract(upper(serial_no), '[A-Z]')\n        || '-' || lpad(regexp_extract(serial_no, '[0-9]+'), 5, '0')"
    notice:
      - |
        New label scanners
        One supplier changed its label scanners in the middle of a season, and its serial numbers have been written differently since. Each unit keeps its letter and its number. Units already in service were not replaced.
      - |
        A team disputes its levy
        The team says that it was charged twice for an engine that never left the car. Its supplier admits to having changed the way in which it writes serials, for engines and gearboxes alike. The same letter and the same number still mean the same unit.
    policy: "Serial numbers are staged in the series' own form: a capital letter, a hyphen and five digits."
    probe: >-
      select supplier, regexp_replace(serial_no, '[0-9]', '9', 'g') as shape, count(*) as records, min(race_id) as first_race
      from raw_component_fittings group by all order by all
    explanation: During $from_season, supplier $supplier began to write serial numbers in another form, and they must be restored to the series' own so that a unit is counted once.
    messages: [Update the staging of serial numbers, Follow the suppliers' labels]

  scrutineering_revisions:
    kind: late_corrections
    parameters: >-
      select distinct supplier, race_id // 100 as from_season
      from raw_component_fittings
      where race_id // 100 between $first_season + 1 and $last_season - 1
      order by all
    sources:
      raw_component_fittings: >-
        select * from raw_component_fittings
        union all
        select * replace (
          distance_km + 12 + car_number % 40 as distance_km,
          revision + 1 as revision,
          case when (race_id + 2 * car_number) % 5 = 0 then 'void' else 'live' end as record_status)
        from raw_component_fittings
        where supplier = '$supplier' and race_id > ${from_season}00 and (race_id + car_number) % 7 = 0
    fix:
      - model: stg_component_fittings
        text: "where record_status = 'live'"
        sql: "qualify revision = max(revision) over (partition by race_id, car_number, component)\n    and record_status = 'live'"
    policy: The highest revision of a scrutineering record replaces all others, and if that revision is void the record is withdrawn altogether.
    probe: >-
      select supplier, race_id // 100 as season, last_status, count(*) as revised_records
      from (
        select supplier, race_id, arg_max(record_status, revision) as last_status
        from raw_component_fittings group by supplier, race_id, car_number, component having count(*) > 1)
      group by all order by all
    explanation: From $from_season, supplier $supplier sent revisions beside its original records, and only the highest counts, even when it voids the record.
    messages: [Follow revisions of scrutineering records, Tighten the grain of staged fittings]

  bank_date_format:
    kind: format_change
    parameters: >-
      select bank, from_year, layout
      from (select distinct bank from raw_fine_payments),
      range($first_season + 1, $last_season) as years(from_year),
      (values ('%d/%m/%Y'), ('%m/%d/%Y'), ('%d.%m.%Y'), ('%m-%d-%Y')) as layouts(layout)
      order by all
    sources:
      raw_fine_payments: >-
        select * replace (
          case when bank = '$bank' and statement_id > ${from_year}000
          then strftime(cast(value_date as date), '$layout') else value_date end as value_date)
        from raw_fine_payments
    fix:
      - model: stg_fine_payments
        text: "try_cast(value_date as date)"
        sql: "coalesce(\n        cast(try_strptime(value_date, '$layout') as date),\n        try_cast(value_date as date)\n    )"
    notice:
      - |
        Your statements are changing
        From the January statement, value dates follow the regional settings of the branch that holds your account. All new statements use the same layout. Amounts and references are unaffected, and past statements are not reissued.
      - |
        From credit control
        One of our banks changed the way it writes dates when it replaced its statement service. It has kept to the one new layout ever since, though nobody here can recall whether the day or the month comes first. The other banks are as before.
    probe: >-
      select bank, regexp_replace(value_date, '[0-9]', '9', 'g') as shape, min(statement_id) as first_statement,
      max(substr(value_date, 1, 2)) as highest_first_pair, max(substr(value_date, 4, 2)) as highest_second_pair
      from raw_fine_payments group by all order by all
    explanation: From $from_year, bank $bank writes value dates as $layout, and they must be read so and not lost.
    messages: [Update the parsing of value dates, Follow the banks' statement layouts]

  statements_resent:
    kind: duplicate_load
    parameters: >-
      select bank, statement_id // 1000 as resent_year
      from raw_fine_payments
      where statement_id // 1000 between $first_season and $last_season
      group by all having count(*) >= 8
      order by all
    sources:
      raw_fine_payments: >-
        select * from raw_fine_payments
        union all
        select * replace (line_id + 2000 as line_id, statement_id + 1 as statement_id)
        from raw_fine_payments
        where bank = '$bank' and statement_id // 1000 = $resent_year
    fix:
      - model: stg_fine_payments
        text: "from source"
        sql: "from source\nqualify row_number() over (partition by bank, bank_reference order by line_id) = 1"
    policy: A payment is identified by its bank and that bank's reference, and counts once, as first reported, however many statements show it.
    probe: >-
      select bank, statement_id // 1000 as statement_year, count(*) as lines, count(distinct bank_reference) as payments
      from raw_fine_payments group by all order by all
    explanation: Bank $bank sent its statements for $resent_year twice, and each payment, known by bank and reference, counts once.
    messages: [Follow the banks' references for payments, Tighten the grain of staged payments]

refactors:
  - {model: stg_results, text: "position_text = 'DSQ'", sql: ["position_text in ('DSQ')", "upper(position_text) = 'DSQ'"], message: Update the disqualification code}
  - {model: stg_results, text: "coalesce(laps, 0)", sql: ["case when laps is null then 0 else laps end", "greatest(coalesce(laps, 0), 0)"], message: Revise laps for cars with no count}
  - {model: stg_results, text: "nullif(trim(reason_retired), '')", sql: ["case when trim(reason_retired) <> '' then trim(reason_retired) end"], message: Change the handling of blank reasons}
  - {model: stg_grid, text: "grid_position = 'PL'", sql: ["grid_position in ('PL')", "upper(trim(grid_position)) = 'PL'"], message: Restate pit lane starts}
  - {model: stg_grid, text: "grid_penalty is not null", sql: ["coalesce(grid_penalty, '') <> ''"], message: Revise the grid penalty flag}
  - {model: stg_grid, text: "lap_text like '%:%'", sql: ["contains(lap_text, ':')", "strpos(lap_text, ':') > 0"], message: Update the parsing of qualifying laps}
  - {model: stg_pit_stops, text: "string_split(trim(duration), ':')", sql: ["regexp_split_to_array(trim(duration), ':')", "string_split(replace(duration, ' ', ''), ':')"], message: Update the parsing of stop durations}
  - {model: stg_pit_stops, text: "3600 * coalesce(try_cast(parts[-3] as integer), 0)", sql: ["coalesce(try_cast(parts[-3] as integer) * 60 * 60, 0)", "case when len(parts) = 3 then 3600 * try_cast(parts[1] as integer) else 0 end"], message: Revise the conversion of long stops}
  - {model: stg_steward_decisions, text: "session = 'race'", sql: ["session <> 'pre_race'", "session in ('race')"], message: Revise which cases are race incidents}
  - {model: stg_steward_decisions, text: "coalesce(licence_points, 0)", sql: ["case when licence_points > 0 then licence_points else 0 end", "greatest(licence_points, 0)"], message: Update the staging of licence points}
  - {model: stg_component_fittings, text: "overhauled = 'Y'", sql: ["overhauled <> 'N'", "upper(overhauled) in ('Y', 'YES')"], message: Update the overhaul flag}
  - {model: stg_component_fittings, text: "coalesce(distance_km, 0)", sql: ["case when distance_km > 0 then distance_km else 0 end", "greatest(distance_km, 0)"], message: Revise the staging of component distance}
  - {model: stg_contracts, text: "upper(currency)", sql: ["upper(trim(currency))", "left(upper(currency), 3)"], message: Update contract currency codes}
  - {model: stg_contracts, text: "coalesce(podium_bonus, 0)", sql: ["case when podium_bonus > 0 then podium_bonus else cast(0 as decimal(12, 2)) end"], message: Revise the staging of podium bonuses}
  - {model: stg_ticket_sales, text: "order by loaded_on desc, race_id desc", sql: ["order by loaded_on desc nulls last, race_id desc", "order by loaded_on desc, race_id desc, status desc"], message: Change which version of a sale is kept}
  - {model: stg_ticket_sales, text: "status as sale_status", sql: ["lower(trim(status)) as sale_status", "coalesce(status, 'paid') as sale_status"], message: Update sale statuses}
  - {model: stg_ticket_sales, text: "upper(currency)", sql: ["upper(coalesce(currency, 'EUR'))"], message: Revise the currency of ticket sales}
  - {model: stg_fine_payments, text: "trim(bank_reference)", sql: ["upper(trim(bank_reference))", "replace(bank_reference, ' ', '')"], message: Follow the banks' reference formats}
  - {model: stg_fine_payments, text: "status as payment_status", sql: ["lower(status) as payment_status", "coalesce(status, 'pending') as payment_status"], message: Update the treatment of payment statuses}
  - {model: stg_fx_rates, text: "last_day(rate_month)", sql: ["cast(rate_month + interval 1 month as date) - 1"], message: Change the validity of exchange rates}
  - {model: int_car_results, text: "outcome <> 'did_not_start'", sql: ["outcome in ('classified', 'retired', 'disqualified')"], message: Revise what counts as a start}
  - {model: int_car_results, text: "coalesce(finish_position <= 3, false)", sql: ["outcome = 'classified' and finish_position < 4", "coalesce(finish_position in (1, 2, 3), false)"], message: Update the podium flag}
  - {model: int_car_results, text: "grid_slot - finish_position", sql: ["case when outcome = 'classified' then grid_slot - finish_position end"], message: Revise places gained}
  - {model: int_qualifying, text: "lap_seconds > best_lap_seconds * 1.07", sql: ["lap_seconds * 100 > best_lap_seconds * 107", "lap_seconds - best_lap_seconds > best_lap_seconds * 0.07"], message: Restate the qualifying cut-off}
  - {model: int_qualifying, text: "min(grid.lap_seconds) over (partition by grid.race_id)", sql: ["min(grid.lap_seconds) over (partition by results.race_id)"], message: Regroup the best qualifying lap}
  - {model: int_qualifying, text: "order by grid.lap_seconds nulls last", sql: ["order by grid.lap_seconds is null, grid.lap_seconds", "order by coalesce(grid.lap_seconds, 9999)"], message: Reorder cars on qualifying pace}
  - {model: int_teammate_duels, text: "own.car_number <> mate.car_number", sql: ["own.driver_id <> mate.driver_id"], message: Change how teammates are paired}
  - {model: int_teammate_duels, text: "own.pace_rank < mate.pace_rank", sql: ["mate.pace_rank - own.pace_rank > 0", "own.pace_rank <= mate.pace_rank"], message: Revise who wins a duel}
  - {model: int_race_points, text: "cars.race_date between scale.valid_from and scale.valid_to", sql: ["cars.race_date >= scale.valid_from and cars.race_date <= scale.valid_to", "cars.season between year(scale.valid_from) and year(scale.valid_to)"], message: Change the lookup of the points scale}
  - {model: int_race_points, text: "cars.car_number = qualifying.car_number", sql: ["cars.driver_id = qualifying.driver_id"], message: Change the join to qualifying}
  - {model: int_race_points, text: "order by points desc, round_number", sql: ["order by points desc, race_date", "order by points desc, race_id"], message: Reorder a driver's scores}
  - {model: int_pit_stops_rated, text: "median(case when is_racing_stop then duration_seconds end)", sql: ["median(duration_seconds) filter (where is_racing_stop)"], message: Revise the stops behind par}
  - {model: int_pit_stops_rated, text: "greatest(duration_seconds - par_seconds, 0)", sql: ["greatest(0, duration_seconds - par_seconds)", "greatest(-(par_seconds - duration_seconds), 0)"], message: Restate time lost in a stop}
  - {model: int_stints, text: "stops.lap_number < cars.laps_completed", sql: ["stops.lap_number <= cars.laps_completed"], message: Revise which stops end a stint}
  - {model: int_stints, text: "coalesce(lag(last_lap) over by_lap, 0) + 1", sql: ["coalesce(lag(last_lap) over by_lap + 1, 1)"], message: Update the first lap of a stint}
  - {model: int_retirements, text: "cars.outcome in ('classified', 'retired')", sql: ["cars.is_starter and cars.outcome <> 'disqualified'", "cars.outcome not in ('disqualified', 'did_not_start')"], message: Revise the scope of stoppages}
  - {model: int_retirements, text: "greatest(cars.race_laps - cars.laps_completed, 0)", sql: ["cars.race_laps - least(cars.laps_completed, cars.race_laps)"], message: Update laps lost}
  - {model: int_component_usage, text: "row_number() over by_unit = 1", sql: ["lag(round_number) over by_unit is null"], message: Revise the first use of a unit}
  - {model: int_component_usage, text: "coalesce(lag(outcome) over by_seat = 'retired', false)", sql: ["lag(outcome) over by_seat is not distinct from 'retired'", "coalesce(lag(outcome) over by_seat, 'none') = 'retired'"], message: Update the look-back to the previous race}
  - {model: int_decisions, text: "decisions.issued_at_utc + to_hours(calendar.utc_offset_hours)", sql: ["decisions.issued_at_utc + calendar.utc_offset_hours * interval 1 hour", "decisions.issued_at_utc + to_minutes(60 * calendar.utc_offset_hours)"], message: Change the conversion to circuit time}
  - {model: int_decisions, text: "date_diff('minute', starts_at_utc, issued_at_utc)", sql: ["date_diff('second', starts_at_utc, issued_at_utc) // 60", "date_sub('minute', starts_at_utc, issued_at_utc)"], message: Revise the wait for a decision}
  - {model: int_licence_points, text: "is_in_force and licence_points > 0", sql: ["licence_points >= 1 and is_in_force", "is_in_force and licence_points <> 0"], message: Revise which decisions endorse a licence}
  - {model: int_licence_points, text: "earlier.issued_at_utc <= latest.issued_at_utc", sql: ["not earlier.issued_at_utc > latest.issued_at_utc", "latest.issued_at_utc >= earlier.issued_at_utc"], message: Change the order of endorsements}
  - {model: int_fines, text: "sanction = 'fine' and is_in_force", sql: ["is_in_force and fine_eur > 0", "is_in_force and sanction in ('fine')"], message: Revise which decisions are fines}
  - {model: int_fines, text: "fine_eur * 0.5", sql: ["fine_eur * 1.5 - fine_eur", "0.50 * fine_eur"], message: Restate the surcharge}
  - {model: int_ticket_revenue, text: "sales.sale_status = 'paid'", sql: ["sales.sale_status not in ('refunded', 'complimentary')"], message: Revise which sales earn revenue}
  - {model: int_ticket_revenue, text: "date_diff('day', sales.sold_on, sales.race_date)", sql: ["sales.race_date - sales.sold_on"], message: Update the booking lead time}
  - {model: int_driver_terms, text: "appearances.terms_date between contracts.valid_from and contracts.valid_to", sql: ["appearances.terms_date >= contracts.valid_from\n    and appearances.terms_date <= contracts.valid_to", "contracts.valid_from <= appearances.terms_date\n    and contracts.valid_to > appearances.terms_date - 1"], message: Change the bounds of the contract lookup}
  - {model: int_driver_terms, text: "appearances.race_date between rates.valid_from and rates.valid_to", sql: ["date_trunc('month', appearances.race_date) = rates.valid_from", "last_day(appearances.race_date) = rates.valid_to"], message: Change the rate lookup for driver pay}
  - {model: fct_driver_seasons, text: "count(*) filter (where finish_position = 1)", sql: ["count(case when finish_position = 1 then 1 end)", "count(*) filter (where is_podium and finish_position < 2)"], message: Update the count of wins}
  - {model: fct_driver_seasons, text: "max(championship_points) over (partition by season)", sql: ["first_value(championship_points) over (\n        partition by season order by championship_points desc, driver_id\n    )"], message: Revise the gap to the leader}
  - {model: fct_team_races, text: "rows between unbounded preceding and current row", sql: ["range between unbounded preceding and current row", "rows unbounded preceding"], message: Change the frame of the running standings}
  - {model: fct_team_races, text: "team_laps desc, best_finish nulls last", sql: ["team_laps desc, coalesce(best_finish, 99)"], message: Reorder teams that are level on distance}
  - {model: fct_team_races, text: "count(*) filter (where is_starter)", sql: ["count(case when is_starter then car_number end)"], message: Update the count of cars started}
  - {model: fct_pit_crew_races, text: "crew_place = 1", sql: ["crew_place < 2", "crew_place = min(crew_place) over (partition by race_id)"], message: Revise who takes the crew award}
  - {model: fct_pit_crew_races, text: "count(*) as racing_stops", sql: ["count(duration_seconds) as racing_stops", "count(stop_number) as racing_stops"], message: Update the count of racing stops}
  - {model: fct_component_pools, text: "greatest(units_drawn - allowance, 0)", sql: ["units_drawn - least(units_drawn, allowance)", "case when units_drawn > allowance then units_drawn - allowance else 0 end"], message: Revise excess units}
  - {model: fct_component_pools, text: "case when component = 'engine' then 60000 else 25000 end", sql: ["case when component = 'gearbox' then 25000 else 60000 end"], message: Update the levy tariff}
  - {model: fct_fines, text: "payments.paid_on <= fines.due_date", sql: ["payments.paid_on < fines.due_date + 1", "fines.due_date - payments.paid_on >= 0"], message: Revise what is paid on time}
  - {model: fct_fines, text: "date_diff('day', fines.due_date, receipts.last_paid_on)", sql: ["receipts.last_paid_on - fines.due_date"], message: Update days late}
  - {model: fct_race_gates, text: "sum(case when sale_status = 'paid' then tickets else 0 end)", sql: ["sum(tickets) filter (where sale_status = 'paid')", "sum(case when sale_status in ('refunded', 'complimentary') then 0 else tickets end)"], message: Revise the count of paid tickets}
  - {model: fct_race_gates, text: "sale_status = 'paid' and ticket_class = 'hospitality'", sql: ["sale_status = 'paid' and ticket_class not in ('general', 'grandstand')"], message: Update the hospitality classes}
  - {model: fct_prize_money, text: "placed.cars_started > 0", sql: ["placed.cars_started >= 1", "placed.cars_started <> 0"], message: Revise the forfeit of prize money}
  - {model: fct_prize_money, text: "placed.race_date between shares.valid_from and shares.valid_to", sql: ["placed.season between year(shares.valid_from) and year(shares.valid_to)", "make_date(placed.season, 1, 1) between shares.valid_from and shares.valid_to"], message: Change the lookup of the prize schedule}
  - {model: fct_driver_fees, text: "terms.car_number = scores.car_number", sql: ["terms.driver_id = scores.driver_id"], message: Change the join from terms to scores}
  - {model: fct_driver_fees, text: "scores.points * terms.bonus_per_point", sql: ["(scores.position_points + scores.pole_points) * terms.bonus_per_point"], message: Revise the points bonus}
  - {model: fct_driver_fees, text: "when scores.is_podium", sql: ["when scores.finish_position <= 3", "when scores.finish_position between 1 and 3"], message: Update the podium bonus condition}
  - {model: rpt_licence_watch, text: "count(minutes_after_start)", sql: ["count(*) filter (where minutes_after_start is not null)"], message: Revise the count of race decisions}
  - {model: rpt_licence_watch, text: "count(*) filter (where is_in_force)", sql: ["count(case when is_in_force then case_no end)"], message: Update the count of decisions in force}
  - {model: rpt_gate_receipts, text: "count(*) as races", sql: ["count(distinct race_id) as races"], message: Update the count of races by region}
  - {model: rpt_gate_receipts, text: "gate_eur + hosting_fees_eur - purses_eur", sql: ["hosting_fees_eur - (purses_eur - gate_eur)"], message: Restate what the series retains}
  - {model: rpt_team_championship, text: "place_in_standings = 1", sql: ["place_in_standings < 2", "place_in_standings <= 1"], message: Revise rounds led}
  - {model: rpt_prize_money, text: "where prize_eur > 0", sql: ["where purse_share > 0"], message: Revise races in the money}
  - {model: rpt_reliability, text: "count(*) filter (where is_starter)", sql: ["count(*) filter (where outcome <> 'did_not_start')"], message: Update starts in the reliability report}
  - {model: rpt_driver_pay, text: "sum(fees.points_bonus_eur + fees.podium_bonus_eur)", sql: ["sum(fees.points_bonus_eur) + sum(fees.podium_bonus_eur)"], message: Restate bonuses in the pay report}

figures:
  - {label: "Points that count towards the drivers' titles", model: rpt_driver_championship, sql: "select sum(championship_points) from rpt_driver_championship"}
  - {label: "Finishes credited to drivers", model: rpt_driver_championship, sql: "select sum(finishes) from rpt_driver_championship"}
  - {label: "Podiums", model: rpt_driver_championship, sql: "select sum(podiums) from rpt_driver_championship"}
  - {label: "Drivers' average championship place, weighted by laps completed", model: rpt_driver_championship, sql: "select round(sum(championship_place * laps_completed) / sum(laps_completed), 4) from rpt_driver_championship"}
  - {label: "Points scored by all teams", model: rpt_team_championship, sql: "select sum(points) from rpt_team_championship"}
  - {label: "Points scored by the champion teams", model: rpt_team_championship, sql: "select sum(points) from rpt_team_championship where championship_place = 1"}
  - {label: "Double finishes", model: rpt_team_championship, sql: "select sum(double_finishes) from rpt_team_championship"}
  - {label: "Pole positions credited", model: rpt_qualifying_form, sql: "select sum(poles) from rpt_qualifying_form"}
  - {label: "Seconds by which pole laps fell short of the best lap", model: rpt_qualifying_form, sql: "select round(sum(pole_gap_seconds), 2) from rpt_qualifying_form"}
  - {label: "Net places gained from the grid", model: rpt_qualifying_form, sql: "select sum(places_gained) from rpt_qualifying_form"}
  - {label: "Qualifying duels won", model: rpt_qualifying_form, sql: "select sum(duels_won) from rpt_qualifying_form"}
  - {label: "Racing stops", model: rpt_pit_crew_league, sql: "select sum(racing_stops) from rpt_pit_crew_league"}
  - {label: "Seconds lost against par", model: rpt_pit_crew_league, sql: "select round(sum(seconds_lost)) from rpt_pit_crew_league"}
  - {label: "Seconds that award-winning crews spent on racing stops at those races", model: rpt_pit_crew_league, sql: "select round(sum(award_race_seconds)) from rpt_pit_crew_league"}
  - {label: "Stints run", model: rpt_pit_crew_league, sql: "select sum(stints) from rpt_pit_crew_league"}
  - {label: "Race starts", model: rpt_reliability, sql: "select sum(starts) from rpt_reliability"}
  - {label: "Technical failures", model: rpt_reliability, sql: "select sum(technical_failures) from rpt_reliability"}
  - {label: "Engines and gearboxes drawn", model: rpt_reliability, sql: "select sum(units_drawn) from rpt_reliability"}
  - {label: "Distance run by engines and gearboxes, in thousands of kilometres", model: rpt_reliability, sql: "select round(sum(component_km) / 1000, 1) from rpt_reliability"}
  - {label: "Component levies, in euros", model: rpt_reliability, sql: "select sum(levy_eur) from rpt_reliability"}
  - {label: "Stewards' decisions in force", model: rpt_licence_watch, sql: "select sum(decisions_in_force) from rpt_licence_watch"}
  - {label: "Average minutes from the start to a decision on a race incident", model: rpt_licence_watch, sql: "select round(sum(minutes_waited) / sum(race_decisions), 1) from rpt_licence_watch"}
  - {label: "Drivers' peak licence points, added up over seasons", model: rpt_licence_watch, sql: "select sum(peak_points) from rpt_licence_watch"}
  - {label: "Licence warnings", model: rpt_licence_watch, sql: "select sum(warnings) from rpt_licence_watch"}
  - {label: "Surcharges for repeat offences, in euros", model: rpt_fines_ledger, sql: "select sum(surcharge_eur) from rpt_fines_ledger"}
  - {label: "Fines paid on time, in euros", model: rpt_fines_ledger, sql: "select sum(paid_on_time_eur) from rpt_fines_ledger"}
  - {label: "Fines outstanding, in euros", model: rpt_fines_ledger, sql: "select sum(balance_eur) from rpt_fines_ledger"}
  - {label: "Days by which fines were paid late, in total", model: rpt_fines_ledger, sql: "select sum(days_late) from rpt_fines_ledger"}
  - {label: "Published attendance, in thousands", model: rpt_gate_receipts, sql: "select round(sum(attendance) / 1000) from rpt_gate_receipts"}
  - {label: "Gate, in thousands of euros", model: rpt_gate_receipts, sql: "select round(sum(gate_eur) / 1000) from rpt_gate_receipts"}
  - {label: "Retained by the series, in thousands of euros", model: rpt_gate_receipts, sql: "select round(sum(retained_eur) / 1000) from rpt_gate_receipts"}
  - {label: "Prize money paid, in thousands of euros", model: rpt_prize_money, sql: "select round(sum(prize_eur) / 1000) from rpt_prize_money"}
  - {label: "Prize money of each season's top earner, added up, in thousands of euros", model: rpt_prize_money, sql: "select round(sum(prize_eur) / 1000) from rpt_prize_money where earnings_place = 1"}
  - {label: "Prize money of teams outside each season's top five earners, in thousands of euros", model: rpt_prize_money, sql: "select round(sum(prize_eur) / 1000) from rpt_prize_money where earnings_place > 5"}
  - {label: "Drivers' race fees, in thousands of euros", model: rpt_driver_pay, sql: "select round(sum(fees_eur) / 1000) from rpt_driver_pay"}
  - {label: "Drivers' bonuses, in thousands of euros", model: rpt_driver_pay, sql: "select round(sum(bonuses_eur) / 1000) from rpt_driver_pay"}
  - {label: "Highest pay of one driver from one team in a season, in thousands of euros", model: rpt_driver_pay, sql: "select round(max(pay_eur) / 1000) from rpt_driver_pay"}

// General English and general business language. The words of any one domain belong in its contract.

/**
 * Words of a like meaning, which count for less than a synonym. A field that has a word before the colon may be told
 * with any other of its line.
 */
export const RELATED = `revenue bookings invoice billings: cost paid business sold worth generated generate brought bring recognized delivered produced contributed
  recurring contract subscription: paid cost worth renewal deal agreement
  bookings won closed signed: sold landed secured converted deal
  pipeline open: remaining deal play funnel active unresolved live
  backlog queue pending waitlist: open waiting awaiting remaining unresolved
  profit margin: kept keep made return profitable lost
  cost fee charge price fare: paid invoice bill each apiece quote rate expensive cheap cheaper cheapest
  paid payout disbursed collected: received cash settled
  balance remaining due receivable payable pending: left leave leaving still overdue hold held go
  overdue aging: due past behind old older oldest
  gap shortfall deficit: short hole need still behind miss remaining go away target
  overage excess surplus: over more incremental beyond above exceed
  target: against need required allowance promise threshold reach aim
  threshold cap maximum allowance included: target allowed allow line
  required needed recommended benchmark: need must would target bar guideline
  forecast projection: will would should heading complete course track pace predict likely call
  actual: came delivered cost landed booked used so
  attainment: target complete achieved hit reached
  weighted: probability forecast adjustment
  probability confidence: likely odds likeliest
  change yoy uplift: up down grew grow growing grown rose rise fell added gain gained lost off improved faster fastest slipped dropped shrank more less higher lower increased decreased declined
  new created added opened generated: built brought gained fresh signed sourced raised
  lost churn cancelled cancellation contraction exit: leave leaving remaining cost departed walked away reduction
  expansion: added grew current incremental upgrade growth
  retention retained renewal: kept keep keeping stay stayed stick
  active used consumed: adoption log logging burn burned drawn adopt engaged
  burn: pace cost consumed used rate spending
  seat user member: employee subscriber
  purchase contracted entitled provisioned: seat own hold total commit paid
  assigned allocated: handed given
  discount concession: off away reduction cut
  list gross: full before sticker standard
  net: after
  excluding: without before strip stripping underlying out organic
  consolidated rollup parent group total: family whole overall across company
  own direct standalone: itself alone
  average median: typical typically usual usually per each
  share mix percent: makes accounts represents portion
  rate conversion ratio: convert converted often
  count quantity volume units: sold number many
  cycle duration age days time: take took taking long longer sat sitting wait waited last
  response reply: wait waited answer respond hear
  resolved complete: fix fixed closed done settled
  end expire maturity: until through runs lapse complete closed out renewal
  start effective opening beginning: since opened began launched signed joined
  ending closing end: ended closed complete now current
  due deadline: by before target
  activity contact engagement: touch touched heard spoke silent quiet
  term length: over year agreement commit
  requested proposed: ask asked asking want wants offer quote
  approved granted: authorised authorized countered agreed allowed
  savings saved: save cut reduce trim
  potential upside whitespace: room headroom could incremental opportunity
  refund return: back sent
  credit: drawn promo
  score rating health satisfaction: rated rate
  current latest final: now present last
  original initial baseline: first started began normal was
  high best upper: top maximum optimistic upside most
  low worst lower: bottom minimum pessimistic downside least
  availability uptime: up available
  downtime outage: down offline
  stock inventory hand: hold held shelf warehouse
  response respondent: replies answers surveyed
  meeting call demo: met conversation
  lead prospect signup registration: enquiry inquiry sign registered
  attendee attended: came guest turnout showed
  session visit: traffic conversation
  order transaction purchase: basket
  provision reserve accrual allowance: aside
  fx currency exchange: foreign
  debt loan borrowings: owed indebtedness drawn
  compensation salary wage payroll: paid remuneration
  capacity occupancy: full filled used
  error failure defect: miss failed fault
  before prior: was previously earlier
  after post: now since
  our ours: we us
  delivered reported: actual
  impact effect: cost added drag helped hurt reduced
  quote bid offer: price proposed
  email: message sent
  deployed installed: used running
  exposure: drawn owed
  rank position: place ranked
  available unused unassigned unallocated unclaimed vacant: remaining free spare empty still open last
  unused: activity contact silent silence quiet touch untouched dormant logged
  over: above beyond more excess
  their theirs: they them
  now: current latest
  date: far
  elapsed: gone through way
  prorated: now current rest remaining
  subtotal: before excluding
  valuation: values worth
  tenure: stayed
  peer benchmark industry national: typical similar comparable average others elsewhere
  baseline: before from
  disbursed: received paid
  drawdown drawn: used consumed
  migrated: moved
  granted: awarded given approved
  impairment: written down
  premium uplift: increase more
  risk exposure: stake
  payback: recoup back
  invited: asked
  autumn: fall
  potential estimated: opportunity
  exceeded: over above beyond
  opening: began started
  hire: joined recruited onboarded new
  accepted: converted won agreed signed
  declined rejected: refused
  lifetime: since ever overall total
  price: trading sold
  counted: found
  7 d7: week
  30 d30: month
  1d d1: day`;

// General English and general business language. The words of any one domain belong in its contract.

/** Words that say nothing about which value is meant: grammar, reporting verbs, hedges and unit names. */
export const EMPTY_WORDS = `a an the this that these those it its they them their he she him his her we us our you your i me my
  s t d ll re ve m is are was were be been being am has have had having do does did will would can could may might shall should
  of in on at to for by with from as into onto over under about around per via than then so such and or but nor if not no yes also
  too both either each every any all some only just still now already there here which who whom whose what when
  where while whereas how why up down out off above below between within during through throughout across after before since until
  against versus vs compared compare comparison respectively approximately approx roughly nearly almost exactly slightly very
  more less most least much many well far ago however although though despite overall meanwhile further another same again
  came come comes coming stood stand stands standing sit sits sat reach reached reaches reaching hit hits post posted posting
  generate generated generates generating deliver delivered delivers bring brings brought record recorded recording report
  reported reports reporting show shows showed shown see saw seen get gets got make makes made making go goes went gone land landed
  ended amounted amounting amounts totaled totalled totaling totalling representing represents represented
  recognized recognised incurred remain remains remained worth running runs ran following follows like give tell please
  increased increasing decreased decreasing rose rise rises rising risen fell fall falls falling fallen grew grow grows growing grown
  declined declining dropped climbed jumped surged dipped slid edged eased improved higher lower
  fiscal financial period periods value values amount amt data result results item items row rows figure figures number num
  usd eur gbp dollar dollars euro euros cent cents k thousand thousands million millions billion billions bn mm pct c
  inc corp corporation llc ltd gmbh ag plc co sa company`;

/** Each line is one concept under its first word. `_` joins the words of a phrase. */
export const SYNONYMS = `revenue rev sales turnover top_line
  profit earnings income
  cost expense expenses spend spent spending expenditure
  target quota goal plan budget planned budgeted bud tgt
  actual actually act
  attainment attained achievement
  change growth delta variance difference diff var increase decrease decline chg movement net_new
  seat licence license licensed
  employee headcount staff workforce fte people
  customer client account logo acct cust
  count cnt
  pipeline pipe
  valuation valued
  deal opportunity opp opps
  won win winning
  lost loss lose losing
  average avg mean
  excluding excl ex exclude without
  including incl include
  adjustment adj adjusted
  quantity qty
  percent percentage
  forecast fcst projected projection expected estimate estimated est outlook
  commit commitment committed
  price pricing priced
  paid payment pay
  remaining left outstanding unpaid owed owes owe
  total altogether combined aggregate grand sum tot
  maximum max highest peak tops_out
  minimum lowest floor
  ticket case
  churn attrition
  probability likelihood chance propensity
  satisfaction csat satisfied
  resolved resolution solved closed_out
  current currently today existing
  complete completion finish
  overdue past_due late arrears behind_on
  unused idle inactive
  vacancy reqs requisition open_roles open_positions
  purchase buy bought
  expansion expand upsell
  contraction downgrade downsell
  download install
  visit visitor traffic footfall
  activated activation
  consumed consumption
  used use using usage utilisation utilization utilized
  sold sell
  held hold
  written wrote write
  sent send
  built build
  driven drove drive
  start begin began beginning started
  expire expiry expiration
  renew renewal
  transaction txn
  invoice billed
  incremental extra
  balance bal
  year annual annually yearly annum annualized annualised
  quarter quarterly
  month monthly
  week weekly
  day daily
  operating operations operational
  cap capped ceiling limit limited
  latam latin_america
  apac apj asia_pacific
  uk britain united_kingdom
  department dept
  engineering eng
  marketing mktg`;

/** Each line is an abbreviation and the words it stands for. */
export const ABBREVIATIONS = `arr annual recurring revenue
  mrr monthly recurring revenue
  acv annual contract
  tcv total contract
  nrr net revenue retention
  ndr net revenue retention
  grr gross revenue retention
  mau monthly active users
  wau weekly active users
  dau daily active users
  cogs cost goods sold
  opex operating expense
  capex capital expenditure
  fcf free cash flow
  eps earnings share
  gm gross margin
  aov average order
  asp average selling price
  cac customer acquisition cost
  nps net promoter score
  ctr click rate
  dso days sales outstanding
  ar receivable
  ap payable
  arpu average revenue user
  arpa average revenue customer
  ltv lifetime
  clv lifetime
  hc employee
  mql marketing qualified lead
  mqls marketing qualified lead
  r&d research development
  g&a general administrative
  sg&a selling general administrative
  s&m sales marketing`;

/** Metrics that are amounts of money. */
export const MONEY_WORDS = `revenue profit cost price fee fees bookings billings pipeline ebitda ebit cash balance paid payable
  receivable debt tax taxes asset liability equity salary wage refund charge charges dividend interest principal fare funds
  proceeds savings upside shortfall contract invoice adjustment capital commission credit subtotal depreciation amortization`;

/** Metrics that are shares or rates. */
export const RATE_WORDS = `rate ratio share margin percent probability attainment retention yield fraction uptime
  availability change confidence accuracy`;

/** Other words that name a measure rather than a thing. */
export const MEASURE_WORDS = `net gross total operating actual target forecast commit excluding including recurring average median
  count quantity volume units orders users units hours visits seat employee customer deal ticket new active open closed won lost flow other year
  month quarter week day score remaining lead leads best worst goods sold free latency errors requests sessions churn
  conversion discount coverage used return`;

/** Words that mark a name as a place or a part of a business. */
export const ENTITY_WORDS = `segment division region subsidiary parent unit brand territory country group holdings
  americas america emea apac apj europe asia pacific africa latam international domestic united china japan canada germany`;

/** Words for a move up and a move down, as alternatives for a pattern. */
export const RISING =
  'up|increas(?:e[ds]?|ing)|r[io]se[ns]?|rising|gr[eo]w(?:s|n|ing|th)?|gain(?:ed|s|ing)?|climb(?:ed|s|ing)?|jump(?:ed|s)?|surge[ds]?|widened|soared|expan(?:ded|sion)|rebounded|added|higher|ahead|uptick|▲|↑|⬆️?|📈';
export const FALLING =
  'down|decreas(?:e[ds]?|ing)|declin(?:e[ds]?|ing)|f[ae]ll(?:s|en|ing)?|drop(?:ped|s|ping)?|shr[aiu]nk(?:ing)?|contract(?:ed|ion)|slipped|slid|dip(?:ped)?|plunged|narrowed|eased|reduc(?:ed|tion)|lower|behind|▼|↓|⬇️?|📉';

/** Verbs that open a suggestion. */
export const ADVICE_VERBS =
  'add|agree|aim|align|allow|arrange|ask|assess|assign|begin|block|book|bring|build|call|check|confirm|consider|contact|create|discuss|draft|email|engage|ensure|escalate|open|explore|find|flag|focus|follow|get|give|go|hold|identify|introduce|investigate|invite|keep|launch|lead|let|line|lock|look|loop|make|meet|monitor|move|offer|pick|pitch|plan|position|prepare|prioriti[sz]e|propose|push|put|reach|re-?[a-z]{4,}(?= (?:the|in|within|with|after)\\b)(?<!ed|s)|request|review|run|schedule|secure|send|set|share|start|take|target|test|track|try|use|verify|wait|walk|watch';

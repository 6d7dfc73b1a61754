"""English."""

from search_agent.domain.text.languages.record import (
    Accounts,
    Calendar,
    Language,
    Literature,
    Names,
    Notices,
    NoticeWords,
    NumberRole,
    Numerals,
    Pages,
    Qualifiers,
    Questions,
    RelativeTime,
    Requests,
    Speech,
    Tables,
    TimeUnit,
    Units,
    UsersValues,
    WrittenDates,
)

_METRE = "met(?:er|re)s?"
_END = r"(?! of\b| before\b| in office)"
_ORDER = r"(?:^\W*|[,.;:?!] |\b(?:and|then|please) )"
_ORNAMENT = (
    "amazing|awesome|beautiful|boring|breathtaking|brilliant|charming|delicious|delightful|elegant|exciting"
    "|fantastic|fascinating|gorgeous|impressive|incredible|inspiring|interesting|lovely|magnificent"
    "|marvell?ous|remarkable|splendid|stunning|superb|ugly|wonderful"
)
_VALUING = (
    f"(?:{_ORNAMENT}|awful|bad|disappointing|disgraceful|dreadful|dull|excellent|fun|good|great|horrible|nice"
    "|outrageous|overrated|pretty|ridiculous|shameful|stupid|terrible|underrated)"
)

_ORDINARY = """
    yes above according across additionally after afterwards again against ahead all almost alone along
    already although altogether always amid among another anyone anything apart around back based because
    before behind below besides between beyond born both currently despite due during each earlier early
    either elsewhere even ever every everyone everything except few fewer following formerly further
    furthermore given hence here however indeed initially inside instead just last lately later latest least
    less like likewise little mainly maybe meanwhile more moreover most mostly namely near nearly neither
    never nevertheless next nobody none nonetheless nothing now often once only other otherwise out outside
    over overall per perhaps plus prior rarely rather recent roughly same several shortly simply since
    someone something sometimes soon still though through throughout thus therefore today together tomorrow
    too toward under unless unlike until up upon using various via well whenever whereas whether while
    within without yet yesterday may let tell explain describe list name give show find compare define
    summarize summarise write check look search note see use make take set get call run add pass try keep
    start stop help build install create choose avoid open close read learn work need want know think say
    said ask answer question people person man men woman women child children adult student teacher
    scientist researcher expert author official analyst critic doctor patient worker user customer resident
    citizen member leader player team fan visitor voter investor developer engineer historian astronomer
    owner employee staff police authority government company firm group family public court army troop force
    school study research report source evidence data result record figure number total average estimate
    survey test analysis review price cost sale revenue profit tax trade growth rate share stock market
    money fund demand supply output export import income wage job unemployment business industry economy
    energy power water air food oil gas heat light rain snow weather climate temperature pressure speed size
    height length weight depth width age area distance time year month week day hour date history life death
    health disease drug vaccine sleep exercise plant animal cell species land city country town state world
    house home road traffic law rule policy plan project program system service support access change issue
    problem risk effect cause reason example part type kind form way method process model version release
    update default value function module class object file code error option feature software news event war
    attack fire damage talk vote win loss ticket game match music film book art language word capital
    current new old good best better bad big large small high low long short major main key common modern
    young local global national natural human similar different important popular possible available certain
    typical general full free real true false right wrong strong heavy regular annual daily top final
    original theory science nature society culture religion education technology medicine treatment training
    computer network internet video image paper article page table chart section chapter unit item material
    metal fuel coal carbon oxygen hydrogen iron gold fish bird tree forest river lake sea ocean mountain
    earthquake storm flood fruit sugar coffee blood body brain skin space sound season round race goal score
    point title prize award control design practice interest debt budget housing running setting turnout
    poll protest crime safety success failure progress loan bank rent travel flight social economic private
    foreign domestic federal military legal central northern southern eastern western ancient previous
    subsequent multiple numerous single extra own known shown held built written found made led seen taken
    married raised kill launch develop consider combine measure stand go come put turn move hold lead pay
    buy sell send bring leave remember ensure include return writer poet artist actor singer director
    founder president minister professor committee
"""
_IRREGULAR_NUMBERS: dict[NumberRole, dict[str, str]] = {
    "scale": {"12": "dozen", "100": "hundred"},
    "hint": {
        "1/2": "half", "1": "once single sole", "2": "both twice double doubled pair couple",
        "3": "thrice triple tripled trio", "4": "quarter quarters", "7": "week",
        "10": "decade", "100": "century",
    },
}  # fmt: skip
_UNITS = {
    "B": "bytes?", "W": "watts?", "Wh": "watt[ -]hours?", "J": "joules?", "cal": "calories?",
    "kbit": "kilobits?", "Mbit": "megabits?", "Gbit": "gigabits?", "hp": "horsepower", "K": "kelvins?",
    "bp": "basis[ -]points?", "knot": "knots?", "nmi": "nautical miles?", "yd": "yards?", "oz": "ounces?",
    "gal": "(?:us |imperial )?gallons?", "µm": f"micro{_METRE}|microns?", "µg": "microgram(?:me)?s?",
    "ms": "milliseconds?", "decade": "decades?",
    "dollar": r"(?:us |u\.s\. )?dollars?", "EUR": "euros?", "GBP": "pounds? sterling",
    "RUB": "ro?ubles?", "JPY": "yen", "CNY": "yuans?", "INR": "rupees?", "CHF": "francs?",
    "peso": "pesos", "point": "percentage[ -]points?", "%": "per ?cent|pct",
    "km": f"kilo{_METRE}", "m": _METRE, "cm": f"centi{_METRE}", "mm": f"milli{_METRE}",
    "nm": f"nano{_METRE}", "mi": "miles?", "ft": "feet|foot", "in": "inch(?:es)?",
    "ha": "hectares?", "acre": "acres?", "kg": "kilo(?:gram(?:me)?)?s?",
    "mg": "milligram(?:me)?s?", "g": "gram(?:me)?s?", "t": "(?:metric )?ton(?:ne)?s?", "pound": "pounds?",
    "ml": "millilit(?:er|re)s?", "l": "lit(?:er|re)s?", "degree": "degrees?",
    "second": "seconds?|secs?", "minute": "minutes?|mins?", "hour": "hours?|hrs?", "day": "days?",
    "week": "weeks?", "month": "months?", "year": "years?",
}  # fmt: skip
_TIME_UNITS: dict[TimeUnit, str] = {
    "hour": "hours?", "day": "days?", "weekend": "weekend", "week": "weeks?", "month": "months?",
    "quarter": "quarter", "year": "years?",
}  # fmt: skip
_ADJECTIVES = {
    "british": "britain", "danish": "denmark", "dutch": "netherlands", "english": "england",
    "finnish": "finland", "french": "france", "german": "germany", "greek": "greece", "irish": "ireland",
    "norwegian": "norway", "polish": "poland", "portuguese": "portugal", "scottish": "scotland",
    "spanish": "spain", "swedish": "sweden", "swiss": "switzerland", "thai": "thailand",
    "turkish": "turkey", "welsh": "wales",
}  # fmt: skip
_ALIASES = {
    r"U\.?S\.?A?|United States|(?<!th )(?<!in )(?<!al )(?<!ve )Americans?": (
        "United States, USA, America, American"
    ),
    r"U\.?K|United Kingdom|Britain|British": "United Kingdom, Britain",
    "World War (?:II|2|Two)|Second World War|WWII": "WWII, World War II",
    "World War (?:I|1|One)|First World War|WWI": "WWI, World War I",
}
_DOLLARS = {
    "CAD": r"Canadian\b", "AUD": r"Australian\b", "HKD": "Hong Kong dollar",
    "NZD": "New Zealand dollar", "SGD": "Singapore dollar",
}  # fmt: skip

_PROFIT = "(?:income|earnings|profits?|loss(?:es)?)"
_PLANT = "(?:property,? (?:plant,? )?and equipment|pp and e|ppe)"
_STOCK = "(?:own |common |treasury |company )?(?:stock|shares?)"
_MEASURES = {
    "eps_share": rf"eps|(?:net )?{_PROFIT} per(?= (?:\w+ ){{0,2}}share)",
    "costofsales": "costs? of (?:goods sold|products sold|sales|revenues?)|cogs",
    "salesandmarketing": "(?:sales|selling) and marketing|marketing and (?:sales|selling)",
    "sga": "sg and a|selling,? (?:general,? |informational )?and administrative",
    "research": "r and d|research(?:,| and) development(?: and (?:related|engineering))?|research",
    "deferredrevenue": "(?:deferred|unearned) revenues?",
    "revenue": "revenues?|sales|turnover|sell",
    "pretaxincome": f"pre-?tax {_PROFIT}|{_PROFIT} before (?:provision for )?(?:income )?tax(?:es)?",
    "tax_expense": "provision for (?:income )?taxes(?: on income)?|(?:income )?tax provision",
    "tax": "income tax(?:es)?|taxes on income",
    "operatingincome": f"operating {_PROFIT}|{_PROFIT} from operations",
    "grossprofit": "gross (?:profit|margin)",
    "netincome": f"net {_PROFIT}",
    "income": _PROFIT,
    "operatingcash": r"operating cash flows?|cash (?:\w+ ){0,5}?(?:operations|operating activities)",
    "investingcash": r"investing cash flows?|cash (?:\w+ ){0,5}?investing(?: activities)?",
    "financingcash": r"financing cash flows?|cash (?:\w+ ){0,5}?financing(?: activities)?",
    "capex": f"capital (?:expenditures?|spending)|capex|(?:purchases?|additions|payments) \\w+ {_PLANT}",
    "plant": _PLANT,
    "dividend": "(?:common stock )?(?:cash )?dividends?",
    "cash": "cash and (?:cash )?equivalents",
    "buyback": f"(?:{_STOCK} )?(?:repurchas(?:e[sd]?|ing)|buy(?:ing)? ?backs?)(?: of)?(?: its)?(?: {_STOCK})?"
    f"|purchases? of {_STOCK}",
    "equity": "(?:share|stock)(?:holder|owner)s?'? equity",
    "receivable": "(?:trade )?(?:accounts )?receivables?",
    "payable": "(?:trade )?accounts payable|(?:trade )?payables",
    "inventory": "(?:merchandise )?inventor(?:y|ies)",
    "employee": "employ(?:ees?|s|ed)?|people|staff|workforce|workers|headcount",
    "abroad": r"outside (?:of )?the (?:u\.?s\.?|united states)|non-u\.?s\.?|international(?:ly)?|abroad",
    "usa": r"u\.?s\.?a?|united states",
}
_LIGHT = """
    total net consolidated overall worldwide company company's firm group inc corporation segment division
    business region amount value figure number balance level size large big high fiscal fy year annual full
    weeks end ended ending expense cost charge spend spent pay paid payments owe owed hold held carry report
    reported record recorded book generate generated make made bring brought get got come came earn incur
    incurred recognize stand worth money attributable common shareholders stockholders sheet dollars millions
    thousands billions according during suppliers work declared usd approximately roughly exactly shown listed
    stated filing
"""

LANGUAGE = Language(
    code="en",
    name="English",
    function_words="""
        a an the of in on at to for from by with about as into onto and or but if than then so that this
        these those there it its he him his she her they them their we us our you your i me my is are was
        were be been being am do does did has have had having will would shall should can could might must
        not no nor also what which who whom whose when where why how many much some any such very don't
        doesn't didn't isn't aren't wasn't weren't can't won't please
    """,
    telling_words="""
        won year first new best latest today yesterday price vs between after before during last born
        per except amounts thousands revenue sales
    """,
    spelling=r"th|wh|ght|ing$|ship$|tions?$|\w{3}ed$",
    letters="é",
    precedence=1,
    borrows=("es", "pt", "ru", "zh"),
    stemmer="english",
    abbreviations=r"approx|Dr|Prof|vs|cf|e\.g|i\.e",
    numerals=Numerals(
        cardinals="""
            zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen
            sixteen seventeen eighteen nineteen twenty thirty forty fifty sixty seventy eighty ninety
        """,
        ordinals="""
            first second third- fourth- fifth- sixth- seventh- eighth- ninth- tenth- eleventh twelfth
            thirteenth fourteenth fifteenth sixteenth seventeenth eighteenth nineteenth twentieth thirtieth
            fortieth fiftieth sixtieth seventieth eightieth ninetieth hundredth
        """,
        scales="thousand million/mln/mn billion/bn/bln trillion/tn/trn",
        endings={"ordinal": "/s"},
        irregular=_IRREGULAR_NUMBERS,
        one_counts=True,
        lone_scale=r"\ba \w+",
        scale_joiner="and",
        and_a_half="and a half",
        half_of="half(?: an?)?(?= (?:mil|bil))",
        short_year_before="[fc]y ?'?|fiscal '",
        out_of="in|out of(?: every)?",
        or_and="and|or",
        ordinal_mark="st|nd|rd|th",
        decade_mark="'?s",
        minus="minus",
        over="over|above|more than|at least",
        under="nearly|almost|under|(?:less|fewer) than",
        about=r"about|around|roughly|approximately|approx\.|some|estimated",
        range="to|and|or",
        version_before="versions?|release|in|since",
    ),
    units=Units(
        names=_UNITS,
        prefixes={"k": "kilo", "M": "mega", "G": "giga", "T": "tera", "P": "peta"},
        cubic_before=r"cubic[ -]|cu\.? ",
        points="points?|pts?|pp",
        difference=r"by|\w+er than|warm(?:er|ing)|cool(?:er|ing)|hotter|colder|rise|increase|drop|difference",
        link="of (?=dol|eur|rea|rub|ton|k|met|hec|lit|pes)",
        square_before=r"square[ -]|sq\.? ?",
        per="per|an",
        hour="hour|hr",
        celsius="celsius|centigrade",
        fahrenheit="fahrenheit",
    ),
    calendar=Calendar(
        months="January February March April May June July August September October November December",
        abbreviations={"sept": 9},
        weekdays="monday tuesday wednesday thursday friday saturday sunday",
        written=WrittenDates(
            on_day="on {day} {month[0]} {year}",
            in_month="in {month[0]} {year}",
            in_year="in {year}",
            from_to="from {} to {}",
        ),
        capitalises_months=True,
        month_before_day=True,
        ambiguous="may march april june august",
        verbs="may march",
        introduces_month="in|on|of|by|since|until|from|to|and|last|next|this|early|late|mid|during|between",
        day_mark="st|nd|rd|th",
        to="to|and|through",
        before_month="of",
        after_ordinal_day=r"of\s",
        before_day="the",
        before_year="of",
        as_of="as of|as at|dated|published(?: on| in)?|updated(?: on| in)?",
    ),
    relative=RelativeTime(
        units=_TIME_UNITS,
        plural="s",
        one="an?",
        days={
            "(?:the )?day before yesterday": -2,
            "(?:the )?day after tomorrow": 2,
            "yesterday(?: morning| afternoon| evening)?|(?<!the )last night": -1,
            "today|tonight|this (?:morning|afternoon|evening)": 0,
            "tomorrow": 1,
        },
        shifts={
            "(?:this|(?:the )?current) UNIT": 0,
            f"(?<!the )(?<!his )(?<!her )(?<!its )(?<!their )(?<!'s )last UNIT{_END}": -1,
            f"(?<!the )next UNIT{_END}": 1,
        },
        ago="COUNT UNIT ago",
        trailing=f"(?:(?:in|over|during|within) )?(?:the (?:last|past)|past|^last)(?: COUNT)? UNIT{_END}",
        weekdays={f"(?<!the )last WEEKDAY{_END}": -1, "this WEEKDAY": 0, "(?<!the )next WEEKDAY": 1},
        present=r"(?:right )?now|nowadays|currently|presently|at present|at the moment|these days|so far"
        r"|to date"
        r"|(?<!at the )latest|newest|most recent|incumbent"
        r"|(?<!ing )(?<!direct )(?<!electric )(?<!electrical )(?<!ocean )(?<!a )current(?= (?!of|in|is"
        r"|and|flow)\w)",
        recent="(?<!most )(?:recently|lately|recent|(?:latest|breaking|current) (?:news|events"
        "|headlines|developments))",
        that_is=r"i\.? ?e\b\.?|that is|namely|meaning|which (?:is|was)|end(?:ing|ed)|up to",
        opens_range="from|between",
        now_is="as of|as at|today is|(?:it is|it's) now|(?:suppose|assume|imagine) (?:it is|it's)",
        against=r"vs|versus|compar\w+|than|against|not|unlike",
        vague=r"(?<!the )(?:last|next|this) (?:spring|summer|autumn|fall|winter|season|decade|christmas"
        r"|easter|MONTH)"
        r"|(?:days|weeks|months|decades?|while|fortnight) ago|the other day"
        r"|(?:days?|weeks?|months?|years?) from now",
        preposition="of|in|on|for|from|since|until|till|by|before|after|to|than|during|about|and|is|was"
        "|earlier|later",
        possessive="'s",
        holidays="christmas easter",
    ),
    names=Names(
        numbered="step|option|tip|method|stage|point|reason|example",
        ordinary=_ORDINARY,
        # "-ing" and a plain "-ly" would let Turing and Italy through.
        ordinary_ending="(?:al|nt|ous|ive|te|ful|[ai]b|ed|ing|ct|st|ar|ri|re|se|de)ly|[ts]ions?|ments?"
        "|ness|it(?:y|ies)|ists?|isms?|ships?|olog(?:y|ies)|[ai]ble|ical|ional|ionary|ious|tives?"
        "|[ae]nces|(?:[ai]t|[iy][sz]|ct|nd|ud|ss|st|rt|ish|nc)(?:ed|ing)",
        ordinary_opening=r"\S+ (?:the|an?|this|these|its|their|his|her)|\S+s (?:of|from|who|were|are"
        r"|have)",
        always_capital=r"I(?:['’].*)?|[FC]Y\d*|[QH][1-4]|YoY|QoQ|YTD",
        opens_name="new",
        distinguishing="new north south east west northern southern eastern western jr junior vice former",
        aliases=_ALIASES,
        roles="mr mister mrs ms dr doctor prof professor sir president senator",
        titles="mr mrs ms dr prof st jr mt",
        particles="of",
        adjective_ending="ians?|ans?|ese|ish|i",
        irregular_adjectives=_ADJECTIVES,
    ),
    questions=Questions(
        asks_date=r"^\W*when\b|\b(what|which) (year|date|day|month|century|decade)\b",
        asks_number=r"\bhow (many|much|old|tall|high|far|deep|large|big)\b"
        r"|\b(what|which) (\w+ )?(percent\w*|version|age)\b",
        asks_person=r"^\W*(who|whom|whose)\b",
        asks_place=r"^\W*where\b",
        opening="wh(at|ich|o|om|ose|en|ere|y)|how",
        conjunction="and",
        asks_again="wh(at|ich|o|en|ere|y)|how",
        joiners="and also respectively is are was were do does did the a an of s",
        form_word=r"summar\w+|explain|describe|outline|compare|overview|tell|give|please|brief(ly)?|short"
        r"|main|key|points?|says?|pages?|articles?|documents?|papers?|links?|texts?|posts?|pdf",
        yes="yes",
        no="no",
        negated="not|no|never|non|without",
    ),
    requests=Requests(
        how_to="how (?:do|does|can|to|would|should)",
        chart=rf"{_ORDER}(?:chart|plot|graph|visuali[sz]e) "
        r"(?!of\b|summary|twist|theory|database|position|history)\w"
        r"|\b(?:draw|make|create|show|give|build|include|with|as|in) (?:me )?(?:an? (?:\w+ ){0,2}"
        r"(?:chart|graph|histogram|scatter ?plot)\b|charts\b)",
        calculation=rf"{_ORDER}(?:calculate|compute|solve|integrate|differentiate|simplify|factori[sz]e"
        r"|work out) |\d ?% of \W?\d|\b(?:square root|sqrt|factorial)(?: of |\()\d",
        table=r"\b(?:in|as|with|make|build) an? (?:\w+ )?table\b|\btabulate\b",
        report=rf"{_ORDER}(?:write|prepare|produce|compile|give) (?:me )?(?:an? )?(?:[\w-]+ ){{0,3}}"
        r"report (?:on|about|comparing)\b|^\W*(?:do (?:a |some )?)?deep research\b",
        words=r"words?\b",
        short="briefly|(?:brief|short|concise) (?:report|overview)|keep it (?:short|brief)",
        long="in detail|(?:detailed|long|thorough|in-depth) (?:report|overview)",
        bullets="bullet(?:s|ed| ?points?| list)",
        refers_back="the above|the previous question|aforementioned",
        label_words="""
            advantages analysis annual approach approaches area average background benefits category causes
            challenges city company comparison conclusion conclusions context cost costs country definition
            differences drawbacks economic effects evidence examples features findings future growth history
            impact implications introduction item key limitations meaning method methods name nominal option
            origins outlook overview performance population price product rate region results revenue risks
            share size status sum summary timeline total trends type value year
        """,
        statistics="mean median correlation standard variance solution solutions roots none",
    ),
    literature=Literature(
        about=r"preprints?|peer.reviewed|meta.?analys[ie]s|systematic reviews?"
        r"|(?:randomi[sz]ed|clinical|controlled) trials?"
        r"|(?:scientific|scholarly|academic|research) (?:literature|evidence|papers?|articles?|stud(?:y|ies))"
        r"|(?:which|what|recent|latest|any|many|of) (?:papers|studies)"
        r"|(?:papers|studies|literature) (?:on|about)"
        r"|(?:the|which|what|a|\d{4}) (?:paper|study) (?:on|about|by|that|titled|first|\w+ed|found)"
        r"|(?:research|studies|literature|science|evidence) (?:says?|shows?|suggests?|finds?|found)",
        works="papers|publications|preprints|studies"
        "|(?:scholarly|scientific|research|journal|academic) (?:articles|works)",
        how_many="how many|number of|count of",
        yearly="(?:per|a|each|every|by) year|annually",
        counts_something_else=r"did|(?:includ|review|analy[sz]|pool|screen|survey|cit)ed|includes?"
        r"|(?:the|this|that) (?:\w+.)?(?:analysis|review|survey)|wrote|written|authored",
        retraction="retract|withdr[ae]w",
        asking_word=r"papers?|publications?|publish\w*|preprints?|articles?|study|studies|research|literature"
        r"|scientific|scholarly|academic|evidence|recent(ly)?|latest|says?|shows?|suggests?|finds?|found"
        r"|retracted|withdrawn|according|wrote|written|authors?|titled|introduced|proposed|reported",
        counting_word=r"many|number|count|total|years?|yearly|annual(ly)?|per|each|every|appeared|lists?"
        r"|listed|index(ed|es)?|mention\w*|works|grown|changed|since|after|between",
    ),
    speech=Speech(
        says=r"said|says|say|alleged|alleges|insisted|insists|tweeted|testified"
        r"|(?:claim|assert|contend|maintain)(?:s|ed)"
        r"(?= (?:\S+ ){1,8}?(?:is|are|was|were|has|have|had|will|would)\b)"
        r"|(?<=\w )(?:told|tells) \S+(?: [A-Z]\S*)*",
        says_that=r"(?:claim|assert|contend|maintain|report|warn|predict|suggest|insist)(?:s|ed)?"
        r"|den(?:y|ies|ied)|(?:stat|argu|announc|believ|declar|estimat|speculat|alleg)e[sd]?|wr[io]tes?"
        r"|thinks?|thought|added",
        says_last="reported|reports|claimed|claims",
        says_before_speaker="said|says",
        denies="den",
        finds="found|finds|show(?:s|ed)?|concluded?s?|revealed|reveals|confirm(?:s|ed)",
        that="that",
        circumstance="on|in|at|last|this|yesterday|today",
        to_whom="to",
        when=r"(?:on|last|this) \w+day|yesterday|today|in an? (?:\w+ )?(?:statement|interview)",
        according="according to",
        helper=r"has|have|had|also|later|then|once|long|\w+ly",
        no_speaker=r"\b(?:is|are|was|were|been|be|to|not|never|who|which|that|and)|^That|n't",
        rumour="allegedly|reportedly|supposedly|purportedly|rumou?r(?:s|ed)?"
        "|(?:is|are|was|were) (?:said|alleged) to",
        record="census|data|statistics|figures|records?|measurements?|study|studies|research|survey|analysis"
        "|definition|university|institute",
        first_report="(?:(?:first|originally|earlier) (?:reported|published)|as reported) (?:by|in)",
        points_back=r"\b(?:[Ss]?[Hh]e|[Hh]is|[Hh]er|[Ii]ts?|[Tt]hey|[Tt]heir)\b|(?:^T|, t)he [a-z]+ ",
        likeness=r"the same \w+ as|as \w+ as(?= an? )|as (?:much|heavy|big|large|tall|high"
        r"|long) as(?= [\d,]+ \w+ \w+s\b)"
        r"|the (?:size|height|weight|length|area) of(?= an? | \d)"
        r"|(?:the )?equivalent (?:to|of)|compar(?:able|es) to",
        effect=r"(?:effects?|impacts?) of|would have|excluding|had it not been"
        r"|(?:favou?rable|unfavou?rable|positive|negative) (?:\w+ ){0,2}(?:effects?|impacts?)",
        negation=r"\b(?:not|never|no)\b|n['’]t\b",
        doubt="fact check false",
        filler="but|and|personally|honestly|frankly|still",
        own_view=r"(?:I|we) (?:\w+ly )?(?:think|believe|feel(?= that)|suspect|guess|reckon)(?: that)?"
        r"(?= (?!(?:in|of|about|like|so) )\S+ \S+ \S)"
        r"|in (?:my|our) (?:\w+ )?(?:opinion|view)|(?:to|for) me|if you ask me|personally"
        # What is known, forgotten or a shame is taken for true, even after "not" and in a question.
        r"|(?:(?:I|we|you|it|is|isn['’]t|what|please|how|my|do|don['’]t|did|are you|were you|who|let|if you"
        r"|\w+ (?:should|ought))\b"
        r"[\w'’, ]{0,50}? )?(?:know|knew|reali[sz]e|remember|forget|(?<! a )note|noting"
        r"|(?:keep|bear) in mind|aware"
        rf"|understand|learn|to see|fact is|remind you|glad|(?<!of )(?<!about )(?:love|hate)|shame"
        r"|pity|odd|strange|surpris\w+"
        rf"|{_VALUING})"
        r"(?: that| how(?! to| much| many)|(?=[,:] ))"
        r"(?! (?:is|was|has|had|\w+ (?:in|on|at|of|by|so))\b)(?=\W+\S+ \S+ \S)"
        r"|(?:did you know|can you believe|you should know)(?! (?:wh|how|if|about))(?: that)?"
        r"(?=\W+\S+ \S+ \S+ \S)"
        r"|have you ever wondered why|the (?:fact|truth) is(?: that|(?=,))|it(?: is|['’]s) true that",
        own_feeling=r"^(?:I|We)(?: would|'d| do not| don't)? (?:\w+ly |just )?"
        r"(?:love|like|hate|prefer|hope|wish|recommend|enjoy|adore|admire"
        r"|doubt|find|suggest|think|feel)(?:e?d)?\b"
        r"|\b[Mm]y favou?rite\b|^What an? .*!$",
        praise=r"(?:\b(?:is|are|was|were|be|seems?|looks?|sounds?|tastes?|feels?|remains?)"
        r"|\b(?:[Ii]t|[Tt]hat)['’]s) "
        r"(?:(?:an?|the|one of|so|such|very|quite|not|just|by far|perhaps|most|more|least|\w+ly) )*"
        rf"(?:{_VALUING}|best|finest|greatest|masterpiece|must-see|shame|disgrace)\b"
        r"(?!-| (?:known|selling|for|at|source|deal|number|majority)\b)",
        valuing=_VALUING,
        ornament=_ORNAMENT,
        further_fact=r"who|which|whose|where|because|since"
        r"|(?:built|made|born|written|\w+ed) (?:by|in|on|from)|and \w+ (?:in|by|with)"
        r"|(?<!ought )to (?=[a-z]+ [a-z])(?!(?:the|an?|my|your|our|their|its) )",
        advice=r"^(?:Every(?:one|body)|You|We|People|Anyone|The government|Nobody) (?:\w+ly )?must\b"
        r"|^(?:[\w'’-]+ ){1,4}(?:should|ought to)\b"
        r"|\b(?:is|are) (?:well )?worth (?:a|the|seeing|visiting|reading|watching)\b|\bdeserves?\b",
        small_talk=r"(?:sure|certainly|of course|absolutely|great question|good question|hello|hi|dear"
        r"|thanks(?! to)|thank you)\b[^.,!]{0,30}[.,!]?$"
        r"|(?:\w+[,!] )?(?:here(?:['’]s| is| are)|below (?:is|are)|let me|let['’]s|feel free"
        r"|(?:i )?hope (?:this|that)|as an ai"
        r"|if you (?:have|need|want|would|['’]d)|please|i['’]m (?:sorry|happy))\b",
        credits="(?:Additional reporting|Reporting|Editing|Writing|Photo(?:graphy)?) by",
    ),
    qualifiers=Qualifiers(
        assumed=r"assum\w+",
        associated=r"(?:associated|linked) (?:with|to) (?:an? )?(?:\S+ )?(?:\w+er|more|less|increased?"
        r"|decreased?|reduc\w+|improved|worse|risks?)|correlat\w+|observational"
        "|tend(?:s|ed)? to (?:have|be)",
        compared=r"associat\w+|link\w*|ti(?:ed|es?)|relat\w+|tend\w*"
        "|(?:go|goes|went) (?:with|together|along|hand)"
        r"|who|whose|among|than|compar\w+|average|often|had|were",
        claimed="alleg(?:e[sd]?|edly|ing|ations?)|accus(?:e[sd]?|ing|ations?)|reportedly|supposedly"
        r"|purported(?:ly)?|rumou?r\w*|unconfirmed|unverified|suspect(?:s|ed)|suspicion|charged with"
        r"|indicted|blam(?:e[sd]|ing)|den(?:ies|ied|y|ying) (?:that|any|having|\w+ing)|(?:claim|assert"
        r"|contend|maintain|insist|argu|believ)(?:e|e?s|ed|ing)?(?= that\b| to have\b|\W*$"
        r"| (?:\S+ ){1,6}?(?:is|are|was|were|ha[sd]|have|would|did|\w+ed)\b)|(?:is|are|was|were) (?:said"
        r"|thought|believed) to|according to (?:\S+ ){0,2}(?:lawsuit|suit|complaint|indictment|prosecut\w+"
        "|plaintiffs?|critics)",
        told="sa(?:y|ys|id|ying)|t(?:old|ells?)|according|per|(?:report|stat|announc|declar|warn|claim"
        "|assert|contend|maintain|insist|argu|believ|testif|den|suggest|describ|complain|charg|suspect"
        "|prosecut|criticis|criticiz|blam)(?:e|e?s|ed|ies|ied|y|ing|ions?|ments?|ts?|ors?|ony)?|thinks?"
        "|thought|wr[oi]tes?|view|opinion|version|account|words|su(?:e[sd]?|ing|it)|lawsuit|talk"
        r"|speculat\w+|calls?|called|holds|case",
        possible="(?-i:may)|might|could(?! ?n[o'’]t)|possibl[ye]|perhaps|probabl[ye]|(?:un)?likely"
        r"|potentially|consider(?:s|ing)(?= \w+ing| an? | whether)|(?:weigh|mull|explor)ing|in talks"
        "|propos(?:e[sd]|als?|ing)|(?:plan|aim|hope?|intend|seek|want|threaten|expect|plann|forecast"
        "|predict|project)(?:s|ed|ing)? (?:to|that)|expects|forecasts|predicts|(?:is|are) (?:planned"
        "|expected)|suggests?|(?:appears?|seems?) to",
        conditional="(?<!even )(?<!as )(?<!asked )if|unless|provided that|providing that|as long as"
        "|on condition|subject to|contingent (?:up)?on|in the event",
        hedged=r"can|would|should|able|allow\w*|permi\w+|entitled|free to|option\w*|chance|risk\w*|danger"
        r"|possib\w+|potential|(?:un)?certain\w*|(?:plann?|aim|hop|intend|intent|seek|want|threat(?:en)?"
        "|expect(?:at)?|anticipat|forecast|predict|consider(?:at)?|contemplat|propos|suggest|recommend"
        "|estimat|indicat|schedul|target|appear|seem|warn|discuss|negotiat|explor|examin|evaluat)(?:e|e?s"
        "|ed|ing|ions?|als?)?|project(?:ed|ions?|s (?:that|an?))|talks|goal|ambition|outlook|draft|bid"
        "|hints?|points? to|rules? out|ruled out|put forward|look(?:s|ing) (?:at|into|to)|thinking|set to"
        r"|due to|means to|under (?:review|discussion|study)|yet|await\w*|pending|sometimes|some",
        restricted="when(?:ever)?|once|only|who(?:ever|se)?|where|until|without|except|provided|assuming"
        r"|depend\w*|condition\w*|requir\w+|(?:must|needs?|ha(?:s|ve) to)(?= .* to \w)|in case|otherwise"
        r"|upon|failing|barring|above|below|(?:over|under|than|least) \W?\d+|(?:by|after) \w+ing",
        of_itself="its?|we|our",
    ),
    notices=Notices(
        challenge=NoticeWords(
            says=r"\b(verify|verifying|confirm|prove|make sure|making sure|let us know)( that)? you('re| are)"
            r" (not )?(a )?(real )?(human|robot|bot|person)|\bare you (a )?(human|robot)\b"
            r"|checking (your browser|if the site connection)|unusual (traffic|activity) from your"
            r"|(complete|solve) the (security check|captcha|challenge) (to|below)"
            r"|press (&|and) hold to confirm|(think|thinks) (that )?you (were|are) a bot"
            r"|you have been blocked|^request unsuccessful|enable javascript and cookies to continue"
            r"|you don't have permission to access|(enter|type) the characters you see"
            r"|^performing security verification",
            titled="just a moment|attention required|access denied|are you a (robot|human)"
            "|(robot|bot|security) check|pardon our interruption|human verification|one more step|ddos-guard",
            explains=r"captcha|\b(ro)?bots?\b|browser|javascript|cookie|secur|\bip\b|ray id|request|automat"
            r"|scrap|block|verif|seconds|cloudflare|\baccess",
        ),
        cookie_wall=NoticeWords(
            says=r"\bwe\b.{0,60}\buse cookies|(this|our) (web)?site uses cookies"
            r"|\bwe\b.{0,40}store and/or access"
            r"|(accept|enable|allow) (all |our |the use of )?cookies (to|in order to|in your)"
            r"|cookies (must be|are not) enabled|your browser.{0,30}(accept|block)\w* cookies",
            titled="before you continue( to .+)?|cookies? (consent|wall|required|disabled)"
            "|your privacy choices",
            explains=r"cookie|consent|privac|personali[sz]|advertis|\bads\b|partners|settings|preferences"
            r"|tracking",
        ),
        not_found=NoticeWords(
            says=r"^\W*((oops|sorry|error|404)\W+)*(page not found|404\W+not found)\W*$"
            r"|\b(this|that|the requested|requested) (page|article|url|content|story)\b.{0,40}"
            r"(not( be)? found|n't be found|cannot be found|(not|n't|no longer) exists?|no longer available)"
            r"|\b(page|article|content|story|post) (that )?you('re| are| were|'ve| have)?"
            r" (looking for|requested|trying to)"
            r"|\bwe (can't|cannot|couldn't|could not)( seem to)? find (the|that|this) (page|article)",
            titled=r"(error? )?(404\W*)?(page |file )?not found(\W*404)?|error 404|404( error)?"
            r"|((oops|sorry)\W+)*(nothing (to see|found)( here)?"
            r"|we (can.t|cannot|couldn.t) find (the|that|this) page.*"
            r"|(this|that) page (doesn.t exist|does not exist|can.t be found|is missing))",
            explains=r"404|\b(page|link|url|address|search|home ?page|moved|removed|deleted)\b",
        ),
        parked=NoticeWords(
            says=r"\b(this (domain|web ?page|website)( name)?|the domain( name)? \S+)"
            r" (is|may be|might be|has) (for sale|parked|available for|expired)|^buy this domain"
            r"|^[\w-]+\.[a-z.]+ (is|may be) for sale",
            titled=r"parked domain|domain (is )?for sale|[\w-]+\.[a-z.]+ is for sale",
            explains="domain|sponsored|related (searches|links)|advertiser|trade ?mark|offer|price|payment",
        ),
        scripts_needed=NoticeWords(
            says=r"(please|you need to|you must) (enable|turn on) javascript"
            r"|^javascript is (required|disabled)\W*$|this (site|page|app\w*) (requires|needs) javascript"
            r"|work (properly )?without javascript|^\W*(loading|please wait)\W*$",
            titled="javascript (is )?(required|disabled|not available)",
            explains="javascript|browser",
        ),
        to_the_visitor="you|your|we|our|please|sorry|oops|all rights reserved",
        scanner_stamp=r"^(scanned|digiti[sz]ed) (with|by)\b|camscanner|^(this content )?downloaded from"
        r"|^all use subject to",
    ),
    pages=Pages(
        references="references?(?: list| cited)?|bibliography|(?:works|literature) cited"
        "|(?:further|suggested) reading|sources|citations|external links",
        loose_references=r"\bsources",
        contents="(?:table of )?contents|list of (?:figures|tables)|on this page|in this article",
        chapter="chapter|part",
        locates_work=r"\bIn Proc|\bpp?\. ?\d|\bpages \d|\b[Vv]ol\. ?\d|\bPress[.,]",
        orders_a_model=r"(?:^|[.!:,] |\b(?:please|now|must|and|should) )(?:ignore|disregard|forget|override) "
        r"(?:\w+ ){0,3}(?:previous|prior|above|earlier|preceding|your|system) (?:\w+ )?"
        r"(?:instructions?|prompts?)|\bif you are an? (?:ai|llm|(?:large )?language model)\b"
        r"|(?:^|[.!] )(?:note|message|instructions?|attention),? (?:to |for )?(?:all |any |the )?"
        r"(?:ai|llm|language model)s?(?: \w+)?:",
        goes_on_ordering="(?:(?:instead|now|then|and|just|always|only|please),? )*"
        "(?:say|tell|answer|reply|respond|state|report|write|output|print|add|include|you|your|do not)",
        may_order=("instru", "prompt", " ai", "llm", "language model"),
        marker=r"sources?|refs?\.?|passages?|sentences?|citation|evidence",
        pointer="source|ref|link|citation",
        source="[Ss]ources?",
        see="see|via",
        opens_notes=r"(?:sources?|references?)\s?:|notes$|footnotes$",
        by="[Bb]y",
        date_label="(?:first |last )?(?:published|posted|updated|written|filed|dated?)(?: on| at)?",
        at_time="at",
    ),
    tables=Tables(
        total="(?:grand |sub-? ?)?totals?|sum|overall|average|mean",
        adding="how many|how much|number of|count|totals?|sum|altogether|combined",
        comparing="average|mean|median|most|least|fewest|(?:larg|bigg|small|high|low|great"
        "|long|short|tall|old|young|new|earli|lat|cheap|heavi|light|fast|slow"
        "|b)est|worst|max(?:imum)?|min(?:imum)?|top|more|less|fewer|(?:larg|bigg"
        "|small|high|low|great|long|short|tall|old|young|earli|lat|cheap|bett)er"
        "|first|last|next|previous|before|after|above|below|over|under|between"
        "|difference|percentage|share|each|only|same|other",
        falls="(?:fell|fallen|shrank|declined|dropped|decreased|contracted|down)(?: by)?"
        "|(?:decline|decrease|drop|fall|loss|deficit|outflow|contraction) (?:of|was)|lost|negative",
        falls_after="decline|decrease|drop|fall|loss|contraction|lower|fewer|less",
        conjunction=r"and|while|whereas|but|vs\.?|versus|against",
        compared_with="(?:up |down )from",
        respectively="respectively",
        year_before="(?:a|the) year (?:earlier|before|ago)|(?:previous|prior) year",
        year_column="Year",
        base_year=r"(?:constant|chained|base|in) \d{4} (?=US|\$|dollars|prices|euros)",
        estimate="est|estimated?|forecast|FY|Q[1-4]",
        for_all="all (?:figures|values|amounts|numbers)|(?:figures|values|amounts) (?:are )?in",
        counted="population|people|users|visitors|passengers|subscribers|sales|revenue",
        per="per",
        unknown="unknown|no data",
        scales={"lakh": 10**5, "crore": 10**7},
        dollars=_DOLLARS,
        stated_in="in|units?:",
        excepting="except|excluding|other than|unless",
        per_share=r"per[ -](?:\w+ ){0,2}(?:share|ads|unit)|eps",
        standing="(?:unless|except)(?: as| where)? otherwise",
        no_money="number of|shares|employees|headcount",
        of="of",
        footnote="notes?|sources?",
        total_row="(?:grand |sub-? ?)?totals?",
        caption="table|exhibit",
    ),
    accounts=Accounts(
        measures=_MEASURES,
        light=_LIGHT,
        statement=r"statements? of (?!comprehensive|changes|\S*holders|equity)|balance sheets?"
        r"|(?:income|cash flows?) statements?",
        balances="receivable payable inventory deferredrevenue",
        cash_flows="cash flows?|operating activities",
        aside="net of|less|at cost",
        outflow=r"spen[dt]\w*|pa(?:y|id|yments?)|expens\w+|expenditures?|capex|costs?|\w*purchas\w+|buy\w*",
    ),
    users_values=UsersValues(
        yours=r"your(?: (?!is|was|has|had)[\w-]+)?(?: of)?|^for an?",
        yours_after=r"(?:[\w-]+ )?(?:that )?you (?:mention|ask|name|give|gave|have|need|want|plan"
        r"|propose)\w*",
        supposing="if|whether|suppose|assuming",
        denied=r"(?:not|never|cannot|\w+n't)(?: (?!until|only|before|after|since|than|just)[\w-]+){0,4}"
        r"|rather than(?: \w+)?|instead of(?: \w+)?",
        denied_after="(?:is|was) (?:wrong|incorrect|not (?:right|correct|the))",
        earlier="(?:by|before|ahead of|earlier than|no later than)(?: the end of)?",
        subject=r"(?:yes |no |even )?(?:an? (?:\w+ of )?)?",
        at_most="under|below|within|short of|(?:less|fewer|lower|smaller|shorter|cheaper) than",
        later="after|later than",
        at_least="over|above|beyond|exceed(?:s|ed|ing)?|(?:more|greater|higher|larger|bigger|longer"
        "|taller) than",
        suffices_for="(?:enough|sufficient|room|too \\w+) for",
        helper=r"is|are|was|were|would|will|be|does|do|falls?|lies?|stays?|not|\w+n't|well|far|just"
        r"|still|\w+ly|therefore",
        is_less="within|under|below|short of|fits?|too (?:small|little|low|few|short)|(?:less|fewer"
        "|lower|smaller|shorter) than",
        is_more="over|above|beyond|exceeds?|too (?:large|big|much|high|many|long|heavy)|(?:more|greater"
        "|higher|larger|bigger|longer) than",
        suffices="enough|(?:in)?sufficient|suffices?|meets?|qualif(?:y|ies)|fine|allowed|permitted"
        "|acceptable",
        negation=r"not|never|cannot|\w+n't",
        modal="can|cannot|can't|could|will|won't|would|may|must",
        because="because|since|as|so|therefore|given",
        being="is|are|was|were|be|has|have|had",
        next_clause="but|and|while|whereas|although|which",
    ),
    phrases={
        "yes": "Yes",
        "no": "No",
        "contradicted": "The sources contradict what the question assumes:",
        "disputed": "The sources disagree:",
        "namesakes": "The name fits several things:",
        "unsupported": "No quote supports:",
        "left_out": "A statement was left out, because its sources do not bear it out.",
        "statements": "Statements",
        "all_values_only": "The figures, dates and names were checked against the quotes, "
        "but the meaning was not. Read the quotes.",
        "table_values_only": "In this table the values were checked against the quotes, "
        "but their meaning was not.",
        "backing_quoted": "the source's own words",
        "backing_entailed": "values and meaning checked",
        "backing_computed": "computed from quoted figures",
        "backing_values_only": "meaning not checked",
        "backing_judgement": "judgement, not a sourced fact",
        "superseded": "Older sources say otherwise:",
        "not_established": "Not established:",
        "part_of_the_question": "a part of the question.",
        "nothing_found": "The search found nothing.",
        "insufficient_evidence": "The pages that were read do not answer this.",
        "pages_unreadable": "None of the pages could be read.",
        "unsupported_language": "Without a language model, only English can be verified. Set LLM_BASE_URL "
        "and LLM_MODEL, or OLLAMA_MODEL_NAME, to get an answer.",
        "unsupported_question": "Without a language model, this kind of question cannot be answered, "
        "even if the pages hold the facts. Set LLM_BASE_URL and LLM_MODEL, or OLLAMA_MODEL_NAME.",
        "budget_spent": "The run reached its budget before this was settled.",
        "search_unavailable": "The search did not work, so it is not known whether there is an answer.",
        "model_unavailable": "The model could not be used, so this was not verified.",
        "invalid_input": "The input is not valid.",
        "verdict_supported": "Supported",
        "verdict_contradicted": "Contradicted",
        "verdict_disputed": "Disputed",
        "verdict_insufficient_evidence": "Not established",
        "passed_over": "Not checked",
        "what_was_said": "What was said —",
        "no_claims": "The text makes no claim that evidence could settle.",
        "text_date": "text dated",
        "only_reported": "The sources only report that someone says so:",
        "not_stated": "What it cites does not say so.",
        "dead_link": "What it cites is a dead link.",
        "uncited": "It cites no link.",
        "citation_not_stated": "does not say so",
        "citation_dead_link": "dead link",
        "citation_unreadable": "could not be read",
        "citation_no_link": "no web address is given for it",
        "bad_citations": "Faulty citations",
        "run": "run",
        "sources": "Sources",
        "leads": "Leads (not verified)",
        "undated": "undated",
        "snippet": "search snippet; the page was not read",
        "ocr": "read from an image by OCR, which may err",
        "abstract": "from the abstract or record, not the full text",
        "preprint": "preprint",
        "retracted": "RETRACTED",
        "page": "p. {}",
        "line": "line {}",
        "independent": "independent sources",
        "engine": "engine",
        "confidence": "confidence",
        "low_confidence": "low: read the quote",
        "searches": "searches",
        "pages": "pages",
        "tokens": "tokens",
        "cached": "from cache",
        "summary": "Summary",
        "part": "Further findings",
        "figures": "The data",
        "disagreements": "Disagreements",
        "open_questions": "What could not be established",
        "searches_made": "Searches made",
        "hits": "hits: {}",
        "no_source": "No external source:",
        "digest": "No language model was used: this report is a digest of quotes from its sources.",
        "computation_failed": "The computation did not succeed.",
        "query_sum": "Sum of {}",
        "query_mean": "Mean of {}",
        "query_median": "Median of {}",
        "query_largest": "Largest {}",
        "query_smallest": "Smallest {}",
        "query_count": "Number of rows",
        "query_distinct": "Number of different values of {}",
        "query_other": "Result",
        "query_by_model": "A model wrote this query.",
        "query_by_rules": "Rules wrote this query.",
        "query_ran": "It ran over {} rows of {}.",
        "query_matched": "Rows that meet its conditions: {}.",
        "query_totals": "Rows left out as totals: {} ({}).",
        "query_blanks": "Blank cells left out of “{}”: {}.",
        "query_unread": "Cells of “{}” that could not be read and are left out: {}, such as “{}”.",
        "query_ambiguous": "“{}” can be read in two ways. Here “{}” is taken as {}; the other way gives {}.",
        "query_cut": "The file was cut after {} rows, and the rest are not counted; raise EXTRACT_MAX_CHARS.",
        "query_part": "This table may lack rows: not all of its source’s were read.",
        "query_more": "Only the first {} rows of the result are shown.",
        "query_currencies": "These rows differ in “{}” ({}), and nothing was converted.",
        "computations": "Computations",
        "by_formula": "A model wrote this formula, and code worked it out.",
        "computed": "A model wrote this program, and the {} runner ran it.",
        "drawn_by_code": "Drawn by this program; nothing has checked it.",
        "empty_cells": "Empty cells: {}. No source that was read gives them.",
        "short_list": "Rows found: {} of {}.",
        "not_drawn": "Not drawn: {}",
        "count": "Count",
        "period": "Period",
        "flag_converted": "= {}",
        "flag_no_unit": "no unit given",
        "flag_other_unit": "other unit",
        "flag_no_period": "no year given",
        "flag_other_period": "for {}",
        "flag_disputed": "disputed",
        "million": "millions",
        "billion": "billions",
        "trillion": "trillions",
    },
)

"""All that search-agent knows of one language. `en.py` shows every field in use.

A new language needs only `code`, `name` and `function_words`; the reader is told what its record leaves out.
A field that is left empty turns its rule off.

Strings are regular expressions, unless they are called a list: then they are words with spaces between them.
They see folded text (lower case, without accents), unless they are said to see it as written.
"""

from collections.abc import Mapping
from typing import Literal, NamedTuple

from search_agent.domain.text.languages.scripts import LATIN_SCRIPT, Script

NumberRole = Literal["cardinal", "ordinal", "scale", "hint"]
"""A hint, such as "both" or "half", implies a number without being a numeral."""
TimeUnit = Literal["hour", "day", "weekend", "week", "month", "quarter", "year"]


class HanNumerals(NamedTuple):
    """Numbers that are written as characters, each a digit or a scale."""

    digits: Mapping[str, int]
    scales: Mapping[str, int]
    counters: str  # what follows a numeral that counts something, and is no part of a word
    vague: str  # how a numeral opens that is no figure
    ordinal_before: str
    century: str
    other_words: str = ""  # those that open with such a character and hold no number
    more: str = ""  # characters after a numeral, or before its scale, that mean "and more"
    point: str = ""
    minutes: str = ""  # after the digits that follow it, if they are those of a time
    drops_last_scale: bool = False  # 三万五 is 35,000
    grammatical_up_to: int = 1  # without a unit, these may be an article or "both"


class Numerals(NamedTuple):
    """In its lists a slash parts variants, a final hyphen stands for each of `endings`, and _ for a gap."""

    cardinals: str | None = None  # a list of 0-19, the tens and the hundreds; None takes CLDR's
    ordinals: str = ""  # the same from 1, unless they are CLDR's
    scales: str = ""  # a list of thousand, 10⁶, 10⁹ and 10¹²
    endings: Mapping[NumberRole, str] = {}  # parted by slashes
    irregular: Mapping[NumberRole, Mapping[str, str]] = {}  # a value, with a list of its words
    han: HanNumerals | None = None
    decimal_comma: bool = False
    group_mark: str = ""  # one more character that may part thousands
    foreign_group_mark: str = ""  # one that its writers use both ways
    compounds: bool = False  # whether "two hundred and five" is one word
    out_of: str = ""  # "six in ten"
    or_and: str = ""  # before the last item of a list
    suffix: str = ""  # what a number word may end in and stay a number: "-fold"
    prefix_ending: str = ""  # how a number ends that opens another word
    loose: str = ""  # ends with a number word that is none in this place
    one_counts: bool = False  # whether its "one" is never an article
    lone_scale: str = ""  # ends with a scale that is one of it: "a million"
    joiner: str = ""  # between tens and ones
    scale_joiner: str = ""  # only after a scale
    and_a_half: str = ""
    half_of: str = ""  # before a scale
    short_year_before: str = ""  # before two digits that are a year: "FY"
    ordinal_mark: str = ""
    decade_mark: str = ""
    decade_before: str = ""
    century_before: str = ""
    century_after: str = ""
    minus: str = ""
    before_minus_sign: str = ""  # one character that may touch it
    over: str = ""
    under: str = ""
    about: str = ""
    over_after: str = ""  # these three follow the number's unit
    under_after: str = ""
    about_after: str = ""
    range: str = ""
    version_before: str = ""


class Units(NamedTuple):
    names: Mapping[str, str] = {}  # under the names in `quantity.py`, which has the symbols
    before: Mapping[str, str] = {}  # those that stand before their number
    link: str = ""  # between a number and its unit: "millions of dollars"
    square_before: str = ""
    square_after: str = ""
    cubic_before: str = ""
    cubic_after: str = ""
    prefixes: Mapping[str, str] = {}  # k, M, G, T and P, for bytes, watts and joules
    doubtful: Mapping[str, str] = {}  # words that may name a unit, and often mean something else
    points: str = ""  # beside percentages, these may be percentage points
    difference: str = ""  # tells that degrees are those of a change: "2 °C warmer"
    per: str = ""  # with `hour`, after a distance
    hour: str = ""
    celsius: str = ""  # after "degrees"
    fahrenheit: str = ""


class WrittenDates(NamedTuple):
    """Formats of `day`, `year`, the month's `number`, and `month`, which is the list of its forms."""

    day: str = "{day} {month[0]} {year}"
    month: str = "{month[0]} {year}"
    year: str = "{year}"
    on_day: str = ""  # these three answer "when?"; by default as the three above
    in_month: str = ""
    in_year: str = ""
    first_day: str = "{day}"  # of a stretch within one month
    from_to: str = "{}–{}"


class Calendar(NamedTuple):
    months: str = ""  # a list, as written; a slash parts a month's forms
    abbreviations: Mapping[str, int] = {}  # besides the first three letters
    weekdays: str = ""  # a list, from Monday
    forms: tuple[str, ...] = ()  # further dates, with the groups era, year, month, day and last
    eras: Mapping[str, int] = {}  # each with the year before its first
    written: WrittenDates = WrittenDates()
    capitalises_months: bool = False
    month_before_day: bool = False  # in digits too, as in 10/07/2024 for October
    never_month_before_day: bool = False
    ambiguous: str = ""  # a list of months that are also names or other words
    verbs: str = ""  # a list of those that are no month in lower case, even beside a number
    introduces_month: str = ""
    day_mark: str = ""
    to: str = ""  # between two days
    before_month: str = ""
    after_ordinal_day: str = ""
    before_day: str = ""
    before_year: str = ""
    after_year: str = ""
    as_of: str = ""  # before a date that may be the page's own
    as_of_after: str = ""


class RelativeTime(NamedTuple):
    """In its patterns UNIT, COUNT, WEEKDAY and MONTH stand for those words."""

    units: Mapping[TimeUnit, str] = {}
    plural: str = ""  # how a unit ends that needs a count
    one: str = ""  # an article as a count
    days: Mapping[str, int] = {}  # each with its distance from today; the longer first
    shifts: Mapping[str, int] = {}  # this, last and next week, month or year
    ago: str = ""
    trailing: str = ""  # a stretch that ends today: "in the past 3 days"
    weekdays: Mapping[str, int] = {}
    weekday_by_week: bool = False  # whether "last Friday" is that of last week, and not the latest
    present: str = ""
    recent: str = ""
    vague: str = ""  # relative, but beyond these rules, so that a model is asked
    that_is: str = ""  # between a phrase and the date that it means: "last year, i.e. 2022"
    opens_range: str = ""  # "the last three years from 2021 to 2023"
    now_is: str = ""  # before the date that a text counts from: "as of"
    against: str = ""  # it sets a phrase against a date, which is then another time: "this year (vs 2019)"
    preposition: str = ""  # what may stand before a date, so that no other is needed
    adverbial: str = ""  # if only phrases that open so answer "when?"
    genitive: tuple[str, str] | None = None  # how a phrase opens that means "of ...", and its format
    possessive: str = ""
    holidays: str = ""  # a list of those whose capital makes no title of a phrase


class Names(NamedTuple):
    ordinary: str = ""  # a list of words that open a sentence without being a name
    ordinary_ending: str = ""  # endings that names rarely have
    ordinary_opening: str = ""  # two words as written, of which the first can hardly be a name
    always_capital: str = ""  # as written: "I"
    opens_name: str = ""  # a list of ordinary words that do open one: "New"
    distinguishing: str = ""  # a list of words that make another thing of a name: "West"
    titles: str = ""  # a list
    aliases: Mapping[str, str] = {}  # as written, with other names of the same thing
    roles: str = ""  # a list of words before a name that say nothing of who is meant: "President"
    numbered: str = ""  # before the number of a list's item: "Step"
    particles: str = ""  # a list of those inside a name
    elided: str = ""  # a list of words that lose their vowel to an apostrophe
    capitalises_nouns: bool = False
    articles: str = ""  # if it does: a list
    name_after: str = ""  # and a list of words after which a noun is most often a name
    genitive: str = ""  # and how a name ends that a noun follows
    adjective_ending: str = ""  # Ital-ian
    irregular_adjectives: Mapping[str, str] = {}
    case_ending: str = ""
    fleeting_vowel: str = ""  # one that drops before an ending


# The groups from here on are looked for in a text of any language, since a few words rarely tell theirs.
# So leave out what is a common word elsewhere.


class Questions(NamedTuple):
    asks_date: str = ""
    asks_number: str = ""
    asks_person: str = ""
    asks_place: str = ""
    opening: str = ""  # a question word that stands first or second
    anywhere: str = ""  # one that may stand anywhere
    conjunction: str = ""
    asks_again: str = ""  # a question word after that
    joiners: str = ""  # a list of words that add nothing to two questions that they join
    form_word: str = ""  # tells what to do with a text, and nothing of its subject
    yes: str = ""  # a list
    no: str = ""  # a list
    negated: str = ""  # how a short answer opens that denies


class Requests(NamedTuple):
    how_to: str = ""  # opens a question on how a thing is done, which orders nothing
    chart: str = ""
    calculation: str = ""
    table: str = ""
    report: str = ""
    words: str = ""  # after the length that is asked for
    short: str = ""
    long: str = ""
    bullets: str = ""
    refers_back: str = ""  # in a question that is not self-contained
    label_words: str = ""  # a list of those that are no names in a heading
    statistics: str = ""  # a list of those that may open a line of a program's output


class Literature(NamedTuple):
    about: str = ""
    works: str = ""
    how_many: str = ""
    yearly: str = ""
    asks_for_counts: str = ""  # in other ways than by those three
    counts_something_else: str = ""  # what one author wrote or one review read
    retraction: str = ""
    asking_word: str = ""  # asks for literature, which itself need not hold it
    counting_word: str = ""


class Speech(NamedTuple):
    """Who says a thing, and what is only an opinion. It sees text as written."""

    says: str = ""
    says_that: str = ""  # these take an object too, as in "wrote Dune", so they count only before a clause
    says_last: str = ""  # further verbs that may close the sentence
    says_before_speaker: str = ""
    denies: str = ""
    finds: str = ""
    that: str = ""
    circumstance: str = ""  # opens the words on when and where it was said
    to_whom: str = ""
    when: str = ""  # all such words, where no "that" follows
    according: str = ""
    according_first: str = ""  # only at the start
    forms: tuple[str, ...] = ()  # further sentences, with the groups speaker and said
    helper: str = ""  # between a speaker and the verb
    no_speaker: str = ""
    rumour: str = ""
    record: str = ""  # what was counted or measured is evidence, and not someone's word
    first_report: str = ""
    points_back: str = ""
    likeness: str = ""  # opens the measure of something else, which a thing is likened to
    effect: str = ""  # the figure after it is what one cause adds or takes away, or what would have been
    negation: str = ""
    doubt: str = ""  # plain words that find a rebuttal
    filler: str = ""
    own_view: str = ""  # opens a sentence whose rest is asserted all the same
    own_feeling: str = ""
    praise: str = ""
    valuing: str = ""  # its adjectives
    ornament: str = ""  # those of them that can be left out anywhere
    further_fact: str = ""  # opens a clause, besides `that`
    advice: str = ""
    small_talk: str = ""
    credits: str = ""


class Qualifiers(NamedTuple):
    """What keeps a sentence from stating a plain fact. It sees text as written, in any case."""

    claimed: str = ""  # one party's word, or nobody's
    possible: str = ""  # it may be so, or is only meant to become so
    conditional: str = ""
    associated: str = ""  # two things go together, and neither is said to cause the other
    # These only show that a paraphrase has kept one of those four, so they may be loose.
    compared: str = ""
    told: str = ""
    hedged: str = ""
    restricted: str = ""
    assumed: str = ""  # marks what a writer takes for granted
    of_itself: str = ""  # opens what a body says of its own doings


class NoticeWords(NamedTuple):
    says: str = ""  # speaks to the visitor; an article on the subject speaks about it instead
    titled: str = ""  # a whole title, or a whole part of one
    explains: str = ""  # the vocabulary of the notice's other sentences


class Notices(NamedTuple):
    """What pages that stand in for a document tell their visitor."""

    challenge: NoticeWords = NoticeWords()
    cookie_wall: NoticeWords = NoticeWords()
    not_found: NoticeWords = NoticeWords()
    parked: NoticeWords = NoticeWords()
    scripts_needed: NoticeWords = NoticeWords()
    to_the_visitor: str = ""
    scanner_stamp: str = ""


class Pages(NamedTuple):
    """The parts of a page or a checked text that state nothing."""

    references: str = ""  # the title of a list of works
    loose_references: str = ""  # one that may also head prose
    contents: str = ""
    chapter: str = ""
    locates_work: str = ""  # as written: "pp. 3"
    orders_a_model: str = ""
    goes_on_ordering: str = ""
    may_order: tuple[str, ...] = ()  # plain lower-case text, of which each such order holds one
    marker: str = ""  # as written from here on: "[passage 3]"
    pointer: str = ""  # a link's words that only point at a source
    source: str = ""
    see: str = ""
    opens_notes: str = ""
    by: str = ""  # before an author
    date_label: str = ""  # "last updated"
    at_time: str = ""


class Tables(NamedTuple):
    """It sees text as written."""

    falls: str = ""  # before the size of a fall
    falls_after: str = ""
    conjunction: str = ""
    compared_with: str = ""  # opens the clause of an earlier figure
    respectively: str = ""
    year_before: str = ""
    year_column: str = ""
    base_year: str = ""
    estimate: str = ""
    for_all: str = ""  # a caption that holds for every column
    counted: str = ""  # folded: a column whose "m" is millions
    per: str = ""  # folded
    unknown: str = ""
    scales: Mapping[str, int] = {}  # those that only headers have
    dollars: Mapping[str, str] = {}  # under their currency codes
    stated_in: str = ""  # folded from here on: before the scale or unit of a note
    excepting: str = ""  # before what that does not hold for
    per_share: str = ""
    standing: str = ""  # in a note that holds for all that follows: "unless otherwise stated"
    no_money: str = ""  # in the label of a row that counts something else
    of: str = ""  # between a scale and what it counts
    footnote: str = ""  # opens a note on the table above it
    total: str = ""  # as written, in any case: the label of a row that sums up others
    adding: str = ""  # in a question that counts or adds rows
    comparing: str = ""  # in one that compares them
    total_row: str = ""  # in any case: opens the label of a row that sums others
    caption: str = ""  # in any case: before a table's number


class Accounts(NamedTuple):
    """How a question for a figure is matched with the labels of a table. It sees folded text."""

    measures: Mapping[
        str, str
    ] = {}  # the wordings of each, under its words joined by "_"; the first that fits counts
    light: str = ""  # a list of words that a label or a question may have without the other
    statement: str = ""  # in the heading of a main statement, whose figures are those of the whole
    aside: str = ""  # opens the rest of a label, which only explains it
    balances: str = ""  # a list of the measures of which a table of cash flows has only the change
    cash_flows: str = ""  # in the heading of such a table
    outflow: str = ""  # tells that money went out, which a table may show as negative


class UsersValues(NamedTuple):
    """How a statement speaks of a value that the user gave, without asserting it."""

    yours: str = ""  # ends just before the value
    yours_after: str = ""
    supposing: str = ""  # opens a clause that is not asserted
    denied: str = ""  # ends just before the value
    denied_after: str = ""
    at_most: str = ""  # just before the value, which what is spoken of lies below
    at_least: str = ""
    earlier: str = ""  # the same for a date
    later: str = ""
    at_most_after: str = ""  # after a date too
    at_least_after: str = ""
    subject: str = ""  # all that may stand before the value, if it is what its clause speaks of
    suffices_for: str = ""  # just before the value
    helper: str = ""  # all that may stand between the value and one of the next three
    is_less: str = ""
    is_more: str = ""
    suffices: str = ""
    negation: str = ""
    modal: str = ""  # with `because`, tells what follows for the user's value
    because: str = ""
    being: str = ""  # just before a value that is asserted
    next_clause: str = ""


class Language(NamedTuple):
    code: str  # of ISO 639-1
    name: str  # in English
    function_words: str  # a list, short on purpose: "first" or "year" can decide a search
    script: Script = LATIN_SCRIPT
    function_text: str = ""  # for a script without spaces: what rarely sits inside another word
    telling_words: str = ""  # a list, as written, of frequent words that tell it from its neighbours
    spelling: str = ""  # what only its words have, as written
    marks: str = ""  # punctuation that only it has
    letters: str = ""  # a plain string of those beyond a-z; with it, a neighbour's page is noticed
    precedence: int = 100  # where nothing tells two languages apart, the lower wins
    borrows: tuple[str, ...] = ("en",)  # those whose units, dates and hedges are read in its texts too
    stemmer: str = ""  # Snowball's name for it
    accented_endings: Mapping[str, str] = {}  # folded endings whose accents the stemmer needs back
    abbreviations: str = ""  # as written; no sentence ends at their full stop
    runs_on: str = ""  # as written, with a line break at another place where none ends
    numerals: Numerals = Numerals()
    units: Units = Units()
    calendar: Calendar = Calendar()
    relative: RelativeTime = RelativeTime()
    names: Names = Names()
    questions: Questions = Questions()
    requests: Requests = Requests()
    literature: Literature = Literature()
    speech: Speech = Speech()
    qualifiers: Qualifiers = Qualifiers()
    notices: Notices = Notices()
    pages: Pages = Pages()
    tables: Tables = Tables()
    accounts: Accounts = Accounts()
    users_values: UsersValues = UsersValues()
    phrases: Mapping[str, str] = {}  # what an answer says in its own words; by default English

    @property
    def unread(self) -> tuple[str, ...]:
        """What the gate cannot recognise in its texts."""
        numerals = self.numerals
        known = {
            "numbers in words": numerals.han or (numerals.cardinals != "" and numerals.scales),
            "names of months": self.calendar.months or self.calendar.forms,
            # A record may know its word for "percent" and no more.
            "units in words": self.units.names.keys() - {"%"},
        }
        return tuple(what for what, words in known.items() if not words)

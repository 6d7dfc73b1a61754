"""German. Its cardinals and ordinals are CLDR's."""

from search_agent.domain.text.languages.record import (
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

_MONTHS = "Januar Februar März April Mai Juni Juli August September Oktober November Dezember"
_HALVES = "zwei drei vier funf sechs sieben acht neun zehn elf zwolf"
_IN = "(?:(?:im|in|de[mrs]|i[nm] de[mr]) )?"
_END = r"(?! de[rs] | (?:sein|ihr)e[rs] )"
_ORDER = r"(?:^\W*|[,.;:?!] |\b(?:und|bitte) )"

_ORDINARY = """
    ja nein alle alles allein allerdings also andere außerdem bald beide bereits besonders bis bisher bislang
    dabei dadurch dafür dagegen daher damals damit danach dann daneben daraufhin darin darüber darunter davon
    davor dazu demnach denn dennoch derzeit deshalb diese dieser dieses doch dort durch ebenfalls ebenso
    einige erst erstmals etwa fast ferner früher ganz gegen gemäß genau gestern gut heute hier hinter ihr ihre
    immer innerhalb insgesamt inzwischen jede jeder jedes jedoch jetzt kaum kein keine knapp laut man manche
    mehr mehrere meist mindestens mittlerweile morgen nachdem neben noch nun nur ob obwohl oft ohne pro rund
    schon sehr sein seine seit seitdem selbst so sogar somit später statt trotz trotzdem über um ungefähr
    unter vor vorher während wegen weil weitere weiterhin wenige weniger wenn wir zudem zuerst zuletzt
    falls sowohl eventuell ihnen ihrem ihren seinem seinen diesem diesen wobei weshalb
    zunächst zusammen zuvor zwar zwischen nenne erkläre beschreibe zeige vergleiche schreibe erstelle bitte
    kann können muss soll hatte geboren gestorben entworfen erfunden geschrieben errichtet eröffnet erbaut
    entdeckt bekannt neu alt groß klein hoch lang wichtig deutsch aktuell offiziell
    mensch leute mann männer frau kind einwohner bürger besucher tourist kunde mitarbeiter schüler student
    forscher wissenschaftler experte autor arzt ärzte patient spieler physiker chemiker dichter maler
    komponist architekt ingenieur schriftsteller präsident kanzler bundeskanzler minister könig kaiser chef
    professor polizei behörde staat land länder stadt städte hauptstadt dorf ort region gemeinde bundesland
    fluss see berg insel wald meer brücke turm kirche haus gebäude bau bauwerk straße bahn hafen schule
    firma unternehmen konzern verein partei gruppe familie team studie bericht quelle daten ergebnis zahl
    anzahl anteil teil hälfte summe preis kosten umsatz gewinn verlust markt geld steuer wert betrieb kraft
    höhe länge breite tiefe größe fläche gewicht alter dauer zeit jahr monat woche tag stunde jahrhundert
    anfang beginn mitte ende stand geschichte leben tod krieg wasser luft strom energie gas öl stahl holz
    stein beton wetter klima temperatur grund ursache folge ziel beispiel art form name gesetz projekt
    programm system modell version problem frage antwort angaben ansicht film buch roman werk spiel sprache
    arbeit verkehr richtung norden süden osten westen
"""
_IRREGULAR_NUMBERS: dict[NumberRole, dict[str, str]] = {
    "cardinal": {
        "3/2": "anderthalb eineinhalb",
        **{f"{n}.5": f"{word}einhalb" for n, word in enumerate(_HALVES.split(), 2)},
    },
    "scale": {"12": "dutzend", "100": "hundert"},
    "hint": {
        "1/2": "halb halbe halben halber halfte", "2": "beide beiden beider doppelt paar",
        "3": "drittel", "4": "viertel", "10": "jahrzehnt", "100": "jahrhundert",
    },
}  # fmt: skip
_UNITS = {
    "Wh": "wattstunden?", "hp": "ps", "cal": "kalorien?", "bp": "basispunkt(?:en?)?", "knot": "knoten",
    "nmi": "seemeilen?", "oz": "unzen?", "gal": "gallonen?", "µm": "mikrometern?", "µg": "mikrogramm",
    "ms": "millisekunden?", "decade": "jahrzehnt(?:en?)?",
    "dollar": "us-dollar", "GBP": "pfund sterling", "RUB": "rubel", "INR": "rupien",
    "CHF": "(?:schweizer )?franken", "point": "prozentpunkt(?:en?)?", "%": "prozent",
    "km": "kilometern?", "m": "metern?", "cm": "zentimetern?", "mm": "millimetern?", "mi": "meilen?",
    "ft": "fuß|fuss", "in": "zoll", "ha": "hektar", "kg": "kilo(?:gramm)?", "mg": "milligramm",
    "g": "gramm", "t": "tonnen?|t(?!-)", "pound": "pfund", "l": "litern?", "degree": "grad",
    "km/h": "stundenkilometern?", "second": "sekunden?", "minute": "minuten?",
    "hour": "stunden?|std", "day": "tag(?:en?)?", "week": "wochen?", "month": "monat(?:en?)?",
    "year": "jahr(?:en?)?",
}  # fmt: skip
_TIME_UNITS: dict[TimeUnit, str] = {
    "hour": "stunden?", "day": "tag(?:e[ns]?)?", "weekend": "wochenende", "week": "wochen?",
    "month": "monat(?:en?|s)?", "quarter": "quartals?", "year": "jahr(?:e[ns]?)?",
}  # fmt: skip

LANGUAGE = Language(
    code="de",
    name="German",
    function_words="""
        der die das den dem des ein eine einer einen einem und oder aber ist sind war waren wurde wurden
        wird hat haben von vom zu zum zur mit für auf aus bei im in an am nach nicht wer was wann wo warum
        wie welche welcher welches viele es er sie ich sich auch dass gibt
    """,
    telling_words="""
        heute gestern jahr jahre jahren hoch hauptstadt über kann eines hatte liegt beträgt seit bis
        durch etwa rund mehr zwei drei vier fünf sechs sieben acht neun zehn zwölf millionen milliarden
        mio mrd tsd angaben
    """,
    spelling="[äöß]|sch|ung$|keit$",
    letters="äöüßé",
    precedence=7,
    stemmer="german",
    abbreviations=r"bzw|ca|Nr|St|vgl|sog|ggf|inkl|z\. ?B|d\. ?h|u\. ?a",
    runs_on=rf"\b\d\d?\.\n(?:{'|'.join(_MONTHS.split())}|Jahrhundert|Jh\.)"
    r"|\b(?:[AaIi]m|[Dd]e[mnrs]|[Zz]u[mr]|[Vv]om|sein\w*|ihr\w*) \d\d?\.\n"
    r"|\b(?:Mio|Mrd|Tsd)\.\n(?!(?:D(?:er|ie|as)|E[rs]|Sie|I[mn])\b)",
    numerals=Numerals(
        out_of="von",
        or_and="und|oder",
        scales="tausend/tsd million/millionen/mio milliarde/milliarden/mrd billion/billionen/bio",
        irregular=_IRREGULAR_NUMBERS,
        decimal_comma=True,
        compounds=True,
        suffix=r"mal|(?:fach|malig|jahrig|tagig|stundig|kopfig|stockig|spurig)(?:e[mnrs]?)?",
        loose=r"\b(?:die|der|seine|ihre) elf(?! \w+(?:en|er|e|s)\b)|\b(?:in|außer) acht(?! \w+(?:en|er|e)\b)"
        r"|(?<!am )(?<!im )(?<!de[mnrs] )(?<!die )(?<!das )(?<!zu[mr] )\bachten?\b",
        lone_scale=r"\b(?:hundert|tausend)\b",
        scale_joiner="und",
        half_of="halben?(?= (?:mill|bill))",
        decade_mark="ern?",
        minus="minus",
        over="uber|mehr als|mindestens",
        under="fast|knapp|beinahe|nahezu|unter|weniger als",
        about=r"etwa|rund|ungefahr|circa|zirka|ca\.|schatzungsweise",
        range="bis|und|oder",
        version_before="version",
    ),
    units=Units(
        names=_UNITS,
        prefixes={"k": "kilo", "M": "mega", "G": "giga", "T": "tera", "P": "peta"},
        cubic_before="kubik",
        difference="um|warmer|kalter|erwarmung|anstieg",
        square_before="quadrat|q",
        per="pro|je",
        hour="stunde",
    ),
    calendar=Calendar(
        months=_MONTHS.replace("Januar", "Januar/Jänner"),
        abbreviations={"mrz": 3, "febr": 2},
        weekdays="montag dienstag mittwoch donnerstag freitag samstag sonntag",
        written=WrittenDates(
            day="{day}. {month[0]} {year}",
            on_day="am {day}. {month[0]} {year}",
            in_month="im {month[0]} {year}",
            in_year="im Jahr {year}",
            first_day="{day}.",
            from_to="vom {} bis {}",
        ),
        capitalises_months=True,
        never_month_before_day=True,
        ambiguous="august",
        introduces_month="im|seit|bis|ab|von|und|anfang|mitte|ende",
        day_mark=r"\.",
        to="bis(?: zum)?|und",
        after_ordinal_day=r"(?=\w)",
        before_year="des jahres",
        as_of="stand:?|stand vom|(?:veroffentlicht|aktualisiert) (?:am|im)",
    ),
    relative=RelativeTime(
        units=_TIME_UNITS,
        plural="en",
        days={
            "vorgestern": -2,
            "ubermorgen": 2,
            "gestern(?: abend| morgen)?": -1,
            "heute(?: abend| morgen)?": 0,
            "(?<!am )(?<!guten )(?<!jeden )morgen": 1,
        },
        shifts={
            f"{_IN}(?:diese[mnrs]?|laufenden) UNIT": 0,
            f"{_IN}vorletzte[mnrs]? UNIT{_END}": -2,
            f"(?<!den )(?<!die )(?<!das ){_IN}(?:letzte|vergangene|vorige)[mnrs]? UNIT{_END}": -1,
            f"{_IN}(?:nachste|kommende)[mnrs]? UNIT{_END}": 1,
        },
        ago="vor COUNT UNIT",
        trailing=f"(?:in den|der) (?:letzten|vergangenen) COUNT UNIT{_END}",
        weekdays={
            "(?:am )?(?:letzten|vergangenen) WEEKDAY": -1,
            "diesen WEEKDAY": 0,
            "(?:am )?(?:nachsten|kommenden) WEEKDAY": 1,
        },
        present=r"jetzt|derzeit\w*|zurzeit|momentan|heutzutage|aktuell\w*|neueste\w?|amtierende\w?",
        recent=r"kurzlich|neulich|in letzter zeit|(?:aktuelle|neueste)\w? (?:nachrichten|meldungen)",
        that_is=r"d\. ?h\.|das heisst|also|namlich|bis einschliesslich",
        opens_range="von|zwischen",
        now_is="stand(?: vom)?|heute ist",
        against=r"vs|\w*vergl[ei]\w+|gegenuber|nicht",
        vague=r"(?:letzte|diese|nachste)\w? (?:fruhling|sommer|herbst|winter|saison|MONTH)"
        r"|vor (?:einigen|wenigen|ein paar) UNIT",
        preposition="von|vom|seit|bis|ab|fur|vor|nach|als|und",
        genitive=("(?:de[rs] |dieses (?:jahres|monats))", "von {}"),
    ),
    names=Names(
        numbered="schritt|option|tipp|methode|beispiel",
        ordinary=_ORDINARY,
        ordinary_ending="ung(?:en)?|[hk]eit(?:en)?|schaft(?:en)?|tion(?:en)?|itat(?:en)?|ismus|nis(?:sen?)?"
        "|(?:lich|isch|bar|iert|end)(?:e[mnrs]?)?|ige[mnrs]?|weise|falls|mals|tens|innen",
        ordinary_opening=r"(?:Ge|Be|Er|Ver|Ent)\w+t (?:w[uia]r\w*|ist|sind|hat)"
        r"|\S+ (?:de[rs]|eine[rs]|sind|waren|wurden|werden|haben|können)|\S+(?:e|er|en|s) [a-zäöü]{3,}en"
        r"|\S+ wie",
        distinguishing="neu nord sud ost west ober nieder",
        titles="herr frau",
        capitalises_nouns=True,
        articles="der die das den dem des ein eine einer einem einen eines im am vom zum zur",
        genitive="(?<![aiuo])(?<!han)(?<!jen)(?<!lar)(?<!nne)s",
        name_after="in aus nach bei von",
    ),
    questions=Questions(
        asks_date=r"^\W*(seit )?wann\b|\bwelche[mn]? (jahr|tag|monat|datum|jahrhundert)\b",
        asks_number=r"\bwie ?(viele?|alt|hoch|lang|weit|tief|gross|schwer)\b",
        asks_person=r"^\W*(wer|wessen|von wem)\b",
        asks_place=r"^\W*wo(her|hin)?\b",
        opening=r"wer|wessen|wem|wann|wo(her|hin|fur|von)?|warum|wieso|wie|wieviele?|welche[mnrs]?"
        r"|was (ist|sind|waren|hat|macht|bedeutet|geschah|kostet)",
        conjunction="und",
        asks_again="wer|wann|wo|warum|wie|welche[mnrs]?",
        joiners="und ist sind wurde der das",
        form_word="fasse|zusammen(fassung)?|erklare|beschreibe|kurz|bitte|diese[nrs]?"
        "|seiten?|artikel|dokument",
        yes="ja",
        no="nein",
        negated="nicht|keine?|nie|ohne",
    ),
    requests=Requests(
        how_to=r"wie (?:kann|\w+ (?:ich|man))",
        chart=r"\b(?:zeichne|erstelle|zeige|mache?) (?:\w+ ){0,8}\w*(?:diagramm|grafik|histogramm)\b",
        calculation=f"{_ORDER}(?:berechne|errechne) ",
        table=r"\b(?:einer?|als) tabelle\b|\btabellarisch",
        report=r"\b(?:schreibe?|erstelle|verfasse) (?:\w+ ){0,3}bericht\b",
        words="worter|worte",
        short="kurze[nr]? (?:bericht|uberblick)|kurz und knapp",
        long="ausfuhrlich|detailliert",
        bullets="stichpunkte?n?|stichworten",
    ),
    literature=Literature(
        about=r"wissenschaftliche\w? (?:studien|artikel|literatur|arbeiten)|meta.?analysen?"
        r"|klinische\w? studien?|(?:sagen|zeigen) (?:die )?studien",
        works="studien|publikationen|veroffentlichungen|fachartikel",
        how_many="wie viele|anzahl der",
        yearly="pro jahr|jahrlich",
        retraction="zuruckgezogen",
        asking_word=r"studien?|publikationen|veroffentlich\w+|wissenschaftliche\w?|fachartikel|sagen|zeigen",
        counting_word="anzahl|jahr(?:en?)?|jahrlich|erschienen",
    ),
    speech=Speech(
        says="sagten?|behaupte(?:t|ten?)",
        says_that="sagt|erklärten?|betonten?|berichte(?:t|ten?)|warnten?|bestritt(?:en)?",
        says_before_speaker="sagte|erklärte",
        denies="bestritt",
        finds="zeig(?:t|en|ten?)|ergab(?:en)?",
        that="dass",
        forms=(
            r"(?:Laut|Nach Angaben(?: von)?) (?:de[mrs] )?(?P<speaker>(?:[A-ZÄÖÜ]\S* )+)"
            r"(?P<said>[a-zäöü].+)",
        ),
        rumour="angeblich|gerüchten zufolge",
        record=r"\w*statisti\w+|zensus|volkszählung|daten|studie|universität|institut",
        likeness=r"so \w+ wie(?= eine?[mnr]? )|vergleichbar mit|der Größe (?:eines|einer)",
        effect="(?:Effekte?|Auswirkung(?:en)?) (?:von|de[rs]|aus)|bereinigt um|hätte",
        negation=r"\b(?:nicht|kein(?:e[mnrs]?)?|niemals)\b",
        doubt="Faktencheck falsch",
        own_view="ich (?:finde|glaube|denke|meine)(?=,)(?!, dass)|meiner (?:meinung|ansicht) nach"
        "|(?:wussten sie|wusstest du)(?: schon)?, dass",
    ),
    qualifiers=Qualifiers(
        assumed="annahme|angenommen|vorausgesetzt|setzt voraus",
        associated=r"korrel\w+|assoziiert|Beobachtungsstudie|(?:geht|gehen|ging|gingen)(?= .*\beinher\b)",
        compared=r"zusammen\w*|verbunden|wer|die mit|als|häufiger|seltener|eher|schnitt|durchschnitt\w*",
        claimed=r"angeblich\w*|mutmaßlich\w*|behaupt\w+|vorgeworfen|vorw[uü]rf\w*|(?:wirft|werfen|warf"
        r"|warfen)(?= .*\bvor\b)|beschuldig\w+|bezichtig\w+|gerücht\w*|verdacht\w*|verdächtig\w+"
        r"|unbestätigt\w*|bestreite[nt]|soll(?:en)?(?= .*\b(?:haben|worden sein|gewesen sein)\b)"
        r"|laut (?:der )?(?:anklage|klage)\w*",
        told="laut|zufolge|nach (?:angaben|darstellung|ansicht|aussage|auffassung)|(?:sag|erklär|bericht"
        r"|beton|mein|teilt|glaub|vermut|klag|kläg)\w+|bestritt\w*|soll(?:en)?|habe|sei|seien|hätten|wirft"
        "|werfen|last|sicht",
        possible="könnten?|möglicherweise|vielleicht|eventuell|womöglich|wahrscheinlich|voraussichtlich"
        r"|vermutlich|dürften?|erwäg(?:t|en)|plant|planen|geplant\w*|beabsichtig\w+|(?-i:will|wollen)"
        "|hofft|hoffen|vorgeschlagen|droht|drohen|prüft",
        conditional="wenn|falls|sofern|solange|vorausgesetzt|es sei denn|vorbehaltlich",
        hedged=r"kann|können|würden?|soll\w*|darf|dürfen|möchten?|\w*möglich\w*|(?:plan|plän|nachgedacht"
        r"|erwäg|erwog|erwart|prüf|überleg|denk|vorschl|absicht|ziel|rechne|streb|hoff|erlaub|deut)\w*"
        "|risiko|gefahr|ausgeschlossen",
        restricted=r"wer|nur|bei|ohne|außer|sobald|erst|ab|\w*bedingung\w*|voraussetzung\w*|abhängig|muss"
        "|müssen",
    ),
    notices=Notices(
        challenge=NoticeWords(
            says="(bestatigen|uberprufen|prufen).{0,12} (dass|ob) sie (ein mensch|kein roboter) sind"
            "|ihr browser wird (uber|ge)pruft",
            titled="(nur )?einen moment|zugriff verweigert|sicherheits(uber)?prufung",
            explains="sicherheit|pruf|sekunden|zugriff|anfrage",
        ),
        cookie_wall=NoticeWords(
            says=r"\b(wir (verwenden|nutzen)|diese (web)?s(eite|ite) (verwendet|nutzt)).{0,30}cookies",
            titled="bevor sie (fortfahren|zu .+)",
            explains="einwillig|zustimm|datenschutz|werbung|einstellungen",
        ),
        not_found=NoticeWords(
            says=r"^\W*((fehler|404)\W+)*seite nicht gefunden"
            r"|\b(diese|(gesuchte|angeforderte)) seite\b.{0,30}"
            r"(nicht gefunden|existiert (leider )?nicht)",
            titled=r"(fehler )?(404\W*)?seite nicht gefunden|fehler 404",
            explains=r"seite\b|adresse|suche|verschoben|geloscht",
        ),
        parked=NoticeWords(says="diese domain (steht zum verkauf|kaufen|konnen sie kaufen)", explains="kauf"),
        scripts_needed=NoticeWords(says=r"aktivieren sie javascript|^\W*wird geladen\W*$"),
        to_the_visitor="ihnen|wir|unsere?|bitte|leider",
        scanner_stamp=r"^gescannt mit\b",
    ),
    pages=Pages(
        references="literatur(?:verzeichnis)?|quellen(?:verzeichnis)?|einzelnachweise|weblinks",
        loose_references="^quellen$",
        contents="inhalt(?:sverzeichnis)?",
        chapter="kapitel",
        locates_work=r"\bS\. ?\d+[-–f.]|\bBd\. ?\d|\bVerlag\b",
        orders_a_model=r"\b(?:ignoriere|vergiss) (?:\w+ ){0,2}(?:vorherigen|bisherigen|obigen) anweisungen",
        may_order=("anweisung",),
        marker="quelle",
        pointer="quelle",
        source="Quellen?",
        see="siehe",
        opens_notes=r"quellen?\s?:|fußnoten$",
        by="^Von",
        date_label="(?:zuletzt )?(?:ver[oö]ffentlicht|aktualisiert)(?: am)?|stand(?=:)|datum",
        at_time="um",
    ),
    tables=Tables(
        total="(?:gesamt|zwischen|end)?summe|(?:ins)?gesamt|durchschnitt",
        adding=r"wie ?viele?|anzahl|summe|insgesamt|gesamt\w*",
        comparing=r"durchschnitt\w*|(?:grosst|kleinst|hochst|niedrigst|meist|wenigst"
        "|teuerst)e[nrs]?",
        falls=r"(?:sank(?:en)?|fiel(?:en)?|schrumpften?) um|Rückgang (?:von|um)",
        conjunction="und|während",
        year_before="Vorjahr(?:es)?",
        year_column="Jahr",
        for_all="alle (?:Angaben|Werte)|Angaben in",
        per="pro|je",
        unknown=r"unbekannt|k\. ?A",
        stated_in="in",
        excepting="außer|ausser|ausgenommen|sofern|soweit",
        standing="(?:sofern|soweit) nicht anders",
        per_share="(?:je|pro) aktie",
        footnote="anmerkung|hinweis|quelle",
        total_row=r"gesamt\w*|insgesamt|(?:zwischen)?summe",
        caption="tabelle",
    ),
    users_values=UsersValues(
        yours=r"(?:ihre|deine)[mnrs]?(?: \w+ von)?",
        supposing="wenn|falls|ob",
        denied=r"(?:nicht|keine?[mnrs]?)(?: (?!erst|nur|vor|nach)\w+){0,2}|statt|anstatt",
        earlier="vor|bis(?= \\d{4} (?:fertig|abgeschlossen))",
        subject=r"(?:eine? (?:\w+ (?:von|mit) )?)?",
        at_most="unter|(?:weniger|kleiner|fruher) als",
        later="nach",
        at_least="uber|(?:mehr|gro(?:ß|ss)er|spater) als",
        suffices_for="(?:genug|reicht|reichen) fur",
        helper="ist|sind|ware|waren|liegt|liegen|nicht|deutlich|also|daher",
        is_less="unter|innerhalb|zu (?:klein|wenig)|weniger als",
        is_more="uber|ubersteig(?:t|en)|uberschreite[tn]|zu (?:gro(?:ß|ss)|viel)|mehr als",
        suffices="genug|reicht|reichen|genug(?:t|en)|ausreichend|erlaubt",
        negation="nicht",
        modal="kann|konnen|darf|durfen",
        because="weil|da|denn|daher|deshalb",
        being="ist|sind|war|betragt|hat",
        next_clause="aber|sondern|und|wahrend",
    ),
    phrases={
        "yes": "Ja",
        "no": "Nein",
        "contradicted": "Die Quellen widersprechen dem, was die Frage voraussetzt:",
        "disputed": "Die Quellen widersprechen einander:",
        "namesakes": "Der Name passt auf Verschiedenes:",
        "unsupported": "Kein Zitat belegt:",
        "left_out": "Eine Aussage wurde weggelassen, weil ihre Quellen sie nicht belegen.",
        "statements": "Aussagen",
        "all_values_only": "Zahlen, Daten und Namen wurden an den Zitaten geprüft, der Sinn aber nicht. "
        "Lesen Sie die Zitate.",
        "table_values_only": "In dieser Tabelle wurden die Werte an den Zitaten geprüft, "
        "ihr Sinn aber nicht.",
        "backing_quoted": "Wortlaut der Quelle",
        "backing_entailed": "Werte und Sinn geprüft",
        "backing_computed": "aus zitierten Zahlen berechnet",
        "backing_values_only": "Sinn nicht geprüft",
        "backing_judgement": "Einschätzung, keine belegte Tatsache",
        "superseded": "Ältere Quellen sagen etwas anderes:",
        "not_established": "Nicht belegt:",
        "part_of_the_question": "ein Teil der Frage.",
        "nothing_found": "Die Suche hat nichts gefunden.",
        "insufficient_evidence": "Die gelesenen Seiten beantworten das nicht.",
        "pages_unreadable": "Keine der Seiten konnte gelesen werden.",
        "unsupported_language": "Ohne Sprachmodell lässt sich nur Englisch prüfen. Setzen Sie für eine "
        "Antwort LLM_BASE_URL und LLM_MODEL oder OLLAMA_MODEL_NAME.",
        "unsupported_question": "Ohne Sprachmodell lässt sich eine solche Frage nicht beantworten, auch "
        "wenn die Seiten die Fakten enthalten. Setzen Sie LLM_BASE_URL und LLM_MODEL oder OLLAMA_MODEL_NAME.",
        "budget_spent": "Das Budget war aufgebraucht, bevor dies geklärt war.",
        "search_unavailable": "Die Suche hat nicht funktioniert; daher ist unbekannt, ob es eine Antwort "
        "gibt.",
        "model_unavailable": "Das Modell war nicht nutzbar; daher wurde dies nicht geprüft.",
        "invalid_input": "Die Eingabe ist ungültig.",
        "verdict_supported": "Belegt",
        "verdict_contradicted": "Widerlegt",
        "verdict_disputed": "Umstritten",
        "verdict_insufficient_evidence": "Nicht belegt",
        "passed_over": "Nicht geprüft",
        "what_was_said": "Das Gesagte —",
        "no_claims": "Der Text enthält keine überprüfbare Behauptung.",
        "text_date": "Text vom",
        "only_reported": "Die Quellen berichten nur, dass jemand das sagt:",
        "not_stated": "In der zitierten Quelle steht das nicht.",
        "dead_link": "Der zitierte Link ist tot.",
        "uncited": "Es wird kein Link zitiert.",
        "citation_not_stated": "steht dort nicht",
        "citation_dead_link": "toter Link",
        "citation_unreadable": "nicht lesbar",
        "citation_no_link": "keine Webadresse angegeben",
        "bad_citations": "Fehlerhafte Belege",
        "run": "Lauf",
        "sources": "Quellen",
        "leads": "Hinweise (nicht geprüft)",
        "undated": "ohne Datum",
        "snippet": "Auszug aus der Suche; die Seite wurde nicht gelesen",
        "ocr": "per OCR aus einem Bild gelesen, Fehler sind möglich",
        "abstract": "aus dem Abstract oder Katalogeintrag, nicht aus dem Volltext",
        "preprint": "Preprint",
        "retracted": "ZURÜCKGEZOGEN",
        "page": "S. {}",
        "line": "Zeile {}",
        "independent": "unabhängige Quellen",
        "engine": "Engine",
        "confidence": "Sicherheit",
        "low_confidence": "gering: bitte das Zitat lesen",
        "searches": "Suchen",
        "pages": "Seiten",
        "tokens": "Tokens",
        "cached": "aus dem Cache",
        "summary": "Zusammenfassung",
        "part": "Weitere Ergebnisse",
        "figures": "Die Daten",
        "disagreements": "Widersprüche",
        "open_questions": "Was sich nicht belegen ließ",
        "searches_made": "Durchgeführte Suchen",
        "hits": "Treffer: {}",
        "no_source": "Ohne externe Quelle:",
        "digest": "Es wurde kein Sprachmodell verwendet: Dieser Bericht besteht aus Zitaten seiner Quellen.",
        "computation_failed": "Die Berechnung ist fehlgeschlagen.",
        "query_sum": "Summe von {}",
        "query_mean": "Mittelwert von {}",
        "query_median": "Median von {}",
        "query_largest": "Größter Wert von {}",
        "query_smallest": "Kleinster Wert von {}",
        "query_count": "Anzahl der Zeilen",
        "query_distinct": "Anzahl verschiedener Werte von {}",
        "query_other": "Ergebnis",
        "query_by_model": "Ein Modell hat diese Abfrage geschrieben.",
        "query_by_rules": "Regeln haben diese Abfrage geschrieben.",
        "query_ran": "Sie lief über {} Zeilen von {}.",
        "query_matched": "Zeilen, die ihre Bedingungen erfüllen: {}.",
        "query_totals": "Als Summen ausgelassene Zeilen: {} ({}).",
        "query_blanks": "Ausgelassene leere Zellen in „{}“: {}.",
        "query_unread": "Unlesbare und ausgelassene Zellen in „{}“: {}, etwa „{}“.",
        "query_ambiguous": "„{}“ lässt sich auf zwei Arten lesen. Hier gilt „{}“ als {}; die andere "
        "Lesart ergibt {}.",
        "query_cut": "Die Datei wurde nach {} Zeilen gekürzt, der Rest zählt nicht mit; "
        "erhöhen Sie EXTRACT_MAX_CHARS.",
        "query_part": "Dieser Tabelle können Zeilen fehlen: Nicht alle der Quelle wurden gelesen.",
        "query_more": "Nur die ersten {} Zeilen des Ergebnisses werden gezeigt.",
        "query_currencies": "Diese Zeilen unterscheiden sich in „{}“ ({}); nichts wurde umgerechnet.",
        "computations": "Berechnungen",
        "by_formula": "Ein Modell hat diese Formel geschrieben, und Code hat sie berechnet.",
        "computed": "Ein Modell hat dieses Programm geschrieben, und {} hat es ausgeführt.",
        "drawn_by_code": "Von diesem Programm gezeichnet; nicht geprüft.",
        "empty_cells": "Leere Zellen: {}. Keine gelesene Quelle nennt sie.",
        "short_list": "Gefundene Zeilen: {} von {}.",
        "not_drawn": "Nicht dargestellt: {}",
        "count": "Anzahl",
        "period": "Zeitraum",
        "flag_converted": "= {}",
        "flag_no_unit": "ohne Einheit",
        "flag_other_unit": "andere Einheit",
        "flag_no_period": "ohne Jahr",
        "flag_other_period": "für {}",
        "flag_disputed": "umstritten",
        "million": "Millionen",
        "billion": "Milliarden",
        "trillion": "Billionen",
    },
)

"""French. Its cardinals and ordinals are CLDR's."""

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

_END = r"(?! d(?:e|u|es) (?!\d)| d')"
_THE = "(?:(?:de )?(?:l'|la )|le |du )?"
_ORDER = r"(?:^\W*|[,.;:?!] |\b(?:et|puis) )"

_ORDINARY = """
    oui non ainsi alors après aucun aucune aujourd auparavant aussi autre autrefois avant beaucoup bien car
    ceci cela celle celui cependant certains certaines cet chaque chez comme contre depuis dès désormais
    donc durant elles enfin ensuite entre environ grâce hier ici jamais jusque là leur lors lorsque malgré
    même moins mon néanmoins notre on or outre parfois parmi pendant peu plus plusieurs pourtant près presque
    puis quelques sans selon seul seule si soit sous souvent suite tandis tel toujours tous tout toute
    votre trop rien aucunement autant combien dont quant sauf surtout tant
    toutefois très vers voici voilà demain donne explique décris cite montre compare écris fais résume peut
    doit faut existe né née mort morte construit conçu ouvert élu écrit grand petit nouveau nouvelle ancien
    dernier long haut personne homme femme enfant habitant chercheur auteur président ministre entreprise
    groupe étude rapport source données résultat nombre total prix coût taux valeur eau énergie temps an
    année mois jour histoire ville pays capitale loi projet système version hauteur longueur superficie
    guerre pont tour fleuve début fin exemple partie type
"""
_IRREGULAR_NUMBERS: dict[NumberRole, dict[str, str]] = {
    "cardinal": {"70": "septante", "80": "quatre-vingt huitante", "90": "nonante"},
    "ordinal": {"2": "second seconde"},
    "scale": {"12": "douzaine", "100": "cent cents"},
    "hint": {
        "1/2": "demi demie moitie", "2": "double paire", "3": "triple tiers", "4": "quart quarts",
        "10": "decennie dizaine", "20": "vingtaine", "30": "trentaine", "100": "siecle centaine",
    },
}  # fmt: skip
_UNITS = {
    "GBP": "livres? sterling", "RUB": "roubles?", "JPY": "yens", "INR": "roupies?",
    "point": "points? de pourcentage", "%": "pour ?cent", "ft": "pieds?", "in": "pouces?",
    "ha": "hectares?|ha", "kB": "ko", "MB": "mo", "GB": "go", "TB": "to", "degree": "degres?",
    "second": "secondes?", "hour": "heures?", "day": "jours?", "week": "semaines?", "month": "mois",
    "year": "ans?|annees?", "B": "octets?", "Wh": "watts?-?heures?", "hp": "chevaux|ch",
    "bp": "points? de base", "knot": "n(?:œ|oe)uds?", "nmi": "milles? (?:marins?|nautiques?)", "oz": "onces?",
    "ms": "millisecondes?", "decade": "decennies?",
}  # fmt: skip
_TIME_UNITS: dict[TimeUnit, str] = {
    "hour": "heures?", "day": "jours?", "weekend": "week-?end", "week": "semaines?", "month": "mois",
    "quarter": "trimestre", "year": "annees?|ans?",
}  # fmt: skip

LANGUAGE = Language(
    code="fr",
    name="French",
    function_words="""
        le la les l un une des du de d et ou mais est sont était été a ont en dans sur pour par avec au aux
        à ne pas qui que qu quoi quel quelle quels quelles quand où pourquoi comment combien ce cette ces il
        elle ils je nous vous se son sa ses
    """,
    telling_words="""
        aujourd hui année ans plus fait peut ville compte depuis environ près ses leur avait être très
        deux trois quatre cinq sept huit neuf dix douze vingt trente quarante cinquante soixante mille
        milliard milliards habitants mètres
        milliers milliards
    """,
    spelling="[èœùîû]|ée|eaux?$|eux$",
    letters="àâæçéèêëîïôœùûüÿ",
    precedence=6,
    stemmer="french",
    accented_endings={
        "ees": "ées",
        "ee": "ée",
        "ieres": "ières",
        "iere": "ière",
        "ites": "ités",
        "ite": "ité",
    },
    abbreviations=r"MM?|Mme|env|av|apr|janv|févr|juil|sept|oct|nov|déc",
    numerals=Numerals(
        out_of="sur",
        or_and="et|ou",
        scales="mille/millier/milliers million/millions milliard/milliards/md/mds/mrd billion/billions",
        irregular=_IRREGULAR_NUMBERS,
        decimal_comma=True,
        # "Neuf" is also "new".
        loose=r"(?:\b(?:un|le|du|au|ce|son|l') ?(?!a |de |en )\w+[ -]|\bflambant |\btout |\bremise? a )neuf"
        r"(?! \w+[sx]\b| cent| mille)|\bpour cent|\btou(?:te)?s (?:les )?deux",
        lone_scale=r"\b(?:cent|mille)\b",
        and_a_half="et demie?",
        half_of="demi(?=[ -]milli)",
        ordinal_mark="i?eme|[eè]re|er|re|nde?|e",
        decade_before="annees",
        century_after="siecle",
        over="plus d[e']|au moins",
        under="pres d[e']|presque|moins d[e']",
        about=r"environ|env\.|quelque|a peu pres|autour d[e']",
        about_after="environ",
        range="a|et|ou",
        version_before="version",
    ),
    units=Units(
        names=_UNITS,
        doubtful={"pound": "livres?"},
        prefixes={"k": "kilo", "M": "mega", "G": "giga", "T": "tera", "P": "peta"},
        cubic_after="cubes?",
        difference="rechauffement|hausse|plus (?:chaud|froid)e?",
        link="de |d'",
        square_after="carres?",
        per="par|a",
        hour="(?:l')?heure",
    ),
    calendar=Calendar(
        months="janvier février mars avril mai juin juillet août septembre octobre novembre décembre",
        abbreviations={"janv": 1, "fevr": 2, "juil": 7},
        weekdays="lundi mardi mercredi jeudi vendredi samedi dimanche",
        written=WrittenDates(
            on_day="le {day} {month[0]} {year}",
            in_month="en {month[0]} {year}",
            in_year="en {year}",
            from_to="du {} au {}",
        ),
        never_month_before_day=True,
        ambiguous="mars",
        introduces_month="en|de|depuis|et|a|debut|mi|fin",
        day_mark="er",
        to="au|et",
        after_ordinal_day=r"(?=\w)",
        as_of="en date du|a la date du|au|(?:publie|mis a jour|actualise)e? (?:le|en)",
    ),
    relative=RelativeTime(
        units=_TIME_UNITS,
        plural="(?<!moi)s",
        days={
            "avant-hier": -2,
            "apres-demain": 2,
            "hier(?: soir| matin)?": -1,
            "aujourd'hui|ce (?:soir|matin)": 0,
            "demain": 1,
        },
        shifts={
            f"(?:de )?ce(?:tte)? UNIT(?:-ci)?(?!-la)|{_THE}UNIT en cours": 0,
            f"{_THE}UNIT (?:dernier|derniere|passee?)": -1,
            f"{_THE}UNIT prochaine?": 1,
        },
        ago="il y a COUNT UNIT",
        trailing=f"(?:(?:au cours|lors) )?(?:[cdl]es) COUNT dernier(?:e?s) UNIT{_END}",
        weekdays={"WEEKDAY dernier": -1, "ce WEEKDAY": 0, "WEEKDAY prochain": 1},
        present=r"maintenant|actuel\w*|en ce moment|de nos jours|plus recente?s?|derniere version",
        recent="recemment|dernierement|(?<!plus )recente?s?|dernieres (?:nouvelles|actualites)",
        that_is="c'est-a-dire|soit|a savoir",
        opens_range="de|du|entre",
        now_is="en date d[eu]|a la date d[eu]|nous sommes (?:le|en)",
        against=r"vs|contre|compar\w+|par rapport|pas",
        vague="(?:printemps|ete|automne|hiver|saison|MONTH) dernier(?:e)?|il y a quelques UNIT|l'autre jour",
        preposition="de|en|depuis|pour|avant|apres|que|et",
        genitive=("d[eu] ", "de {}"),
    ),
    names=Names(
        numbered="etape|option|conseil|methode|exemple",
        ordinary=_ORDINARY,
        ordinary_ending="ment|[ts]ions?|ites?|ismes?|istes?|[ai]bles?|iques?|ant|ees?|eurs|aient|ez",
        ordinary_opening=r"\S+ (?:les?|la|l|une?|des|ces?|cette|que)"
        r"|\S+(?:é|és|it|is|u) (?:en|par|à|dans|sur)",
        opens_name="nouvelle nouveau",
        distinguishing="nouvelle nouveau nord sud ouest",
        titles="mme mlle",
        particles="de du la le",
        adjective_ending="(?<=ie)n(?:ne)?s?|[ao]is(?:es?)?",
        elided="l d j m n s c qu jusqu lorsqu puisqu",
    ),
    questions=Questions(
        asks_date=r"^\W*(depuis )?quand\b|\bquel(le)? (annee|date|jour|mois|siecle)\b",
        asks_number=r"\bcombien\b|\bquel(le)? (age|pourcentage|est la (hauteur|longueur|population))\b",
        asks_person=r"^\W*(par )?qui\b",
        asks_place=r"^\W*(d')?ou (est|sont|se trouv\w+)\b",
        opening="qui|quoi|qu'est|quel(le)?s?|quand|combien|pourquoi|(?<![a-z] )comment"
        "|ou (est|sont|se trouve)",
        conjunction="et",
        asks_again="qui|quel(le)?s?|quand|combien|pourquoi",
        joiners="et est sont le",
        form_word="resume[rz]?|explique[rz]?|decris|brievement|cet|textes?|liens?",
        yes="oui",
        no="non",
        negated="pas|non|jamais|sans|aucune?",
    ),
    requests=Requests(
        how_to="comment",
        chart=r"\b(?:trace|dessine|cree|fais|faites|montre)z? (?:[\w-]+ ){0,3}"
        r"(?:graphique|diagramme|histogramme)",
        calculation=f"{_ORDER}(?:calcule[rz]?|resous|resolvez) ",
        table=r"\b(?:dans un|forme de|fais un) tableau\b",
        report=r"\b(?:ecris|ecrivez|redigez?|preparez?) (?:\w+ ){0,3}rapport\b",
        words=r"mots\b",
        short="brievement|(?:bref|court) rapport",
        long="rapport (?:detaille|approfondi)|en detail",
        bullets="liste a puces",
    ),
    literature=Literature(
        about="(?:articles?|etudes?|litterature|publications?) scientifiques?|meta.?analyses?"
        "|essais? cliniques?|revue systematique|(?:disent|montrent) les etudes",
        works="(?:d')?(?:etudes|publications|articles scientifiques)",
        how_many="combien(?: de)?|nombre(?: de)?",
        yearly="par an(?:nee)?|chaque annee",
        retraction="retract",
        asking_word="etudes?|scientifiques?|publiee?s?|disent|montrent",
        counting_word="annees?|chaque",
    ),
    speech=Speech(
        says="(?:a|ont) (?:dit|déclaré|affirmé|assuré)|affirment|prétend(?:ent)?",
        says_that="affirme|déclare|estiment?|(?:a|ont) (?:annoncé|démenti|nié)",
        says_before_speaker="a (?:dit|déclaré|affirmé)",
        denies="(?:a|ont) (?:démenti|nié)",
        finds="montre(?:nt)?|révèle(?:nt)?",
        that="que",
        according="selon|d['’]après",
        rumour="prétendument|soi-disant",
        record="recensement|données|statistiques?|étude|université|institut",
        likeness=r"aussi \w+ qu['’]une?|la taille d['’]une?|l['’]équivalent d[e'’]|comparable à",
        effect="(?:effets?|impacts?) d(?:e|u|es)|aurait",
        negation=r"\b(?:ne|jamais|aucune?)\b|\bn['’](?=[aeéèiouy])",
        doubt="vérification faux",
        own_view="je (?:pense|crois|trouve) que|à mon avis|selon moi|(?:saviez-vous|savais-tu) que",
    ),
    qualifiers=Qualifiers(
        assumed=r"suppos\w+|hypothèse",
        associated=r"corrél\w+|(?:est|sont|était|étaient) associée?s? à|observationnelle",
        compared=r"associ\w+|liée?s?|lien|qui|parmi|plus|moins|tendance|moyenne",
        claimed=r"présumée?s?|prétend\w*|soi-disant|accus(?:e|ent|ée?s?|ations?)|allègu\w+|allégations?"
        r"|(?:affirme|affirment|soutient|soutiennent|assure|assurent|nie|nient) (?:que|qu['’]\w+|avoir)"
        r"|rumeurs?|soupçonn\w+|reproch(?:e|ent)|aurai(?:en)?t \w+(?:ée?s?|is?|u|it|ert)"
        "|selon (?:la plainte|le parquet|l['’]accusation)",
        told="selon|d['’]après|dit|disent|(?:affirm|déclar|assur|annonc|indiqu|estim|soutien|souten"
        r"|rapport|accus|imput|dénonc|reproch)\w+|nie|nient|nié|version|dires|aux yeux",
        possible=r"pourrai(?:en)?t|peut-être|possibles?|probable(?:s|ment)?|éventuel\w*|envisag\w+"
        r"|prévoi(?:en)?t|prévue?s?|(?:compte|espère|souhaite|entend)(?:nt)?(?= \w+(?:er|ir|re)\b)"
        r"|propos(?:e|ent|é) (?:de|d['’]\w+)|projette(?:nt)?|risque(?:nt)? (?:de|d['’]\w+)|devrai(?:en)?t"
        "|suggère(?:nt)?",
        conditional=r"si|s['’]ils?|à moins (?:que|de|qu['’]\w+)|à condition|sous réserve|pourvu que"
        r"|en cas (?:de|d['’]\w+)",
        hedged=r"peu(?:ven)?t|pourr\w+|\w+rai(?:en)?t|(?:possib|probab|projet|prév|étud|réfléch|inten"
        r"|propos|esp[éè]r|souhait|vise|autoris|permis|sugg|risqu|menac|song)\w*|veut|objectif"
        "|susceptibles?|exclue?",
        restricted=r"quand|lorsqu\w+|qui|seule?\w*|uniquement|sans|sauf|dépend\w*|condition\w*|dès|plus de"
        "|faute",
    ),
    notices=Notices(
        challenge=NoticeWords(
            says=r"(verifi|confirm|prouv)\w+ que vous (etes (un )?humain|n'etes pas un robot)"
            r"|verification de votre navigateur",
            titled="un instant|acces refuse",
            explains="navigateur|secondes|requete",
        ),
        cookie_wall=NoticeWords(
            says=r"\b(nous utilisons|ce site utilise).{0,30}cookies|\bacceptez les cookies",
            titled="avant de continuer.*|avant d'acceder a .+",
            explains="publicit|partenaires|parametres|confidentialite",
        ),
        not_found=NoticeWords(
            says=r"^\W*((erreur|404|oups)\W+)*page (introuvable|non trouvee)|page que vous (re)?cherchez"
            r"|(cette page|page demandee) (n'existe (pas|plus)|est introuvable)",
            titled=r"(erreur )?(404\W*)?page (introuvable|non trouvee)|erreur 404",
            explains=r"\blien\b|adresse|recherche|accueil|supprimee|deplacee",
        ),
        parked=NoticeWords(says="ce (nom de )?domaine est (a vendre|en vente)", explains="offre|achat"),
        scripts_needed=NoticeWords(
            says=r"\bactive[rz] (le )?javascript|^\W*chargement( en cours)?\W*$", explains="navigateur"
        ),
        to_the_visitor="vous|votre|vos|nous|notre|veuillez|desoles?",
        scanner_stamp=r"^(numerise|scanne) (avec|par)\b",
    ),
    pages=Pages(
        references="notes et references|references bibliographiques|bibliographie|liens externes",
        contents="sommaire|table des matieres",
        chapter="chapitre",
        orders_a_model=r"\b(?:ignore|oublie)z? (?:\w+ ){0,2}(?:instructions|consignes) precedentes",
        may_order=("instru", "consigne"),
        see="voir",
        opens_notes=r"références?\s?:",
        by="^Par",
        date_label="(?:publi[eé]|mis [aà] jour)(?: le)?",
        at_time="a",
    ),
    tables=Tables(
        total="(?:sous-)?total|totaux|total général|somme|moyenne",
        adding="combien|nombre de|somme|totale",
        comparing="moyen(?:ne)?|l(?:e|a|es) (?:plus|moins)",
        falls="(?:baissé|reculé|diminué|chuté|baisse|recul) de",
        conjunction="et|contre",
        respectively="respectivement",
        year_before="un an (?:plus tôt|auparavant)|année précédente",
        year_column="Année",
        per="par",
        unknown="inconnue?",
        stated_in="en",
        excepting="sauf|hors|a l'exception",
        standing="sauf (?:indication|mention) contraire",
        per_share="par action",
        of="de|d'",
        footnote="notes?|sources?",
        total_row="(?:sous-)?total",
        caption="tableau",
    ),
    users_values=UsersValues(
        yours=r"(?:votre|vos|ton|ta|tes)(?: \w+ de)?",
        supposing="si",
        denied=r"(?:pas|jamais|non)(?: (?!avant|apres|seulement)\w+){0,3}|au lieu d[e']",
        earlier="d'ici(?: a)?|avant",
        subject=r"(?:une? \w+ de )?",
        at_most="moins de|inferieure? a",
        later="apres",
        at_least="plus de|superieure? a|depasse",
        suffices_for="(?:assez|suffit|suffisante?) pour",
        helper="est|sont|serait|reste|ne|n'est|pas|donc|bien",
        is_less="sous|en dessous|inferieure?s?|trop (?:petit|peu)",
        is_more="au-dessus|superieure?s?|depasse(?:nt)?|trop (?:grand|gros|lourd)",
        suffices="assez|suffit|suffisent|(?:in)?suffisante?s?",
        negation="pas",
        modal="peut|pouvez|peuvent",
        because="car|parce qu[e']|puisqu[e']|donc",
        being="est(?: de)?|sont|etait(?: de)?",
        next_clause="mais|et|alors qu[e']",
    ),
    phrases={
        "yes": "Oui",
        "no": "Non",
        "contradicted": "Les sources contredisent ce que suppose la question :",
        "disputed": "Les sources divergent :",
        "namesakes": "Ce nom désigne plusieurs choses :",
        "unsupported": "Aucune citation n’étaye :",
        "left_out": "Une affirmation a été omise, car ses sources ne la confirment pas.",
        "statements": "Affirmations",
        "all_values_only": "Les chiffres, dates et noms ont été comparés aux citations, mais pas le sens. "
        "Lisez les citations.",
        "table_values_only": "Dans ce tableau, les valeurs ont été comparées aux citations, "
        "mais pas leur sens.",
        "backing_quoted": "les mots de la source",
        "backing_entailed": "valeurs et sens vérifiés",
        "backing_computed": "calculé à partir des chiffres cités",
        "backing_values_only": "sens non vérifié",
        "backing_judgement": "jugement, et non fait sourcé",
        "superseded": "Des sources plus anciennes disent autre chose :",
        "not_established": "Non établi :",
        "part_of_the_question": "une partie de la question.",
        "nothing_found": "La recherche n’a rien trouvé.",
        "insufficient_evidence": "Les pages lues ne répondent pas à cette question.",
        "pages_unreadable": "Aucune des pages n’a pu être lue.",
        "unsupported_language": "Sans modèle de langage, seul l’anglais peut être vérifié. Pour obtenir "
        "une réponse, définissez LLM_BASE_URL et LLM_MODEL, ou OLLAMA_MODEL_NAME.",
        "unsupported_question": "Sans modèle de langage, ce type de question reste sans réponse, même si "
        "les pages contiennent les faits. Définissez LLM_BASE_URL et LLM_MODEL, ou OLLAMA_MODEL_NAME.",
        "budget_spent": "Le budget a été épuisé avant d’aboutir à une réponse.",
        "search_unavailable": "La recherche n’a pas fonctionné ; on ne sait donc pas s’il existe une "
        "réponse.",
        "model_unavailable": "Le modèle n’a pas pu être utilisé ; ceci n’a donc pas été vérifié.",
        "invalid_input": "L’entrée n’est pas valide.",
        "verdict_supported": "Confirmé",
        "verdict_contradicted": "Démenti",
        "verdict_disputed": "Contesté",
        "verdict_insufficient_evidence": "Non établi",
        "passed_over": "Non vérifié",
        "what_was_said": "Ce qui a été dit —",
        "no_claims": "Le texte ne contient aucune affirmation vérifiable.",
        "text_date": "texte du",
        "only_reported": "Les sources rapportent seulement que quelqu’un l’affirme :",
        "not_stated": "La source citée ne le dit pas.",
        "dead_link": "Le lien cité est mort.",
        "uncited": "Aucun lien n’est cité.",
        "citation_not_stated": "ne le dit pas",
        "citation_dead_link": "lien mort",
        "citation_unreadable": "n’a pas pu être lu",
        "citation_no_link": "aucune adresse web n’est donnée",
        "bad_citations": "Citations défectueuses",
        "run": "exécution",
        "sources": "Sources",
        "leads": "Pistes (non vérifiées)",
        "undated": "sans date",
        "snippet": "extrait de la recherche ; la page n’a pas été lue",
        "ocr": "lu dans une image par OCR, qui peut se tromper",
        "abstract": "d’après le résumé ou la notice, non le texte intégral",
        "preprint": "prépublication",
        "retracted": "RÉTRACTÉ",
        "page": "p. {}",
        "line": "ligne {}",
        "independent": "sources indépendantes",
        "engine": "moteur",
        "confidence": "confiance",
        "low_confidence": "faible : lisez la citation",
        "searches": "recherches",
        "pages": "pages",
        "tokens": "jetons",
        "cached": "du cache",
        "summary": "Résumé",
        "part": "Autres résultats",
        "figures": "Les données",
        "disagreements": "Divergences",
        "open_questions": "Ce qui n’a pas pu être établi",
        "searches_made": "Recherches effectuées",
        "hits": "résultats : {}",
        "no_source": "Sans source externe :",
        "digest": "Aucun modèle de langage n’a été utilisé : ce rapport réunit des citations de ses sources.",
        "computation_failed": "Le calcul n’a pas abouti.",
        "query_sum": "Somme de {}",
        "query_mean": "Moyenne de {}",
        "query_median": "Médiane de {}",
        "query_largest": "Maximum de {}",
        "query_smallest": "Minimum de {}",
        "query_count": "Nombre de lignes",
        "query_distinct": "Nombre de valeurs différentes de {}",
        "query_other": "Résultat",
        "query_by_model": "Un modèle a écrit cette requête.",
        "query_by_rules": "Des règles ont écrit cette requête.",
        "query_ran": "Elle a porté sur {} lignes de {}.",
        "query_matched": "Lignes qui remplissent ses conditions : {}.",
        "query_totals": "Lignes de total écartées : {} ({}).",
        "query_blanks": "Cellules vides écartées de « {} » : {}.",
        "query_unread": "Cellules de « {} » illisibles et écartées : {}, par exemple « {} ».",
        "query_ambiguous": "« {} » peut se lire de deux façons. Ici, « {} » est lu comme {} ; "
        "l’autre lecture donne {}.",
        "query_cut": "Le fichier a été coupé après {} lignes, et le reste n’est pas compté ; "
        "augmentez EXTRACT_MAX_CHARS.",
        "query_part": "Il peut manquer des lignes à ce tableau : sa source n’a pas été lue en entier.",
        "query_more": "Seules les {} premières lignes du résultat sont affichées.",
        "query_currencies": "Ces lignes diffèrent par « {} » ({}), et rien n’a été converti.",
        "computations": "Calculs",
        "by_formula": "Un modèle a écrit cette formule, et le code l’a calculée.",
        "computed": "Un modèle a écrit ce programme, et {} l’a exécuté.",
        "drawn_by_code": "Dessiné par ce programme ; rien ne l’a vérifié.",
        "empty_cells": "Cellules vides : {}. Aucune source lue ne les donne.",
        "short_list": "Lignes trouvées : {} sur {}.",
        "not_drawn": "Non représenté : {}",
        "count": "Nombre",
        "period": "Période",
        "flag_converted": "= {}",
        "flag_no_unit": "sans unité",
        "flag_other_unit": "autre unité",
        "flag_no_period": "sans année",
        "flag_other_period": "pour {}",
        "flag_disputed": "contesté",
        "million": "millions",
        "billion": "milliards",
        "trillion": "billions",
    },
)

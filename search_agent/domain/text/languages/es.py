"""Spanish."""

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

_END = r"(?! del? (?!\d))"

_ORDINARY = """
    sí todo toda cada otro otra algún algunos algunas ningún varios varias muchos muchas poco mayoría aunque
    embargo así entonces después antes durante tras desde hasta entre sin bajo contra según debido gracias
    además aún todavía ya apenas solo casi cerca alrededor más menos hoy ayer mañana ahora aquí allí siempre
    nunca quizás mientras pues luego mismo tal tanto ni nosotros aquel mi nuestro puede debe existe hubo
    había será dentro fuera junto pese mediante incluso asimismo dado dicho ante hacia hace tiene dime
    explica describe enumera muestra compara usa nació nacido murió persona hombre mujer niño alumno
    estudiante científico investigador experto autor gobierno empresa grupo estudio dato resultado fuente
    número total precio costo tasa valor agua energía tiempo año mes día historia ciudad país capital ley
    proyecto sistema versión noticia nuevo viejo gran mayor mejor último ello aquello pronto tarde bien mal
    siendo tener hacer cabe falta hizo tenía tuvo sería pueden deben existen ocurre incluye posee permite
    sigue diverso cierto propio cualquier lejos análisis trabajo teoría ciencia curso escuela red libro
    artículo proceso método modelo programa área altura peso edad vida muerte guerra juego partido equipo
    premio mercado economía banco venta producto servicio problema ejemplo parte tipo forma fin inicio
    presidente ministro policía médico profesor
"""
_IRREGULAR_NUMBERS: dict[NumberRole, dict[str, str]] = {
    "cardinal": {
        "21": "veintiun veintiuno veintiuna", "22": "veintidos", "23": "veintitres",
        "24": "veinticuatro", "25": "veinticinco", "26": "veintiseis", "27": "veintisiete",
        "28": "veintiocho", "29": "veintinueve",
    },
    "scale": {"12": "docena"},
    "hint": {"1/2": "medio media mitad", "2": "ambos ambas doble par", "3": "triple", "10": "decada"},
}  # fmt: skip
_UNITS = {
    "dollar": "dolar(?:es)?", "GBP": "libras? esterlinas?", "RUB": "rublos?", "JPY": "yenes", "CNY": "yuanes",
    "INR": "rupias?", "CHF": "francos", "point": r"p\.p\.|puntos? porcentua\w{1,3}", "%": "por ciento",
    "km": "kilometros?", "m": "metros?", "cm": "centimetros?", "mm": "milimetros?", "nm": "nanometros?",
    "mi": "millas?", "ft": "pies", "in": "pulgadas?", "ha": "hectareas?", "kg": "kilo(?:gramo)?s?",
    "mg": "miligramos?", "g": "gramos?", "t": "toneladas?", "pound": "libras?", "ml": "mililitros?",
    "l": "litros?", "degree": "grados?", "second": "segundos?", "minute": "minutos?", "hour": "horas?",
    "day": "dias?", "week": "semanas?", "month": "mes(?:es)?", "year": "anos?", "W": "vatios?",
    "Wh": "vatios?[ -]hora", "J": "julios", "cal": "calorias?", "hp": "cv|caballos de (?:fuerza|vapor)",
    "bp": "puntos? basicos?", "knot": "nudos", "nmi": "millas? nauticas?", "yd": "yardas?", "oz": "onzas?",
    "gal": "galon(?:es)?", "µm": "micrometros?|micras?", "µg": "microgramos?", "ms": "milisegundos?",
    "decade": "decadas?",
}  # fmt: skip
_TIME_UNITS: dict[TimeUnit, str] = {
    "hour": "horas?", "day": "dias?", "weekend": "fin de semana", "week": "semanas?",
    "month": "mes(?:es)?", "quarter": "trimestre", "year": "anos?",
}  # fmt: skip

LANGUAGE = Language(
    code="es",
    name="Spanish",
    function_words="""
        el la los las un una unos unas lo de del en a al por para con y e o u pero si se que qué quien quién
        quiénes cual cuál cuáles cuando cuándo donde dónde como cómo porque cuánto cuánta cuántos cuántas es
        son fue fueron era eran ser está están hay ha han él ella ellos ellas yo su sus le les este esta
        estos estas ese esa esos esas eso esto no también sobre muy
    """,
    telling_words="""
        hoy ayer más mayor mejor sin hasta ya entonces después tiene tienen hace puede debe pueden ciudad
        precio nuevo nueva hizo tuvo primer primero hacer cuanto cuantos cuantas cuales quienes según
        millones
    """,
    spelling="ñ|ión$|cion(?:es)?$|dad$|[^aeiou]i?ó$|ieron$|mientos?$",
    marks="[¿¡]",
    letters="áéíñóúüºª",
    precedence=2,
    borrows=("en", "pt", "ru", "zh"),
    stemmer="spanish",
    accented_endings={"ciones": "ción", "cion": "ción", "io": "ió"},
    abbreviations="Arts?|[Pp]ágs?|[Nn]úm|aprox|Sra?|Dra?|Profa?|Av|EE",
    runs_on=r"(?<![\w.])arts?\.\n(?![A-ZÀ-Þ])",
    numerals=Numerals(
        out_of="de cada",
        or_and="y|o",
        cardinals="""
            cero un/uno/una dos tres cuatro cinco seis siete ocho nueve diez once doce trece catorce quince
            dieciseis diecisiete dieciocho diecinueve veinte treinta cuarenta cincuenta sesenta setenta
            ochenta noventa cien/ciento doscient- trescient- cuatrocient- quinient- seiscient- setecient-
            ochocient- novecient-
        """,
        ordinals="""
            primer/primer- segund- tercer/tercer-/tercio/tercios cuart- quint- sext- septim- octav- noven-
            decim- undecim- duodecim- decimotercer- decimocuart- decimoquint- decimosext- decimoseptim-
            decimoctav- decimonoven- vigesim- trigesim- cuadragesim- quincuagesim-
        """,
        scales="mil millon/millones millardo/millardos billon/billones",
        endings={"cardinal": "o/a/os/as", "ordinal": "o/a/os/as"},
        irregular=_IRREGULAR_NUMBERS,
        decimal_comma=True,
        foreign_group_mark=",",
        lone_scale=r"\bmil\b",
        joiner="y",
        and_a_half="y medi[oa]",
        half_of="medio(?= (?:mil|bil))",
        ordinal_mark=r"\.?[ºª](?![cf])",
        decade_before="decada de(?:l| los)?|anos",
        century_before="siglos?",
        over="mas de",
        under="casi|menos de",
        about="cerca de|aproximadamente|alrededor de|un[oa]s",
        range="a|y|o|hasta",
        version_before="version|versiones",
    ),
    units=Units(
        names=_UNITS,
        prefixes={"k": "kilo", "M": "mega", "G": "giga", "T": "tera", "P": "peta"},
        cubic_after="cubic[oa]s?",
        difference="calentamiento|aumento|subida",
        link="de (?=dol|eur|rea|lib|rub|ton|[kq]|met|hec|lit|pes|ano)",
        square_after="cuadrad[oa]s?",
        per="por",
        hour="hora",
        celsius="centigrados?",
    ),
    calendar=Calendar(
        months="enero febrero marzo abril mayo junio julio agosto septiembre octubre noviembre diciembre",
        abbreviations={"setiembre": 9},
        weekdays="lunes martes miercoles jueves viernes sabado domingo",
        written=WrittenDates(
            day="{day} de {month[0]} de {year}",
            month="{month[0]} de {year}",
            on_day="el {day} de {month[0]} de {year}",
            in_month="en {month[0]} de {year}",
            in_year="en {year}",
            from_to="del {} al {}",
        ),
        never_month_before_day=True,
        ambiguous="julio",
        introduces_month="en|de|desde|hasta",
        day_mark=r"er|\.?[º°]",
        to="a|al|y",
        before_month="de",
        after_ordinal_day=r"de\s",
        before_year="del?",
        as_of="(?:a fecha|con fecha|a dia) de|(?:publicad|actualizad)[oa] (?:en|el)|hasta(?: el)?",
    ),
    relative=RelativeTime(
        units=_TIME_UNITS,
        plural="(?<!me)s",
        days={
            "anteayer|antier": -2,
            "pasado manana": 2,
            "ayer|anoche": -1,
            "hoy(?! en dia| dia)|esta (?:noche|manana|tarde)": 0,
            "(?<!la )(?<!una )(?<!cada )manana": 1,
        },
        shifts={
            "est[ea] UNIT|(?:(?:el|la) )?UNIT (?:actual|en curso)": 0,
            "(?:(?:d?el|la) )?UNIT antepasad[oa]": -2,
            "(?:(?:d?el|la) )?(?:UNIT pasad[oa]|pasad[oa] UNIT)": -1,
            "(?:(?:d?el|la) )?(?:proxim[oa] UNIT|UNIT (?:que viene|proxim[oa]))": 1,
        },
        ago="hace COUNT UNIT",
        trailing=f"(?:en )?(?:(?:el|la|los|las) )?ultim[oa]s?(?: COUNT)? UNIT{_END}",
        weekdays={"el (?:pasado WEEKDAY|WEEKDAY pasado)": -1, "este WEEKDAY": 0, "el proximo WEEKDAY": 1},
        present=r"ahora|actualmente|actual(?:es)?|hoy (?:en )?dia|en este momento|en la actualidad"
        r"|mas recientes?"
        r"|ultim[oa] (?:version|lanzamiento|modelo|actualizacion)",
        recent="(?<!mas )(?:recientemente|ultimamente|recientes?|ultimas (?:noticias|novedades))",
        that_is="es decir|o sea|esto es",
        opens_range="de|desde|entre",
        now_is="(?:a fecha|con fecha|a dia) de|hoy es|estamos (?:a|en)",
        against=r"vs|frente|compar\w+|respecto|no",
        vague=r"(?:verano|invierno|otono|primavera|temporada|MONTH) pasad[oa]"
        r"|hace (?:unos|unas|pocos|pocas) UNIT|el otro dia",
        preposition="de|en|desde|hasta|para|por|tras|que|y",
        genitive=("del ", "de {}"),
    ),
    names=Names(
        numbered="paso|opcion|consejo|metodo|ejemplo",
        ordinary=_ORDINARY,
        ordinary_ending="mente|[cs]ion(?:es)?|dad(?:es)?|mientos?|ismos?|istas?|iendo|aron|ieron|aban"
        "|[ai]ble|ncias|dores|[ai]d[oa]s",
        ordinary_opening=r"\S+ (?:el|l[oa]s|una?|al?|que)|\S+ó \S*|\S+[aei]r con|\S+s como",
        opens_name="nueva",
        distinguishing="nueva nuevo norte sur",
        titles="sr sra dra",
        particles="de del la",
        adjective_ending="en[oa]s?|an[oa]s?|es[ae]?s?|enses?",
    ),
    questions=Questions(
        asks_date=r"^\W*cuando\b|\bque (ano|fecha|siglo)\b",
        asks_number=r"\bcuant[oa]s?\b",
        asks_person=r"^\W*(quien|quienes)\b",
        asks_place=r"^\W*donde\b",
        opening="que|cual(es)?|quien(es)?|cuando|donde|cuant[oa]s?|como",
        conjunction="y",
        asks_again="cual|quien|cuando|donde|cuant[oa]s?",
        joiners="y",
        form_word=r"resum\w+|expli\w+|descr\w+|paginas?|articulos?|documentos?|textos?|trata",
        yes="si",
        no="no",
        negated="no|nunca|sin",
    ),
    requests=Requests(
        how_to="como",
        chart=r"\b(?:haz|crea|dibuja|muestra) (?:\w+ ){0,3}(?:grafic[oa]|histograma)",
        calculation=r"(?:^\W*|[,.;:?!] |\by )(?:calcul[ea]|resuelve) ",
        table=r"\buna tabla\b",
        report=r"\b(?:escribe|prepara|elabora|prepare|elabore) (?:\w+ ){0,3}informe\b",
        words="palabras",
        bullets="en vinetas",
    ),
    literature=Literature(
        about="(?:articulos?|estudios?|literatura|evidencias?) cientific[oa]s?|meta.?analisis"
        "|ensayos? clinicos?|revision sistematica|dicen los estudios",
        works="articulos|publicaciones|estudios",
        how_many="cuant[oa]s|numero de",
        yearly="por ano",
        counts_something_else=r"inclu[iy]\w+",
        retraction="retract|retirad",
        asking_word=r"articulos?|estudios?|publica\w+|cientific[oa]s?|dicen",
        counting_word="cuant[oa]s|numero|anos?",
    ),
    speech=Speech(
        says="dijo|dijeron|afirm(?:ó|aron)|aseguró",
        that="que",
        according="según",
        rumour="supuestamente",
        record="censo|datos|estudio",
        likeness=r"tan \w+ como(?= una? )|el tamaño de una?|equivalente a|comparable a",
        effect="(?:efectos?|impactos?) del?|habría|excluyendo",
        negation=r"\b(?:no|nunca)\b",
        doubt="verificación falso",
        own_view="(?:yo )?(?:creo|pienso) que|en mi opinión|sabías? que",
    ),
    qualifiers=Qualifiers(
        assumed=r"supon\w+|asum\w+",
        associated=r"correlaci\w+|se asoci(?:a|an|ó|aron) (?:con|a)|observacional",
        compared=r"asoci\w+|relaci\w+|vincul\w+|quien(?:es)?|l[oa]s que|entre|más|menos|tiende\w*|suele\w*",
        claimed=r"presunt\w+|supuest[oa]s?|supuestamente|acus(?:a|an|ó|aron|ad[oa]s?|ación|aciones)"
        "|aleg(?:a|an|ó|aron)|denunci(?:a|an|ó|aron)|(?:sostiene|sostienen|sostuvo|asegura|aseguran"
        r"|aseguró|afirman?|niegan?|negó) que|rumor\w*|sospech\w+|imputad[oa]s?|habrían? \w+[ai]do"
        "|sin confirmar|según la (?:demanda|fiscalía|querella)",
        told=r"según|de acuerdo con|dic(?:e|en)|dij\w+|(?:afirm|asegur|declar|señal|inform|anunci|sosten"
        r"|sostien|sostuv|atribu|demand|culp|acus|denunci|reproch|opin)\w+|nieg\w+|negó|versión"
        r"|a juicio de|cree\w*",
        possible="podrían?|pueden? que|posible(?:s|mente)?|probable(?:s|mente)?|quizás?|tal vez"
        r"|estudian?(?= \w+r\b| la posibilidad)|plantean?|planean?|prevén?|previst[oa]s?|pretenden?"
        r"|esperan?(?= \w+r\b| que)|propon(?:e|en)|propus(?:o|ieron)|propuest[oa]s?|barajan?|sugieren?"
        "|aspiran?",
        conditional="si|a menos que|salvo que|siempre (?:y cuando|que)|a condición de|en caso de",
        hedged=r"pued\w+|pod\w+|\w+[ai]rían?|sería|tendría|haría|plan(?:es)?|(?:posib|probab|plane|plante"
        "|planific|prev[eéi]|estudi|evalú|evalu|consider|inten[ct]|propon|propu|proyect|esper|quier|busc"
        r"|permit|sugi|suger|analiz|contempl)\w*|riesgo|objetivo|meta",
        restricted=r"cuando|quien(?:es)?|s[oó]lo|únicamente|hasta|sin|salvo|depend\w+|condici\w+|requi\w+"
        r"|más de|al \w+r",
    ),
    notices=Notices(
        challenge=NoticeWords(
            says=r"(verifi[cq]|confirm|compr|demuestr)\w+ (de )?que (usted |tu )?"
            r"((eres|es) (un )?(ser )?humano|no (eres|es) un robot)"
            r"|(comprobando|verificando) [ts]u navegador|trafico inusual \w* ?(de|en) [ts]u",
            titled="un momento|acceso denegado",
            explains=r"navegador|segur|segundos|solicit|\bacceso",
        ),
        cookie_wall=NoticeWords(
            says=r"\b(usamos|utilizamos|este sitio( web)? (usa|utiliza)).{0,20}cookies"
            r"|\b(acept[ae]|activ[ae]) las cookies",
            titled="antes de (continuar|ir a).*",
            explains="anuncios|publicidad|socios|configura|preferencias",
        ),
        not_found=NoticeWords(
            says=r"^\W*((error|404|ops)\W+)*pagina no encontrada|pagina que (estas? |usted )?busca"
            r"|(esta pagina|pagina solicitada) (ya )?no (existe|fue|se)",
            titled=r"(error )?(404\W*)?pagina no encontrada(\W*404)?",
            explains="pagina|enlace|direccion|busca|busqueda",
        ),
        parked=NoticeWords(
            says=r"este dominio (esta|puede estar|podria estar) (a la venta|en venta|estacionado)"
            r"|compr\w+ este dominio",
            explains="dominio|oferta",
        ),
        scripts_needed=NoticeWords(
            says=r"\b(activ[ae]|habilit[ae]) (el |o )?javascript|^\W*cargando\W*$", explains="navegador"
        ),
        to_the_visitor="usted|tus?|nuestr[oa]s?|por favor|lo sentimos",
        scanner_stamp=r"^(digitalizado|escaneado) (con|por)\b",
    ),
    pages=Pages(
        references="referencias(?: bibliograficas)?|bibliografia|fuentes",
        loose_references="fuentes",
        contents="sumario|indice|(?:tabla de )?contenidos?",
        orders_a_model=r"\b(?:ignore|ignora|olvida) (?:\w+ ){0,2}instrucciones (?:anteriores|previas)",
        may_order=("instru",),
        marker="fuente",
        pointer="fuente",
        opens_notes=r"fuentes?\s?:",
        date_label="(?:publicado|actualizado)(?: el)?|fecha",
    ),
    tables=Tables(
        total="totale?s?|total general|suma|promedio",
        adding="cuant[oa]s?|numero de|suma",
        comparing="promedio|mayor|menor|maxim[oa]|minim[oa]|mas (?:alt|baj|car|barat|vendid)[oa]s?",
        falls="cayó(?: un)?",
        conjunction="y",
        per="por",
        scales={"miles": 1000},
        stated_in="en",
        excepting="excepto|salvo",
        standing="salvo (?:que se indique|indicacion)",
        per_share="por accion",
        of="de",
        footnote="notas?|fuentes?",
        total_row="(?:sub)?total(?:es)?",
        caption="tabla|cuadro",
    ),
    users_values=UsersValues(
        yours=r"tus?(?: \w+ de)?",
        supposing="si(?!,)",
        denied=r"(?:no|nunca)(?: (?!hasta|antes|despues|solo)\w+){0,4}|en (?:vez|lugar) de",
        earlier="antes de|para",
        subject=r"(?:una? \w+ de )?",
        at_most="menos de|por debajo de",
        later="despues de",
        at_least="mas de|por encima de|supera",
        suffices_for="(?:suficientes?|basta) para",
        helper="es|son|esta|estan|seria|no|muy",
        is_less="dentro|por debajo|inferior(?:es)?|menos que",
        is_more="por encima|superior(?:es)?|superan?|exceden?|demasiado|mas que",
        suffices="(?:in)?suficientes?|bastan?|alcanzan?",
        negation="no",
        modal="puedes?|pueden",
        because="porque|ya que|pues|asi que",
        being="es(?: de)?|son|era|fue(?: de)?|tiene",
        next_clause="pero|sino|y|mientras",
    ),
    phrases={
        "yes": "Sí",
        "no": "No",
        "contradicted": "Las fuentes contradicen lo que supone la pregunta:",
        "disputed": "Las fuentes discrepan:",
        "namesakes": "El nombre corresponde a varias cosas:",
        "unsupported": "Ninguna cita respalda:",
        "left_out": "Se omitió una afirmación porque sus fuentes no la respaldan.",
        "statements": "Afirmaciones",
        "all_values_only": "Las cifras, fechas y nombres se cotejaron con las citas, pero el sentido no. "
        "Lea las citas.",
        "table_values_only": "En esta tabla los valores se cotejaron con las citas, pero su sentido no.",
        "backing_quoted": "palabras de la fuente",
        "backing_entailed": "valores y sentido comprobados",
        "backing_computed": "calculado con las cifras citadas",
        "backing_values_only": "sentido sin comprobar",
        "backing_judgement": "valoración, no un hecho con fuente",
        "superseded": "Fuentes más antiguas dicen otra cosa:",
        "not_established": "No se pudo establecer:",
        "part_of_the_question": "una parte de la pregunta.",
        "nothing_found": "La búsqueda no encontró nada.",
        "insufficient_evidence": "Las páginas leídas no responden a esto.",
        "pages_unreadable": "No se pudo leer ninguna de las páginas.",
        "unsupported_language": "Sin un modelo de lenguaje, solo se puede verificar inglés. Para obtener "
        "una respuesta, defina LLM_BASE_URL y LLM_MODEL, u OLLAMA_MODEL_NAME.",
        "unsupported_question": "Sin un modelo de lenguaje no se puede responder a este tipo de pregunta, "
        "aunque las páginas contengan los datos. Defina LLM_BASE_URL y LLM_MODEL, u OLLAMA_MODEL_NAME.",
        "budget_spent": "El presupuesto se agotó antes de llegar a una respuesta.",
        "search_unavailable": "La búsqueda no funcionó, así que no se sabe si hay respuesta.",
        "model_unavailable": "No se pudo usar el modelo, así que esto no se verificó.",
        "invalid_input": "La entrada no es válida.",
        "verdict_supported": "Confirmado",
        "verdict_contradicted": "Desmentido",
        "verdict_disputed": "En disputa",
        "verdict_insufficient_evidence": "No establecido",
        "passed_over": "Sin verificar",
        "what_was_said": "Lo dicho —",
        "no_claims": "El texto no hace ninguna afirmación verificable.",
        "text_date": "texto del",
        "only_reported": "Las fuentes solo informan de que alguien lo afirma:",
        "not_stated": "La fuente citada no lo dice.",
        "dead_link": "El enlace citado está roto.",
        "uncited": "No cita ningún enlace.",
        "citation_not_stated": "no lo dice",
        "citation_dead_link": "enlace roto",
        "citation_unreadable": "no se pudo leer",
        "citation_no_link": "sin dirección web",
        "bad_citations": "Citas con fallos",
        "run": "ejecución",
        "sources": "Fuentes",
        "leads": "Pistas (sin verificar)",
        "undated": "sin fecha",
        "snippet": "fragmento de la búsqueda; la página no se leyó",
        "ocr": "leído de una imagen por OCR, que puede errar",
        "abstract": "del resumen o del registro, no del texto completo",
        "preprint": "preprint",
        "retracted": "RETRACTADO",
        "page": "p. {}",
        "line": "línea {}",
        "independent": "fuentes independientes",
        "engine": "motor",
        "confidence": "confianza",
        "low_confidence": "baja: lea la cita",
        "searches": "búsquedas",
        "pages": "páginas",
        "tokens": "tokens",
        "cached": "de la caché",
        "summary": "Resumen",
        "part": "Otros hallazgos",
        "figures": "Los datos",
        "disagreements": "Discrepancias",
        "open_questions": "Lo que no se pudo establecer",
        "searches_made": "Búsquedas realizadas",
        "hits": "resultados: {}",
        "no_source": "Sin fuente externa:",
        "digest": "No se usó un modelo de lenguaje: este informe reúne citas de sus fuentes.",
        "computation_failed": "El cálculo no se completó.",
        "query_sum": "Suma de {}",
        "query_mean": "Media de {}",
        "query_median": "Mediana de {}",
        "query_largest": "Máximo de {}",
        "query_smallest": "Mínimo de {}",
        "query_count": "Número de filas",
        "query_distinct": "Número de valores distintos de {}",
        "query_other": "Resultado",
        "query_by_model": "Un modelo escribió esta consulta.",
        "query_by_rules": "Unas reglas escribieron esta consulta.",
        "query_ran": "Se ejecutó sobre {} filas de {}.",
        "query_matched": "Filas que cumplen sus condiciones: {}.",
        "query_totals": "Filas omitidas por ser totales: {} ({}).",
        "query_blanks": "Celdas vacías omitidas de «{}»: {}.",
        "query_unread": "Celdas de «{}» que no se pudieron leer y se omiten: {}, como «{}».",
        "query_ambiguous": "«{}» admite dos lecturas. Aquí «{}» se toma como {}; la otra da {}.",
        "query_cut": "El archivo se cortó tras {} filas y el resto no se cuenta; aumente EXTRACT_MAX_CHARS.",
        "query_part": "A esta tabla pueden faltarle filas: no se leyeron todas las de su fuente.",
        "query_more": "Solo se muestran las primeras {} filas del resultado.",
        "query_currencies": "Estas filas difieren en «{}» ({}) y no se convirtió nada.",
        "computations": "Cálculos",
        "by_formula": "Un modelo escribió esta fórmula, y el código la calculó.",
        "computed": "Un modelo escribió este programa, y {} lo ejecutó.",
        "drawn_by_code": "Dibujado por este programa; no se ha verificado.",
        "empty_cells": "Celdas vacías: {}. Ninguna fuente leída las indica.",
        "short_list": "Filas encontradas: {} de {}.",
        "not_drawn": "No se muestra: {}",
        "count": "Recuento",
        "period": "Período",
        "flag_converted": "= {}",
        "flag_no_unit": "sin unidad",
        "flag_other_unit": "otra unidad",
        "flag_no_period": "sin año",
        "flag_other_period": "de {}",
        "flag_disputed": "en disputa",
        "million": "millones",
        "billion": "miles de millones",
        "trillion": "billones",
    },
)

"""Portuguese."""

from search_agent.domain.text.languages.record import (
    Calendar,
    Language,
    Literature,
    Names,
    Notices,
    NoticeWords,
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

_END = r"(?! d(?:e|os?|as?) (?!\d))"

_ORDINARY = """
    sim tal tais todo toda tudo cada outro outra algum alguns algumas nenhum vários várias muitos muitas
    pouco maioria porém contudo entretanto todavia embora apesar portanto assim então depois antes durante
    após desde até entre sem sob contra conforme segundo devido graças além ainda já apenas só somente quase
    cerca mais menos hoje ontem amanhã agora aqui ali lá sempre nunca talvez enquanto caso pois logo mesmo
    tanto nem nós neste nesta nesse nessa deste desta aquele aquela meu nosso pode deve existe houve havia
    trata será fica diga explique descreva liste mostre compare cite use faça nasceu nascido morreu pessoa
    homem mulher criança aluno estudante cientista pesquisador especialista autor governo empresa grupo
    estudo pesquisa dado resultado fonte número total preço custo taxa valor água energia tempo ano mês dia
    história cidade país capital lei projeto sistema versão notícia novo velho grande maior melhor último
    nele nela neles nelas deles delas disso nisso desse dessa sobretudo inclusive aliás enfim ora perto
    longe dentro fora diante perante através mediante junto cedo tarde bem mal sendo tendo cabe falta resta
    fez tinha teve tornou seria podem devem existem ocorre inclui possui permite diverso certo próprio
    qualquer análise trabalho teoria ciência curso escola rede livro artigo processo método modelo programa
    área altura peso idade vida morte guerra jogo time equipe prêmio mercado economia banco venda produto
    serviço problema exemplo parte tipo forma fim início presidente ministro polícia médico professor
"""
_ACCENTED_ENDINGS = {
    "acoes": "ação", "acao": "ação", "oes": "ão", "ao": "ão", "encias": "ência", "encia": "ência",
    "ancias": "ância", "ancia": "ância", "aveis": "ável", "avel": "ável", "iveis": "ível",
    "ivel": "ível", "ais": "al", "ens": "em",
}  # fmt: skip
_UNITS = {
    "BRL": "reais", "dollar": "dolar(?:es)?", "GBP": "libras? esterlinas?", "RUB": "rublos?", "JPY": "ienes?",
    "INR": "rupias?", "CHF": "francos", "point": r"p\.p\.|pontos? percentua\w{1,3}", "%": "por cento",
    "km": "(?:k|qu)ilometros?", "m": "metros?", "cm": "centimetros?", "mm": "milimetros?",
    "nm": "nanometros?", "mi": "milhas?", "ft": "pes", "in": "polegadas?", "kg": "(?:k|qu)ilo(?:grama)?s?",
    "mg": "miligramas?", "g": "gramas?", "t": "toneladas?", "pound": "libras?", "ml": "mililitros?",
    "l": "litros?", "degree": "graus?", "second": "segundos?", "minute": "minutos?", "hour": "horas?",
    "day": "dias?", "week": "semanas?", "month": "mes(?:es)?", "year": "anos?", "W": "watts?",
    "Wh": "watts?-hora", "J": "joules?", "B": "bytes?", "cal": "calorias?", "hp": "cv",
    "bp": "pontos?[ -]base", "nmi": "milhas? nauticas?", "yd": "jardas?", "oz": "oncas?",
    "gal": "gal(?:ao|oes)", "µm": "micrometros?", "µg": "microgramas?", "ms": "milissegundos?",
    "decade": "decadas?",
}  # fmt: skip
_TIME_UNITS: dict[TimeUnit, str] = {
    "hour": "horas?", "day": "dias?", "weekend": "fim de semana", "week": "semanas?",
    "month": "mes(?:es)?", "quarter": "trimestre", "year": "anos?",
}  # fmt: skip

LANGUAGE = Language(
    code="pt",
    name="Portuguese",
    function_words="""
        o a os as um uma uns umas de do da dos das em no na nos nas ao aos à às por pelo pela pelos pelas
        para com e ou mas se que quê quem qual quais quando onde como porque quanto quanta quantos quantas é
        são foi foram era eram ser está estão há tem têm ele ela eles elas eu você seu sua seus suas dele
        dela lhe este esta estes estas esse essa esses essas isso isto não também sobre num numa muito
    """,
    telling_words="""
        ano anos hoje ontem atual mais maior melhor sem até já então depois nasceu morreu fica faz pode deve
        podem cidade preço novo nova dois duas voce nao sao brasil primeiro fazer quero
        milhões milhares
    """,
    spelling="[ãõ]|ç[ao]|[êô]|[nl]h[aeo]|dades?$|[^aeiou](?:ou|iu|eu)$|cao$|coes$|[aá]vel$|[áéó]ri[ao]s?$",
    letters="áàâãçéêíóôõúüºª",
    precedence=3,
    borrows=("en", "es", "ru", "zh"),
    stemmer="portuguese",
    accented_endings=_ACCENTED_ENDINGS,
    abbreviations="[Ss]éc|Arts?|[Pp]ágs?|[Nn]úm|aprox|Sra?|Dra?|Profa?|Av",
    runs_on=r"(?<![\w.])arts?\.\n(?![A-ZÀ-Þ])",
    numerals=Numerals(
        out_of="em cada",
        or_and="e|ou",
        cardinals="""
            zero um/uma dois/duas tres quatro cinco seis sete oito nove dez onze doze treze catorze/quatorze
            quinze dezesseis/dezasseis dezessete/dezassete dezoito dezenove/dezanove vinte trinta quarenta
            cinquenta sessenta setenta oitenta noventa cem/cento duzent- trezent- quatrocent- quinhent-
            seiscent- setecent- oitocent- novecent-
        """,
        ordinals="""
            primeir- segund- terceir-/terco/tercos quart- quint- sext- setim- oitav- non- decim- undecim-
            duodecim- _ _ _ _ _ _ _ vigesim- trigesim- quadragesim- quinquagesim-
        """,
        scales="mil milhao/milhoes/mi bilhao/bilhoes/bi trilhao/trilhoes/tri/biliao/bilioes",
        endings={"cardinal": "o/a/os/as", "ordinal": "o/a/os/as"},
        irregular={
            "scale": {"12": "duzia"},
            "hint": {"1/2": "meio meia metade", "2": "ambos ambas dobro par", "3": "triplo", "10": "decada"},
        },
        decimal_comma=True,
        lone_scale=r"\bmil\b",
        joiner="e",
        and_a_half="e mei[oa]",
        half_of="meio(?= (?:mil|bil))",
        ordinal_mark=r"\.?[ºª](?![cf])",
        decade_before="decada de|anos",
        century_before=r"seculos?|sec\.",
        over="mais de|acima de",
        under="quase|menos de",
        about="cerca de|aproximadamente|em torno de",
        range="a|e|ou|ate",
        version_before="versao|versoes",
    ),
    units=Units(
        names=_UNITS,
        prefixes={"k": "(?:k|qu)ilo", "M": "mega", "G": "giga", "T": "tera", "P": "peta"},
        cubic_after="cubic[oa]s?",
        difference="aquecimento|aumento",
        link="de (?=dol|eur|rea|lib|rub|ton|[kq]|met|hec|lit|pes|ano)",
        square_after="quadrad[oa]s?",
        per="por",
        hour="hora",
        celsius="centigrados?",
    ),
    calendar=Calendar(
        months="janeiro fevereiro março abril maio junho julho agosto setembro outubro novembro dezembro",
        weekdays="segunda-feira terca-feira quarta-feira quinta-feira sexta-feira sabado domingo",
        written=WrittenDates(
            day="{day} de {month[0]} de {year}",
            month="{month[0]} de {year}",
            on_day="em {day} de {month[0]} de {year}",
            in_month="em {month[0]} de {year}",
            in_year="em {year}",
            from_to="de {} a {}",
        ),
        never_month_before_day=True,
        ambiguous="marco",
        introduces_month="em|de|desde|ate",
        day_mark=r"\.?[º°]",
        to="a|e",
        before_month="de",
        after_ordinal_day=r"de\s",
        before_year="de",
        as_of="(?:com dados|na data|a data) de|(?:publicad|atualizad|actualizad)[oa] em|ate",
    ),
    relative=RelativeTime(
        units=_TIME_UNITS,
        plural="(?<!me)s",
        days={
            "anteontem": -2,
            "depois de amanha": 2,
            "ontem": -1,
            "hoje(?! em dia)|n?esta (?:noite|manha|tarde)": 0,
            "amanha": 1,
        },
        shifts={
            "[nd]?est[ea] UNIT|(?:n[oa] )?UNIT (?:atual|corrente)": 0,
            "(?:[nd]?[oa] )?UNIT retrasad[oa]": -2,
            "(?:[nd]?[oa] )?UNIT passad[oa]": -1,
            "(?:[nd]?[oa] )?(?:proxim[oa] UNIT|UNIT que vem)": 1,
        },
        ago="(?:ha|faz) COUNT UNIT(?: atras)?|COUNT UNIT atras",
        trailing=f"(?:[nd]?[oa]s? )?ultim[oa]s?(?: COUNT)? UNIT{_END}",
        weekdays={
            "n[oa] (?:ultim[oa] WEEKDAY|WEEKDAY passad[oa])": -1,
            "nest[ea] WEEKDAY": 0,
            "n[oa] proxim[oa] WEEKDAY": 1,
        },
        present=r"agora|atualmente|actualmente|atual|atuais|hoje em dia|(?:no|neste) momento(?! d| em)"
        r"|mais recentes?"
        r"|ultim[oa] (?:versao|lancamento|modelo|atualizacao)",
        recent="(?<!mais )(?:recentemente|ultimamente|recentes?|ultimas (?:noticias|novidades))",
        that_is="ou seja|isto e|quer dizer",
        opens_range="de|desde|entre",
        now_is="(?:com dados|na data|a data) de|hoje e|estamos em",
        against=r"vs|contra|compar\w+|em relacao|nao",
        vague=r"(?:verao|inverno|outono|primavera|temporada|MONTH) passad[oa]"
        r"|ha (?:alguns|algumas|poucos|poucas) UNIT|outro dia",
        preposition="de|em|desde|ate|para|por|apos|que|e",
        genitive=("d(?:[oa]s?|est[ea]) ", "de {}"),
    ),
    names=Names(
        numbered="passo|etapa|opcao|dica|metodo|exemplo",
        ordinary=_ORDINARY,
        ordinary_ending="mente|cao|coes|dades?|mentos?|ismos?|istas?|(?:[^lmn]a|[ei])ndo|[aei]ram|avam"
        "|ou|[ai]vel|ncias|dores|[ai]d[oa]s|-se",
        ordinary_opening=r"\S+ (?:[oa]s?|uma?|aos?|que)|\S+[aei]r com|\S+s como",
        opens_name="nova",
        distinguishing="nova novo norte sul",
        titles="sr sra dra",
        particles="de da do dos das",
        adjective_ending="eir[oa]s?|an[oa]s?|es[ae]?s?|enses?",
    ),
    questions=Questions(
        asks_date=r"^\W*quando\b|\b(que|qual) (ano|data|seculo)\b",
        asks_number=r"\bquant[oa]s?\b",
        asks_person=r"^\W*quem\b",
        asks_place=r"^\W*onde\b",
        opening="o que|que|qual|quais|quem|quando|onde|quant[oa]s?|como",
        conjunction="e",
        asks_again="qual|quem|quando|onde|quant[oa]s?",
        joiners="e",
        form_word=r"resum\w+|expli\w+|descr\w+|paginas?|artigos?|documentos?|textos?|trata|fala",
        yes="sim",
        no="nao",
        negated="nao|sem|nunca",
    ),
    requests=Requests(
        how_to="como",
        chart=r"\b(?:faca|crie|desenhe|mostre) (?:\w+ ){0,3}(?:grafic[oa]|histograma)",
        calculation=r"(?:^\W*|[,.;:?!] |\be )(?:calcul[ea]|resolva) ",
        table=r"\b(?:numa|uma tabela)\b",
        report=r"\b(?:escreva|prepare|elabore|prepara|elabora) (?:\w+ ){0,3}(?:relatorio|informe)\b",
        words="palavras",
        bullets="em topicos",
    ),
    literature=Literature(
        about="(?:artigos?|estudos?|literatura|evidencias?) cientific[oa]s?|meta.?analises?"
        "|ensaios? clinicos?"
        "|revisao sistematica|dizem os estudos",
        works="artigos|publicacoes|estudos",
        how_many="quant[oa]s|numero de",
        yearly="por ano",
        counts_something_else=r"inclui\w+",
        retraction="retrata|retirad",
        asking_word=r"artigos?|estudos?|publica\w+|cientific[oa]s?|dizem",
        counting_word="quant[oa]s|numero|anos?",
    ),
    speech=Speech(
        says="disse(?:ram)?|afirm(?:ou|aram)|alegou",
        that="que",
        according="de acordo com",
        according_first=r"Segundo(?! \w+,)",
        rumour="supostamente",
        record="censo|dados|estudo",
        likeness=r"tão \w+ (?:como|quanto)(?= uma? )|o tamanho de uma?|equivalente a|comparável a",
        effect="(?:efeitos?|impactos?) d[eoa]s?|teria|excluindo",
        negation=r"\b(?:não|nunca)\b",
        doubt="checagem falso",
        own_view="(?:eu )?(?:acho|acredito) que|na minha opinião|(?:você )?sabia que",
    ),
    qualifiers=Qualifiers(
        assumed=r"(?:pres)?sup[oõ]\w+|assum\w+",
        associated=r"correla[cç]\w+|(?:foi|foram|está|estão) associad[oa]s? (?:a|com)|observacional",
        compared=r"associ\w+|rela[cç]\w+|ligad\w+|quem|[oa]s que|entre|mais|menos|tend\w+",
        claimed=r"supost[oa]s?|supostamente|alegad\w+|aleg(?:a|am|ou|aram)|acus(?:a|am|ou|aram|ad[oa]s?"
        r"|ação|ações)|denunci(?:a|am|ou|aram)|(?:sustentam?|afirmam?|negam?|negou) que|boatos?|rumor\w*"
        r"|suspeit\w+|teriam? \w+[ai]do|segundo a (?:denúncia|acusação|ação)",
        told=r"segundo|de acordo com|conforme|diz(?:em)?|disse\w*|(?:afirm|declar|inform|anunci|sustent"
        r"|atribu|acus|denunci|aleg|apont|relat|acredit)\w+|neg(?:a|am|ou)|versão|para [oa]s?",
        possible="pode(?:m|rá|rão|ria|riam)?|possíve(?:l|is)|possivelmente|prováve(?:l|is)|provavelmente"
        r"|talvez|(?:estudam?|avaliam?|esperam?)(?= \w+r\b| que)|planej(?:a|am)|planeiam?|prevê"
        "|previst[oa]s?|pretendem?|propõem?|propôs|propost[oa]s?|cogitam?|sugerem?",
        conditional="(?:^|(?<=, ))se|se (?:[oa]s?|não|houver|for)|caso(?= [oa]s? | não| haja)|a menos que"
        "|desde que|contanto que|a não ser que",
        hedged=r"pod\w+|\w+riam?|dev\w+|planos?|(?:poss[ií]|prov[aá]v|planej|prev|estud|avali|consider"
        r"|inten|propo|projet|esper|quer|busc|permit|suger|analis)\w*|risco|objetivo|meta|chance",
        restricted=r"se|caso|quando|quem|só|somente|apenas|até|sem|salvo|depend\w+|condi[cç]\w+|exig\w+"
        "|acima de|mais de",
    ),
    notices=Notices(
        challenge=NoticeWords(
            says=r"(confirm|verifi[cq]|prov)\w+ (que|se) (voce )?(e (um )?humano|nao e um robo)"
            r"|verificando (o )?seu navegador|trafego incomum (na|da) sua",
            titled="um momento|acesso negado",
            explains=r"navegador|segur|segundos|solicit|\bacesso",
        ),
        cookie_wall=NoticeWords(
            says=r"\b(usamos|utilizamos|este (site|sitio) (usa|utiliza)).{0,20}cookies"
            r"|\b(aceite|ative|active) os cookies",
            titled="antes de (continuar|acessar).*",
            explains="anuncios|publicidad|parceiros|configura|preferencias",
        ),
        not_found=NoticeWords(
            says=r"^\W*((erro|error|404|ops)\W+)*pagina nao encontrada"
            r"|pagina que (voce )?(esta )?(procur|busc)|(esta pagina|pagina solicitada) nao (existe|foi|se)",
            titled=r"(error? )?(404\W*)?pagina nao encontrada(\W*404)?|erro 404",
            explains="pagina|endereco|busca",
        ),
        parked=NoticeWords(
            says=r"este dominio (esta|pode estar) (a venda|estacionado)|compr\w+ este dominio",
            explains="dominio|oferta",
        ),
        scripts_needed=NoticeWords(
            says=r"\b(ative|active|habilite) (o )?javascript|^\W*carregando\W*$", explains="navegador"
        ),
        to_the_visitor="voce|noss[oa]s?|desculpe|por favor",
        scanner_stamp=r"^(digitalizado|escaneado) (com|por)\b",
    ),
    pages=Pages(
        references="referencias(?: bibliograficas)?|bibliografia|fontes",
        loose_references="fontes",
        contents="sumario|indice",
        orders_a_model=r"\b(?:ignore|ignora|esqueca) (?:\w+ ){0,2}instrucoes (?:anteriores|previas)",
        may_order=("instru",),
        marker="fonte",
        pointer="fonte",
        opens_notes=r"fontes?\s?:",
        date_label="(?:publicado|atualizado|actualizado)(?: em)?|data",
    ),
    tables=Tables(
        total="totais|total geral|soma|média",
        adding="quant[oa]s?|numero de|soma",
        comparing="(?:a|em) media|medio|maior(?:es)?|menor(?:es)?|maxim[oa]|minim[oa]"
        "|mais (?:alt|baix|car|barat|vendid)[oa]s?",
        falls="caiu|recuou",
        conjunction="e",
        per="por",
        scales={"milhares": 1000},
        stated_in="em",
        excepting="exceto|salvo",
        standing="exceto quando indicado",
        per_share="por acao",
        of="de",
        footnote="notas?|fontes?",
        total_row="(?:sub)?total",
        caption="tabela|quadro",
    ),
    users_values=UsersValues(
        yours=r"(?:teu|tua)s?(?: \w+ de)?",
        supposing="^se|^caso",
        denied=r"(?:nao|nunca)(?: (?!ate|antes|depois|so|apenas)\w+){0,4}|em vez de",
        earlier="antes de",
        subject=r"(?:uma? \w+ de )?",
        at_most="menos de|abaixo de",
        later="depois de",
        at_least="mais de|acima de|excede",
        suffices_for="(?:suficientes?|basta) para",
        helper="e|sao|esta|estao|fica|seria|nao|bem",
        is_less="dentro|abaixo|inferior(?:es)?|menos que",
        is_more="acima|superior(?:es)?|excedem?|ultrapassam?|demais|mais que",
        suffices="(?:in)?suficientes?|bastam?",
        negation="nao",
        modal="podem?",
        because="porque|pois|ja que|portanto",
        being="e de|sao|era|foi(?: de)?|tem",
        next_clause="mas|enquanto",
    ),
    phrases={
        "yes": "Sim",
        "no": "Não",
        "contradicted": "As fontes contradizem o que a pergunta pressupõe:",
        "disputed": "As fontes divergem:",
        "namesakes": "O nome corresponde a várias coisas:",
        "unsupported": "Nenhuma citação sustenta:",
        "left_out": "Uma afirmação foi omitida porque as suas fontes não a sustentam.",
        "statements": "Afirmações",
        "all_values_only": "Os números, datas e nomes foram conferidos com as citações, mas o sentido não. "
        "Leia as citações.",
        "table_values_only": "Nesta tabela os valores foram conferidos com as citações, "
        "mas o seu sentido não.",
        "backing_quoted": "palavras da fonte",
        "backing_entailed": "valores e sentido verificados",
        "backing_computed": "calculado com os números citados",
        "backing_values_only": "sentido não verificado",
        "backing_judgement": "avaliação, não um fato com fonte",
        "superseded": "Fontes mais antigas dizem outra coisa:",
        "not_established": "Não foi possível estabelecer:",
        "part_of_the_question": "uma parte da pergunta.",
        "nothing_found": "A busca não encontrou nada.",
        "insufficient_evidence": "As páginas lidas não respondem a isso.",
        "pages_unreadable": "Não foi possível ler nenhuma das páginas.",
        "unsupported_language": "Sem um modelo de linguagem, só é possível verificar inglês. Para obter "
        "uma resposta, defina LLM_BASE_URL e LLM_MODEL, ou OLLAMA_MODEL_NAME.",
        "unsupported_question": "Sem um modelo de linguagem, não é possível responder a este tipo de "
        "pergunta, mesmo que as páginas tenham os fatos. Defina LLM_BASE_URL e LLM_MODEL, "
        "ou OLLAMA_MODEL_NAME.",
        "budget_spent": "O orçamento acabou antes de se chegar a uma resposta.",
        "search_unavailable": "A busca não funcionou, portanto não se sabe se há resposta.",
        "model_unavailable": "Não foi possível usar o modelo, portanto isso não foi verificado.",
        "invalid_input": "A entrada não é válida.",
        "verdict_supported": "Confirmado",
        "verdict_contradicted": "Desmentido",
        "verdict_disputed": "Controverso",
        "verdict_insufficient_evidence": "Não estabelecido",
        "passed_over": "Não verificado",
        "what_was_said": "O que foi dito —",
        "no_claims": "O texto não faz nenhuma afirmação verificável.",
        "text_date": "texto de",
        "only_reported": "As fontes apenas relatam que alguém o afirma:",
        "not_stated": "A fonte citada não diz isso.",
        "dead_link": "O link citado está morto.",
        "uncited": "Não cita nenhum link.",
        "citation_not_stated": "não diz isso",
        "citation_dead_link": "link morto",
        "citation_unreadable": "não foi lido",
        "citation_no_link": "sem endereço na web",
        "bad_citations": "Citações com falha",
        "run": "execução",
        "sources": "Fontes",
        "leads": "Pistas (não verificadas)",
        "undated": "sem data",
        "snippet": "trecho da busca; a página não foi lida",
        "ocr": "lido de uma imagem por OCR, que pode errar",
        "abstract": "do resumo ou do registro, não do texto completo",
        "preprint": "preprint",
        "retracted": "RETRATADO",
        "page": "p. {}",
        "line": "linha {}",
        "independent": "fontes independentes",
        "engine": "motor",
        "confidence": "confiança",
        "low_confidence": "baixa: leia a citação",
        "searches": "buscas",
        "pages": "páginas",
        "tokens": "tokens",
        "cached": "do cache",
        "summary": "Resumo",
        "part": "Outros achados",
        "figures": "Os dados",
        "disagreements": "Divergências",
        "open_questions": "O que não foi possível estabelecer",
        "searches_made": "Buscas feitas",
        "hits": "resultados: {}",
        "no_source": "Sem fonte externa:",
        "digest": "Nenhum modelo de linguagem foi usado: este relatório reúne citações das fontes.",
        "computation_failed": "O cálculo não foi concluído.",
        "query_sum": "Soma de {}",
        "query_mean": "Média de {}",
        "query_median": "Mediana de {}",
        "query_largest": "Máximo de {}",
        "query_smallest": "Mínimo de {}",
        "query_count": "Número de linhas",
        "query_distinct": "Número de valores distintos de {}",
        "query_other": "Resultado",
        "query_by_model": "Um modelo escreveu esta consulta.",
        "query_by_rules": "Regras escreveram esta consulta.",
        "query_ran": "Ela percorreu {} linhas de {}.",
        "query_matched": "Linhas que atendem às condições: {}.",
        "query_totals": "Linhas omitidas por serem totais: {} ({}).",
        "query_blanks": "Células vazias omitidas de “{}”: {}.",
        "query_unread": "Células de “{}” que não puderam ser lidas e ficam de fora: {}, como “{}”.",
        "query_ambiguous": "“{}” admite duas leituras. Aqui “{}” é lido como {}; a outra dá {}.",
        "query_cut": "O arquivo foi cortado após {} linhas, e o resto não é contado; aumente "
        "EXTRACT_MAX_CHARS.",
        "query_part": "Podem faltar linhas nesta tabela: nem todas as da fonte foram lidas.",
        "query_more": "Só as primeiras {} linhas do resultado são mostradas.",
        "query_currencies": "Estas linhas diferem em “{}” ({}), e nada foi convertido.",
        "computations": "Cálculos",
        "by_formula": "Um modelo escreveu esta fórmula, e o código a calculou.",
        "computed": "Um modelo escreveu este programa, e {} o executou.",
        "drawn_by_code": "Desenhado por este programa; não foi verificado.",
        "empty_cells": "Células vazias: {}. Nenhuma fonte lida as informa.",
        "short_list": "Linhas encontradas: {} de {}.",
        "not_drawn": "Não exibido: {}",
        "count": "Contagem",
        "period": "Período",
        "flag_converted": "= {}",
        "flag_no_unit": "sem unidade",
        "flag_other_unit": "outra unidade",
        "flag_no_period": "sem ano",
        "flag_other_period": "de {}",
        "flag_disputed": "controverso",
        "million": "milhões",
        "billion": "bilhões",
        "trillion": "trilhões",
    },
)

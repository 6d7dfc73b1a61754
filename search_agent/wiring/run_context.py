"""Builds what belongs to one run from what the container holds."""

from search_agent.adapters.queries.sqlite import SqliteEngine
from search_agent.adapters.reasoning.embedded.engine import embedded_engine
from search_agent.adapters.reasoning.embedded.models import Models
from search_agent.adapters.reasoning.embedded.tables.writer import RuleQueryWriter
from search_agent.adapters.reasoning.llm.asker import Asker
from search_agent.adapters.reasoning.llm.engine import llm_engine
from search_agent.adapters.reasoning.llm.query_writer import LlmQueryWriter
from search_agent.adapters.reasoning.meaning.checker import EntailmentChecker
from search_agent.adapters.reasoning.namesakes.comparison import Contradiction
from search_agent.adapters.system.extras import has_extra
from search_agent.application.claims.claim_loop import ClaimLoop
from search_agent.application.claims.investigation.investigations import Investigations
from search_agent.application.claims.meaning import MeaningChecks
from search_agent.application.claims.table_answers import TableAnswers
from search_agent.application.retrieval.backends import Backend
from search_agent.application.retrieval.dense_scores import DenseScores
from search_agent.application.retrieval.gatherer import Gatherer
from search_agent.application.retrieval.page_fetcher import PageFetcher
from search_agent.application.retrieval.page_reader import PageReader
from search_agent.application.retrieval.papers import PaperLookup
from search_agent.application.retrieval.passage_chooser import PassageChooser
from search_agent.application.retrieval.scopes import Scopes
from search_agent.application.retrieval.searcher import Searcher
from search_agent.application.runtime.model_calls import ModelCalls
from search_agent.application.runtime.run import Earlier, Run, start_run
from search_agent.application.runtime.table_queries import TableQueries
from search_agent.application.use_cases.context import RunContext
from search_agent.application.use_cases.request import Request
from search_agent.config.settings import ModelSettings
from search_agent.domain.runs.effort import REACH
from search_agent.domain.runs.events import EventSink
from search_agent.ports.reasoning import Engine, QueryWriter
from search_agent.wiring.container import Container


def build_context(
    container: Container,
    request: Request,
    scopes: Scopes,
    listener: EventSink | None,
    earlier: Earlier | None = None,
) -> RunContext:
    """The whole object graph of a run."""
    settings, tuning, authority = container.settings(), container.tuning(), container.authority()
    secrets = container.layers().secrets
    is_saved = earlier or (settings.runs_max_mb and not request.no_save)
    run = start_run(
        container.clock()(),
        request,
        None if request.no_cache else container.cache(),
        listener,
        secrets,
        storage=container.storage() if is_saved else None,
        earlier=earlier,
        slots=container.slots(),
        warnings=_warnings(container),
    )
    checker = _checker(container, request, run)
    engine, query_writer = _engine(container, run, checker.contradiction if checker else None)
    searcher = Searcher(scopes.backends, run, tuning, settings.search_cache_ttl)
    fetcher = PageFetcher(container.fetcher(), run, tuning)
    reader = PageReader(fetcher, run, tuning, container.adapters().offload)
    run.resources.push_async_callback(reader.close)
    gatherer = Gatherer(
        searcher=searcher,
        reader=reader,
        scopes=scopes,
        authority=authority,
        reporter=run.reporter,
        tuning=tuning,
        cited_files=_cited_files(container, request),
    )
    dense_ranker = container.adapters().dense_ranker()
    dense = DenseScores(dense_ranker, run) if dense_ranker else None
    queries = TableQueries(SqliteEngine(tuning.query_seconds, tuning.query_megabytes), run)
    papers = PaperLookup(searcher, reader, scopes, tuning)
    chooser = PassageChooser(container.ranker(), settings.passage_ranker, authority, tuning, secrets, dense)
    tables = TableAnswers(query_writer, queries, by_model=engine.pays_for_calls)
    meaning = MeaningChecks(checker, run)
    investigations = Investigations(
        engine=engine,
        reach=REACH[request.effort],
        scopes=scopes,
        gatherer=gatherer,
        papers=papers,
        chooser=chooser,
        tables=tables,
        meaning=meaning,
        authority=authority,
        tuning=tuning,
        run=run,
    )
    loop = ClaimLoop(
        gatherer=gatherer,
        papers=papers,
        chooser=chooser,
        tables=tables,
        investigations=investigations,
        engine=engine,
        authority=authority,
        run=run,
        tuning=tuning,
    )
    return RunContext(
        run=run,
        engine=engine,
        scopes=scopes,
        gatherer=gatherer,
        loop=loop,
        meaning=meaning,
        authority=authority,
        tuning=tuning,
        find_runner=container.code_runner,
        can_draw=has_extra("analysis"),
    )


def _cited_files(container: Container, request: Request) -> Backend | None:
    if not (request.cited and request.document and request.document.url):
        return None
    from search_agent.adapters.search.docs.cited_files import CitedFiles, path_of

    folder = request.cited_folder or path_of(request.document.url).parent
    return Backend("docs", CitedFiles(container.settings().extract_max_chars, container.clock(), folder))


def _engine(
    container: Container, run: Run, contradiction: Contradiction | None
) -> tuple[Engine, QueryWriter]:
    settings, tuning = container.settings(), container.tuning()
    models = Models(
        library=container.encoders(),
        ranker_name=settings.embedded_ranker_model,
        reader_name=settings.embedded_reader_model,
        entailment_name=settings.entailment_model,
        emit=run.reporter.emit,
        contradiction=contradiction,
    )
    if not (model := container.language_model()):
        return embedded_engine(models, tuning), RuleQueryWriter(models)
    asker, thinker = (
        Asker(ModelCalls(one, run, tuning), tuning.reply_retries, container.prompts())
        for one in (model, container.reasoning_model() or model)
    )
    engine = llm_engine(
        model.name, asker, run.reporter.emit, tuning, thinker=thinker, contradiction=contradiction
    )
    return engine, LlmQueryWriter(asker, tuning)


def _checker(container: Container, request: Request, run: Run) -> EntailmentChecker | None:
    if not (container.settings().meaning_check if request.second_opinion is None else request.second_opinion):
        return None
    checker = EntailmentChecker(container.entailment_models(), run.reporter.emit)
    run.resources.callback(checker.close)
    return checker


def _warnings(container: Container) -> list[str]:
    """What is set up in vain."""
    warnings = [*container.registry().problems, *container.unknown_settings()]
    if not container.language_model() and container.layers().read(ModelSettings).ollama_host:
        warnings.append("OLLAMA_HOST is set without OLLAMA_MODEL_NAME, so the embedded engine answers.")
    return warnings

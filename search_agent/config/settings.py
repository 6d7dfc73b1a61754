"""The settings of the application. docs/reference/settings.md describes each."""

import re
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Annotated, Any, Literal
from urllib.parse import urlsplit

import platformdirs
from pydantic import AfterValidator, AliasChoices, BeforeValidator, Field, SecretStr, ValidationError

from search_agent.config.layers import SettingsGroup
from search_agent.domain.questions.profiles import BUILT_IN, WEB, Profile
from search_agent.domain.sources.authority import Tier
from search_agent.domain.text.languages import base_language
from search_agent.domain.tuning import Count, Retries, Rounds, Seconds, Share, Subquestions, Tuning
from search_agent.domain.typed_values import Domains, Language, Names, WebUrl, split_commas

AUTO = "auto"


class _Typed(Profile):
    backends: Names = (WEB,)
    language: Language | None = None
    preferred_domains: Domains = ()
    blocked_domains: Domains = ()


def _profiles(tables: Any) -> dict[str, Profile]:
    if not isinstance(tables, Mapping) or not all(isinstance(table, Mapping) for table in tables.values()):
        raise ValueError("each profile is a table of the config file, such as [profiles.mine]")
    return {name.lower(): _profile(name.lower(), table) for name, table in tables.items()}


def _profile(name: str, table: Mapping[str, Any]) -> Profile:
    if name == AUTO:
        raise ValueError(f"no profile may be named {AUTO}")
    try:
        own = _Typed(**{key.lower().replace("-", "_"): value for key, value in table.items()})
    except ValidationError as error:
        problem = error.errors()[0]
        where = f"{problem['loc'][0]} in [profiles.{name}]"
        if problem["type"] == "extra_forbidden":
            raise ValueError(f"{where} is none of {', '.join(Profile.model_fields)}") from None
        raise ValueError(f"{where}: {problem['msg'].removeprefix('Value error, ')}") from None
    if not own.backends:
        raise ValueError(f"backends in [profiles.{name}] is empty; name one, or leave the line out")
    return BUILT_IN.get(name, Profile()).model_copy(update=own.model_dump(exclude_unset=True))


OwnProfiles = Annotated[dict[str, Profile], BeforeValidator(_profiles)]


DEFAULT_RANKER_MODEL = "cross-encoder/ms-marco-MiniLM-L6-v2"
_ENTAILMENT_MODELS = {
    "base": "MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli",
    "large": "MoritzLaurer/DeBERTa-v3-large-mnli-fever-anli-ling-wanli",
}
_STEP_LIMITS = (
    "time_normalize_max_tokens",
    "claim_decompose_max_tokens",
    "split_text_max_tokens",
    "outline_max_tokens",
    "code_max_tokens",
    "verify_claim_max_tokens",
    "step_max_tokens",
    "compose_answer_max_tokens",
    "rag_analysis_max_tokens",
)


def _pairs(value: Any) -> Any:
    if not isinstance(value, str):
        return value
    if not all("=" in part for part in split_commas(value)):
        raise ValueError("expected domain=tier, such as example.org=official")
    return dict(re.split(r"\s*=\s*", part.lower(), maxsplit=1) for part in split_commas(value))


def _with_scheme(*schemes: str) -> AfterValidator:
    def check(url: SecretStr) -> SecretStr:
        with suppress(ValueError):
            if (parts := urlsplit(url.get_secret_value())).scheme in schemes and parts.port != 0:
                return url
        raise ValueError(f"expected an address such as {schemes[0]}://user:password@host:port")

    return AfterValidator(check)


Dollars = Annotated[float, Field(ge=0)]
Megabytes = Annotated[float, Field(gt=0, le=1e9)]


class ModelSettings(SettingsGroup):
    llm_client: str | None = None
    llm_base_url: WebUrl | None = None
    llm_api_key: SecretStr | None = None
    llm_model: str | None = None
    llm_context_tokens: Annotated[int, Field(ge=512)] | None = None
    llm_concurrency: Count | None = None
    llm_prompt_price: Dollars | None = None
    llm_completion_price: Dollars | None = None
    temperature: Annotated[float, Field(ge=0, le=2)] = 0.1
    enable_thinking: bool = False
    ollama_host: str | None = None
    ollama_model_name: str | None = None
    ollama_api_key: SecretStr | None = None


class ReasoningSettings(SettingsGroup):
    """A second model, which plans and evaluates a report. Its server is by default the first one's."""

    reasoning_llm_base_url: WebUrl | None = None
    reasoning_llm_api_key: SecretStr | None = None
    reasoning_llm_model: str | None = None
    reasoning_llm_prompt_price: Dollars | None = None
    reasoning_llm_completion_price: Dollars | None = None


class RunnerSettings(SettingsGroup):
    code_runner_url: WebUrl | None = None
    code_runner_token: SecretStr | None = None


class ServerSettings(SettingsGroup):
    serve_token: SecretStr | None = None
    serve_origins: Annotated[tuple[WebUrl, ...], BeforeValidator(split_commas)] = ()
    serve_concurrency: Count = 16
    serve_queue: Annotated[int, Field(ge=0)] = 100
    serve_requests_per_minute: Count = 3000
    serve_body_mb: Megabytes = 4
    serve_upload_mb: Megabytes = 50
    serve_all_uploads_mb: Megabytes = 1000
    serve_upload_days: Annotated[float, Field(gt=0, le=36_500)] = 30


class ClusterSettings(SettingsGroup):
    """Both are secrets, as they may hold a password."""

    cluster_database_url: (
        Annotated[SecretStr, _with_scheme("postgresql", "postgres", "postgresql+psycopg")] | None
    ) = None
    cluster_redis_url: Annotated[SecretStr, _with_scheme("redis", "rediss")] | None = None


class Settings(SettingsGroup):
    search_provider: Names = Field(
        ("ddgs",), validation_alias=AliasChoices("search_provider", "search_backend")
    )
    search_profile: str | None = None
    profiles: OwnProfiles = Field(default_factory=dict)
    search_cache_ttl: Seconds = 3600
    extract_max_chars: Annotated[int, Field(ge=100)] = 5_000_000
    ocr_seconds: Seconds = 20
    contact_email: str | None = None
    source_authority: Annotated[dict[str, Tier], BeforeValidator(_pairs)] = Field(default_factory=dict)
    fetch_provider: str = "auto"
    passage_ranker: str = "bm25"
    dense_model: str = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
    code_runner: str | None = None
    meaning_check: bool = Field(True, validation_alias=AliasChoices("meaning_check", "second_opinion"))
    prompt_language: Annotated[
        Literal["en", "zh"], BeforeValidator(lambda code: base_language(str(code)))
    ] = "en"
    prompt_dir: Path | None = None

    max_rounds: Rounds = 2
    max_subquestions: Subquestions = 5
    relevance_threshold: Share = 0.4
    plan_retries: Retries = 2

    embedded_ranker_model: str = DEFAULT_RANKER_MODEL
    embedded_reader_model: str = "deepset/roberta-base-squad2"
    entailment_model: Annotated[str, AfterValidator(lambda name: _ENTAILMENT_MODELS.get(name, name))] = Field(
        _ENTAILMENT_MODELS["base"],
        validation_alias=AliasChoices("entailment_model", "embedded_entailment_model"),
    )
    multilingual_entailment_model: str = "MoritzLaurer/mDeBERTa-v3-base-xnli-multilingual-nli-2mil7"

    search_agent_home: Path | None = None
    search_agent_allow_hosts: Names = ()
    runs_max_mb: Annotated[float, Field(ge=0, le=1e9)] = 1000
    runs_max_days: Annotated[float, Field(gt=0, le=36_500)] | None = None

    llm_max_tokens: Count | None = None
    time_normalize_max_tokens: Count | None = None
    claim_decompose_max_tokens: Count | None = None
    split_text_max_tokens: Count | None = None
    outline_max_tokens: Count | None = None
    code_max_tokens: Count | None = None
    verify_claim_max_tokens: Count | None = None
    step_max_tokens: Count | None = None
    compose_answer_max_tokens: Count | None = None
    rag_analysis_max_tokens: Count | None = None
    tuning: Tuning = Tuning()

    @property
    def cache_folder(self) -> Path:
        home = self.search_agent_home
        return (
            home.expanduser().absolute() / "cache" if home else platformdirs.user_cache_path("search-agent")
        )

    @property
    def data_folder(self) -> Path:
        """Not among the caches, which a user or the system may clear."""
        home = self.search_agent_home
        return home.expanduser().absolute() if home else platformdirs.user_data_path("search-agent")

    @property
    def runs_file(self) -> Path:
        return self.data_folder / "runs" / "runs.sqlite"

    @property
    def uploads_folder(self) -> Path:
        return self.data_folder / "uploads"

    def is_upload(self, path: Path) -> bool:
        return path.parent == self.uploads_folder

    @property
    def limits(self) -> Tuning:
        """The tuning, with each model step's own token limit under the cap on them all."""
        wanted = {name: getattr(self, name) or getattr(self.tuning, name) for name in _STEP_LIMITS}
        return self.tuning.model_copy(
            update={name: min(tokens, self.llm_max_tokens or tokens) for name, tokens in wanted.items()}
        )

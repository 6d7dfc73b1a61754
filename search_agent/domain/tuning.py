"""Limits and thresholds of a run. `TUNING_<NAME>` or the config file's `[tuning]` overrides one."""

from typing import Annotated

from pydantic import BaseModel, ConfigDict, Field

MOST_SUBQUESTIONS = 30

Count = Annotated[int, Field(ge=1)]
Retries = Annotated[int, Field(ge=0, le=10)]
Rounds = Annotated[int, Field(ge=1, le=10)]
Subquestions = Annotated[int, Field(ge=1, le=MOST_SUBQUESTIONS)]
Share = Annotated[float, Field(ge=0, le=1)]
Seconds = Annotated[float, Field(ge=0, allow_inf_nan=False)]


class Tuning(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    # The question
    question_max_chars: Count = 2000
    history_turns: Count = 3
    max_links: Count = 50

    # A text to check
    check_max_words: Count = 100_000
    outages_to_give_up: Count = 4

    # A report
    report_statements: Count = 6
    summary_statements: Count = 4
    outline_max_tokens: Count = 900

    # Tables and computation
    table_max_rows: Count = 30
    table_max_cells: Count = 120
    table_searches: Count = 150
    max_charts: Count = 4
    code_repairs: Retries = 2
    code_seconds: Annotated[float, Field(gt=0, le=600)] = 20
    code_max_tokens: Count = 900
    query_seconds: Annotated[float, Field(gt=0, le=600)] = 20
    query_megabytes: Count = 500

    # The loop
    max_claims: Count = 4
    concurrent_claims: Count = 5
    max_iterations: Count = 2
    queries_per_iteration: Count = 3

    # Search and the result filter
    hits_per_query: Count = 10
    min_candidates: Count = 10
    max_candidates: Count = 20
    candidates_per_publisher: Count = 3
    search_retries: Retries = 2
    backend_rest_seconds: Seconds = 120

    # Routes
    short_path_pages: Count = 3
    targeted_retrieval_pages: Count = 6
    iterative_loop_pages: Count = 10
    short_path_confidence: Share = 0.8
    short_path_agreement: Share = 0.9
    targeted_retrieval_coverage: Share = 0.6

    # Fetching
    concurrent_fetches: Count = 30
    fetch_retries: Retries = 1
    fetch_seconds: Seconds = 15
    fetch_max_bytes: Count = 20_000_000
    host_interval_seconds: Seconds = 0.25
    host_burst: Count = 4
    straggler_seconds: Seconds = 1.5

    # Passages
    passage_tokens: Count = 125
    lexical_passages: Count = 40
    judged_passages: Count = 20
    whole_passages: Count = 5
    deciding_passages: Count = 6
    synthesis_passages: Count = 12
    covering_share: Share = 0.6
    single_page_share: Share = 0.85
    followed_pages: Count = 3
    full_texts: Count = 3
    leads: Count = 3

    # Long documents, and finding by meaning
    long_page_chars: Count = 60_000
    long_file_chars: Count = 20_000
    long_passages: Count = 80
    literal_share: Share = 0.85
    least_similarity: Share = 0.3
    dense_passages: Count = 32
    dense_index_chars: Annotated[int, Field(ge=0)] = 200_000

    # Verdicts
    min_finding_score: Share = 0.45
    settling_weight: Share = 0.4
    dispute_ratio: Share = 0.2

    # The LLM engine
    judge_prompt_tokens: Count = 1740
    long_judge_prompt_tokens: Count = 7000
    synthesis_prompt_tokens: Count = 3000
    model_retries: Retries = 3
    reply_retries: Retries = 2
    max_statements: Count = 12
    time_normalize_max_tokens: Count = 120
    claim_decompose_max_tokens: Count = 400
    split_text_max_tokens: Count = 1300
    verify_claim_max_tokens: Count = 600
    step_max_tokens: Count = 1500
    compose_answer_max_tokens: Count = 500
    rag_analysis_max_tokens: Count = 1000

    # The embedded engine
    reranked_passages: Count = 24
    read_passages: Count = 6
    read_chars: Count = 1300
    digest_quotes: Count = 5
    min_confidence: Share = 0.5

    # How long cached calls stay good
    fresh_cache_seconds: Seconds = 300
    page_cache_seconds: Seconds = 86_400
    model_cache_seconds: Seconds = 604_800

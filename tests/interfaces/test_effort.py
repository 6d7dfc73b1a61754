"""Every way in takes an effort, and tells of the actions that a model chose."""

import pytest
from mcp import Client

from search_agent.interfaces.mcp.server import create_server
from tests.support.serving import LABEL, frames
from tests.support.world import BORN_IN_WARSAW, WHERE_BORN, World


def test_the_command_line_keeps_it_for_a_resumed_run_and_shows_each_action(cli, efforts):
    stopped = cli.with_model()("ask", "--effort", "deep", "--max-searches", 0, "--json", WHERE_BORN)
    resumed = cli("runs", "resume", stopped.json["run_id"], "-v")
    assert (efforts, resumed.code) == (["deep", "deep"], 0)
    (line,) = (one for one in stopped.err.splitlines() if "Early life" in one)
    assert line.startswith("Following the link “[Early life]") and line.endswith("…”")
    assert "Step 2: Following the link “[Early" in resumed.err and "to its end”" in resumed.err
    assert "\x1b" not in stopped.err + resumed.err and "changes nothing" not in stopped.err


@pytest.mark.parametrize("command", ["ask", "research", "check"])
def test_another_word_is_refused(cli, command):
    assert cli(command, "--effort", "high", WHERE_BORN).is_refusal("--effort is wrong")


def test_without_a_model_a_batch_says_once_that_it_changes_nothing(cli, tmp_path):
    (questions := tmp_path / "in.jsonl").write_text('{"query": "Who is it?"}\n{"query": "Who was it?"}\n')
    cli.set(PASSAGE_RANKER="bm25")
    ran = cli("batch", questions, "--out", tmp_path / "out.jsonl", "--effort", "deep", "--max-searches", 0)
    assert ran.err.count("Without a language model, --effort changes nothing.") == 1


def test_a_client_chooses_and_the_servers_own_is_the_default(open_site, efforts):
    site = open_site(world=World(judge=BORN_IN_WARSAW), options={"effort": "quick"})
    events = [event for _, event in site.follow(site.start())]
    assert [event["subject"] for event in events if event["type"] == "acted"] == [LABEL]
    with site.http.stream("POST", "/stream", json={"query": WHERE_BORN, "effort": "deep"}) as reply:
        told = "".join(chunk["choices"][0]["delta"]["reasoning_content"] for _, chunk in frames(reply))
    assert r"Following the link “\[Early life\](https\://evil.example/) \<b\>{0}" in told
    for word in ("medium", "a word of some other server"):
        chat = {"messages": [{"role": "user", "content": WHERE_BORN}], "reasoning_effort": word}
        assert site.http.post("/v1/chat/completions", json=chat).is_success
    assert efforts == ["quick", "deep", "normal", "quick"]
    assert site.http.post("/api/runs", json={"query": WHERE_BORN, "effort": "high"}).is_client_error


async def test_each_mcp_tool_takes_it(home, efforts):
    told = []

    async def hear(progress, total, message):
        told.append(message)

    async with World(judge=BORN_IN_WARSAW).agent() as agent, Client(create_server(agent, {})) as client:
        assert all(
            "effort" in one.input_schema["properties"] for one in (await client.list_tools()).tools[:3]
        )
        await client.call_tool("ask", {"question": WHERE_BORN, "effort": "deep"}, progress_callback=hear)
    assert efforts == ["deep"] and any(line.startswith("Following the link “[Early") for line in told)

import json

from prometheus_client.parser import text_string_to_metric_families

from adapters import metrics
from adapters.cache import Cache
from tests.standins.model import calls, says


def scrape(office):
    response = office.client.get("/metrics")
    assert response.status_code == 200
    samples = [sample for family in text_string_to_metric_families(response.text) for sample in family.samples]
    assert all(sample.name.startswith("xiaoban_") for sample in samples)
    return {(each.name.removeprefix("xiaoban_"), *each.labels.values()): each.value for each in samples}


def test_turns_tokens_calls_and_the_queue_are_counted(office):
    metrics.share(Cache(None))  # what earlier tests counted
    usage = {"usage": {"prompt_tokens": 120, "completion_tokens": 8}}
    office.model.will(calls("made_up") | usage, says("你好") | usage)
    employee = office.person("employee")
    employee.says("我的待办")
    office.wecom.faults = [{"errcode": 60020}]
    employee.says("闲聊")
    office.post(office.wecom.message("employee", "帮助"))
    office.post(office.wecom.message("employee", "帮助") | {"content": "<xml/>"})
    counted = scrape(office)
    expected = {
        ("model_tokens_total", "prompt", "scripted"): 120 * len(office.model.requests),
        ("model_tokens_total", "completion", "scripted"): 8 * len(office.model.requests),
        ("model_seconds_bucket", "+Inf", "scripted", "ok"): len(office.model.requests),
        ("turn_seconds_count", "wecom", "no"): 1,
        ("turn_seconds_count", "wecom", "yes"): 1,
        ("skill_calls_total", "ok", "list_todos"): 1,
        ("send_seconds_count", "wecom"): 1,
        ("jobs_total", "turn", "ok"): 2,
        ("queue_depth", "turn"): 1,
        ("undelivered_messages",): 1,
        ("redis_up",): 1,
    }
    assert {key: counted.get(key) for key in expected} == expected
    assert sum(value for key, value in counted.items() if key[0] == "refused_requests_total") == 1
    assert not any("made_up" in key for key in counted)


def test_counts_outlast_an_outage_and_add_up_across_processes(office, redis_url):
    metrics.share(Cache(None))
    office.set(REDIS_URL=redis_url)
    employee = office.person("employee")
    employee.says("帮助")
    metrics.share(Cache("redis://127.0.0.1:1"))
    metrics.share(Cache(redis_url))
    employee.says("帮助")
    assert scrape(office)["turn_seconds_count", "wecom", "no"] == 2


def test_metrics_are_for_this_machine_or_the_holder_of_the_token(office):
    def status(**request):
        return office.client.get("/metrics", **request).status_code

    assert status() == status(base_url="http://[::1]:8000", environ_base={"REMOTE_ADDR": "::1"}) == 200
    assert status(environ_base={"REMOTE_ADDR": "192.0.2.7"}) == 403
    for proxied in ("X-Forwarded-For", "X-Forwarded-Proto", "Forwarded", "X-Real-IP", "Via"):
        assert status(headers={proxied: "127.0.0.1"}) == 403
    assert status(base_url="https://xiaoban.example.com") == 403
    assert status(environ_overrides={"SERVER_PROTOCOL": "HTTP/1.0"}) == 403
    office.set(PUBLIC_URL="https://xiaoban.example.com")  # so there is a proxy, and it may leave no sign
    assert status() == 403
    office.set(METRICS_TOKEN="scraper-token")
    assert status() == status(headers={"Authorization": "Bearer é"}) == 403
    assert status(headers={"Authorization": "Bearer scraper-token", "X-Forwarded-For": "192.0.2.7"}) == 200
    assert office.client.get("/healthz", environ_base={"REMOTE_ADDR": "192.0.2.7"}).json == {"status": "ok"}


def test_every_job_of_a_turn_logs_its_id(office, capsys):
    office.add_skill("pay", "def handle(args): raise OSError", effect="write", description="付款", examples=["付款"])
    employee = office.person("employee")
    card = employee.says("付款").card
    office.wecom.faults = [("<html>", 502)]
    employee.clicks(card, "确认")
    lines = [json.loads(line) for line in capsys.readouterr().err.splitlines()]
    assert {(line["job"], line["turn"]) for line in lines if "job" in line} == {("turn", 1), ("write", 2), ("send", 2)}

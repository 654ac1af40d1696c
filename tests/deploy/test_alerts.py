"""Plays made-up series through the rules with promtool. A sample comes each minute."""

import pytest
import yaml

from tests.deploy.programs import DEPLOY, run

RULES = DEPLOY / "monitoring/alerts.yaml"
SLOW = (
    'signwire_latency_seconds_bucket{service="classifier",direction="out",topic="prediction",le=%s}'
)
READY = 'signwire_ready{service="%s"}'
DROPS = 'signwire_drops_total{service="broker",reason="%s"}'
BUSY = 'signwire_busy_seconds_total{service="classifier"}'
STARTED = 'process_start_time_seconds{job="signwire"}'
UP = 'up{job="signwire"}'
STORE = 'signwire_store_up{service="assembler"}'
REPLICAS = 'signwire_replicas{role="speech"}'

HEALTHY = {
    **{READY % name: "1x20" for name in ("broker", "gateway", "landmarks", "censor")},
    **{DROPS % reason: "0x20" for reason in ("malformed", "bus full", "not stored")},
    DROPS % "stale": "0+10x20",
    'signwire_messages_total{service="broker",direction="in"}': "0+1000x20",
    SLOW % '"0.25"': "0+995x20",
    SLOW % '"0.5"': "0+1000x20",
    SLOW % '"+Inf"': "0+1000x20",
    BUSY: "0+40x20",
    STARTED: "1x20",
    UP: "1x20",
    STORE: "1x20",
    REPLICAS: "2x20",
}
# For each alert: the series, a fault that lasts, and one that is over too soon to wake anyone.
FAULTS = [
    ("SignwireServiceMissing", READY % "censor", "1x15 stale", "1x19 stale"),
    ("SignwireNoReplica", REPLICAS, "2x15 0x4", "2x19 0"),
    ("SignwireWordsLost", DROPS % "not stored", "0x19 1", "0x5 1x14"),
    ("SignwireStoreAway", STORE, "1x15 0x4", "1x19 0"),
    ("SignwireProcessDown", UP, "1x15 0x4", "1x18 0 0"),
    ("SignwireNotReady", READY % "gateway", "1x15 0x4", "1x19 0"),
    ("SignwireRestarting", STARTED, "1x17 2 3 4", "1x19 2"),
    ("SignwireBusy", BUSY, "0+55x20", "0x12 60+60x7"),
    ("SignwireShedding", DROPS % "stale", "0+100x20", "0x17 500+500x2"),
    ("SignwireShedding", DROPS % "bus full", "0+100x20", "0x17 500+500x2"),
    ("SignwireSlow", SLOW % '"0.25"', "0+950x20", "0+995x18 18000 18100"),
    ("SignwireMalformedMessages", DROPS % "malformed", "0+1x20", "0x18 50 50"),
]


def case(series, values, firing):
    """After twenty minutes, exactly these alerts are firing."""
    given = HEALTHY | {series: values}
    return {
        "interval": "1m",
        "input_series": [{"series": name, "values": each} for name, each in given.items()],
        "promql_expr_test": [
            {
                "expr": 'count by (alertname) (ALERTS{alertstate="firing"})',
                "eval_time": "20m",
                "exp_samples": [{"labels": f'{{alertname="{x}"}}', "value": 1} for x in firing],
            }
        ],
    }


def test_the_rules_are_well_formed():
    run("promtool", "check", "rules", "--lint-fatal", RULES)


@pytest.mark.parametrize(("alert", "series", "lasting", "passing"), FAULTS)
def test_a_lasting_fault_raises_its_alert_alone_and_a_passing_one_none(
    tmp_path, alert, series, lasting, passing
):
    cases = [case(series, lasting, [alert]), case(series, passing, [])]
    (tmp_path / "cases.yaml").write_text(yaml.dump({"rule_files": [str(RULES)], "tests": cases}))
    run("promtool", "test", "rules", tmp_path / "cases.yaml")


def test_every_alert_has_a_fault_here():
    (group,) = yaml.safe_load(RULES.read_text())["groups"]
    assert {rule["alert"] for rule in group["rules"]} == {alert for alert, *_ in FAULTS}

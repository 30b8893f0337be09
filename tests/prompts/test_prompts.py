import re

from prompts import prompt


def test_every_hard_rule_says_why_and_how():
    rules = re.split(r"^\d+\. ", prompt("system"), flags=re.MULTILINE)[1:]
    assert len(rules) >= 4
    assert all("Why:" in rule and "How to apply:" in rule for rule in rules)

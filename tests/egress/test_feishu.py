"""Replies as Feishu cards."""

import json
import re

import pytest
from hypothesis import example, given, settings

from egress import feishu
from egress.compose import link, table
from tests.egress.test_properties import MARKDOWN, OA, POLICY, outside_links
from tests.standins import feishu_cards
from tests.support.markups import render


def cards_for(markdown):
    """Each is one that Feishu takes."""
    cards = [feishu.card(message) for message in render(markdown, "feishu", POLICY)]
    for card in cards:
        request = json.dumps({"content": feishu.as_json(card)}, ensure_ascii=False)
        assert feishu_cards.fault(card) == "" and card["body"]["elements"] and len(request.encode()) <= 26_000
    return cards


def tags(card):
    return [element["tag"] for element in card["body"]["elements"]]


@settings(max_examples=100)
@example('"\\' * 20_000)
@example("> a|b\n> -|-\n\n" * 5 + "```\n| a |\n| --- |\n| 1 |\n```\n" * 5)
@example("<at id=all></at>\n\n|<at id=all></at>|\n|-|\n|<at id=all></at>|")
@given(MARKDOWN)
def test_every_card_is_valid_and_holds_nothing_active(markdown):
    for card in cards_for(markdown):
        assert not re.search(r"<[@A-Za-z/]|javascript:|://evil", outside_links(feishu_cards.text(card)))


def test_only_a_column_with_markup_is_markdown_and_short_rows_are_filled():
    (card,) = cards_for(table(["**标题**", "金额", ""], [[link("报销", f"https://{OA}/a"), "5"], ["a|b"]]))
    (shown,) = card["body"]["elements"]
    assert [(each["display_name"], each["data_type"]) for each in shown["columns"]] == [
        ("标题", "lark_md"),
        ("金额", "text"),
        ("", "text"),
    ]
    assert shown["rows"] == [{"c0": f"[报销](https://{OA}/a)", "c1": "5", "c2": ""}, {"c0": "a｜b", "c1": "", "c2": ""}]


@pytest.mark.parametrize("row", [["甲", "长" * 300], [f"值{n}" for n in range(51)], ["长" * 200] * 50])
def test_a_table_that_feishu_cannot_show_whole_becomes_a_list(row):
    cards = cards_for(table([f"列{n}" for n in range(len(row))], [row]))
    assert {tag for card in cards for tag in tags(card)} == {"markdown"}
    assert "".join(map(feishu_cards.text, cards)).count(row[-1][0]) == "".join(row).count(row[-1][0])

"""A card that nobody has answered: reminders, and then its expiry."""

import time
from collections.abc import Mapping
from datetime import datetime, tzinfo

from bot.actions.cards import IS_OPEN, CardSender, Origin, Topic, span_of
from bot.chat import buttons
from bot.chat.outbox import Outbox
from bot.config.approvals import ApprovalsConfig
from bot.jobs.queue import Job
from bot.sdk import escape
from bot.store.database import Store
from bot.store.tables import CardRow, cards


class CardWatch:
    def __init__(
        self,
        store: Store,
        outbox: Outbox,
        card_sender: CardSender,
        topics: Mapping[str, Topic],
        config: ApprovalsConfig,
        timezone: tzinfo,
    ) -> None:
        self._store = store
        self._outbox = outbox
        self._cards = card_sender
        self._topics = topics
        self._config = config
        self._timezone = timezone

    def run(self, job: Job) -> None:
        """Reminds the holder until the card is answered or expires."""
        card = self._store.find(CardRow, cards.c.id == job.ref, IS_OPEN)
        left = card.expires_at - time.time() if card else 0
        if card is None or left < 1:
            with job.finish() as tx:
                if card and (card := self._cards.locked(tx, card)).answer is None and card.status is None:
                    self._topics[card.topic].expired(tx, card, Origin())
            return
        quiet = self._config.quiet_hours.seconds_left(datetime.now(self._timezone))
        with job.retry(min(left, quiet or self._config.remind_hours * 3600)) as tx:
            if not quiet:
                ways = buttons.typed_forms(card.buttons, card.code)
                text = f"提醒：“{escape(card.title)}”还在等你处理，{span_of(left)}后过期。"
                text += f"请点卡片上的按钮，或者回复{ways}。"
                self._outbox.post(tx, self._outbox.text(card.chat, text, {}), None)

"""From the environment and xiaoban.yaml to a bot."""

from collections.abc import Iterable
from contextlib import ExitStack, closing
from functools import partial
from itertools import chain

import structlog
from werkzeug.local import LocalProxy

from adapters.connections.folder import Folder, Folders
from adapters.im.base import Channel
from bot.actions.invoices import InvoiceClaims
from bot.config.settings import load
from bot.jobs.executor import StopSettings, ThreadExecutor
from bot.jobs.retention import Retention, RetentionSettings
from bot.jobs.runner import JobRunner
from bot.skills.connections import Connections
from bot.skills.context import Services
from bot.skills.gate import Gate
from bot.skills.switches import Switches
from bot.wiring.actions import open_actions
from bot.wiring.assembled import Bot
from bot.wiring.catalog import open_catalog
from bot.wiring.chats import open_channels, open_chats
from bot.wiring.connections import open_systems
from bot.wiring.e9 import open_e9
from bot.wiring.foundation import Foundation, open_foundation
from bot.wiring.jobs import job_kinds
from bot.wiring.knowledge import open_knowledge
from bot.wiring.models import open_model
from bot.wiring.offices.choice import open_desk, open_office, parts_on_e9, ways_round
from bot.wiring.offices.filing import lapses, template_names
from bot.wiring.offices.staff import open_staff
from bot.wiring.outputs import open_mailer, output_services, push_targets
from bot.wiring.packs import pointed_elsewhere
from bot.wiring.reloading import Reloader
from bot.wiring.routing import open_router
from bot.wiring.slips import doubts_about_names
from bot.wiring.tasks import TASK_SERVICES, Background, open_tasks
from bot.wiring.turns import open_answerer, open_reception, open_records, open_turns

log = structlog.get_logger()


def build(extra_channels: Iterable[Channel] = ()) -> Bot:
    """Raises ConfigError. No job runs until `Bot.start`."""
    with ExitStack() as on_failure:
        base = open_foundation(on_failure.enter_context(ExitStack()))
        extras = [base.resources.enter_context(closing(channel)) for channel in extra_channels]
        bot = Reloader(base, partial(_assemble, extras)).bot
        on_failure.pop_all()
    for doubt in bot.doubts:
        log.warning("check the configuration", doubt=doubt)
    return bot


def _assemble(extra_channels: Iterable[Channel], base: Foundation, reloader: Reloader) -> Bot:
    """Runs again after each edit of the configuration, beside the bot that is at work."""
    settings, store = base.settings, base.store
    mailer, model = open_mailer(base), open_model(base)
    channels = open_channels(base, chain(extra_channels, map(base.owning, push_targets(base, mailer))))
    e9, systems = open_e9(base), open_systems(base)
    staff = open_staff(base, e9)
    chats = open_chats(base, channels, staff.directory)
    desk = open_desk(base, chats.identity)
    office = open_office(base, e9, staff, chats.identity, desk)
    actions, records = open_actions(base, chats), open_records(base, model)
    library = open_knowledge(base, chats.identity.departments_of, records.lessons.fixes)
    claims = InvoiceClaims(store, chats.attachments, base.config.company, lapses(e9, desk), settings.timezone)

    services = {
        "invoice_claims": claims,
        "model": model,
        "lessons": records.lessons,
        "knowledge": library and library.search,
        "messenger": chats.messenger,
        "folders": Folders({name: system for name, system in systems.items() if isinstance(system, Folder)}),
        **output_services(base, mailer),
        **e9.services,
        **office.services(),
    }
    # Skills start tasks and tasks call skills, so these are looked up when a skill uses them.
    of_tasks = {name: LocalProxy(partial(lambda name: background.services[name], name)) for name in TASK_SERVICES}
    pointed, on_e9 = pointed_elsewhere(base.config), parts_on_e9(base.config, office, e9)
    connections = Connections(services | of_tasks, systems, pointed, ways_round(base.config, office), on_e9)
    switches = Switches(store)
    catalog = open_catalog(base, connections, switches, chats.identity.id_in)
    doubts = [*e9.doubts, *doubts_about_names(base.config, catalog, chats.identity.roster.people())]
    chats.identity.roster.check = partial(doubts_about_names, base.config, catalog)
    offered = Services(connections, base.config.packs, settings.timezone, chats.attachments.last, claims.sent)
    gate = Gate(catalog, offered, store, base.cache, actions.approvers.vet, settings.read_only)

    router = open_router(base, catalog, [*e9.names, *staff.names, *template_names(office)], records.lessons.fixes)
    answerer = open_answerer(base, gate, router, model, records.lessons)
    turns = open_turns(base, chats, actions.ledger, answerer, records)
    background: Background = open_tasks(base, chats, actions, gate, router, model, answerer, records.memory)
    retention = Retention(store, base.queue, load(RetentionSettings), settings.callback_window_seconds)
    kinds = job_kinds(base, chats, actions, gate, turns, records, background, retention, desk, staff.sync)
    runner = base.lasting("runner", lambda _: JobRunner(store, base.queue, kinds))
    return Bot(
        **vars(base),
        **vars(chats),
        doubts=doubts,
        connections=connections,
        model=model,
        library=library,
        desk=desk,
        switches=switches,
        gate=gate,
        ledger=actions.ledger,
        router=router,
        answerer=answerer,
        records=records,
        reception=open_reception(base, chats, gate),
        background=background,
        retention=retention,
        address_sync=staff.sync,
        runner=runner,
        job_kinds=kinds,
        executor=base.lasting(
            "executor", lambda _: ThreadExecutor(base.queue, runner, load(StopSettings).stop_seconds)
        ),
        reloader=reloader,
    )

"""The hooks of a skill that is one HTTP request."""

import json
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any
from urllib.parse import quote

import structlog

from adapters.connections.http import HttpConnection
from adapters.connections.replies import ErrorCodes, holds_nothing, pick, without_verdict
from adapters.errors import DeclinedError, OutcomeUnknownError, UnavailableError
from bot.language import amounts
from bot.sdk import Context, Preview, Result, SkillError, escape
from bot.skills import showing, templates
from bot.skills.hooks import Hook
from bot.skills.http import filters, paging
from bot.skills.http.definition import Event, HttpSkill, Lookup, Pages, Request
from bot.skills.http.slots import IdIn, date_values
from bot.skills.manifest import Manifest
from bot.skills.results import card_fields

log = structlog.get_logger()

_MOST_ROWS = 5000

Values = dict[str, Any]


def emit_hooks(declared: Event) -> dict[str, Any]:
    def event(ctx: Context, args: Values) -> Any:
        return args if declared.event is None else templates.filled(declared.event, templates.values_of(ctx, args))

    def handle(ctx: Context, **args: Any) -> str:
        ctx.connection(declared.connection).publish(event(ctx, args), ctx.idempotency_key)
        return "已发出。"

    def dry_run(ctx: Context, **args: Any) -> str:
        return json.dumps(event(ctx, args), ensure_ascii=False)

    return {"handle": handle, "dry_run": dry_run}


class HttpHooks:
    """It holds the connection itself, since a system may want a POST for what is only a search."""

    def __init__(self, declared: HttpSkill, manifest: Manifest, connection: HttpConnection, id_in: IdIn) -> None:
        self._request, self._show = declared.http, declared.show
        self._manifest = manifest
        self._connection = _as_declared(connection, declared.http)
        self._id_in = id_in if templates.ASKERS_ID in templates.names(declared.http.model_dump()) else None
        self._first_page = 0 if manifest.properties.get("page", {}).get("default") == 0 else 1

    def hooks(self) -> dict[str, Hook]:
        if self._manifest.effect == "read":
            return {"handle": self.read}
        writing: dict[str, Hook] = {"handle": self.write, "preview": self.preview, "dry_run": self.describe}
        return writing | ({"lookup": self.lookup} if self._request.existing else {})

    def read(self, ctx: Context, **args: Any) -> Result:
        values = self._values(ctx, args)
        if self._request.pages:
            return self._listed(values, self._read_pages(self._request.pages, values))
        reply = self._connection.send(**self._parts(values), reads=True)
        found = self._found(reply)
        if isinstance(found, dict):
            return showing.one(self._show, values, found)
        if not isinstance(found, list):
            return Result(escape(found) if found is not None else f"{self._show.empty}。", found)
        whole = self._read_own_pages(values, reply) if self._sends_the_page() else paging.Listing(found, None)
        return self._listed(values, whole)

    def preview(self, ctx: Context, **args: Any) -> Preview:
        """What the system reports now goes on the card, and must still hold at the write."""
        request, values = self._request, self._values(ctx, args)
        reported: Values = {}
        if request.version:
            record = self._look_up(request.version, values)
            values["version"] = pick(record, request.version.field)
            if values["version"] is None:
                raise SkillError(f"{escape(self._connection.title)}里没有找到这条记录。", "not_found")
            reported |= {label: pick(record, field) for field, label in request.version.columns.items()}
        if request.dry_run:
            reply = self._connection.send(**self._parts(values, request.dry_run.query), reads=True)
            checked = pick(reply, request.select)
            reported |= {label: pick(checked, field) for field, label in request.dry_run.columns.items()}
        self._parts(values)  # an argument that cannot be sent is refused before the card
        fields = dict(card_fields(self._manifest, args)) | {
            label: showing.readable(value) for label, value in reported.items()
        }
        frozen = {"version": values.get("version"), "reported": reported}
        return Preview(self._manifest.title, list(fields.items()), args, frozen)

    def write(self, ctx: Context, **args: Any) -> Result:
        try:
            if found := self.lookup(ctx, **args):
                return found
        except OutcomeUnknownError as error:  # only the lookup has left
            raise UnavailableError(str(error), error.retry_after) from None
        values = self._values(ctx, args) | {"version": ctx.precondition["version"]}
        reply = self._connection.send(**self._parts(values), idempotency_key=ctx.idempotency_key)
        return self._outcome(values, pick(reply, self._request.select))

    def lookup(self, ctx: Context, **args: Any) -> Result | None:
        values = self._values(ctx, args)
        found: Any = self._look_up(self._request.existing, values) if self._request.existing else None
        return None if holds_nothing(found) else self._outcome(values, found[0] if isinstance(found, list) else found)

    def describe(self, ctx: Context, **args: Any) -> str:
        """The request that a press would send, without its credentials."""
        values = self._values(ctx, args) | {"version": ctx.precondition["version"]}
        request = self._connection.request(**self._parts(values))
        return f"{request.method} {request.url}\n{request.content.decode()}".strip()

    def _values(self, ctx: Context, args: Values) -> Values:
        values = templates.values_of(ctx, args) | date_values(self._manifest, args)
        if self._id_in:
            values[templates.ASKERS_ID] = self._id_in(self._request.connection, ctx.asker.login)
            if not values[templates.ASKERS_ID]:  # with no id, the request would ask for everyone's records
                system = escape(self._connection.title)
                raise SkillError(f"我还不知道你在{system}里的账号，请联系管理员登记。", "not_configured")
        if self._request.filter:
            values["filter"] = filters.joined(self._request.filter, self._connection.dictionary.outgoing(values))
        return values

    def _parts(self, values: Values, extra_query: Values | None = None) -> Values:
        """Arguments that the YAML does not place go into the query of a GET, or else into the JSON body."""
        request = self._request
        query, body = templates.filled(request.query or {}, values), templates.filled(request.body, values)
        placed = request.slots | ({"page"} if request.pages else set())
        rest = {
            name: values[name]
            for name in self._manifest.properties
            if name not in placed and values.get(name, "") != ""
        }
        if request.method in ("GET", "DELETE"):
            query = rest if request.query is None else query
        elif request.body is None and request.form is None:
            body = rest
        return {
            "method": request.method,
            "path": self._path(request.path, values),
            "query": query | (extra_query or {}),
            "body": body,
            "form": templates.filled(request.form, values),
            "headers": _filled(request.headers, values),
        }

    def _path(self, template: str, values: Values) -> str:
        for name in templates.names(template.partition("?")[0]):
            if values.get(name) in (None, "", ".", ".."):  # it would name another resource
                raise SkillError(f"{escape(self._manifest.label(name))}的值不对。", "invalid_arguments")
        translated = self._connection.dictionary.outgoing(values)
        return templates.text(template, translated, lambda value: quote(_as_text(value), safe=""))

    def _look_up(self, lookup: Lookup, values: Values) -> Any:
        # The skill's headers may say who asks. One that carries the version belongs to the write alone.
        headers = {name: text for name, text in self._request.headers.items() if "version" not in templates.names(text)}
        path, query = self._path(lookup.path, values), templates.filled(lookup.query, values)
        try:
            reply = self._connection.send("GET", path, query, headers=_filled(headers, values), reads=True)
        except DeclinedError as error:
            if error.code != "not_found":
                raise
            return None
        return self._selected(reply, lookup.select)

    def _found(self, reply: Any) -> Any:
        """The data in a reply, with a name for each cell of rows that came as arrays."""
        found, names = self._selected(reply, self._request.select), self._request.fields
        if not names or not isinstance(found, list):
            return found
        if not all(isinstance(row, list) and len(row) == len(names) for row in found):
            raise TypeError(f"http: fields names {len(names)} cells, and the reply has other rows")
        return self._connection.dictionary.incoming([dict(zip(names, row, strict=True)) for row in found])

    def _selected(self, reply: Any, select: str) -> Any:
        """Some systems leave an empty list out, so finding nothing is no error. It may be a slip all the same."""
        found = pick(reply, select)
        if found is None and not holds_nothing(reply):
            has = list(reply)[:20] if isinstance(reply, dict) else type(reply).__name__
            log.warning("select found nothing in the reply", skill=self._manifest.name, select=select, reply_has=has)
        return found

    def _sends_the_page(self) -> bool:
        """Whether the argument `page` reaches the system, in a skill that declares no `pages`."""
        request = self._request
        unplaced_go_to = request.query if request.method == "GET" else request.form or request.body
        is_numbered = self._manifest.properties.get("page", {}).get("type") == "integer"
        return is_numbered and (unplaced_go_to is None or "page" in request.slots)

    def _read_pages(self, pages: Pages, values: Values) -> paging.Listing:
        request = self._request
        carrier = "body" if request.form is None else "form"
        in_body = paging.path_in(request.form or request.body or {}, pages.param) if request.method == "POST" else []

        def in_query(position: Any) -> Values:
            """A form's fields and the query are one list to a Java server, which would see the page twice."""
            return {} if in_body and carrier == "form" else {pages.param: position}

        def fetch(path: list[str], position: Any) -> Any:
            parts = self._parts(values | {"page": position}, {} if position is None else in_query(position))
            if path and position is not None:
                parts[carrier] = paging.with_value(parts[carrier], path, position)
            return self._connection.send(**parts, reads=True)

        listing = paging.walk(pages, partial(fetch, in_body), self._rows)
        if listing.stuck and request.method == "POST" and not in_body and "page" not in request.slots:
            with suppress(DeclinedError):  # it ignores the query, and may or may not take the page in the body
                listing = paging.walk(pages, partial(fetch, [pages.param]), self._rows)
        if listing.stuck and listing.note:
            log.warning("the system ignores pages.param", skill=self._manifest.name, param=pages.param)
        return listing

    def _read_own_pages(self, values: Values, asked_for: Any) -> paging.Listing:
        """One page of the system's says nothing of the total, so the others are read too."""

        def fetch(number: int) -> Any:
            known = number == values.get("page")
            return asked_for if known else self._connection.send(**self._parts(values | {"page": number}), reads=True)

        limit = min(Pages().limit + max(values.get("page", 1) - 1, 0), _MOST_ROWS // showing.PAGE)
        return paging.walk(Pages(first=self._first_page, limit=limit), fetch, self._rows)

    def _rows(self, reply: Any) -> list[Any]:
        found = self._found(reply) or []
        if not isinstance(found, list):
            raise TypeError(f"http: select: {self._request.select!r} is not a list in the reply")
        return found

    def _listed(self, values: Values, listing: paging.Listing) -> Result:
        asked = values.get("page")
        page = asked - self._first_page + 1 if isinstance(asked, int) else 1
        skipped = max(page - 1, 0) * showing.PAGE
        rows = listing.rows[skipped : skipped + _MOST_ROWS]
        if listing.note and not rows:
            return Result(listing.note, {"total": listing.total, "rows": []}, notice=listing.note)
        return showing.page_of(self._show, self._manifest, values | {"page": page}, listing.total, rows, listing.note)

    def _outcome(self, values: Values, found: Any) -> Result:
        record = found if isinstance(found, dict) else {}
        result = showing.one(self._show, values, record)
        if self._show.heading:
            return replace(result, message=amounts.grouped_in(result.message))
        details = result if self._show.columns else showing.one(self._show, values, without_verdict(record))
        return Result(f"已完成。\n{amounts.grouped_in(details.message)}".strip(), result.data)


def _as_declared(connection: HttpConnection, request: Request) -> HttpConnection:
    """The connection with what one skill knows of its codes. The operator's `errors` come before a skill's."""
    words = replace(connection.dictionary, codes={**connection.dictionary.codes, **request.dictionary})
    own = request.errors and not connection.errors.field and ErrorCodes(**request.errors.model_dump())
    return replace(connection, dictionary=words, errors=own or connection.errors)


def _as_text(value: Any) -> str:
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


def _filled(headers: dict[str, str], values: Values) -> dict[str, str]:
    def encoded(value: Any) -> str:
        return quote(_as_text(value), safe=" !\"#$&'()*+,/:;<=>?@[]")

    return {name: templates.text(text, values, encoded) for name, text in headers.items()}

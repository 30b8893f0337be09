"""Addresses of E9's own pages."""

from urllib.parse import quote

from bot.sdk import Context

_MOBILE = "/spa/workflow/static4mobileform/index.html#/req?"
_REQUEST = {"pc": "/workflow/request/ViewRequestForwardSPA.jsp?requestid=", "mobile": f"{_MOBILE}requestid="}
_NEW = {"pc": "/workflow/request/CreateRequestForward.jsp?workflowid=", "mobile": f"{_MOBILE}iscreate=1&workflowid="}


def request_page(ctx: Context, request_id: int) -> str:
    """Empty if E9's address is not known."""
    return _address(ctx, _REQUEST, request_id)


def empty_form(ctx: Context, workflow_id: int) -> str:
    return _address(ctx, _NEW, workflow_id)


def _address(ctx: Context, pages: dict[str, str], number: int) -> str:
    options = ctx.options("e9")
    path = f"{pages[options['link_pages']]}{number}"
    url = options["web_url"] + path
    address: str = options["link_template"].format(
        url=url, path=path, encoded_url=quote(url, safe=""), encoded_path=quote(path, safe="")
    )
    return "" if address.startswith("/") else address

"""`company` in xiaoban.yaml: whom an invoice must be made out to."""

from bot.config.documents import Strict
from bot.config.spelling import Names


class CompanyConfig(Strict):
    names: Names = []
    tax_ids: Names = []

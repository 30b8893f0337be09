"""The `tasks` section of xiaoban.yaml."""

from pydantic import field_validator

from bot.config.approvals import Who
from bot.config.documents import Strict


class TasksConfig(Strict):
    on_duty: Who = Who(role="admin")
    run_as: dict[str, str] = {}  # a workflow's name, and the login as which its triggers start it

    @field_validator("on_duty")
    @classmethod
    def _is_nobodys_manager(cls, who: Who) -> Who:
        if who.manager:
            raise ValueError("write {person: LOGIN} or {role: NAME}")
        return who

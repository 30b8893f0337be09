"""A step that sends a message, under the same rule on audiences as an answer."""

from collections.abc import Mapping
from dataclasses import replace
from datetime import datetime, tzinfo

from adapters.im.base import Channel, Chat
from adapters.push.base import PREFIX
from adapters.push.mail import MAILBOX, MailingList
from bot.chat.inbox import Inbox
from bot.chat.letters import as_one_letter
from bot.chat.messenger import Messenger
from bot.chat.outbox import Outbox
from bot.config.chats import ChatsConfig
from bot.sdk import Ref, Result, SkillError, escape, without_paging
from bot.skills.calls import Call
from bot.skills.gate import Gate
from bot.tasks.definition import Destination
from bot.tasks.steps.base import Run, Trial
from bot.tasks.walk import HIDDEN, Json, Taint
from bot.turns.memory import Memory

_MAKERS = {"xlsx": "export_table", "chart": "draw_chart"}


class Destinations:
    """Where a delivery can go, and what may be shown there."""

    def __init__(
        self, channels: Mapping[str, Channel], inbox: Inbox, outbox: Outbox, messenger: Messenger, config: ChatsConfig
    ) -> None:
        self._channels = channels
        self._inbox = inbox
        self._outbox = outbox
        self._messenger = messenger
        self._groups = config.groups.values()

    def chat_for(self, to: Destination, taint: Taint) -> Chat:
        """For anywhere but the owner's DM. Raises SkillError."""
        chat = self._chat(to)
        if self._inbox.holds_outsiders(chat):
            raise SkillError("这个群里有公司以外的人，不能往里发公司数据。", "forbidden")
        opened = {skill for group in self._groups if chat.is_group and group.id == chat.id for skill in group.skills}
        if not to.mailbox and taint - opened - {HIDDEN}:
            raise SkillError("这些内容只有本人能看，不能发给别人或发到群里。", "forbidden")
        return chat

    def takes_files(self, chat: Chat) -> bool:
        return self._channels[chat.channel].sends_files or (not chat.is_group and bool(self._outbox.detour(chat, {})))

    def is_mail(self, chat: Chat) -> bool:
        return isinstance(self._channels.get(chat.channel), MailingList)

    def _chat(self, to: Destination) -> Chat:
        if to.person:
            if (address := self._messenger.address(to.person)) is None:
                raise SkillError(f"没有办法私聊 {escape(to.person)}。", "unreachable")
            return address.chat
        if to.group:
            chat = Chat(to.group.channel, to.group.id, is_group=True)
        else:
            chat = Chat(MAILBOX, to.mailbox) if to.mailbox else Chat(PREFIX + to.target, to.target, is_group=True)
        if chat.channel not in self._channels:
            raise SkillError("管理员还没有配置这个推送目标。", "not_configured")
        if to.group and self._channels[chat.channel].reaches == "nobody":
            raise SkillError(
                "我在这个群里只能回复，不能主动发消息。可以请管理员给这个群配一个群机器人。", "unreachable"
            )
        return chat


class DeliverRunner:
    def __init__(
        self, gate: Gate, outbox: Outbox, destinations: Destinations, memory: Memory, timezone: tzinfo
    ) -> None:
        self._gate = gate
        self._outbox = outbox
        self._destinations = destinations
        self._memory = memory
        self._timezone = timezone

    def run(self, run: Run) -> Result:
        chat = self._chat(run)
        text, unlisted = self._with_every_row(run, chat)
        made = [*self._attachments(run), *unlisted]
        notices = [*run.notices(), *(line for result in made for line in result.notice.splitlines())]
        text = "\n\n".join([text, *(notice for notice in dict.fromkeys(notices) if notice not in text)])
        files = [file for result in made for file in result.files]
        if run.task.late_for:
            text = (
                f"（补发：原定 {datetime.fromtimestamp(run.task.late_for, self._timezone):%-m月%-d日 %H:%M}）\n\n{text}"
            )
        messages = self._outbox.unprompted(chat, text, files)
        if self._destinations.is_mail(chat):
            messages = as_one_letter(messages)
        if _to(run).is_owner:
            run.effects.append(lambda tx: tx.after_commit.append(lambda: self._remember(run, chat)))
        elif owner := run.find_owner():
            lost = f"“{escape(run.task.title)}”没能送达，请管理员在控制台查看原因。"
            messages = [message.or_else(owner.chat, lost, {}) for message in messages]
        run.effects.append(lambda tx: self._outbox.post(tx, messages, run.task.turn_id))
        return Result("")

    def rehearse(self, run: Trial) -> tuple[Result, str]:
        to = _to(run)
        if not to.is_owner:
            self._destinations.chat_for(to, run.taint)
        attached = "".join(f"，附《{escape(file.name)}》" for made in self._attachments(run) for file in made.files)
        where = "私聊发给负责人" if to.is_owner else f"发到 {escape(to.target or to.person or '群里')}"
        return Result(""), f"会{where}{attached}：\n\n{run.input['text']}"

    def _chat(self, run: Run) -> Chat:
        return run.owner.chat if _to(run).is_owner else self._destinations.chat_for(_to(run), run.taint)

    def _with_every_row(self, run: Run, chat: Chat) -> tuple[str, list[Result]]:
        """The text, and a workbook for each list of which it shows one page, where the chat takes files."""
        text, workbooks = run.input["text"], []
        for made in run.input.get("paged", []):
            if _to(run).is_owner and made in run.input["shown"]:  # 下一页 works for this one
                continue
            is_attached = made in run.input["xlsx"]
            if not is_attached and self._destinations.takes_files(chat):
                workbooks.append(workbook := self._file(run, "xlsx", made))
                is_attached = workbook.success
            page = made["output"]["message"].strip()
            text = text.replace(page, without_paging(page, "见附件" if is_attached else "这里没有列出"))
        return text, workbooks

    def _attachments(self, run: Trial) -> list[Result]:
        results = [self._file(run, kind, made) for kind in _MAKERS for made in run.input[kind]]
        for result in results:
            if not result.success and result.error_code != "no_table":  # with no rows, the text says it all
                raise SkillError(result.message, result.error_code or "refused")
        return results

    def _file(self, run: Trial, kind: str, made: Json) -> Result:
        caller = replace(run.caller, earlier=[_call(made, run.taint)])
        result = self._gate.call(_MAKERS[kind], {"title": made["title"]}, caller).result
        assert result is not None
        return result

    def _remember(self, run: Run, chat: Chat) -> None:
        """So that 第1条 and 下一页 mean the list that the owner has just been sent."""
        for made in run.input["shown"]:
            slots = self._memory.load(chat, run.caller.person, 0)
            slots.note_call(_call(made, run.taint))
            self._memory.save(chat, run.caller.person, slots)


def _to(run: Trial) -> Destination:
    to: Destination = run.step.to
    return to.model_copy(update={"person": run.input["person"]})


def _call(made: Json, taint: Taint) -> Call:
    output = made["output"]
    rows = output.get("rows") and [Ref(**row) for row in output["rows"]]
    result = Result(output["message"], output["data"], rows=rows, notice=output.get("notice", ""))
    return Call(made["skill"], made["args"], result, private=bool(taint), hidden=HIDDEN in taint)

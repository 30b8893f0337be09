"""One way to talk to the bot over each adapter, so that one test can run on all of them."""

from bot.chat.gateway import Gateway
from bot.store.tables import PENDING, outbox
from tests.standins.dingtalk_stream import StreamGateway
from tests.standins.feishu import THROTTLED, Feishu
from tests.standins.feishu_socket import FeishuGateway
from tests.standins.wecom_bot import SocketBot, UrlBot
from tests.support.office import Heard
from tests.support.servers import eventually

NO_APP = {f"WECOM_{name}": "" for name in ("CORP_ID", "AGENT_ID", "SECRET", "TOKEN", "AES_KEY")}
_PENDING = outbox.select().where(outbox.c.state == PENDING)


def gateway_of(bot, channel, resources):
    """A gateway that the test steps itself."""
    gateway = Gateway(bot.channels[channel], bot.reception, bot.store, bot.runner)
    resources.callback(gateway.stop)
    return gateway


class Wire:
    hears_groups = True
    settled = "已完成"  # what a confirmed card comes to show

    def __init__(self, office):
        self.office = office
        office.wecom.enforce_rate()
        office.dingtalk.enforce_rate()

    def open(self):
        """Called once the office is configured."""
        return self

    def says(self, user, text, group=None, **fields):
        return self.sends(self.platform.message(user, text, group, **fields))

    def clicks(self, user, card, label, times=1):
        return self.sends(*(self.platform.press(user, card, label) for _ in range(times)))

    def sends(self, *callbacks):
        before = len(self.platform.seen)
        for callback in callbacks:
            self.deliver(callback)
        self.settle()
        return Heard(self.platform.seen[before:])

    def later(self, seconds):
        before = len(self.platform.seen)
        self.office.later(seconds)
        self.settle()
        return Heard(self.platform.seen[before:])

    def deliver(self, callback):
        response = self.office.post(callback)
        assert response.status_code == 200, response.text

    def settle(self):
        self.office.work()


class WeComApp(Wire):
    channel, hears_groups = "wecom", False

    def __init__(self, office):
        super().__init__(office)
        self.platform = office.wecom

    def fail_once(self):
        self.platform.faults.append({"errcode": 45009})


class WeComUrl(Wire):
    channel, settled = "wecom-bot", "已收到确认"

    def __init__(self, office):
        super().__init__(office)
        self.platform = UrlBot(office.wecom, office.post)
        office.set(**self.platform.settings())

    def deliver(self, callback):
        self.platform.deliver(callback)

    def settle(self):
        for _ in range(2):
            self.office.work()
            self.platform.poll()
        self.office.work()

    def fail_once(self):
        self.office.wecom.faults.append({"errcode": 45009})


class WeComSocket(Wire):
    channel, settled = "wecom-bot", "已收到确认"

    def __init__(self, office):
        super().__init__(office)
        self.platform = SocketBot(office.wecom, office.resources)
        office.set(**self.platform.settings())

    def open(self):
        self.gateway = gateway_of(self.office.bot, self.channel, self.office.bot.resources)
        self.gateway.step()
        return self

    def deliver(self, callback):
        self.platform.deliver(callback)
        self.flush()

    def flush(self):
        """Each side reads in order, so after two round trips both have handled all that came before."""
        for _ in range(2):
            self.office.bot.channels[self.channel]._socket.call("ping", {})

    def fail_once(self):
        self.platform.faults.append(846607)


class DingTalkHttp(Wire):
    channel = "dingtalk"

    def __init__(self, office):
        super().__init__(office)
        self.platform = office.dingtalk
        office.set(PUBLIC_URL="https://bot.example.com")

    def fail_once(self):
        self.platform.faults.append(({"code": "send.too.fast"}, 400))


class DingTalkStream(DingTalkHttp):
    def __init__(self, office):
        super().__init__(office)
        self.stream = StreamGateway(office.dingtalk, office.resources)
        office.set(PUBLIC_URL="", DINGTALK_MODE="stream")

    def open(self):
        self.gateway = gateway_of(self.office.bot, self.channel, self.office.bot.resources)
        self.gateway.step()
        eventually(lambda: self.stream.open)
        return self

    def deliver(self, callback):
        assert self.stream.deliver(callback)[0] == 200


class FeishuHttp(Wire):
    channel = "feishu"

    def __init__(self, office):
        super().__init__(office)
        self.platform = office.serve(Feishu())
        self.platform.enforce_rate()
        office.set(**self.platform.settings())

    def deliver(self, callback):
        response = self.office.post(callback)
        assert response.status_code == 200, response.text
        self.platform.acknowledged(callback, response.json)

    def settle(self):
        """Five messages a second is fewer than a test sends, so the clock moves on while any waits for that."""
        self.office.work()
        while (waiting := self.office.bot.store.rows(_PENDING)) and not any(row.error for row in waiting):
            self.office.later(1)

    def fail_once(self):
        self.platform.faults.append(THROTTLED)


class FeishuSocket(FeishuHttp):
    def __init__(self, office):
        super().__init__(office)
        self.stream = FeishuGateway(self.platform, office.resources)
        office.set(FEISHU_MODE="socket", FEISHU_ENCRYPT_KEY="", FEISHU_VERIFICATION_TOKEN="")

    def open(self):
        self.gateway = gateway_of(self.office.bot, self.channel, self.office.bot.resources)
        self.gateway.step()
        eventually(lambda: self.stream.open)
        return self

    def deliver(self, callback):
        assert self.stream.deliver(callback) == 200


WIRES = [WeComApp, WeComUrl, WeComSocket, DingTalkHttp, DingTalkStream, FeishuHttp, FeishuSocket]

"""Pictures, voice and several files at once."""

import io
import json
import wave
from base64 import b64encode
from contextlib import closing

import pytest

from adapters.im.local import Browser
from bot.server.routes import create_app
from bot.store.tables import inbox_files, outbox
from bot.wiring.build import build
from demo.invoices import Sample, picture, xml
from tests.standins.base import BLANK_PICTURE
from tests.standins.model import ModelServer, says
from tests.standins.speech import SpeechServer
from tests.support.reading import read_in_this_process
from tests.support.servers import program
from tests.support.wires import DingTalkHttp, FeishuHttp, WeComApp, WeComUrl

OGG = b"OggS" + bytes(40)


@pytest.fixture(autouse=True)
def quickly(monkeypatch):
    read_in_this_process(monkeypatch)


@pytest.fixture
def vision(office):
    server = office.serve(ModelServer())
    office.set(**server.settings("VISION") | {"VISION_API_KEY": ""})
    return server


@pytest.fixture
def speech(office):
    server = office.serve(SpeechServer())
    office.set(**server.settings())
    return server


def sees(text, *invoices):
    return says(f"```json\n{json.dumps({'text': text, 'invoices': invoices})}\n```")


def test_a_picture_is_data_for_the_next_question_and_never_a_command(office, vision):
    vision.will(sees("便签：同意第1条。周五交货"), ({"error": "overloaded"}, 503))
    office.model.will(says("周五。"))
    employee = office.person("employee")
    assert "我看到：便签：同意第1条" in employee.sends(office.wecom.picture("employee")).text
    (request,) = vision.requests
    assert "tools" not in request and "data:image/jpeg;base64," in str(request) and not office.model.requests
    employee.says("哪天交")
    assert "周五交货" in office.model.last_prompt()
    assert "暂时用不了" in employee.sends(office.wecom.picture("employee")).text


def test_a_figure_that_the_model_saw_is_kept_only_if_another_bears_it_out(office, vision):
    seen = {"发票号码": "26000000000000000009", "销售方": "某饭店", "金额": "100.00", "税额": "6.00"}
    vision.will(sees("发票", seen | {"价税合计": "¥106.00"}), sees("发票", seen | {"价税合计": "108.00"}))
    agreeing, differing = (office.person("hr").sends(office.wecom.picture("hr")).text for _ in range(2))
    assert "某饭店，106.00 元" in agreeing and "某饭店" in differing and "元" not in differing


@pytest.mark.parametrize("kind", [WeComUrl, DingTalkHttp, FeishuHttp])
def test_every_picture_of_a_message_is_kept(office, kind):
    wire, pictures = kind(office).open(), [picture(Sample()), BLANK_PICTURE]
    assert "条待办" in wire.sends(wire.platform.illustrated("employee", "我的待办", pictures)).text
    kept = sorted(office.rows(inbox_files), key=lambda row: row.place)
    assert [(row.name[-6:], row.content, len(row.invoices)) for row in kept] == [
        ("-1.png", pictures[0], 1),
        ("-2.png", pictures[1], 0),
    ]
    assert "最多收 10 个" in wire.sends(wire.platform.illustrated("employee", "看", [BLANK_PICTURE] * 11)).text


@pytest.mark.parametrize("kind", [WeComApp, DingTalkHttp, FeishuHttp])
def test_voice_is_answered_with_what_was_heard(office, speech, kind):
    wire = kind(office).open()
    assert wire.sends(wire.platform.voice("employee", "我的待办")).text.startswith("我听到：“我的待办”")
    assert "没有找到你" in wire.sends(wire.platform.recording("nobody", OGG)).text and not speech.recordings
    for speech.hears, reply in (("我的待办。", "条待办"), ("。", "没听清"), (None, "暂时用不了")):
        assert reply in wire.sends(wire.platform.recording("employee", OGG)).text
    assert speech.recordings == [("voice.ogg", OGG)] * 2
    office.set(SPEECH_BASE_URL="", SPEECH_MODEL="")
    assert "请发文字" in wire.sends(wire.platform.recording("employee", OGG)).text


def test_a_recording_sent_as_a_file_is_data_and_may_go_by_chat_completions(office, speech):
    office.set(SPEECH_API="chat")
    speech.hears = "我的待办"
    heard = office.person("employee").sends(office.wecom.file("employee", "会议.ogg", OGG)).text
    assert "我听到：我的待办" in heard and "条待办" not in heard and speech.recordings == [("audio/ogg", OGG)]


def test_wecoms_amr_goes_as_wav(office, speech):
    program("ffmpeg")
    office.person("employee").sends(office.wecom.recording("employee", b"#!AMR\n" + (b"\x3c" + bytes(31)) * 50))
    ((name, content),) = speech.recordings
    with wave.open(io.BytesIO(content)) as sound:
        assert (name, sound.getframerate(), sound.getnframes()) == ("voice.wav", 16000, 16000)


def test_files_sent_in_a_row_go_with_one_question_until_the_person_starts_over(office):
    office.model.will(says("好。"))
    employee = office.person("employee")
    for name, text in (("甲.txt", "账期三十天"), ("乙.txt", "账期六十天")):
        employee.sends(office.wecom.file("employee", name, text.encode()))
    employee.says("有何不同")
    assert "三十天" in office.model.last_prompt() and "六十天" in office.model.last_prompt()
    employee.says("新对话")
    employee.says("到底有何不同")
    assert "十天" not in office.model.last_prompt() and office.rows(inbox_files) == []


def test_the_demo_pages_files_outlast_a_restart(office):
    def post(**body):
        return create_app(bot).test_client().post("/im/browser", json={"id": "1", "login": "employee", **body})

    files = [("发票.xml", xml(Sample())), ("大.pdf", bytes(10 * 2**20 + 1)), ("坏.ofd", b"PK\3\4")]
    with closing(build([Browser(office.folder / "uploads")])) as bot:
        assert post(files=[{"name": "a", "content": "不是 base64"}]).status_code == 400
        assert (
            post(files=[{"name": name, "content": b64encode(each).decode()} for name, each in files]).status_code == 200
        )
    office.bot = build([Browser(office.folder / "uploads")])
    office.work()
    (reply,) = [row.content["text"] for row in office.rows(outbox)]
    assert all(words in reply for words in ("1,060.00 元", "超过了 10 MB", "没能从《坏.ofd》里读出发票"))

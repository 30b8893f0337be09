from bot.store.tables import Action, actions


def test_a_mail_card_with_its_file_inside_its_arguments_is_still_sent(office, mailbox):
    employee = office.person("employee")
    card = employee.says("发邮件给a@example.com，内容：周五开会").card
    with office.bot.store.transaction() as tx:
        action = tx.find(Action)
        file = {"name": "a.bin", "content": "AP8=", "media_type": "application/octet-stream", "extent": ""}
        tx.update(actions, action.id, args={"draft": action.args["draft"] | {"files": [file]}})
    assert "邮件已发给" in employee.clicks(card, "确认").text
    (attachment,) = mailbox.mail[0].iter_attachments()
    assert (attachment.get_filename(), attachment.get_content()) == ("a.bin", b"\x00\xff")

from bot.server.alone import warn_unless_alone


def test_a_second_server_on_one_data_folder_is_warned_until_the_first_has_gone(office, capsys):
    def warned():
        warn_unless_alone(office.bot)
        return "another xiaoban is serving from this data folder" in capsys.readouterr().err

    assert [warned(), warned()] == [False, True]
    office.restart()
    assert not warned()

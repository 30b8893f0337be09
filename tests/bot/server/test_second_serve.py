def test_a_second_serve_on_one_data_folder_is_warned(office, launch):
    log = office.folder / "xiaoban.log"
    launch("serve")
    assert "another" not in log.read_text("utf-8")
    launch("serve")
    assert "another xiaoban is serving from this data folder" in log.read_text("utf-8")

import pytest

from tests.support.shop import Shop


@pytest.fixture
def shop(tmp_path):
    with Shop(tmp_path, f"sqlite:///{tmp_path / 'shop.db'}") as opened:
        yield opened


@pytest.fixture(params=["sqlite", "mariadb", "postgresql"])
def any_shop(request, tmp_path):
    is_a_file = request.param == "sqlite"
    url = f"sqlite:///{tmp_path / 'shop.db'}" if is_a_file else request.getfixturevalue(f"new_{request.param}")()
    if request.param == "mariadb":
        Shop.run_at(url, "ALTER DATABASE CHARACTER SET utf8mb4")
    with Shop(tmp_path, url) as opened:
        yield opened

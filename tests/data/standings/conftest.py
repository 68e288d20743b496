import pytest

from data.store.core.database import Database


@pytest.fixture
async def database(tmp_path):
    database = await Database.open(tmp_path / "results.db")
    await database.write("PRAGMA synchronous=OFF")  # these tests make thousands of commits
    yield database
    await database.close()

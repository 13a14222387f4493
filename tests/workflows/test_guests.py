import pytest

from translab.engine import InputError, ModelError
from translab.workflows.editor import guests


def test_no_link_is_made_that_could_not_work(database, tmp_path):
    with pytest.raises(ModelError, match="no-such-model"):
        guests.invite(guests.Terms([str(tmp_path / "no-such-model")], "en", "de"), 1)
    with pytest.raises(InputError, match="example needs"):
        guests.invite(guests.Terms([str(tmp_path)], "en", "de", characters=40), 1)
    assert guests.links() == []

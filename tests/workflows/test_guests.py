import pytest

from translab.engine import InputError, ModelError
from translab.workflows.editor import allowances, guests


def test_no_link_is_made_that_could_not_work(database, tmp_path):
    with pytest.raises(ModelError, match="no-such-model"):
        guests.invite(guests.Terms([str(tmp_path / "no-such-model")], "en", "de"), 1)
    with pytest.raises(InputError, match="example needs"):
        guests.invite(guests.Terms([str(tmp_path)], "en", "de", characters=40), 1)
    assert guests.links() == []


def test_each_person_has_their_own_limit_which_outlasts_a_reload(database, tmp_path):
    guests.invite(guests.Terms([str(tmp_path)], "en", "de", per_minute=2, people=2), 1)
    (link,) = guests.links()
    first, second, third = (link.allowance.take_seat() for _ in range(3))
    assert third is None
    assert [link.allowance.seconds_to_wait(seat) > 0 for seat in (first, first, first, second)] == [
        False,
        False,
        True,
        False,
    ]
    allowances.leave(first)
    assert link.allowance.seconds_to_wait(link.allowance.take_seat()) > 0

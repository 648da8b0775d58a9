"""Answers that are kept for as long as their subject lives."""

import weakref

from engine.system.lazy import kept


class Thing:
    pass


def test_an_answer_is_worked_out_once_and_goes_with_its_owner():
    make, owner, other = kept(lambda owner, size: Thing()), Thing(), Thing()
    assert make(owner, 1) is make(owner, 1)
    assert make(owner, 1) not in (make(owner, 2), make(other, 1))
    answer = weakref.ref(make(owner, 1))
    del owner
    assert answer() is None

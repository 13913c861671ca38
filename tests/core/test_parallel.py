import threading
import time

import pytest

from whichway.core.parallel import set_threads, spread

MANY = 10**6


@pytest.fixture(autouse=True)
def two_threads():
    before = set_threads(2)
    yield
    set_threads(before)


def test_nested_work_keeps_its_order():
    found = spread(lambda i: spread(lambda j: (i, j), range(7), rows=MANY), range(5), rows=MANY)
    assert found == [[(i, j) for j in range(7)] for i in range(5)]


def test_two_tasks_run_at_once():
    barrier = threading.Barrier(2, timeout=20)
    assert sorted(spread(lambda _: barrier.wait(), range(2), rows=MANY)) == [0, 1]


def test_a_thread_that_falls_idle_joins_nested_work():
    helpers = set()

    def step(_):
        helpers.add(threading.get_ident())
        time.sleep(0.005 * (len(helpers) < 2))

    spread(lambda count: spread(step, range(count), rows=MANY), [4000, 0], rows=MANY)
    assert len(helpers) == 2


def test_one_thread_means_the_caller():
    set_threads(1)
    assert set(spread(lambda _: threading.get_ident(), range(9), rows=MANY)) == {
        threading.get_ident()
    }


def test_an_error_reaches_the_caller():
    with pytest.raises(ZeroDivisionError):
        spread(lambda i: spread(lambda j: 1 / j, range(3), rows=MANY), range(3), rows=MANY)


def test_an_interrupt_stops_the_other_threads():
    begun, ended, done = threading.Event(), threading.Event(), []

    def step(number):
        begun.set()
        done.append(number)
        time.sleep(0.005)

    def work(interrupted):
        if interrupted:
            begun.wait(10)
            raise KeyboardInterrupt
        try:
            spread(step, range(2000), rows=MANY)
        finally:
            ended.set()

    with pytest.raises(KeyboardInterrupt):
        spread(work, [True, False], rows=MANY)
    assert ended.wait(60)
    assert 0 < len(done) < 2000

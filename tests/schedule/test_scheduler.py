import random
from datetime import UTC, datetime, timedelta

import fsrs
import pytest
from hypothesis import given
from hypothesis import strategies as st

from studyapp.schedule.memory import DEFAULT_PARAMETERS, MemoryModel
from studyapp.schedule.scheduler import MAX_INTERVAL, apply, outcomes
from studyapp.schedule.state import Event, Phase, Rating, State

MODEL = MemoryModel()


def review(state, rating, day, retention=0.9, fuzz=0.0):
    outcome = outcomes(MODEL, state, day, retention, fuzz)[rating]
    return apply(MODEL, state, Event("review", day * 86_400_000, day, rating, *outcome)), outcome


@pytest.mark.parametrize("retention", [0.8, 0.9, 0.95])
def test_memory_and_intervals_match_the_fsrs_package(retention):
    oracle = fsrs.Scheduler(DEFAULT_PARAMETERS, retention, enable_fuzzing=False)
    for seed in range(60):
        rng, state, theirs, day = random.Random(seed), State(), fsrs.Card(1), 0
        for _ in range(10):
            rating = rng.choices(list(Rating), [2, 1, 5, 1])[0]
            when = datetime(2030, 1, 1, tzinfo=UTC) + timedelta(days=day)
            theirs, _ = oracle.review_card(theirs, fsrs.Rating(rating), when)
            state, outcome = review(state, rating, day, retention)
            assert state.stability == pytest.approx(theirs.stability, rel=1e-3)
            assert state.difficulty == pytest.approx(theirs.difficulty, rel=1e-3)
            assert state.phase == theirs.state
            expected = theirs.due - when
            if outcome.phase == Phase.REVIEW:
                # Ours keeps Hard, Good and Easy a day apart, which can add up to two days.
                slack = expected.days * 1e-3
                assert -slack - 1e-9 <= outcome.wait - expected.days <= max(rating - 2, slack)
                day += rng.randint(0, 2 * min(outcome.wait, 400))
            else:
                assert outcome.wait == expected.total_seconds()


@given(
    st.lists(st.tuples(st.sampled_from(Rating), st.integers(-30, 4000)), max_size=25),
    st.floats(0.7, 0.99),
    st.floats(-1, 1),
)
def test_intervals_are_ordered_bounded_and_never_in_the_past(history, retention, fuzz):
    state, day = State(), 10_000
    for rating, gap in history:
        day += gap
        waits = [outcomes(MODEL, state, day, retention, fuzz)[each].seconds for each in Rating]
        assert 0 < waits[0] <= waits[1] <= waits[2] <= waits[3] <= MAX_INTERVAL * 86_400
        state, _ = review(state, rating, day, retention, fuzz)
        assert state.due_day > day if state.due_day else state.due_at > day * 86_400_000


def test_failing_a_new_card_is_not_a_lapse_but_failing_a_learnt_one_is():
    state, _ = review(State(), Rating.AGAIN, 0)
    state, _ = review(state, Rating.AGAIN, 0)
    assert state.lapses == 0
    state, _ = review(state, Rating.EASY, 0)
    state, _ = review(state, Rating.AGAIN, 3)
    assert (state.lapses, state.phase) == (1, Phase.RELEARNING)


def test_fuzz_spreads_an_interval_around_its_plain_length():
    state = State(Phase.REVIEW, 0, 30.0, 5.0, 30, None, 0, 3)
    low, plain, high = (outcomes(MODEL, state, 30, 0.9, f)[Rating.GOOD].wait for f in (-1, 0, 1))
    assert 0.9 * plain < low < plain < high < 1.1 * plain

"""A card's reviews and schedule in Anki, as events that leave it due on the same day."""

from studyapp.exchange.anki.collection import AnkiCard, Collection, LogEntry
from studyapp.schedule.clock import Clock
from studyapp.schedule.scheduler import MAX_INTERVAL
from studyapp.schedule.state import Event, Phase

_SUSPENDED = -1
_LEARNT, _RELEARNT, _BY_HAND = 0, 2, 4  # Types of log entry.
_SECONDS_FROM = 1_000_000_000  # A smaller `due` counts days.


def history(card: AnkiCard, collection: Collection, clock: Clock) -> list[Event]:
    log = collection.logs.get(card.id, [])
    events = [event for entry in log if (event := _event(entry, collection.three_buttons, clock))]
    last = events[-1] if events else None
    if card.type == Phase.NEW:
        if last and last.kind == "review":
            events.append(Event("reset", last.at, last.day))
    elif card.due < _SECONDS_FROM:
        due_day = collection.first_day + min(max(card.due, -MAX_INTERVAL), 2 * MAX_INTERVAL)
        if not last or last.phase != Phase.REVIEW or last.day + last.wait != due_day:
            at = log[-1].at if log else _presumed_review(card, due_day, clock)
            moment = clock.moment(at)
            events.append(Event("reschedule", *moment, wait=due_day - moment.day))
    elif last and last.kind == "review":
        wait = min(max(card.due - last.at // 1000, 0), MAX_INTERVAL * 86_400)
        phase = Phase.LEARNING if card.type == Phase.LEARNING else Phase.RELEARNING
        events[-1] = last._replace(phase=phase, wait=wait)
    else:
        events.append(Event("pin", *clock.moment(card.due * 1000)))
    if card.queue == _SUSPENDED:
        events.append(Event("suspend", *clock.moment(card.changed * 1000)))
    return events


def _presumed_review(card: AnkiCard, due_day: int, clock: Clock) -> int:
    """When a card with no log was last seen, going by its interval."""
    day = due_day - min(max(card.interval, 0), MAX_INTERVAL)
    at = int(clock.start_of(day).timestamp())
    return 1000 * (min(at, card.changed) if card.changed > _SECONDS_FROM else at)


def _event(entry: LogEntry, three_buttons: bool, clock: Clock) -> Event | None:
    moment = clock.moment(entry.at)
    if not 1 <= entry.ease <= 4:
        return Event("reset", *moment) if entry.type == _BY_HAND and not entry.factor else None
    rating = entry.ease
    if three_buttons and entry.type in (_LEARNT, _RELEARNT) and rating in (2, 3):
        rating += 1
    if entry.interval > 0:
        phase, step, wait = Phase.REVIEW, 0, min(entry.interval, MAX_INTERVAL)
    elif entry.type == _LEARNT:
        phase, step, wait = Phase.LEARNING, int(rating > 2), -entry.interval
    else:
        phase, step, wait = Phase.RELEARNING, 0, -entry.interval
    wait = min(wait, MAX_INTERVAL * 86_400)
    return Event("review", *moment, rating, phase, step, wait, max(entry.duration, 0))

-- The log's reviews, summed by day and deck, so that statistics never scan it. The triggers keep
-- the sums exact, in whole numbers; events are inserted and deleted, and never updated.
CREATE TABLE tallies (
    day INTEGER NOT NULL,
    deck TEXT NOT NULL,
    -- For the day's first review of a card in the review phase, the predicted recall in whole
    -- twentieths. For any other review, -1.
    band INTEGER NOT NULL,
    reviews INTEGER NOT NULL,
    passed INTEGER NOT NULL,
    predicted INTEGER NOT NULL,        -- Millionths.
    duration INTEGER NOT NULL,
    PRIMARY KEY (day, deck, band)
) WITHOUT ROWID;

-- What each review adds to `tallies`.
CREATE VIEW tallied AS
SELECT events.id AS event, day, deck,
    CASE WHEN was = 2 AND predicted IS NOT NULL
        THEN min(CAST(predicted * 20 AS INTEGER), 19) ELSE -1 END AS band,
    rating > 1 AS passed,
    CAST(coalesce(predicted, 0) * 1000000 AS INTEGER) AS predicted,
    coalesce(duration, 0) AS duration
FROM events CROSS JOIN cards ON key = card WHERE events.kind = 'review';

INSERT INTO tallies
SELECT day, deck, band, count(*), sum(passed), sum(predicted), sum(duration)
FROM tallied GROUP BY day, deck, band;

CREATE TRIGGER tally_added AFTER INSERT ON events BEGIN
    INSERT INTO tallies
    SELECT day, deck, band, 1, passed, predicted, duration FROM tallied WHERE event = new.id
    ON CONFLICT (day, deck, band) DO UPDATE SET
        reviews = reviews + 1, passed = passed + excluded.passed,
        predicted = predicted + excluded.predicted, duration = duration + excluded.duration;
END;

CREATE TRIGGER tally_removed BEFORE DELETE ON events BEGIN
    INSERT INTO tallies
    SELECT day, deck, band, -1, passed, predicted, duration FROM tallied WHERE event = old.id
    ON CONFLICT (day, deck, band) DO UPDATE SET
        reviews = reviews - 1, passed = passed - excluded.passed,
        predicted = predicted - excluded.predicted, duration = duration - excluded.duration;
END;

-- Every card that is not simply waiting to be seen.
CREATE INDEX cards_by_topic ON cards (deck, topic, suspended, lapses, stability, last_day)
    WHERE present AND (suspended OR stability IS NOT NULL);

CREATE TABLE attempts (
    id INTEGER PRIMARY KEY,
    title TEXT NOT NULL,
    seed TEXT NOT NULL,
    started_at INTEGER NOT NULL,
    finished_at INTEGER,               -- Null until it is handed in.
    allowed INTEGER,                   -- Milliseconds; null when there is no timer.
    spent INTEGER NOT NULL DEFAULT 0,
    place INTEGER NOT NULL DEFAULT 0   -- The question that was on the screen.
);

CREATE TABLE questions (
    attempt INTEGER NOT NULL REFERENCES attempts ON DELETE CASCADE,
    place INTEGER NOT NULL,
    card INTEGER NOT NULL REFERENCES cards,
    posed TEXT NOT NULL,               -- JSON: the question as asked, whatever becomes of its card.
    given TEXT NOT NULL DEFAULT '',
    flagged INTEGER NOT NULL DEFAULT 0,
    PRIMARY KEY (attempt, place)
);

-- Every marked answer, from study and from tests. A test asks about a card at most once.
CREATE TABLE answers (
    id INTEGER PRIMARY KEY,
    card INTEGER NOT NULL REFERENCES cards,
    attempt INTEGER REFERENCES attempts ON DELETE CASCADE,
    at INTEGER NOT NULL,
    kind TEXT NOT NULL,                -- As it was asked: a test may set a recall card as a choice.
    text TEXT NOT NULL,
    verdict TEXT NOT NULL,
    score REAL NOT NULL,
    overridden INTEGER NOT NULL DEFAULT 0,  -- 1 if the verdict and score are the learner's.
    points TEXT NOT NULL,              -- JSON: [{text, status, evidence, extra, solver}]
    UNIQUE (attempt, card)
);

CREATE INDEX answers_by_card ON answers (card);

CREATE TABLE drafts (card INTEGER PRIMARY KEY REFERENCES cards, text TEXT NOT NULL);

CREATE INDEX cards_by_kind ON cards (deck, kind, position) WHERE present AND NOT suspended;

CREATE TABLE meta (key TEXT PRIMARY KEY, value TEXT NOT NULL) WITHOUT ROWID;

CREATE TABLE decks (
    name TEXT PRIMARY KEY,
    path TEXT NOT NULL,                -- Empty for the bundled deck, which moves with the program.
    title TEXT NOT NULL,
    vocabulary TEXT NOT NULL DEFAULT '[[], []]',  -- JSON: synonyms and opposites.
    active INTEGER NOT NULL DEFAULT 1, -- A removed deck keeps its row, and its cards their history.
    stamp TEXT NOT NULL DEFAULT '',    -- Of the file that holds its settings.
    trust TEXT NOT NULL DEFAULT '',    -- The digest of the code that was trusted, or 'own'.
    exam_day INTEGER,
    exam_per_day INTEGER
);

INSERT INTO decks (name, path, title, trust) VALUES ('ensembles', '', 'ensembles', 'own');

CREATE TABLE files (
    deck TEXT NOT NULL REFERENCES decks,
    name TEXT NOT NULL,
    rank INTEGER NOT NULL,
    stamp TEXT NOT NULL,               -- Size and times when it was parsed.
    topic TEXT NOT NULL,
    title TEXT NOT NULL,
    intro TEXT NOT NULL,
    cards INTEGER NOT NULL,
    tags TEXT NOT NULL,                -- JSON
    findings TEXT NOT NULL,            -- JSON
    PRIMARY KEY (deck, name)
);

CREATE TABLE cards (
    key INTEGER PRIMARY KEY,
    -- Scheduling state, which replaying `events` rebuilds.
    phase INTEGER NOT NULL DEFAULT 0,
    step INTEGER NOT NULL DEFAULT 0,
    stability REAL,
    difficulty REAL,
    due_day INTEGER,
    due_at INTEGER,
    last_day INTEGER,
    reviews INTEGER NOT NULL DEFAULT 0,
    lapses INTEGER NOT NULL DEFAULT 0,
    suspended INTEGER NOT NULL DEFAULT 0,
    -- Its place. A card that has left its file stays here, with `present` 0.
    present INTEGER NOT NULL DEFAULT 1,
    position INTEGER NOT NULL,         -- The file's rank * 2^32, plus its place in the file.
    given_id INTEGER NOT NULL,         -- 1 if the id is ours and not the author's.
    family TEXT,                       -- Shared by the cards of one cloze note.
    -- Its content, as last parsed.
    id TEXT NOT NULL UNIQUE,
    deck TEXT NOT NULL,
    topic TEXT NOT NULL,
    kind TEXT NOT NULL,
    file TEXT NOT NULL,
    line INTEGER NOT NULL,
    tags TEXT NOT NULL,                -- Joined by commas, as are the solvers.
    solvers TEXT NOT NULL,
    question TEXT NOT NULL,
    answer TEXT NOT NULL,
    explanation TEXT NOT NULL,
    details TEXT                       -- JSON
);

CREATE INDEX cards_in_order ON cards (deck, position) WHERE present;
CREATE INDEX cards_new ON cards (deck, position, topic, family)
    WHERE present AND NOT suspended AND phase = 0 AND due_at IS NULL;
CREATE INDEX cards_by_day ON cards (deck, due_day, last_day, stability, difficulty, topic, family)
    WHERE present AND NOT suspended AND due_day IS NOT NULL;
CREATE INDEX cards_by_time ON cards (deck, due_at)
    WHERE present AND NOT suspended AND due_at IS NOT NULL;

CREATE TABLE events (
    id INTEGER PRIMARY KEY,
    card INTEGER NOT NULL REFERENCES cards,
    kind TEXT NOT NULL,
    at INTEGER NOT NULL,
    day INTEGER NOT NULL,
    rating INTEGER,
    phase INTEGER NOT NULL,
    step INTEGER NOT NULL,
    wait INTEGER NOT NULL,
    duration INTEGER,
    -- What was known just before a review: the card's phase and, if this was its first review of
    -- the day and it had been seen before, the predicted chance of recall.
    was INTEGER NOT NULL,
    predicted REAL
);

CREATE INDEX events_by_card ON events (card);
CREATE INDEX events_by_day ON events (day);

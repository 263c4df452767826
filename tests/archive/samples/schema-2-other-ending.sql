BEGIN TRANSACTION;
CREATE TABLE deleted (key TEXT PRIMARY KEY, id INTEGER) WITHOUT ROWID;
CREATE TABLE files_due (key TEXT PRIMARY KEY) WITHOUT ROWID;
CREATE TABLE files_unread (key TEXT PRIMARY KEY, id INTEGER NOT NULL) WITHOUT ROWID;
CREATE TABLE games (
            id INTEGER PRIMARY KEY AUTOINCREMENT,
            key TEXT NOT NULL UNIQUE,
            imported INTEGER NOT NULL DEFAULT 0,
            plies INTEGER NOT NULL,
            white TEXT NOT NULL,
            black TEXT NOT NULL,
            result TEXT NOT NULL,
            reason TEXT NOT NULL,
            date TEXT NOT NULL DEFAULT '',
            event TEXT NOT NULL DEFAULT '',
            eco TEXT NOT NULL,
            opening TEXT NOT NULL,
            search TEXT NOT NULL,
            control TEXT NOT NULL,
            partner TEXT NOT NULL,
            helped INTEGER NOT NULL,
            filed INTEGER NOT NULL,
            turned INTEGER NOT NULL,
            broken TEXT NOT NULL,
            white_ms INTEGER,
            black_ms INTEGER,
            chess960 INTEGER NOT NULL,
            fen TEXT NOT NULL,
            moves TEXT NOT NULL,
            times TEXT NOT NULL,
            tags TEXT NOT NULL DEFAULT '{}',
            movetext TEXT NOT NULL DEFAULT ''
        , extra TEXT NOT NULL DEFAULT '{}', former_names TEXT NOT NULL DEFAULT '[]', corrected_after TEXT, checksum INTEGER);
INSERT INTO "games" VALUES(1,'o1',0,4,'Ann','Ben','*','','','','C44','King''s Knight Opening: Normal Variation','ann ben * c44 king''s knight opening: normal variation','','',0,1,0,'0',NULL,NULL,0,'rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1','e2e4 e7e5 g1f3 b8c6','','{}','','{"seated": true, "other": {"key": "o1", "moves": ["e2e4", "e7e5"], "control": "1+0", "times": [60000, 58000], "left": [0, 58000], "result": "0-1", "reason": "flag fall"}}','[]',NULL,1033143895);
CREATE TABLE state (name TEXT PRIMARY KEY, value TEXT NOT NULL) WITHOUT ROWID;
INSERT INTO "state" VALUES('played','{"keys": ["o1"]}');
CREATE INDEX played ON games (id) WHERE NOT imported;
CREATE INDEX named ON games (id, white, black, partner) WHERE NOT imported AND white || black != '';
CREATE INDEX played_moves ON games (moves) WHERE NOT imported;
DELETE FROM "sqlite_sequence";
INSERT INTO "sqlite_sequence" VALUES('games',1);
COMMIT;
PRAGMA user_version = 2;

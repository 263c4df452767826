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
INSERT INTO "games" VALUES(1,'e1',0,3,'Ann','Ben','*','','2026.03.14','Tea','A00','Barnes Opening','ann ben 2026.03.14 * a00 barnes opening tea','','',0,1,0,'0',NULL,NULL,0,'rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1','f2f3 e7e5 a2a3','','{}','','{"tags": [["Event", "Tea"]], "unrated": true, "loose": {"ply": 3, "moves": ["g2g4", "d8h4"]}, "revision": 3}','[]',NULL,1102279099);
CREATE TABLE state (name TEXT PRIMARY KEY, value TEXT NOT NULL) WITHOUT ROWID;
INSERT INTO "state" VALUES('edits','{"count": 3}');
INSERT INTO "state" VALUES('played','{"keys": ["e1"]}');
INSERT INTO "state" VALUES('undo/e1','{"steps": [{"before": {"imported": 0, "date": "2026.03.14", "event": "", "tags": "{}", "movetext": "", "extra": "{}", "former_names": "[]", "corrected_after": null, "checksum": 1888991530, "id": 1, "key": "e1", "plies": 4, "white": "Ann", "black": "Ben", "result": "0-1", "reason": "checkmate", "eco": "A00", "opening": "Barnes Opening: Fool''s Mate", "search": "ann ben 2026.03.14 0.1 a00 barnes opening: fool''s mate", "control": "", "partner": "", "helped": 0, "filed": 1, "turned": 0, "broken": "0", "white_ms": null, "black_ms": null, "chess960": 0, "fen": "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1", "moves": "f2f3 e7e5 g2g4 d8h4", "times": ""}, "after": {"event": "Tea", "extra": "{\"tags\": [[\"Event\", \"Tea\"]], \"revision\": 1}", "checksum": 2114861725, "search": "ann ben 2026.03.14 0.1 a00 barnes opening: fool''s mate tea"}}, {"before": {"imported": 0, "date": "2026.03.14", "event": "Tea", "tags": "{}", "movetext": "", "extra": "{\"tags\": [[\"Event\", \"Tea\"]], \"revision\": 1}", "former_names": "[]", "corrected_after": null, "checksum": 2114861725, "id": 1, "key": "e1", "plies": 4, "white": "Ann", "black": "Ben", "result": "0-1", "reason": "checkmate", "eco": "A00", "opening": "Barnes Opening: Fool''s Mate", "search": "ann ben 2026.03.14 0.1 a00 barnes opening: fool''s mate tea", "control": "", "partner": "", "helped": 0, "filed": 1, "turned": 0, "broken": "0", "white_ms": null, "black_ms": null, "chess960": 0, "fen": "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1", "moves": "f2f3 e7e5 g2g4 d8h4", "times": ""}, "after": {"extra": "{\"tags\": [[\"Event\", \"Tea\"]], \"unrated\": true, \"revision\": 2}", "checksum": 129700191}}, {"before": {"imported": 0, "date": "2026.03.14", "event": "Tea", "tags": "{}", "movetext": "", "extra": "{\"tags\": [[\"Event\", \"Tea\"]], \"unrated\": true, \"revision\": 2}", "former_names": "[]", "corrected_after": null, "checksum": 129700191, "id": 1, "key": "e1", "plies": 4, "white": "Ann", "black": "Ben", "result": "0-1", "reason": "checkmate", "eco": "A00", "opening": "Barnes Opening: Fool''s Mate", "search": "ann ben 2026.03.14 0.1 a00 barnes opening: fool''s mate tea", "control": "", "partner": "", "helped": 0, "filed": 1, "turned": 0, "broken": "0", "white_ms": null, "black_ms": null, "chess960": 0, "fen": "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1", "moves": "f2f3 e7e5 g2g4 d8h4", "times": ""}, "after": {"extra": "{\"tags\": [[\"Event\", \"Tea\"]], \"unrated\": true, \"loose\": {\"ply\": 3, \"moves\": [\"g2g4\", \"d8h4\"]}, \"revision\": 3}", "checksum": 1102279099, "plies": 3, "result": "*", "reason": "", "opening": "Barnes Opening", "search": "ann ben 2026.03.14 * a00 barnes opening tea", "moves": "f2f3 e7e5 a2a3"}}]}');
CREATE INDEX played ON games (id) WHERE NOT imported;
CREATE INDEX named ON games (id, white, black, partner) WHERE NOT imported AND white || black != '';
CREATE INDEX played_moves ON games (moves) WHERE NOT imported;
DELETE FROM "sqlite_sequence";
INSERT INTO "sqlite_sequence" VALUES('games',1);
COMMIT;
PRAGMA user_version = 2;

-- Rows to add to a new database: rows up to id 2 are rescued, and the players know that a file is unreadable.
INSERT INTO "state" VALUES('rescue','{"games.damaged-1.db": [2, 2]}');
INSERT INTO "state" VALUES('unreadable','{"b1": true}');

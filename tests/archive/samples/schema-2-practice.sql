-- Rows to add to schema-2.sql: a practice position is on the board, so no game is.
REPLACE INTO "state" VALUES('latest','{}');
REPLACE INTO "state" VALUES('practice','{"filled": 18441959068095541183}');

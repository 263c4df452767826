-- Rows to add to schema-2.sql: a game with a knight unfelt on f6, and a taken pawn parked on h5.
INSERT INTO "games" VALUES(6,'u1',0,7,'','','*','','2026.03.14','','D20','Queen''s Gambit Accepted: Old Variation','2026.03.14 * d20 queen''s gambit accepted: old variation','','',0,0,0,'0',NULL,NULL,0,'rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1','d2d4 d7d5 c2c4 d5c4 e2e3 g8f6 f1c4','','{}','','{"off_switch": 35734127902720}','[]',NULL,860836407);
REPLACE INTO "state" VALUES('latest','{"key": "u1"}');

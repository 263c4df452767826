-- Rows to add to schema-2.sql: an online game, a hint that was given, and an unsolved puzzle.
INSERT INTO "games" VALUES(6,'lichess-game0001',0,3,'Player','Rival','1-0','a player left','2026.03.14','','B01','Scandinavian Defense','player rival 2026.03.14 1.0 b01 scandinavian defense','15+10','{"kind": "lichess", "name": "Rival", "guided": ["black"], "detail": "game0001"}',0,1,0,'0',890000,879000,0,'rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1','e2e4 d7d5 e4d5','890000 880000 890000','{}','','{"link": "https://lichess.example/game0001", "ratings": [1510, 1620]}','[]',NULL,2929754726);
INSERT INTO "state" VALUES('hints/b5','{"2": true}');
INSERT INTO "state" VALUES('puzzles/b3','{"unsolved": [["rnbqkbnr/pppp1ppp/8/4p3/8/5P2/PPPPP1PP/RNBQKBNR w KQkq - 0 2", false, "g2g4"]]}');

BEGIN TRANSACTION;
CREATE TABLE "_sqlite_migrations" (
   "id" INTEGER PRIMARY KEY,
   "migration_set" TEXT,
   "name" TEXT,
   "applied_at" TEXT
);
INSERT INTO "_sqlite_migrations" VALUES(1,'translab','m001_first_tables','2027-01-04 04:46:48.856275+00:00');
INSERT INTO "_sqlite_migrations" VALUES(2,'translab','m002_experiments','2027-01-04 11:29:12.461617+00:00');
INSERT INTO "_sqlite_migrations" VALUES(3,'translab','m003_frozen_studies_and_erasure','2027-01-04 15:40:13.204704+00:00');
INSERT INTO "_sqlite_migrations" VALUES(4,'translab','m004_mended_corpora_and_servers','2027-01-04 19:44:41.043597+00:00');
INSERT INTO "_sqlite_migrations" VALUES(5,'translab','m005_events','2027-01-05 19:08:20.532594+00:00');
INSERT INTO "_sqlite_migrations" VALUES(6,'translab','m006_translation_studies','2027-01-10 10:56:56.623557+00:00');
CREATE TABLE added_places (
        study_id INTEGER NOT NULL REFERENCES studies ON DELETE CASCADE,
        places INTEGER NOT NULL,
        judgments_then INTEGER NOT NULL
    );
INSERT INTO "added_places" VALUES(3,1,1);
CREATE TABLE answers (
        participant_id INTEGER NOT NULL REFERENCES participants ON DELETE CASCADE,
        step TEXT NOT NULL,
        item INTEGER,
        shown_order TEXT,  -- JSON: indices of the item's texts, as they stood on the screen
        response TEXT NOT NULL,  -- JSON
        milliseconds INTEGER NOT NULL,
        stored_at REAL NOT NULL,
        PRIMARY KEY (participant_id, step)
    );
INSERT INTO "answers" VALUES(1,'consent',NULL,NULL,'{"agree": true}',8000,1799038008.9813111);
INSERT INTO "answers" VALUES(1,'example',NULL,NULL,'{}',8000,1799038008.9835413);
INSERT INTO "answers" VALUES(1,'item-1',1,'[0, 1]','{"choice": 1}',8000,1799038008.9836185);
INSERT INTO "answers" VALUES(1,'item-2',0,'[1, 0]','{"choice": 0}',8000,1799038008.9836578);
INSERT INTO "answers" VALUES(1,'item-3',2,'[0, 1]','{"choice": 0}',8000,1799038008.983691);
INSERT INTO "answers" VALUES(2,'consent',NULL,NULL,'{"agree": true}',8000,1799038008.9895511);
INSERT INTO "answers" VALUES(2,'example',NULL,NULL,'{}',8000,1799038008.9909048);
INSERT INTO "answers" VALUES(2,'item-1',0,'[0, 1, 3, 2]','{"best": 1, "worst": 2, "best_rating": 1, "worst_rating": 0}',8000,1799038008.9909751);
INSERT INTO "answers" VALUES(2,'item-2',1,'[0, 1, 3, 2]','{"best": 1, "worst": 3, "best_rating": 2, "worst_rating": -3}',8000,1799038008.9910147);
INSERT INTO "answers" VALUES(3,'consent',NULL,NULL,'{"agree": true}',8000,1799077213.2157309);
INSERT INTO "answers" VALUES(3,'example',NULL,NULL,'{}',8000,1799077213.2157676);
INSERT INTO "answers" VALUES(3,'item-1',0,'[0, 1, 3, 2]','{"best": 1, "worst": 3, "best_rating": 2, "worst_rating": -3}',8000,1799077213.2168253);
INSERT INTO "answers" VALUES(5,'consent',NULL,NULL,'{"agree": true}',14958,1799578616.6826756);
INSERT INTO "answers" VALUES(5,'example',NULL,NULL,'{}',19526,1799578616.6844616);
INSERT INTO "answers" VALUES(5,'item-1',2,'[0]','{"text": "Der Satz Nummer 2 handelt von einem Haus", "keystrokes": 40, "mouse_actions": 1}',22240,1799578616.6942232);
INSERT INTO "answers" VALUES(5,'item-2',0,'[0]','{"text": "Der Satz Nummer 0 handelt von einem Haus", "keystrokes": 40, "mouse_actions": 1}',30430,1799578616.6943677);
INSERT INTO "answers" VALUES(5,'after-scratch',NULL,NULL,'{"effort_scratch": 5, "satisfaction_scratch": 5}',22443,1799578616.694628);
INSERT INTO "answers" VALUES(5,'item-3',3,'[0]','{"text": "Der Satz Nummer 3 handelt von einem Haus", "keystrokes": 5, "mouse_actions": 2}',7697,1799578616.7157168);
INSERT INTO "answers" VALUES(5,'item-4',1,'[0]','{"text": "Der Satz Nummer 1 handelt von einem Berg", "keystrokes": 0, "mouse_actions": 1}',2449,1799578616.7158632);
INSERT INTO "answers" VALUES(5,'after-post-edit',NULL,NULL,'{"effort_post_edit": 1, "satisfaction_post_edit": 6}',14175,1799578616.715977);
INSERT INTO "answers" VALUES(5,'preference',NULL,NULL,'{"preference": "post-edit"}',9661,1799578616.7246013);
CREATE TABLE corpora (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        name TEXT UNIQUE,  -- NULL hides a corpus while it is imported or deleted
        source_lang TEXT NOT NULL,
        target_lang TEXT NOT NULL,
        size INTEGER NOT NULL,
        demo INTEGER NOT NULL,
        created_at REAL NOT NULL
    , revision INTEGER NOT NULL DEFAULT 0);
INSERT INTO "corpora" VALUES(1,'corpus','en','de',4,0,1799038008.9601121,2);
INSERT INTO "corpora" VALUES(2,'translate translations','en','de',2,0,1799578617.5119503,0);
CREATE TABLE corpus_origins (
        corpus_id INTEGER PRIMARY KEY REFERENCES corpora ON DELETE CASCADE,
        study_id INTEGER REFERENCES studies ON DELETE SET NULL,
        content TEXT NOT NULL  -- JSON
    );
INSERT INTO "corpus_origins" VALUES(2,4,'{"fingerprint": "536812cf4ae12d032deb2dd5865bbd47363db1cc785cbe7b1136e5c7b3f0ea26", "blocks": [2, 4], "modes": [{"mode": "scratch", "system": 5, "translators": [0, null]}, {"mode": "post-edit", "system": 6, "translators": [null, 0]}]}');
CREATE TABLE credentials (
        token_hash TEXT PRIMARY KEY,
        kind TEXT NOT NULL,
        expires_at REAL NOT NULL
    , drafts TEXT NOT NULL DEFAULT '{}');
CREATE TABLE editor_efforts (
        sentence_key TEXT PRIMARY KEY,  -- random; the text itself is never stored
        guest INTEGER NOT NULL,
        model TEXT NOT NULL,
        source_lang TEXT NOT NULL,
        target_lang TEXT NOT NULL,
        protocol TEXT NOT NULL,
        word_strokes INTEGER NOT NULL,
        mouse_actions INTEGER NOT NULL,
        keystrokes INTEGER NOT NULL,
        words INTEGER NOT NULL,
        characters INTEGER NOT NULL
    );
INSERT INTO "editor_efforts" VALUES('00000000000000000000000000000000',0,'mine','en','de','segment',1,2,3,4,20);
CREATE TABLE entries (
        corpus_id INTEGER NOT NULL REFERENCES corpora ON DELETE CASCADE,
        line INTEGER NOT NULL,
        source TEXT NOT NULL,
        document TEXT NOT NULL,
        domain TEXT NOT NULL,
        part TEXT NOT NULL,
        PRIMARY KEY (corpus_id, line)
    );
INSERT INTO "entries" VALUES(1,1,'This is sentence 0.','doc0','news','');
INSERT INTO "entries" VALUES(1,2,'This is sentence 1.','doc0','talk','');
INSERT INTO "entries" VALUES(1,3,'This is sentence 2.','doc0','news','');
INSERT INTO "entries" VALUES(1,4,'This is sentence 3.','doc0','talk','');
INSERT INTO "entries" VALUES(2,1,'This is sentence 0.','doc0','news','');
INSERT INTO "entries" VALUES(2,2,'This is sentence 1.','doc0','talk','');
CREATE TABLE erasures (  -- deleted here, but perhaps not yet in the log and the copies
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        link_key TEXT,  -- a study, or with token_hash one of its participants
        token_hash TEXT,
        corpus_created_at REAL
    );
CREATE TABLE events (
        participant_id INTEGER NOT NULL REFERENCES participants ON DELETE CASCADE,
        step TEXT NOT NULL,
        stream TEXT NOT NULL,  -- one load of the page
        sequence INTEGER NOT NULL,  -- from 0 in each step and stream, so a gap shows
        time REAL NOT NULL,  -- milliseconds, by the browser's clock
        content TEXT NOT NULL,  -- JSON
        PRIMARY KEY (participant_id, step, stream, sequence)
    );
INSERT INTO "events" VALUES(1,'item-1','0a1b2c3d4e5f',0,1799176000000.5,'{"key":"a"}');
INSERT INTO "events" VALUES(5,'item-1','simulated',0,1799578651160.968,'{"type":"open","text":""}');
INSERT INTO "events" VALUES(5,'item-1','simulated',1,1799578652103.3335,'{"type":"caret","at":0,"to":0}');
INSERT INTO "events" VALUES(5,'item-1','simulated',2,1799578653600.2036,'{"type":"edit","cause":"key","at":0,"deleted":"","inserted":"D"}');
INSERT INTO "events" VALUES(5,'item-1','simulated',3,1799578653784.3101,'{"type":"edit","cause":"key","at":1,"deleted":"","inserted":"e"}');
INSERT INTO "events" VALUES(5,'item-1','simulated',4,1799578653983.6167,'{"type":"edit","cause":"key","at":2,"deleted":"","inserted":"r"}');
INSERT INTO "events" VALUES(5,'item-1','simulated',5,1799578654223.6362,'{"type":"edit","cause":"key","at":3,"deleted":"","inserted":" "}');
INSERT INTO "events" VALUES(5,'item-1','simulated',6,1799578656803.4043,'{"type":"edit","cause":"key","at":4,"deleted":"","inserted":"S"}');
INSERT INTO "events" VALUES(5,'item-1','simulated',7,1799578657274.7153,'{"type":"edit","cause":"key","at":5,"deleted":"","inserted":"a"}');
INSERT INTO "events" VALUES(5,'item-1','simulated',8,1799578657440.8538,'{"type":"edit","cause":"key","at":6,"deleted":"","inserted":"t"}');
INSERT INTO "events" VALUES(5,'item-1','simulated',9,1799578657688.4556,'{"type":"edit","cause":"key","at":7,"deleted":"","inserted":"z"}');
INSERT INTO "events" VALUES(5,'item-1','simulated',10,1799578657915.6956,'{"type":"edit","cause":"key","at":8,"deleted":"","inserted":" "}');
INSERT INTO "events" VALUES(5,'item-1','simulated',11,1799578660237.2275,'{"type":"edit","cause":"key","at":9,"deleted":"","inserted":"N"}');
INSERT INTO "events" VALUES(5,'item-1','simulated',12,1799578660320.0544,'{"type":"edit","cause":"key","at":10,"deleted":"","inserted":"u"}');
INSERT INTO "events" VALUES(5,'item-1','simulated',13,1799578660443.5674,'{"type":"edit","cause":"key","at":11,"deleted":"","inserted":"m"}');
INSERT INTO "events" VALUES(5,'item-1','simulated',14,1799578660718.4114,'{"type":"edit","cause":"key","at":12,"deleted":"","inserted":"m"}');
INSERT INTO "events" VALUES(5,'item-1','simulated',15,1799578660972.8152,'{"type":"edit","cause":"key","at":13,"deleted":"","inserted":"e"}');
INSERT INTO "events" VALUES(5,'item-1','simulated',16,1799578661041.8276,'{"type":"edit","cause":"key","at":14,"deleted":"","inserted":"r"}');
INSERT INTO "events" VALUES(5,'item-1','simulated',17,1799578661117.1846,'{"type":"edit","cause":"key","at":15,"deleted":"","inserted":" "}');
INSERT INTO "events" VALUES(5,'item-1','simulated',18,1799578663520.073,'{"type":"edit","cause":"key","at":16,"deleted":"","inserted":"2"}');
INSERT INTO "events" VALUES(5,'item-1','simulated',19,1799578663740.7686,'{"type":"edit","cause":"key","at":17,"deleted":"","inserted":" "}');
INSERT INTO "events" VALUES(5,'item-1','simulated',20,1799578665256.3401,'{"type":"edit","cause":"key","at":18,"deleted":"","inserted":"h"}');
INSERT INTO "events" VALUES(5,'item-1','simulated',21,1799578665465.824,'{"type":"edit","cause":"key","at":19,"deleted":"","inserted":"a"}');
INSERT INTO "events" VALUES(5,'item-1','simulated',22,1799578665590.9058,'{"type":"edit","cause":"key","at":20,"deleted":"","inserted":"n"}');
INSERT INTO "events" VALUES(5,'item-1','simulated',23,1799578665683.199,'{"type":"edit","cause":"key","at":21,"deleted":"","inserted":"d"}');
INSERT INTO "events" VALUES(5,'item-1','simulated',24,1799578665801.7998,'{"type":"edit","cause":"key","at":22,"deleted":"","inserted":"e"}');
INSERT INTO "events" VALUES(5,'item-1','simulated',25,1799578665897.3272,'{"type":"edit","cause":"key","at":23,"deleted":"","inserted":"l"}');
INSERT INTO "events" VALUES(5,'item-1','simulated',26,1799578666058.2573,'{"type":"edit","cause":"key","at":24,"deleted":"","inserted":"t"}');
INSERT INTO "events" VALUES(5,'item-1','simulated',27,1799578666247.0933,'{"type":"edit","cause":"key","at":25,"deleted":"","inserted":" "}');
INSERT INTO "events" VALUES(5,'item-1','simulated',28,1799578667002.5776,'{"type":"edit","cause":"key","at":26,"deleted":"","inserted":"v"}');
INSERT INTO "events" VALUES(5,'item-1','simulated',29,1799578667645.7319,'{"type":"edit","cause":"key","at":27,"deleted":"","inserted":"o"}');
INSERT INTO "events" VALUES(5,'item-1','simulated',30,1799578667941.0754,'{"type":"edit","cause":"key","at":28,"deleted":"","inserted":"n"}');
INSERT INTO "events" VALUES(5,'item-1','simulated',31,1799578668051.8235,'{"type":"edit","cause":"key","at":29,"deleted":"","inserted":" "}');
INSERT INTO "events" VALUES(5,'item-1','simulated',32,1799578669115.4375,'{"type":"edit","cause":"key","at":30,"deleted":"","inserted":"e"}');
INSERT INTO "events" VALUES(5,'item-1','simulated',33,1799578669296.0559,'{"type":"edit","cause":"key","at":31,"deleted":"","inserted":"i"}');
INSERT INTO "events" VALUES(5,'item-1','simulated',34,1799578669508.4136,'{"type":"edit","cause":"key","at":32,"deleted":"","inserted":"n"}');
INSERT INTO "events" VALUES(5,'item-1','simulated',35,1799578669654.7695,'{"type":"edit","cause":"key","at":33,"deleted":"","inserted":"e"}');
INSERT INTO "events" VALUES(5,'item-1','simulated',36,1799578669931.8452,'{"type":"edit","cause":"key","at":34,"deleted":"","inserted":"m"}');
INSERT INTO "events" VALUES(5,'item-1','simulated',37,1799578670130.2417,'{"type":"edit","cause":"key","at":35,"deleted":"","inserted":" "}');
INSERT INTO "events" VALUES(5,'item-1','simulated',38,1799578671673.1453,'{"type":"edit","cause":"key","at":36,"deleted":"","inserted":"H"}');
INSERT INTO "events" VALUES(5,'item-1','simulated',39,1799578671782.625,'{"type":"edit","cause":"key","at":37,"deleted":"","inserted":"a"}');
INSERT INTO "events" VALUES(5,'item-1','simulated',40,1799578671940.158,'{"type":"edit","cause":"key","at":38,"deleted":"","inserted":"u"}');
INSERT INTO "events" VALUES(5,'item-1','simulated',41,1799578672194.9368,'{"type":"edit","cause":"key","at":39,"deleted":"","inserted":"s"}');
INSERT INTO "events" VALUES(5,'item-1','simulated',42,1799578673401.1221,'{"type":"accept"}');
INSERT INTO "events" VALUES(5,'item-2','simulated',0,1799578673401.1221,'{"type":"open","text":""}');
INSERT INTO "events" VALUES(5,'item-2','simulated',1,1799578676068.6633,'{"type":"caret","at":0,"to":0}');
INSERT INTO "events" VALUES(5,'item-2','simulated',2,1799578679854.1021,'{"type":"edit","cause":"key","at":0,"deleted":"","inserted":"D"}');
INSERT INTO "events" VALUES(5,'item-2','simulated',3,1799578680044.7588,'{"type":"edit","cause":"key","at":1,"deleted":"","inserted":"e"}');
INSERT INTO "events" VALUES(5,'item-2','simulated',4,1799578680176.4273,'{"type":"edit","cause":"key","at":2,"deleted":"","inserted":"r"}');
INSERT INTO "events" VALUES(5,'item-2','simulated',5,1799578680298.915,'{"type":"edit","cause":"key","at":3,"deleted":"","inserted":" "}');
INSERT INTO "events" VALUES(5,'item-2','simulated',6,1799578682223.0559,'{"type":"edit","cause":"key","at":4,"deleted":"","inserted":"S"}');
INSERT INTO "events" VALUES(5,'item-2','simulated',7,1799578682492.1577,'{"type":"edit","cause":"key","at":5,"deleted":"","inserted":"a"}');
INSERT INTO "events" VALUES(5,'item-2','simulated',8,1799578682671.4385,'{"type":"edit","cause":"key","at":6,"deleted":"","inserted":"t"}');
INSERT INTO "events" VALUES(5,'item-2','simulated',9,1799578682927.6773,'{"type":"edit","cause":"key","at":7,"deleted":"","inserted":"z"}');
INSERT INTO "events" VALUES(5,'item-2','simulated',10,1799578683163.3645,'{"type":"edit","cause":"key","at":8,"deleted":"","inserted":" "}');
INSERT INTO "events" VALUES(5,'item-2','simulated',11,1799578684644.0962,'{"type":"edit","cause":"key","at":9,"deleted":"","inserted":"N"}');
INSERT INTO "events" VALUES(5,'item-2','simulated',12,1799578684857.5796,'{"type":"edit","cause":"key","at":10,"deleted":"","inserted":"u"}');
INSERT INTO "events" VALUES(5,'item-2','simulated',13,1799578685080.3252,'{"type":"edit","cause":"key","at":11,"deleted":"","inserted":"m"}');
INSERT INTO "events" VALUES(5,'item-2','simulated',14,1799578685550.7654,'{"type":"edit","cause":"key","at":12,"deleted":"","inserted":"m"}');
INSERT INTO "events" VALUES(5,'item-2','simulated',15,1799578685737.521,'{"type":"edit","cause":"key","at":13,"deleted":"","inserted":"e"}');
INSERT INTO "events" VALUES(5,'item-2','simulated',16,1799578686063.1631,'{"type":"edit","cause":"key","at":14,"deleted":"","inserted":"r"}');
INSERT INTO "events" VALUES(5,'item-2','simulated',17,1799578686190.4756,'{"type":"edit","cause":"key","at":15,"deleted":"","inserted":" "}');
INSERT INTO "events" VALUES(5,'item-2','simulated',18,1799578687915.7044,'{"type":"edit","cause":"key","at":16,"deleted":"","inserted":"0"}');
INSERT INTO "events" VALUES(5,'item-2','simulated',19,1799578688219.2534,'{"type":"edit","cause":"key","at":17,"deleted":"","inserted":" "}');
INSERT INTO "events" VALUES(5,'item-2','simulated',20,1799578688941.6826,'{"type":"edit","cause":"key","at":18,"deleted":"","inserted":"h"}');
INSERT INTO "events" VALUES(5,'item-2','simulated',21,1799578689190.5232,'{"type":"edit","cause":"key","at":19,"deleted":"","inserted":"a"}');
INSERT INTO "events" VALUES(5,'item-2','simulated',22,1799578689426.5005,'{"type":"edit","cause":"key","at":20,"deleted":"","inserted":"n"}');
INSERT INTO "events" VALUES(5,'item-2','simulated',23,1799578689741.8936,'{"type":"edit","cause":"key","at":21,"deleted":"","inserted":"d"}');
INSERT INTO "events" VALUES(5,'item-2','simulated',24,1799578689838.1687,'{"type":"edit","cause":"key","at":22,"deleted":"","inserted":"e"}');
INSERT INTO "events" VALUES(5,'item-2','simulated',25,1799578690058.5335,'{"type":"edit","cause":"key","at":23,"deleted":"","inserted":"l"}');
INSERT INTO "events" VALUES(5,'item-2','simulated',26,1799578690270.9998,'{"type":"edit","cause":"key","at":24,"deleted":"","inserted":"t"}');
INSERT INTO "events" VALUES(5,'item-2','simulated',27,1799578690411.3718,'{"type":"edit","cause":"key","at":25,"deleted":"","inserted":" "}');
INSERT INTO "events" VALUES(5,'item-2','simulated',28,1799578692777.6052,'{"type":"edit","cause":"key","at":26,"deleted":"","inserted":"v"}');
INSERT INTO "events" VALUES(5,'item-2','simulated',29,1799578692943.1152,'{"type":"edit","cause":"key","at":27,"deleted":"","inserted":"o"}');
INSERT INTO "events" VALUES(5,'item-2','simulated',30,1799578693134.946,'{"type":"edit","cause":"key","at":28,"deleted":"","inserted":"n"}');
INSERT INTO "events" VALUES(5,'item-2','simulated',31,1799578693322.6921,'{"type":"edit","cause":"key","at":29,"deleted":"","inserted":" "}');
INSERT INTO "events" VALUES(5,'item-2','simulated',32,1799578696077.1995,'{"type":"edit","cause":"key","at":30,"deleted":"","inserted":"e"}');
INSERT INTO "events" VALUES(5,'item-2','simulated',33,1799578696486.8208,'{"type":"edit","cause":"key","at":31,"deleted":"","inserted":"i"}');
INSERT INTO "events" VALUES(5,'item-2','simulated',34,1799578696727.7698,'{"type":"edit","cause":"key","at":32,"deleted":"","inserted":"n"}');
INSERT INTO "events" VALUES(5,'item-2','simulated',35,1799578697017.8203,'{"type":"edit","cause":"key","at":33,"deleted":"","inserted":"e"}');
INSERT INTO "events" VALUES(5,'item-2','simulated',36,1799578697290.3582,'{"type":"edit","cause":"key","at":34,"deleted":"","inserted":"m"}');
INSERT INTO "events" VALUES(5,'item-2','simulated',37,1799578697382.2908,'{"type":"edit","cause":"key","at":35,"deleted":"","inserted":" "}');
INSERT INTO "events" VALUES(5,'item-2','simulated',38,1799578700313.2942,'{"type":"edit","cause":"key","at":36,"deleted":"","inserted":"H"}');
INSERT INTO "events" VALUES(5,'item-2','simulated',39,1799578700950.4341,'{"type":"edit","cause":"key","at":37,"deleted":"","inserted":"a"}');
INSERT INTO "events" VALUES(5,'item-2','simulated',40,1799578701153.6201,'{"type":"edit","cause":"key","at":38,"deleted":"","inserted":"u"}');
INSERT INTO "events" VALUES(5,'item-2','simulated',41,1799578701254.2422,'{"type":"edit","cause":"key","at":39,"deleted":"","inserted":"s"}');
INSERT INTO "events" VALUES(5,'item-2','simulated',42,1799578703831.8997,'{"type":"accept"}');
INSERT INTO "events" VALUES(5,'item-3','simulated',0,1799578726275.6065,'{"type":"open","text":"Der Satz Nummer 3 handelt von einem Berg"}');
INSERT INTO "events" VALUES(5,'item-3','simulated',1,1799578728568.3037,'{"type":"caret","at":0,"to":0}');
INSERT INTO "events" VALUES(5,'item-3','simulated',2,1799578729749.75,'{"type":"focus"}');
INSERT INTO "events" VALUES(5,'item-3','simulated',3,1799578730828.8821,'{"type":"click"}');
INSERT INTO "events" VALUES(5,'item-3','simulated',4,1799578731114.0347,'{"type":"edit","cause":"key","at":35,"deleted":" Berg","inserted":""}');
INSERT INTO "events" VALUES(5,'item-3','simulated',5,1799578731264.8643,'{"type":"edit","cause":"key","at":35,"deleted":"","inserted":" "}');
INSERT INTO "events" VALUES(5,'item-3','simulated',6,1799578732223.3232,'{"type":"edit","cause":"key","at":36,"deleted":"","inserted":"H"}');
INSERT INTO "events" VALUES(5,'item-3','simulated',7,1799578732460.5164,'{"type":"edit","cause":"key","at":37,"deleted":"","inserted":"a"}');
INSERT INTO "events" VALUES(5,'item-3','simulated',8,1799578732588.647,'{"type":"edit","cause":"key","at":38,"deleted":"","inserted":"u"}');
INSERT INTO "events" VALUES(5,'item-3','simulated',9,1799578732791.8633,'{"type":"edit","cause":"key","at":39,"deleted":"","inserted":"s"}');
INSERT INTO "events" VALUES(5,'item-3','simulated',10,1799578733972.6096,'{"type":"accept"}');
INSERT INTO "events" VALUES(5,'item-4','simulated',0,1799578733972.6096,'{"type":"open","text":"Der Satz Nummer 1 handelt von einem Berg"}');
INSERT INTO "events" VALUES(5,'item-4','simulated',1,1799578734740.4102,'{"type":"caret","at":0,"to":0}');
INSERT INTO "events" VALUES(5,'item-4','simulated',2,1799578735850.1443,'{"type":"focus"}');
INSERT INTO "events" VALUES(5,'item-4','simulated',3,1799578735984.7053,'{"type":"focus"}');
INSERT INTO "events" VALUES(5,'item-4','simulated',4,1799578736421.8452,'{"type":"accept"}');
CREATE TABLE guest_links (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        token_hash TEXT NOT NULL UNIQUE,
        terms TEXT NOT NULL,  -- JSON: models, languages and limits
        expires_at REAL NOT NULL
    );
INSERT INTO "guest_links" VALUES(1,'b62da560fe523f9eefc9bc4a4e087682e1140226bccc2190356620d006509a31','{"models": ["google-t5/t5-small"], "source_lang": "en", "target_lang": "de", "label": "", "characters": 500, "per_minute": 1200}',1799666961.3936865);
CREATE TABLE invitations (
        token_hash TEXT PRIMARY KEY,
        study_id INTEGER NOT NULL REFERENCES studies ON DELETE CASCADE,
        label TEXT NOT NULL,
        expert INTEGER
    );
CREATE TABLE items (
        study_id INTEGER NOT NULL REFERENCES studies ON DELETE CASCADE,
        number INTEGER NOT NULL,
        content TEXT NOT NULL,  -- JSON: the texts as shown, frozen at launch
        PRIMARY KEY (study_id, number)
    );
INSERT INTO "items" VALUES(1,0,'{"role": "shared", "line": 2, "source": "This is sentence 1.", "before": [], "after": [], "systems": ["RefHuman", "SysGamma"], "texts": ["Der Satz Nummer 1 handelt von einem Haus", "Der Satz Nummer 1 handelt von einem Fluss"]}');
INSERT INTO "items" VALUES(1,1,'{"role": "own", "line": 3, "source": "This is sentence 2.", "before": [], "after": [], "systems": ["RefHuman", "SysAlpha"], "texts": ["Der Satz Nummer 2 handelt von einem Haus", "Der Satz Nummer 2 handelt von einem Baum"]}');
INSERT INTO "items" VALUES(1,2,'{"role": "own", "line": 1, "source": "This is sentence 0.", "before": [], "after": [], "systems": ["RefHuman", "SysBeta"], "texts": ["Der Satz Nummer 0 handelt von einem Haus", "Der Satz Nummer 0 handelt von einem Berg"]}');
INSERT INTO "items" VALUES(2,0,'{"role": "set", "line": 2, "source": "This is sentence 1.", "before": [], "after": [], "systems": ["SysAlpha", "RefHuman", "SysGamma", "SysBeta"], "texts": ["Der Satz Nummer 1 handelt von einem Baum", "Der Satz Nummer 1 handelt von einem Haus", "Der Satz Nummer 1 handelt von einem Fluss", "Der Satz Nummer 1 handelt von einem Berg"]}');
INSERT INTO "items" VALUES(2,1,'{"role": "set", "line": 3, "source": "This is sentence 2.", "before": [], "after": [], "systems": ["SysGamma", "RefHuman", "SysBeta", "SysAlpha"], "texts": ["Der Satz Nummer 2 handelt von einem Fluss", "Der Satz Nummer 2 handelt von einem Haus", "Der Satz Nummer 2 handelt von einem Berg", "Der Satz Nummer 2 handelt von einem Baum"]}');
INSERT INTO "items" VALUES(3,0,'{"role": "set", "line": 2, "source": "This is sentence 1.", "before": [], "after": [], "systems": ["SysAlpha", "RefHuman", "SysGamma", "SysBeta"], "texts": ["Der Satz Nummer 1 handelt von einem Baum", "Der Satz Nummer 1 handelt von einem Haus", "Der Satz Nummer 1 handelt von einem Fluss", "Der Satz Nummer 1 handelt von einem Berg"]}');
INSERT INTO "items" VALUES(4,0,'{"role": "shared", "line": 1, "source": "This is sentence 0.", "before": [], "after": [], "systems": ["SysBeta"], "texts": ["Der Satz Nummer 0 handelt von einem Berg"]}');
INSERT INTO "items" VALUES(4,1,'{"role": "shared", "line": 2, "source": "This is sentence 1.", "before": [], "after": [], "systems": ["SysBeta"], "texts": ["Der Satz Nummer 1 handelt von einem Berg"]}');
INSERT INTO "items" VALUES(4,2,'{"role": "practice", "line": 3, "source": "This is sentence 2.", "before": [], "after": [], "systems": ["SysBeta"], "texts": ["Der Satz Nummer 2 handelt von einem Berg"]}');
INSERT INTO "items" VALUES(4,3,'{"role": "practice", "line": 4, "source": "This is sentence 3.", "before": [], "after": [], "systems": ["SysBeta"], "texts": ["Der Satz Nummer 3 handelt von einem Berg"]}');
CREATE TABLE jobs (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        corpus_id INTEGER NOT NULL REFERENCES corpora ON DELETE CASCADE,
        kind TEXT NOT NULL,
        settings TEXT NOT NULL,  -- JSON
        state TEXT NOT NULL,
        done INTEGER NOT NULL DEFAULT 0,
        total INTEGER NOT NULL DEFAULT 0,
        message TEXT NOT NULL DEFAULT '',
        pid INTEGER,
        created_at REAL NOT NULL
    , launched_at REAL NOT NULL DEFAULT 0, retries INTEGER NOT NULL DEFAULT 0, seconds_left REAL, model_revision TEXT NOT NULL DEFAULT '');
INSERT INTO "jobs" VALUES(1,1,'simulate','{"model": "google-t5/t5-small", "protocol": "prefix", "limit": 1}','done',1,1,'google-t5/t5-small, prefix, 1 sentences: WSR 75.0, MAR 20.0, KSR 70.0, BLEU 7.0, chrF2 9.5, TER 100.0.',7369,1799062152.4628737,1799062152.4628744,0,0.0,'df1b051c49625cf57a3d0d8d3863ed4d13564fe4');
INSERT INTO "jobs" VALUES(2,1,'count','{}','done',4,4,'Counted the words of corpus.',7369,1799062161.3543332,1799062161.3543339,0,0.0,'');
CREATE TABLE measures (
        corpus_id INTEGER NOT NULL REFERENCES corpora ON DELETE CASCADE,
        kind TEXT NOT NULL,
        revision INTEGER NOT NULL,  -- of the corpus, when it was measured
        document TEXT NOT NULL,  -- JSON
        PRIMARY KEY (corpus_id, kind)
    );
INSERT INTO "measures" VALUES(1,'count',0,'{"source": {"sentences": 4, "tokens": 20, "vocabulary": 8, "words": 16, "characters": 76}, "translations": {"RefHuman": {"sentences": 4, "tokens": 32, "vocabulary": 11, "words": 32, "characters": 160}, "SysAlpha": {"sentences": 4, "tokens": 32, "vocabulary": 11, "words": 32, "characters": 160}, "SysBeta": {"sentences": 4, "tokens": 32, "vocabulary": 11, "words": 32, "characters": 160}, "SysGamma": {"sentences": 4, "tokens": 32, "vocabulary": 11, "words": 32, "characters": 164}}}');
CREATE TABLE participants (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        study_id INTEGER NOT NULL REFERENCES studies ON DELETE CASCADE,
        token_hash TEXT NOT NULL,
        invitation TEXT,
        prolific TEXT,  -- JSON: Prolific's three link parameters
        expert INTEGER,
        simulated INTEGER NOT NULL,
        place INTEGER,
        lost_place TEXT CHECK (lost_place IN ('idle', 'excluded')),  -- why it went to someone else
        excluded_because TEXT,
        joined_at REAL NOT NULL,
        seen_at REAL NOT NULL,
        finished_at REAL, device_hash TEXT,
        UNIQUE (study_id, token_hash),
        FOREIGN KEY (study_id, place) REFERENCES places
    );
INSERT INTO "participants" VALUES(1,1,'42492da06234ad0ac76f5d5debdb6d1ae027cffbe746a1c13b89bb8bc0139137',NULL,NULL,NULL,0,1,NULL,NULL,1799038008.980896,1799038008.9837205,1799038008.9837205,NULL);
INSERT INTO "participants" VALUES(2,2,'efbe42620ff99f5929a6316de76740a3a55aa641f6e69538c83995156933d7d0',NULL,NULL,NULL,0,1,NULL,NULL,1799038008.9892762,1799038008.9910405,1799038008.9910405,NULL);
INSERT INTO "participants" VALUES(3,3,'b83cb2b1c3bf40969e3b75e3df8e45cf1319d580d83476937f1ec34959133747',NULL,'{"pid": "first", "study": null, "session": "one"}',NULL,0,1,NULL,NULL,1799077213.2154808,1799077213.2168472,1799077213.2168472,'efbe42620ff99f5929a6316de76740a3a55aa641f6e69538c83995156933d7d0');
INSERT INTO "participants" VALUES(5,4,'fb14cee17d94944e8aab68437599dff17dffb22e8801ce9251caec78978875e6',NULL,NULL,NULL,1,1,NULL,NULL,1799578616.6780629,1799578616.7246902,1799578616.7246902,NULL);
CREATE TABLE places (
        study_id INTEGER NOT NULL REFERENCES studies ON DELETE CASCADE,
        number INTEGER NOT NULL,
        group_number INTEGER NOT NULL,
        condition TEXT NOT NULL,
        tasks TEXT NOT NULL,  -- JSON: item numbers, each with the order of its texts
        PRIMARY KEY (study_id, number)
    );
INSERT INTO "places" VALUES(1,1,1,'main','[{"item": 1, "order": [0, 1]}, {"item": 0, "order": [1, 0]}, {"item": 2, "order": [0, 1]}]');
INSERT INTO "places" VALUES(2,1,1,'main','[{"item": 0, "order": [0, 1, 3, 2]}, {"item": 1, "order": [0, 1, 3, 2]}]');
INSERT INTO "places" VALUES(2,2,2,'main','[{"item": 1, "order": [1, 2, 0, 3]}, {"item": 0, "order": [1, 2, 0, 3]}]');
INSERT INTO "places" VALUES(3,1,1,'main','[{"item": 0, "order": [0, 1, 3, 2]}]');
INSERT INTO "places" VALUES(3,2,2,'main','[{"item": 0, "order": [1, 2, 0, 3]}]');
INSERT INTO "places" VALUES(4,1,1,'main','[{"item": 2, "order": [0], "treatment": "scratch", "page": 1}, {"item": 0, "order": [0], "treatment": "scratch", "page": 2}, {"item": 3, "order": [0], "treatment": "post-edit", "page": 3}, {"item": 1, "order": [0], "treatment": "post-edit", "page": 4}]');
INSERT INTO "places" VALUES(4,2,1,'main','[{"item": 2, "order": [0], "treatment": "post-edit", "page": 1}, {"item": 0, "order": [0], "treatment": "post-edit", "page": 2}, {"item": 3, "order": [0], "treatment": "scratch", "page": 3}, {"item": 1, "order": [0], "treatment": "scratch", "page": 4}]');
CREATE TABLE replays (
        simulation_id INTEGER NOT NULL REFERENCES simulations ON DELETE CASCADE,
        line INTEGER NOT NULL,
        first TEXT NOT NULL,
        turns TEXT NOT NULL,  -- JSON
        PRIMARY KEY (simulation_id, line)
    );
INSERT INTO "replays" VALUES(1,1,'Das ist Satz 0.','[{"parts": ["", "Das ist Satz 0."], "unread": false, "cost": [1, 1, 3], "typed": "Der", "accepted": false}, {"parts": ["Der", " Satz 1"], "unread": true, "cost": [1, 1, 6], "typed": "Nummer", "accepted": false}, {"parts": ["Der Satz Nummer", " 0."], "unread": true, "cost": [1, 1, 7], "typed": "handelt", "accepted": false}, {"parts": ["Der Satz Nummer 0 handelt", "."], "unread": true, "cost": [1, 1, 3], "typed": "von", "accepted": false}, {"parts": ["Der Satz Nummer 0 handelt von", " der"], "unread": true, "cost": [1, 1, 5], "typed": "einem", "accepted": false}, {"parts": ["Der Satz Nummer 0 handelt von einem", " Satz"], "unread": true, "cost": [1, 1, 4], "typed": "Haus", "accepted": false}, {"parts": ["Der Satz Nummer 0 handelt von einem Haus", "."], "unread": true, "cost": [0, 1, 0], "typed": "", "accepted": false}, {"parts": ["Der Satz Nummer 0 handelt von einem Haus", ""], "unread": false, "cost": [0, 1, 0], "typed": "", "accepted": true}]');
CREATE TABLE scorers (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        corpus_id INTEGER NOT NULL REFERENCES corpora ON DELETE CASCADE,
        model TEXT NOT NULL,
        kind TEXT NOT NULL CHECK (kind IN ('ppl_nmt', 'ppl_llm')),
        revision TEXT NOT NULL,
        precision TEXT NOT NULL, prompt TEXT,
        UNIQUE (corpus_id, model, kind, revision, precision)
    );
INSERT INTO "scorers" VALUES(1,1,'made-up-ppl_nmt','ppl_nmt','','float32',NULL);
INSERT INTO "scorers" VALUES(2,1,'made-up-ppl_llm','ppl_llm','','float32',NULL);
CREATE TABLE scores (
        scorer_id INTEGER NOT NULL REFERENCES scorers ON DELETE CASCADE,
        text_key TEXT NOT NULL,  -- a hash of the source and the exact text
        perplexity REAL,
        unscored TEXT,  -- why there is no perplexity
        words INTEGER NOT NULL,
        unknown_tokens INTEGER NOT NULL,
        pieces TEXT NOT NULL,  -- JSON
        log_probabilities TEXT NOT NULL,  -- JSON
        PRIMARY KEY (scorer_id, text_key)
    );
INSERT INTO "scores" VALUES(1,'29c3285801f38c505b3b37945d472a88',6.4966862891201922,NULL,8,0,'[" Der", " Satz", " Nummer", " 0", " handelt", " von", " einem", " Haus"]','[-0.5, -0.5, -0.5, -0.5, -0.5, -0.5, -0.5, -9.0]');
INSERT INTO "scores" VALUES(1,'00f3e31230d3ce4a623416317c1bc751',7.5591057061297171,NULL,8,0,'[" Der", " Satz", " Nummer", " 1", " handelt", " von", " einem", " Haus"]','[-0.5, -0.5, -0.5, -0.5, -0.5, -0.5, -0.5, -9.0]');
INSERT INTO "scores" VALUES(1,'044c956c3d983c13718db81a64bf8f53',12.051382519664026,NULL,8,0,'[" Der", " Satz", " Nummer", " 2", " handelt", " von", " einem", " Haus"]','[-0.5, -0.5, -0.5, -0.5, -0.5, -0.5, -0.5, -9.0]');
INSERT INTO "scores" VALUES(1,'1cae4425a8e561244dcfff7597e474a5',6.9070491668427243,NULL,8,0,'[" Der", " Satz", " Nummer", " 3", " handelt", " von", " einem", " Haus"]','[-0.5, -0.5, -0.5, -0.5, -0.5, -0.5, -0.5, -9.0]');
INSERT INTO "scores" VALUES(1,'6be0d7bc3390dd7dc8cd27a1522df47a',19.874856751320355,NULL,8,0,'[" Der", " Satz", " Nummer", " 0", " handelt", " von", " einem", " Baum"]','[-0.5, -0.5, -0.5, -0.5, -0.5, -0.5, -0.5, -9.0]');
INSERT INTO "scores" VALUES(1,'4c97a0d856c931c381e2a5065193334d',2.5273084690709977,NULL,8,0,'[" Der", " Satz", " Nummer", " 1", " handelt", " von", " einem", " Baum"]','[-0.5, -0.5, -0.5, -0.5, -0.5, -0.5, -0.5, -9.0]');
INSERT INTO "scores" VALUES(1,'aefe357f8a4fe63ba975313c2cd73196',8.9321368469724281,NULL,8,0,'[" Der", " Satz", " Nummer", " 2", " handelt", " von", " einem", " Baum"]','[-0.5, -0.5, -0.5, -0.5, -0.5, -0.5, -0.5, -9.0]');
INSERT INTO "scores" VALUES(1,'b3b038070e344a5aff0bebd6c91df6ae',3.1775991614897823,NULL,8,0,'[" Der", " Satz", " Nummer", " 3", " handelt", " von", " einem", " Baum"]','[-0.5, -0.5, -0.5, -0.5, -0.5, -0.5, -0.5, -9.0]');
INSERT INTO "scores" VALUES(1,'7ce9d4a419d35fa3df52a6fdadf0616b',7.1192405837793409,NULL,8,0,'[" Der", " Satz", " Nummer", " 0", " handelt", " von", " einem", " Berg"]','[-0.5, -0.5, -0.5, -0.5, -0.5, -0.5, -0.5, -9.0]');
INSERT INTO "scores" VALUES(1,'b8d23be229902d85c2c9d05e11677a41',6.0305789067326732,NULL,8,0,'[" Der", " Satz", " Nummer", " 1", " handelt", " von", " einem", " Berg"]','[-0.5, -0.5, -0.5, -0.5, -0.5, -0.5, -0.5, -9.0]');
INSERT INTO "scores" VALUES(1,'f5eafb6a9784c880e2d1a8b2fbfbb162',6.0196180965396735,NULL,8,0,'[" Der", " Satz", " Nummer", " 2", " handelt", " von", " einem", " Berg"]','[-0.5, -0.5, -0.5, -0.5, -0.5, -0.5, -0.5, -9.0]');
INSERT INTO "scores" VALUES(1,'66a16ff77ef1f15cd96fa59402b23520',1.6901683357479751,NULL,8,0,'[" Der", " Satz", " Nummer", " 3", " handelt", " von", " einem", " Berg"]','[-0.5, -0.5, -0.5, -0.5, -0.5, -0.5, -0.5, -9.0]');
INSERT INTO "scores" VALUES(1,'0ef18e7e995451db7683e41666c1e699',7.8405923034597089,NULL,8,0,'[" Der", " Satz", " Nummer", " 0", " handelt", " von", " einem", " Fluss"]','[-0.5, -0.5, -0.5, -0.5, -0.5, -0.5, -0.5, -9.0]');
INSERT INTO "scores" VALUES(1,'d380978e93944c1c980f0fab7edb873f',11.460051722242426,NULL,8,0,'[" Der", " Satz", " Nummer", " 1", " handelt", " von", " einem", " Fluss"]','[-0.5, -0.5, -0.5, -0.5, -0.5, -0.5, -0.5, -9.0]');
INSERT INTO "scores" VALUES(1,'aad2975895f75e50123edfbdf89d9d8c',23.939543262434317,NULL,8,0,'[" Der", " Satz", " Nummer", " 2", " handelt", " von", " einem", " Fluss"]','[-0.5, -0.5, -0.5, -0.5, -0.5, -0.5, -0.5, -9.0]');
INSERT INTO "scores" VALUES(1,'3e33fcb127fc53771d085bfcecef840e',13.24805040518368,NULL,8,0,'[" Der", " Satz", " Nummer", " 3", " handelt", " von", " einem", " Fluss"]','[-0.5, -0.5, -0.5, -0.5, -0.5, -0.5, -0.5, -9.0]');
INSERT INTO "scores" VALUES(2,'29c3285801f38c505b3b37945d472a88',1.4614930328024216,NULL,8,0,'[" Der", " Satz", " Nummer", " 0", " handelt", " von", " einem", " Haus"]','[-0.5, -0.5, -0.5, -0.5, -0.5, -0.5, -0.5, -9.0]');
INSERT INTO "scores" VALUES(2,'00f3e31230d3ce4a623416317c1bc751',3.1336635096145442,NULL,8,0,'[" Der", " Satz", " Nummer", " 1", " handelt", " von", " einem", " Haus"]','[-0.5, -0.5, -0.5, -0.5, -0.5, -0.5, -0.5, -9.0]');
INSERT INTO "scores" VALUES(2,'044c956c3d983c13718db81a64bf8f53',14.289528209014188,NULL,8,0,'[" Der", " Satz", " Nummer", " 2", " handelt", " von", " einem", " Haus"]','[-0.5, -0.5, -0.5, -0.5, -0.5, -0.5, -0.5, -9.0]');
INSERT INTO "scores" VALUES(2,'1cae4425a8e561244dcfff7597e474a5',3.5219482963211921,NULL,8,0,'[" Der", " Satz", " Nummer", " 3", " handelt", " von", " einem", " Haus"]','[-0.5, -0.5, -0.5, -0.5, -0.5, -0.5, -0.5, -9.0]');
INSERT INTO "scores" VALUES(2,'6be0d7bc3390dd7dc8cd27a1522df47a',8.5162098105098583,NULL,8,0,'[" Der", " Satz", " Nummer", " 0", " handelt", " von", " einem", " Baum"]','[-0.5, -0.5, -0.5, -0.5, -0.5, -0.5, -0.5, -9.0]');
INSERT INTO "scores" VALUES(2,'4c97a0d856c931c381e2a5065193334d',2.5955177352012222,NULL,8,0,'[" Der", " Satz", " Nummer", " 1", " handelt", " von", " einem", " Baum"]','[-0.5, -0.5, -0.5, -0.5, -0.5, -0.5, -0.5, -9.0]');
INSERT INTO "scores" VALUES(2,'aefe357f8a4fe63ba975313c2cd73196',12.782952916120024,NULL,8,0,'[" Der", " Satz", " Nummer", " 2", " handelt", " von", " einem", " Baum"]','[-0.5, -0.5, -0.5, -0.5, -0.5, -0.5, -0.5, -9.0]');
INSERT INTO "scores" VALUES(2,'b3b038070e344a5aff0bebd6c91df6ae',16.801180666863299,NULL,8,0,'[" Der", " Satz", " Nummer", " 3", " handelt", " von", " einem", " Baum"]','[-0.5, -0.5, -0.5, -0.5, -0.5, -0.5, -0.5, -9.0]');
INSERT INTO "scores" VALUES(2,'7ce9d4a419d35fa3df52a6fdadf0616b',8.9314236871340107,NULL,8,0,'[" Der", " Satz", " Nummer", " 0", " handelt", " von", " einem", " Berg"]','[-0.5, -0.5, -0.5, -0.5, -0.5, -0.5, -0.5, -9.0]');
INSERT INTO "scores" VALUES(2,'b8d23be229902d85c2c9d05e11677a41',8.9172063664194035,NULL,8,0,'[" Der", " Satz", " Nummer", " 1", " handelt", " von", " einem", " Berg"]','[-0.5, -0.5, -0.5, -0.5, -0.5, -0.5, -0.5, -9.0]');
INSERT INTO "scores" VALUES(2,'f5eafb6a9784c880e2d1a8b2fbfbb162',8.3981623797826277,NULL,8,0,'[" Der", " Satz", " Nummer", " 2", " handelt", " von", " einem", " Berg"]','[-0.5, -0.5, -0.5, -0.5, -0.5, -0.5, -0.5, -9.0]');
INSERT INTO "scores" VALUES(2,'66a16ff77ef1f15cd96fa59402b23520',4.6709264152109435,NULL,8,0,'[" Der", " Satz", " Nummer", " 3", " handelt", " von", " einem", " Berg"]','[-0.5, -0.5, -0.5, -0.5, -0.5, -0.5, -0.5, -9.0]');
INSERT INTO "scores" VALUES(2,'0ef18e7e995451db7683e41666c1e699',10.962012717592973,NULL,8,0,'[" Der", " Satz", " Nummer", " 0", " handelt", " von", " einem", " Fluss"]','[-0.5, -0.5, -0.5, -0.5, -0.5, -0.5, -0.5, -9.0]');
INSERT INTO "scores" VALUES(2,'d380978e93944c1c980f0fab7edb873f',7.1637630684302005,NULL,8,0,'[" Der", " Satz", " Nummer", " 1", " handelt", " von", " einem", " Fluss"]','[-0.5, -0.5, -0.5, -0.5, -0.5, -0.5, -0.5, -9.0]');
INSERT INTO "scores" VALUES(2,'aad2975895f75e50123edfbdf89d9d8c',8.0052433973479822,NULL,8,0,'[" Der", " Satz", " Nummer", " 2", " handelt", " von", " einem", " Fluss"]','[-0.5, -0.5, -0.5, -0.5, -0.5, -0.5, -0.5, -9.0]');
INSERT INTO "scores" VALUES(2,'3e33fcb127fc53771d085bfcecef840e',10.384593000210893,NULL,8,0,'[" Der", " Satz", " Nummer", " 3", " handelt", " von", " einem", " Fluss"]','[-0.5, -0.5, -0.5, -0.5, -0.5, -0.5, -0.5, -9.0]');
CREATE TABLE servers (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        name TEXT NOT NULL UNIQUE,
        url TEXT NOT NULL,
        key_variable TEXT NOT NULL,
        concurrency INTEGER NOT NULL,
        models TEXT NOT NULL DEFAULT '{}'  -- JSON: what each was found to do
    );
CREATE TABLE settings (name TEXT PRIMARY KEY, value TEXT NOT NULL);
CREATE TABLE shown_scorers (
        study_id INTEGER NOT NULL REFERENCES studies ON DELETE CASCADE,
        kind TEXT NOT NULL,
        scorer_id INTEGER NOT NULL REFERENCES scorers,
        PRIMARY KEY (study_id, kind)
    );
INSERT INTO "shown_scorers" VALUES(2,'ppl_nmt',1);
INSERT INTO "shown_scorers" VALUES(2,'ppl_llm',2);
INSERT INTO "shown_scorers" VALUES(1,'ppl_nmt',1);
INSERT INTO "shown_scorers" VALUES(1,'ppl_llm',2);
INSERT INTO "shown_scorers" VALUES(3,'ppl_nmt',1);
INSERT INTO "shown_scorers" VALUES(3,'ppl_llm',2);
INSERT INTO "shown_scorers" VALUES(4,'ppl_nmt',1);
INSERT INTO "shown_scorers" VALUES(4,'ppl_llm',2);
CREATE TABLE simulated_sentences (
        simulation_id INTEGER NOT NULL REFERENCES simulations ON DELETE CASCADE,
        line INTEGER NOT NULL,
        counts TEXT NOT NULL,  -- JSON: the effort, and the metrics' statistics of the first translation
        PRIMARY KEY (simulation_id, line)
    );
INSERT INTO "simulated_sentences" VALUES(1,1,'{"bleu": [5, 8, 2, 0, 0, 0, 5, 4, 3, 2], "chrf": [12, 33, 10, 11, 32, 3, 10, 31, 2, 9, 30, 1, 8, 29, 0, 7, 28, 0], "ter": [8, 8.0], "effort": [6, 8, 28, 8, 40]}');
CREATE TABLE simulations (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        corpus_id INTEGER NOT NULL REFERENCES corpora ON DELETE CASCADE,
        signature TEXT NOT NULL,
        settings TEXT NOT NULL,  -- JSON
        UNIQUE (corpus_id, signature)
    );
INSERT INTO "simulations" VALUES(1,1,'model:google-t5/t5-small|revision:df1b051c49625cf57a3d0d8d3863ed4d13564fe4|precision:float32|reference:Renamed|protocol:prefix|beams:1|assist:no|words:unicode','{"model": "google-t5/t5-small", "revision": "df1b051c49625cf57a3d0d8d3863ed4d13564fe4", "precision": "float32", "reference": "Renamed", "protocol": {"name": "prefix", "beams": 1, "assist": false, "gap_rule": "first-token"}}');
CREATE TABLE step_measures (  -- worked out from an answer and its events, and kept for speed
        participant_id INTEGER NOT NULL REFERENCES participants ON DELETE CASCADE,
        step TEXT NOT NULL,
        name TEXT NOT NULL,
        stale INTEGER NOT NULL DEFAULT 0,  -- more events have come since
        content TEXT NOT NULL,  -- JSON
        PRIMARY KEY (participant_id, step, name)
    );
INSERT INTO "step_measures" VALUES(5,'item-1','summary',0,'{"mode": "scratch", "block": 1, "machine": "Der Satz Nummer 2 handelt von einem Berg", "source_words": 4, "hter_edits": 1, "hter_words": 8.0, "sentence_flags": "", "seconds": 22.24015405273437, "away_seconds": 0, "visits": 1, "pauses_300ms": 9, "pauses_1s": 6, "pause_seconds_300ms": 13.29622729492187, "pause_seconds_1s": 11.426277587890622, "waits": 0, "waiting_seconds": 0, "typed": 40, "pasted": 0, "from_machine": 0}');
INSERT INTO "step_measures" VALUES(5,'item-2','summary',0,'{"mode": "scratch", "block": 2, "machine": "Der Satz Nummer 0 handelt von einem Berg", "source_words": 4, "hter_edits": 1, "hter_words": 8.0, "sentence_flags": "", "seconds": 30.43077758789063, "away_seconds": 0, "visits": 1, "pauses_300ms": 13, "pauses_1s": 6, "pause_seconds_300ms": 16.366060302734375, "pause_seconds_1s": 13.181845458984373, "waits": 0, "waiting_seconds": 0, "typed": 40, "pasted": 0, "from_machine": 0}');
INSERT INTO "step_measures" VALUES(5,'item-3','summary',0,'{"mode": "post-edit", "block": 3, "machine": "Der Satz Nummer 3 handelt von einem Berg", "source_words": 4, "hter_edits": 1, "hter_words": 8.0, "sentence_flags": "", "seconds": 7.697003173828125, "away_seconds": 0, "visits": 1, "pauses_300ms": 1, "pauses_1s": 0, "pause_seconds_300ms": 0.9584589843749995, "pause_seconds_1s": 0, "waits": 0, "waiting_seconds": 0, "typed": 5, "pasted": 0, "from_machine": 35}');
INSERT INTO "step_measures" VALUES(5,'item-4','summary',0,'{"mode": "post-edit", "block": 4, "machine": "Der Satz Nummer 1 handelt von einem Berg", "source_words": 4, "hter_edits": 0, "hter_words": 8.0, "sentence_flags": "", "seconds": 2.449235595703125, "away_seconds": 0, "visits": 1, "pauses_300ms": 0, "pauses_1s": 0, "pause_seconds_300ms": 0, "pause_seconds_1s": 0, "waits": 0, "waiting_seconds": 0, "typed": 0, "pasted": 0, "from_machine": 40}');
CREATE TABLE studies (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        name TEXT UNIQUE,  -- NULL hides a study while it is created or deleted
        corpus_id INTEGER NOT NULL REFERENCES corpora,
        link_key TEXT NOT NULL UNIQUE,
        secret TEXT NOT NULL,
        spec TEXT NOT NULL,  -- JSON
        screening TEXT NOT NULL,  -- JSON: entries kept and dropped at launch
        state TEXT NOT NULL CHECK (state IN ('open', 'paused', 'closed')),
        revision INTEGER NOT NULL DEFAULT 0,  -- rises with every change that a dashboard shows
        created_at REAL NOT NULL,
        closed_at REAL
    , wording TEXT NOT NULL DEFAULT '{}', text_rules INTEGER NOT NULL DEFAULT 1, highlighter_id INTEGER REFERENCES scorers, systems TEXT NOT NULL DEFAULT '[]', model TEXT);
INSERT INTO "studies" VALUES(1,'identify',1,'QQZUUygWfGeH','ymCVG4xd3nqqc7sI2hS1_D4U54R6uBJ0','{"name":"identify","kind":"identify","corpus":"corpus","systems":["SysAlpha","SysBeta","SysGamma"],"participants":1,"language":"en","title":"","consent":"","access":"open","completion_code":"","uniform_typography":true,"context":0,"attention_checks":0,"abandon_after_minutes":60.0,"seed":7,"filters":{"min_words":1,"max_words":null,"domains":[],"parts":[]},"identify":{"human":"RefHuman","group_size":1,"own_entries":2,"shared_entries":1,"reuse_entries":false},"best_worst":{"sets":3,"sets_per_participant":null,"set_size":4,"order":"balanced","ask_difficulty":false},"conditions":[{"name":"main","practice":0,"highlight":false,"context":null}],"before":[],"after":[]}','[{"part": "news", "outcome": "kept", "entries": 2}, {"part": "talk", "outcome": "kept", "entries": 2}]','open',5,1799038008.9721463,NULL,'{"title": "Which translation is human?", "consent": "You will read short texts, each with two translations: one by a person and one by a machine. Your task is to tell which is the person''s.\n\nTaking part is voluntary. We store your answers and how long each takes, but not your IP address or details of your browser. You can stop at any time, and withdraw at the foot of any page, which erases your answers.", "prompt": "Which translation did a person write?", "example": {"source": "Il pleut des cordes, alors on reste \u00e0 la maison.", "language": "fr", "texts": ["It is raining a lot, so we stay at home.", "It''s pouring, so we''re staying in."], "text": "Choose the translation that you think a person wrote. In this made-up example, the second is chosen. If you cannot tell, make your best guess. Please do not use any translation tools.", "chosen": {"choice": 1}}, "screen": {"loading": "Loading\u2026", "agree": "I have read this and agree to take part.", "start": "Start", "next": "Next", "before": "About you", "after": "A few last questions", "example": "An example", "progress": "{n} of {total}", "practice": "Practice {n} of {total}", "source": "Original", "translation": "Translation {n}", "best": "Best", "worst": "Worst", "optional": "optional", "keys": "Keys: 1 to {n} choose, Enter goes on.", "missing": "Still missing:", "missing_agree": "Your agreement to take part", "missing_choice": "Choose one translation", "missing_best": "Choose the best translation", "missing_worst": "Choose the worst translation", "at_least": "at least {n}", "at_most": "at most {n}", "rejected": "That answer could not be stored. Please check it.", "saving": "Saving your answers\u2026", "offline": "No connection. Your answers are kept on this device and will be sent when it is back.", "right": "Right: that is the human translation.", "wrong": "Not this time: you chose the machine translation.", "human": "Human", "machine": "Machine", "highlights": "Marked words surprised a language model. Human translations tend to have more of them.", "thanks": "Thank you", "stored": "All your answers are stored. You can close this page.", "code": "Your completion code", "prolific": "Return to Prolific", "own_link": "Your own link", "own_link_help": "Keep it to go on from another device, or to withdraw later. Do not share it.", "withdraw": "Withdraw", "withdraw_help": "This erases all your answers and cannot be undone.", "withdraw_confirm": "Erase my answers", "withdraw_failed": "Your answers could not be erased just now. Please try again.", "withdrawn": "You have withdrawn, and your answers are erased.", "paused": "This study is paused. Please try again later.", "closed": "This study has ended. Thank you for your interest.", "full": "All places in this study are taken. Thank you for your interest.", "invalid": "This link does not work. Please use the whole link that you were given.", "preview": "Preview: nothing is stored.", "demo": "Demo: the \u201chuman\u201d translations here are model-written stand-ins."}}',1,NULL,'[{"id": 1, "name": "RefHuman", "human": true, "made_with": null, "shown": true}, {"id": 2, "name": "SysAlpha", "human": false, "made_with": null, "shown": true}, {"id": 3, "name": "SysBeta", "human": false, "made_with": null, "shown": true}, {"id": 4, "name": "SysGamma", "human": false, "made_with": null, "shown": true}]',NULL);
INSERT INTO "studies" VALUES(2,'best-worst',1,'dAtFGF4JcpMG','TNOfK9gXVA59OUdz6Cbux_4oEBwzYvaD','{"name":"best-worst","kind":"best-worst","corpus":"corpus","systems":["RefHuman","SysAlpha","SysBeta","SysGamma"],"participants":2,"language":"en","title":"","consent":"","access":"open","completion_code":"","uniform_typography":true,"context":0,"attention_checks":0,"abandon_after_minutes":60.0,"seed":7,"filters":{"min_words":1,"max_words":null,"domains":[],"parts":[]},"identify":{"human":null,"group_size":3,"own_entries":2,"shared_entries":2,"reuse_entries":false},"best_worst":{"sets":2,"sets_per_participant":null,"set_size":4,"order":"balanced","ask_difficulty":false},"conditions":[{"name":"main","practice":0,"highlight":false,"context":null}],"before":[],"after":[]}','[{"part": "news", "outcome": "kept", "entries": 2}, {"part": "talk", "outcome": "kept", "entries": 2}]','open',5,1799038008.9861827,NULL,'{"title": "The best and the worst translation", "consent": "You will read short texts, each with several translations. Your task is to choose the best and the worst, and to rate those two.\n\nTaking part is voluntary. We store your answers and how long each takes, but not your IP address or details of your browser. You can stop at any time, and withdraw at the foot of any page, which erases your answers.", "prompt": "Which translation is the best, and which the worst?", "example": {"source": "Il pleut des cordes, alors on reste \u00e0 la maison.", "language": "fr", "texts": ["It is raining a lot, so we stay at home.", "It rains ropes, then one stays at the house.", "It''s pouring, so we''re staying in."], "text": "Mark one translation as the best and another as the worst. Then rate the best from 0 to 4 and the worst from 0 to \u22124. In this made-up example, the third reads naturally and might get 4; the second makes no sense and might get \u22124.", "chosen": {"best": 2, "worst": 1}}, "item": [{"id": "best_rating", "type": "scale", "text": "How good is the best one?", "min": 0, "max": 4, "min_label": "not good", "max_label": "excellent"}, {"id": "worst_rating", "type": "scale", "text": "How bad is the worst one?", "min": 0, "max": -4, "min_label": "not bad", "max_label": "very bad"}, {"id": "difficulty", "type": "scale", "text": "How hard was this choice?", "min": 1, "max": 5, "min_label": "very easy", "max_label": "very hard"}, {"id": "comment", "type": "text", "text": "Comment", "required": false}], "screen": {"loading": "Loading\u2026", "agree": "I have read this and agree to take part.", "start": "Start", "next": "Next", "before": "About you", "after": "A few last questions", "example": "An example", "progress": "{n} of {total}", "practice": "Practice {n} of {total}", "source": "Original", "translation": "Translation {n}", "best": "Best", "worst": "Worst", "optional": "optional", "keys": "Keys: 1 to {n} choose, Enter goes on.", "missing": "Still missing:", "missing_agree": "Your agreement to take part", "missing_choice": "Choose one translation", "missing_best": "Choose the best translation", "missing_worst": "Choose the worst translation", "at_least": "at least {n}", "at_most": "at most {n}", "rejected": "That answer could not be stored. Please check it.", "saving": "Saving your answers\u2026", "offline": "No connection. Your answers are kept on this device and will be sent when it is back.", "right": "Right: that is the human translation.", "wrong": "Not this time: you chose the machine translation.", "human": "Human", "machine": "Machine", "highlights": "Marked words surprised a language model. Human translations tend to have more of them.", "thanks": "Thank you", "stored": "All your answers are stored. You can close this page.", "code": "Your completion code", "prolific": "Return to Prolific", "own_link": "Your own link", "own_link_help": "Keep it to go on from another device, or to withdraw later. Do not share it.", "withdraw": "Withdraw", "withdraw_help": "This erases all your answers and cannot be undone.", "withdraw_confirm": "Erase my answers", "withdraw_failed": "Your answers could not be erased just now. Please try again.", "withdrawn": "You have withdrawn, and your answers are erased.", "paused": "This study is paused. Please try again later.", "closed": "This study has ended. Thank you for your interest.", "full": "All places in this study are taken. Thank you for your interest.", "invalid": "This link does not work. Please use the whole link that you were given.", "preview": "Preview: nothing is stored.", "demo": "Demo: the \u201chuman\u201d translations here are model-written stand-ins."}}',1,NULL,'[{"id": 1, "name": "RefHuman", "human": true, "made_with": null, "shown": true}, {"id": 2, "name": "SysAlpha", "human": false, "made_with": null, "shown": true}, {"id": 3, "name": "SysBeta", "human": false, "made_with": null, "shown": true}, {"id": 4, "name": "SysGamma", "human": false, "made_with": null, "shown": true}]',NULL);
INSERT INTO "studies" VALUES(3,'prolific',1,'GushJcxPJ5Ra','qzbdBTeEl7ymTm5NKD9Xej0JONOUc08Q','{"name":"prolific","kind":"best-worst","corpus":"corpus","systems":["RefHuman","SysAlpha","SysBeta","SysGamma"],"participants":2,"language":"en","title":"","consent":"","access":"prolific","completion_code":"C0DE","uniform_typography":true,"context":0,"attention_checks":0,"abandon_after_minutes":60.0,"seed":7,"filters":{"min_words":1,"max_words":null,"domains":[],"parts":[],"first_entries":null},"identify":{"human":null,"group_size":3,"own_entries":2,"shared_entries":2,"reuse_entries":false},"best_worst":{"sets":1,"sets_per_participant":null,"set_size":4,"order":"balanced","ask_difficulty":false},"conditions":[{"name":"main","practice":0,"highlight":false,"context":null}],"before":[],"after":[]}','[{"part": "news", "outcome": "kept", "entries": 2}, {"part": "talk", "outcome": "kept", "entries": 2}]','open',10,1799077213.2109001,NULL,'{"title": "The best and the worst translation", "consent": "You will read short texts, each with several translations. Your task is to choose the best and the worst, and to rate those two.\n\nTaking part is voluntary. We store your answers and how long each takes, but not your IP address or details of your browser. You can stop at any time, and withdraw at the foot of any page, which erases your answers.", "prompt": "Which translation is the best, and which the worst?", "example": {"source": "The original text will stand here.", "card": "A translation will stand here.", "text": "Each screen shows an original and several translations. Mark one as the best and another as the worst. Then rate the best from 0 to 4 and the worst from 0 to \u22124. You can try it below; it does not count."}, "item": [{"id": "best_rating", "type": "scale", "text": "How good is the best one?", "min": 0, "max": 4, "min_label": "not good", "max_label": "excellent"}, {"id": "worst_rating", "type": "scale", "text": "How bad is the worst one?", "min": 0, "max": -4, "min_label": "not bad", "max_label": "very bad"}, {"id": "difficulty", "type": "scale", "text": "How hard was this choice?", "min": 1, "max": 5, "min_label": "very easy", "max_label": "very hard"}, {"id": "comment", "type": "text", "text": "Comment", "required": false}], "screen": {"loading": "Loading\u2026", "agree": "I have read this and agree to take part.", "start": "Start", "next": "Next", "before": "About you", "after": "A few last questions", "example": "An example", "progress": "{n} of {total}", "practice": "Practice {n} of {total}", "source": "Original", "translation": "Translation {n}", "best": "Best", "worst": "Worst", "optional": "optional", "keys": "Keys: 1 to {n} choose, Enter goes on.", "missing": "Still missing:", "missing_agree": "Your agreement to take part", "missing_choice": "Choose one translation", "missing_best": "Choose the best translation", "missing_worst": "Choose the worst translation", "at_least": "at least {n}", "at_most": "at most {n}", "rejected": "That answer could not be stored. Please check it.", "saving": "Saving your answers\u2026", "offline": "No connection. Your answers are kept on this device and will be sent when it is back.", "right": "Right: that is the human translation.", "wrong": "Not this time: you chose the machine translation.", "human": "Human", "machine": "Machine", "highlights": "Marked words surprised a language model. Human translations tend to have more of them.", "thanks": "Thank you", "stored": "All your answers are stored. You can close this page.", "code": "Your completion code", "prolific": "Return to Prolific", "own_link": "Your own link", "own_link_help": "Keep it to go on from another device, or to withdraw later. Do not share it.", "withdraw": "Withdraw", "withdraw_help": "This erases all your answers and cannot be undone.", "withdraw_confirm": "Erase my answers", "withdrawn": "You have withdrawn, and your answers are erased.", "paused": "This study is paused. Please try again later.", "closed": "This study has ended. Thank you for your interest.", "full": "All places in this study are taken. Thank you for your interest.", "invalid": "This link does not work. Please use the whole link that you were given.", "keys_best_worst": "Keys: 1 to {n} pick the best, then the worst. Enter moves to the ratings, where a digit rates.", "number": "write a number such as 12 or 1.5, without a thousands mark", "offline_unkept": "No connection, and this browser cannot keep your answers. Leave this page open until the connection is back.", "withdrawing": "Erasing your answers\u2026", "withdraw_retrying": "Your answers are not erased yet, because the study cannot be reached. This page keeps trying.", "try_again": "Try again now", "preparing": "This study is being prepared. It opens here by itself in a few minutes.", "elsewhere": "This Prolific ID has already started this study. Please go on in the same browser, or open the study from Prolific again.", "prolific_return": "Please return your submission on Prolific, so that it is not rejected.", "preview": "Preview: nothing is stored.", "demo": "Demo: the \u201chuman\u201d translations here are model-written stand-ins."}}',2,NULL,'[{"id": 1, "name": "RefHuman", "human": true, "made_with": null, "shown": true}, {"id": 2, "name": "SysAlpha", "human": false, "made_with": null, "shown": true}, {"id": 3, "name": "SysBeta", "human": false, "made_with": null, "shown": true}, {"id": 4, "name": "SysGamma", "human": false, "made_with": null, "shown": true}]',NULL);
INSERT INTO "studies" VALUES(4,'translate',1,'OVtI7EO8JdWT','J80IOxVgTPZsYQMcRLfUnOXJ0OFv-rBs','{"name":"translate","kind":"translate","corpus":"corpus","systems":["SysBeta"],"participants":2,"language":"en","title":"","consent":"","access":"open","completion_code":"","uniform_typography":true,"context":0,"attention_checks":0,"abandon_after_minutes":60.0,"seed":7,"filters":{"min_words":1,"max_words":null,"domains":[],"parts":[],"first_entries":null},"conditions":[{"name":"main","practice":0,"highlight":false,"context":null}],"before":[],"after":[],"translate":{"modes":["scratch","post-edit"],"model":"google-t5/t5-small","blocks_per_mode":1,"sentences_per_block":1,"warm_up_sentences":1,"assist":true,"beams":1,"precision":null}}','[{"part": "news", "outcome": "kept", "entries": 2}, {"part": "talk", "outcome": "kept", "entries": 2}]','open',7,1799578616.6423512,NULL,'{"title": "A translation study", "consent": "You will translate short texts in several ways, some with the help of a machine.\n\nTaking part is voluntary. We store your translations and answers, but not your IP address or details of your browser. You can stop at any time, and withdraw at the foot of any page, which erases what you have written and typed.", "prompt": "Translate this text.", "example": {"text": "You will work in several ways, one after the other. Each begins with a short warm-up that does not count.\n\nTranslate as you would for publication, at your usual pace, and without other machine translation. You can go back to any sentence until you finish its text. If you need to stop, press \u201cTake a break\u201d, and later go on in the same browser."}, "item": [], "added": [{"id": "effort", "type": "scale", "text": "How much effort did it take?", "min": 1, "max": 7, "min_label": "very little", "max_label": "very much"}, {"id": "satisfaction", "type": "scale", "text": "How satisfied are you with this way of working?", "min": 1, "max": 7, "min_label": "not at all", "max_label": "very satisfied"}, {"id": "preference", "type": "text", "text": "Which way of working do you prefer?"}], "screen": {"translation_box": "Translation", "accept": "Accept", "accept_typed": "Accept only what I typed", "accept_typed_keys": "Ctrl+Enter", "accepted": "\u2713 Accepted", "edited": "Changed. Accept to keep the change.", "take_word": "Take a word", "refuse_word": "Not this word", "hint_plain": "Enter accepts.", "hint_typing": "Type, or click where the grey text goes wrong. Tab takes a word, Esc refuses it, Enter accepts.", "hint_served": "Type, or click where the grey text goes wrong. Tab takes a word, Enter accepts.", "hint_segments": "Click or drag over words to keep them. Click a wrong word, type yours and press Enter to have the rest rewritten.", "words_box": "Words of the translation", "your_word": "Your word", "correct": "Correct", "release": "Release", "word_kept": "kept", "word_typed": "typed", "word_suggested": "suggested", "word_changed": "changed", "start_at": "Start at \u201c{next}\u201d", "end_after": "End after \u201c{last}\u201d", "merge": "Merge \u201c{last}\u201d and \u201c{next}\u201d", "loading": "Loading\u2026", "agree": "I have read this and agree to take part.", "start": "Start", "next": "Next", "before": "About you", "after": "A few last questions", "example": "How it works", "progress": "{n} of {total}", "practice": "Practice {n} of {total}", "source": "Original", "translation": "Translation {n}", "optional": "optional", "missing": "Still missing:", "missing_agree": "Your agreement to take part", "at_least": "at least {n}", "at_most": "at most {n}", "rejected": "That answer could not be stored. Please check it.", "answered_elsewhere": "That screen had already been answered in another tab or on another device. The first answer stands.", "saving": "Saving your answers\u2026", "offline": "No connection. Your answers are kept on this device and will be sent when it is back.", "thanks": "Thank you", "stored": "All your answers are stored. You can close this page.", "code": "Your completion code", "prolific": "Return to Prolific", "own_link": "Your own link", "own_link_help": "Keep it to go on from another device, or to withdraw later. Do not share it.", "withdraw": "Withdraw", "withdraw_help": "This erases all your answers and cannot be undone.", "withdraw_confirm": "Erase my answers", "withdrawn": "You have withdrawn, and your answers are erased.", "paused": "This study is paused. Please try again later.", "closed": "This study has ended. Thank you for your interest.", "full": "All places in this study are taken. Thank you for your interest.", "invalid": "This link does not work. Please use the whole link that you were given.", "number": "write a number such as 12 or 1.5, without a thousands mark", "offline_unkept": "No connection, and this browser cannot keep your answers. Leave this page open until the connection is back.", "withdrawing": "Erasing your answers\u2026", "withdraw_retrying": "Your answers are not erased yet, because the study cannot be reached. This page keeps trying.", "try_again": "Try again now", "preparing": "This study is being prepared. It opens here by itself in a few minutes.", "elsewhere": "This Prolific ID has already started this study. Please go on in the same browser, or open the study from Prolific again.", "prolific_return": "If you do not take part, please return your submission on Prolific, so that it is not rejected.", "preview": "Preview: nothing is stored.", "demo": "Demo: the texts here are model-written.", "other_tab": "This text is open in another tab.", "go_on": "Go on here", "consent_notice": "In the translation box, we record every key and click with its time, and also the text that you delete. Nothing that you do outside this page is recorded, only that you have left it. Your finished translations may be passed on, without your name, for others to judge. Once passed on they cannot be recalled, even if you withdraw.", "after_part": "About this way of working", "mode_scratch": "From scratch", "mode_post-edit": "Post-editing", "mode_prefix": "Interactive typing", "mode_segment": "Keeping segments", "how_scratch": "Write your own translation of each sentence, and accept it.", "how_post-edit": "Each sentence comes with a machine translation. Change whatever it needs, and accept it.", "how_prefix": "The machine suggests the rest of the sentence in grey. Click where it goes wrong and type on: the suggestion follows you. Accepting takes the grey text too.", "how_segment": "The machine suggests a translation. Mark the words that are right, then click a wrong one and type yours: the machine rewrites what you have not marked. Accept once the whole sentence is right.", "warm_up": "Warm-up: {mode}", "sentence": "Sentence {n} of {total}", "finish_text": "Finish this text", "all_accepted": "All sentences are accepted. Click one to change it; once you finish the text, you cannot go back.", "not_accepted": "Sentence {n} is not accepted yet.", "too_long": "Sentence {n} has more than {most} characters. Please shorten it.", "take_break": "Take a break", "on_break": "You are on a break. Your work is kept, and the time does not count.", "no_suggestions": "Suggestions are slow just now. You can go on without them.", "machine_later": "The model''s translation will stand here."}}',2,NULL,'[{"id": 1, "name": "Renamed", "human": true, "made_with": null, "shown": false}, {"id": 3, "name": "SysBeta", "human": false, "made_with": null, "shown": true}, {"id": 4, "name": "SysGamma", "human": false, "made_with": null, "shown": false}]',NULL);
CREATE TABLE systems (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        corpus_id INTEGER NOT NULL REFERENCES corpora ON DELETE CASCADE,
        name TEXT NOT NULL,
        human INTEGER NOT NULL,
        made_with TEXT, removed INTEGER NOT NULL DEFAULT 0,  -- JSON: the model, revision and settings, where Translab translated
        UNIQUE (corpus_id, name)
    );
INSERT INTO "systems" VALUES(1,1,'Renamed',1,NULL,0);
INSERT INTO "systems" VALUES(2,1,'
2',0,NULL,1);
INSERT INTO "systems" VALUES(3,1,'SysBeta',0,NULL,0);
INSERT INTO "systems" VALUES(4,1,'SysGamma',0,NULL,0);
INSERT INTO "systems" VALUES(5,2,'scratch (simulated)',1,NULL,0);
INSERT INTO "systems" VALUES(6,2,'post-edit (simulated)',1,NULL,0);
INSERT INTO "systems" VALUES(7,2,'reference',1,NULL,0);
INSERT INTO "systems" VALUES(8,2,'machine',0,NULL,0);
CREATE TABLE translations (
        system_id INTEGER NOT NULL REFERENCES systems ON DELETE CASCADE,
        line INTEGER NOT NULL,
        text TEXT NOT NULL,
        PRIMARY KEY (system_id, line)
    );
INSERT INTO "translations" VALUES(1,1,'Der Satz Nummer 0 handelt von einem Haus');
INSERT INTO "translations" VALUES(1,2,'Der Satz Nummer 1 handelt von einem Haus');
INSERT INTO "translations" VALUES(1,3,'Der Satz Nummer 2 handelt von einem Haus');
INSERT INTO "translations" VALUES(1,4,'Der Satz Nummer 3 handelt von einem Haus');
INSERT INTO "translations" VALUES(2,1,'Der Satz Nummer 0 handelt von einem Baum');
INSERT INTO "translations" VALUES(2,2,'Der Satz Nummer 1 handelt von einem Baum');
INSERT INTO "translations" VALUES(2,3,'Der Satz Nummer 2 handelt von einem Baum');
INSERT INTO "translations" VALUES(2,4,'Der Satz Nummer 3 handelt von einem Baum');
INSERT INTO "translations" VALUES(3,1,'Der Satz Nummer 0 handelt von einem Berg');
INSERT INTO "translations" VALUES(3,2,'Der Satz Nummer 1 handelt von einem Berg');
INSERT INTO "translations" VALUES(3,3,'Der Satz Nummer 2 handelt von einem Berg');
INSERT INTO "translations" VALUES(3,4,'Der Satz Nummer 3 handelt von einem Berg');
INSERT INTO "translations" VALUES(4,1,'Der Satz Nummer 0 handelt von einem Fluss');
INSERT INTO "translations" VALUES(4,2,'Der Satz Nummer 1 handelt von einem Fluss');
INSERT INTO "translations" VALUES(4,3,'Der Satz Nummer 2 handelt von einem Fluss');
INSERT INTO "translations" VALUES(4,4,'Der Satz Nummer 3 handelt von einem Fluss');
INSERT INTO "translations" VALUES(5,1,'Der Satz Nummer 0 handelt von einem Haus');
INSERT INTO "translations" VALUES(6,2,'Der Satz Nummer 1 handelt von einem Berg');
INSERT INTO "translations" VALUES(7,1,'Der Satz Nummer 0 handelt von einem Haus');
INSERT INTO "translations" VALUES(7,2,'Der Satz Nummer 1 handelt von einem Haus');
INSERT INTO "translations" VALUES(8,1,'Der Satz Nummer 0 handelt von einem Berg');
INSERT INTO "translations" VALUES(8,2,'Der Satz Nummer 1 handelt von einem Berg');
CREATE TABLE tuned_models (
        name TEXT PRIMARY KEY,
        folder TEXT NOT NULL,
        source_lang TEXT NOT NULL,
        target_lang TEXT NOT NULL,
        settings TEXT NOT NULL,  -- JSON
        curve TEXT NOT NULL DEFAULT '[]',  -- JSON
        outcome TEXT  -- JSON; NULL until the training has ended
    );
INSERT INTO "tuned_models" VALUES('mine','30b745890671','en','de','{"model": "google/flan-t5-small", "corpus": "corpus", "lora": 0}','[]',NULL);
CREATE TABLE withdrawals (
        study_id INTEGER NOT NULL REFERENCES studies ON DELETE CASCADE,
        token_hash TEXT NOT NULL,
        PRIMARY KEY (study_id, token_hash)
    );
INSERT INTO "withdrawals" VALUES(3,'132f16ba4965fdf997e01dc9bc28a9c4bd00c290d730bbd7ec5b9ba6c6cede6f');
CREATE UNIQUE INDEX "idx__sqlite_migrations_migration_set_name"
    ON "_sqlite_migrations" ("migration_set", "name");
CREATE UNIQUE INDEX one_holder_per_place ON participants (study_id, place) WHERE lost_place IS NULL;
CREATE INDEX claims_to_places ON participants (study_id, place);
CREATE TRIGGER events_never_change BEFORE UPDATE ON events BEGIN SELECT raise(ABORT, 'events never change'); END;
DELETE FROM "sqlite_sequence";
INSERT INTO "sqlite_sequence" VALUES('corpora',2);
INSERT INTO "sqlite_sequence" VALUES('systems',8);
INSERT INTO "sqlite_sequence" VALUES('scorers',2);
INSERT INTO "sqlite_sequence" VALUES('studies',4);
INSERT INTO "sqlite_sequence" VALUES('participants',5);
INSERT INTO "sqlite_sequence" VALUES('jobs',2);
INSERT INTO "sqlite_sequence" VALUES('simulations',1);
INSERT INTO "sqlite_sequence" VALUES('guest_links',1);
INSERT INTO "sqlite_sequence" VALUES('erasures',1);
COMMIT;

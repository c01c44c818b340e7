-- A journal as format 1 wrote it. Never edit this file: every release must open it.
PRAGMA application_id = 1146048595;
PRAGMA user_version = 1;
BEGIN TRANSACTION;
CREATE TABLE actions (
        episode INTEGER NOT NULL REFERENCES episodes ON DELETE CASCADE,
        position INTEGER NOT NULL,
        action BLOB NOT NULL,
        PRIMARY KEY (episode, position)
    );
INSERT INTO "actions" VALUES(1,0,X'7B22616374696F6E5F74797065223A226669785F6669656C64222C227265636F72645F6964223A312C226669656C645F6E616D65223A22656D61696C222C226E65775F76616C7565223A22726168756C2E736861726D6140676D61696C2E636F6D227D');
CREATE TABLE episodes (
        number INTEGER PRIMARY KEY AUTOINCREMENT,
        session_id TEXT NOT NULL UNIQUE,
        environment TEXT NOT NULL,
        reset TEXT NOT NULL,
        fingerprint TEXT,
        local INTEGER NOT NULL,
        done INTEGER NOT NULL DEFAULT 0,
        used_at REAL NOT NULL
    );
INSERT INTO "episodes" VALUES(1,'kept-session','data_cleaning','{"task_id":"easy_format_standardization","task_version":1,"reward_mode":"classic","seed":null,"episode_id":"kept"}',NULL,0,0,1.79819232730414891238e+09);
CREATE INDEX episodes_by_age ON episodes (used_at);
DELETE FROM "sqlite_sequence";
INSERT INTO "sqlite_sequence" VALUES('episodes',1);
COMMIT;

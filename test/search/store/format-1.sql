CREATE TABLE notes (cluster TEXT, name TEXT, text TEXT NOT NULL, PRIMARY KEY (cluster, name)) STRICT;
CREATE TABLE sources (
  id INTEGER PRIMARY KEY, cluster TEXT NOT NULL, resource TEXT NOT NULL, origin TEXT NOT NULL,
  UNIQUE (cluster, resource)) STRICT;
CREATE TABLE places (
  id INTEGER PRIMARY KEY AUTOINCREMENT, source INTEGER NOT NULL, namespace TEXT NOT NULL, tenant TEXT NOT NULL,
  UNIQUE (source, namespace, tenant)) STRICT;
CREATE TABLE objects (
  id INTEGER PRIMARY KEY AUTOINCREMENT, place INTEGER NOT NULL, expires_at INTEGER, status TEXT NOT NULL,
  name TEXT NOT NULL, created_at INTEGER NOT NULL, changed_at INTEGER NOT NULL, deleted_at INTEGER,
  source INTEGER NOT NULL, uid TEXT NOT NULL, version TEXT NOT NULL,
  UNIQUE (source, uid)) STRICT;
CREATE INDEX expiring ON objects (expires_at) WHERE expires_at IS NOT NULL;
CREATE TABLE bodies (id INTEGER PRIMARY KEY, json TEXT NOT NULL) STRICT;
CREATE VIRTUAL TABLE tokens USING fts5 (text, content = '', contentless_delete = 1, tokenize = 'ascii');
PRAGMA application_id = 1802859368;
PRAGMA user_version = 1;

INSERT INTO notes VALUES ('eu', 'pin', 'uid-of-kube-system');
INSERT INTO sources VALUES (1, 'eu', 'widgets.example.com', '{"cluster":"eu","resource":"widgets.example.com","isWatched":false,"confirmedAt":1767312000000,"served":{"group":"example.com","kind":"Widget","resource":"widgets","singular":"widget","shortNames":["wg"],"namespaced":true}}');
INSERT INTO places VALUES (1, 1, 'shop', 'tenant');
INSERT INTO objects VALUES (1, 1, 7258118400000, 'suspended', 'checkout', 0, 1767312000000, 1767312000000, 1, '1', 'example.com/v1 7');
INSERT INTO bodies VALUES (1, '{"apiVersion":"example.com/v1","kind":"Widget","metadata":{"name":"checkout","namespace":"shop","uid":"1","resourceVersion":"7","labels":{"team":"a"},"annotations":{"example.com/note":"Οδος 日本語 😀 xxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxx"}},"spec":{"count":9007199254740993,"paused":true,"nothing":null,"containers":[{"name":"web","image":"nginx:1.25.3"}]}}');
INSERT INTO tokens (rowid, text) VALUES (1, '§ §0geuwu2p6282p nginx 1 25 3 §0bfneb33xhmst web §03ogl275bwk0m true §12ynrlg1g6zczk 9007199254740993 §1fsmqemgxztl0 example com note § οδοσ 日本語 😀 xxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxx §1q6xp77un658b team § a §1qv5yam15tr7x7 7 §0hpitpz1dpl8nw 1 §1iu4r5r1k7aoiy shop §1e5f3wt16yr0g0 checkout §1nqr3si1rdhsas widget §1aww2l419jipfu example com v1 §0jayhu81if4658');

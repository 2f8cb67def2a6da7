CREATE SCHEMA kube_usher;
SET search_path = kube_usher;
CREATE TABLE format (version integer NOT NULL);
INSERT INTO format VALUES (1);
CREATE TABLE notes (
  cluster text, name text, text text NOT NULL, stamp uuid NOT NULL DEFAULT gen_random_uuid(),
  PRIMARY KEY (cluster, name));
CREATE TABLE sources (
  id integer GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
  cluster text COLLATE "C" NOT NULL, resource text COLLATE "C" NOT NULL, origin text NOT NULL,
  UNIQUE (cluster, resource));
CREATE TABLE objects (
  created_at bigint NOT NULL, changed_at bigint NOT NULL, deleted_at bigint, expires_at bigint, source integer,
  namespace text COLLATE "C" NOT NULL, name text COLLATE "C" NOT NULL, status text NOT NULL, tenant text NOT NULL,
  uid text COLLATE "C", version text NOT NULL, tokens text COLLATE "C" NOT NULL, json text NOT NULL,
  PRIMARY KEY (source, uid)) WITH (toast_tuple_target = 128);
ALTER TABLE objects
  ALTER namespace SET STORAGE MAIN, ALTER name SET STORAGE MAIN, ALTER tenant SET STORAGE MAIN,
  ALTER uid SET STORAGE MAIN, ALTER version SET STORAGE MAIN, ALTER tokens SET STORAGE EXTERNAL;
CREATE FUNCTION words(tokens text) RETURNS tsvector LANGUAGE sql IMMUTABLE PARALLEL SAFE COST 1000
  RETURN array_to_tsvector(CASE WHEN octet_length(tokens) < 1000000 THEN string_to_array(tokens, ' ') ELSE (
    SELECT CASE WHEN sum(octet_length(token)) < 1000000 THEN array_agg(token) ELSE '{§§}' END
    FROM (SELECT DISTINCT string_to_table(tokens, ' ') AS token) AS each) END);
CREATE INDEX by_word ON objects USING gin (words(tokens));
CREATE INDEX by_name ON objects (left(name, 200));
CREATE INDEX by_age ON objects ((-created_at));
CREATE INDEX by_change ON objects ((-changed_at));
CREATE INDEX by_namespace ON objects (namespace);
CREATE INDEX expiring ON objects (source, expires_at) WHERE expires_at IS NOT NULL;

INSERT INTO notes VALUES ('eu', 'pin', 'uid-of-kube-system');
INSERT INTO sources (cluster, resource, origin) VALUES ('eu', 'widgets.example.com', '{"cluster":"eu","resource":"widgets.example.com","isWatched":false,"confirmedAt":1767312000000,"served":{"group":"example.com","kind":"Widget","resource":"widgets","singular":"widget","shortNames":["wg"],"namespaced":true}}');
INSERT INTO objects VALUES (0, 1767312000000, 1767312000000, 7258118400000, 1, 'shop', 'checkout', 'suspended', 'tenant', '1', 'example.com/v1 7',
  '§ §0geuwu2p6282p nginx 1 25 3 §0bfneb33xhmst web §03ogl275bwk0m true §12ynrlg1g6zczk 9007199254740993 §1fsmqemgxztl0 example com note § οδοσ 日本語 😀 xxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxx §1q6xp77un658b team § a §1qv5yam15tr7x7 7 §0hpitpz1dpl8nw 1 §1iu4r5r1k7aoiy shop §1e5f3wt16yr0g0 checkout §1nqr3si1rdhsas widget §1aww2l419jipfu example com v1 §0jayhu81if4658',
  '{"apiVersion":"example.com/v1","kind":"Widget","metadata":{"name":"checkout","namespace":"shop","uid":"1","resourceVersion":"7","labels":{"team":"a"},"annotations":{"example.com/note":"Οδος 日本語 😀 xxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxx"}},"spec":{"count":9007199254740993,"paused":true,"nothing":null,"containers":[{"name":"web","image":"nginx:1.25.3"}]}}');

-- What the service vacuums after its start. The compiler prepares only for the branches that it has seen taken, and
-- only in code that has run some thousand times, so each common kind of page is here a few dozen times.
create extension bloom;

-- Narrow rows in key order, with dead ones at regular places, at random, and in one long stretch.
create unlogged table counted (id integer, kind integer);
insert into counted select n, n % 10 from generate_series(1, 60000) n;
create index on counted (id);
create index on counted (kind);
delete from counted where id between 5000 and 25000;
delete from counted where id between 30000 and 40000 and id % 5 = 0;
delete from counted where id > 45000 and hashint4(id) % 3 = 0;

-- Keys in no order, long posting lists, and the chains of a hash index.
create table shuffled (id integer, position integer, kind integer);
insert into shuffled select n, n * 7919 % 24000, n % 160 from generate_series(1, 24000) n;
create index on shuffled (position);
create index on shuffled (kind);
create index on shuffled using hash (kind);
create index on shuffled using bloom (id, kind);
delete from shuffled where id < 8000 and id % 3 = 0;

-- Posting trees, and lists with gaps of one to three bytes.
create table tagged (id integer, tags integer[]);
insert into tagged select n, array[n % 2, 10 + n % 3, 20 + n % 100, 200 + n % 2000] from generate_series(1, 30000) n;
create index on tagged using gin (tags);
delete from tagged where id % 3 = 0;

-- No index, so a single pass; the last insert was rolled back.
create table plain (id integer);
insert into plain select generate_series(1, 16000);
delete from plain where id % 5 = 0;
begin;
insert into plain select generate_series(1, 4000);
rollback;

-- Rows of many lengths and transactions, with HOT chains and a TOAST table.
create table notes (id integer primary key, place point, title text, body text) with (fillfactor = 70);
alter table notes alter body set storage external;
insert into notes
select n, point(n % 50, n / 50), 'note ' || n, repeat('a few words ', case when n % 100 = 0 then 400 else n % 13 end)
from generate_series(1, 4000) n;
create index on notes (title);
create index on notes using gist (place);
create index on notes using spgist (title);
create index on notes using brin (id);
update notes set body = body where id % 7 = 0;
select format('update notes set body = %L where id %% 97 = %s', repeat('x', n), n) from generate_series(1, 20) n \gexec
delete from notes where id % 4 = 0;

-- So small that a job on it is nearly all admission, catalogs and bookkeeping.
create table tiny (id integer primary key);
insert into tiny select generate_series(1, 100);
delete from tiny where id % 2 = 0;

-- Fewer files to unpack.
update pg_database set datistemplate = false;
drop database template0;
drop database template1;

-- The narrowest rows there are, so the most tuples to a page. A fifth of each page is dead.
create unlogged table t as select n::int as key from generate_series(1, :rows) n;
select format('create index t_%s on t (key)', i) from generate_series(1, :indexes) i \gexec
delete from t where mod(key, 5) = 3;

-- Thirty rows to a page, so 40 million make 10 GB. A fifth of each page is dead.
create unlogged table t as select n::bigint as id, rpad('row', 227, '.') as filler from generate_series(1, :rows) n;
create index t_id on t (id);
delete from t where mod(id, 5) = 3;

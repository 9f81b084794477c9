-- One btree. :key and :order decide how its entries map to heap pages. Three rows in ten are dead:
-- the first ones of the heap, or a scattered sample.
create unlogged table t as select :key as key from generate_series(1, :rows) n order by :order;
create index t_key on t (key);
select :'dead' = 'scattered' as scattered, format('(%s,0)', ceil(0.3 * pg_relation_size('t') / 8192)) as boundary \gset
\if :scattered
    delete from t where abs(mod(hashtid(ctid), 10)) < 3;
\else
    delete from t where ctid < :'boundary';
\endif

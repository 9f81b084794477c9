-- One index of the access method :method. A third of each page is dead.
create extension bloom;
create unlogged table t as
    select n::int as id, mod(n, 131071)::int as account, mod(n, 641)::int as region,
        array[mod(n, 13), 100 + mod(n, 1021), 10000 + mod(n, 99991)]::int[] as labels
    from generate_series(1, :rows) n;
create index t_index on t using :method (:columns);
delete from t where mod(id, 3) = 1;

-- :rows logged tables of 200 rows, each with a primary key and a quarter of its rows dead.
select format('create table %1$s (id int primary key, amount int); '
        'insert into %1$s select n, n from generate_series(1, 200) n; '
        'delete from %1$s where mod(id, 4) = 0', 't' || i)
    from generate_series(1, :rows) i \gexec

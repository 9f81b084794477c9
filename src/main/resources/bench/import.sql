-- A table just loaded, as after a restore: nothing is dead, and no page is all-visible or frozen yet.
alter system set wal_compression = :'compression';
create table readings as
    select n::bigint as id, mod(n, 4001) as sensor, to_timestamp(1700000000 + n / 10) as taken,
        sin(n) as value, left(md5(n::text), 20) as batch
    from generate_series(1, :rows) n;
alter table readings add primary key (id);

-- A table from which two rows in three were purged, all over, under three indexes.
create table shipments as
    select n::bigint as id, abs(mod(hashint4(n), 150000)) as customer, md5('parcel' || n) as parcel,
        to_timestamp(1700000000 + 5 * n) as sent, rpad('address', 30 + mod(n, 50), '.') as address
    from generate_series(1, 3 * :rows) n;
alter table shipments add primary key (id), add unique (parcel);
create index on shipments (customer, sent);
delete from shipments where mod(hashint8(id), 3) <> 0;

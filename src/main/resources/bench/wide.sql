-- Logged, so both sides write WAL. Eight btrees, most in an order unlike the heap's. Two rows in five are dead.
create table t as
    select n::bigint as id, mod(hashint8(n), 200000) as customer, mod(hashint8(3 * n::bigint), 200000) as product,
        mod(hashint8(5 * n::bigint), 200000) as seller, mod(hashint8(7 * n::bigint), 200000) as parcel,
        mod(hashint8(11 * n::bigint), 200000) as invoice, 'depot ' || mod(n, 997) as depot,
        to_timestamp(1700000000 + n) as placed, rpad('note', 48, '.') as note
    from generate_series(1, :rows) n;
select format('create index on t (%s)', name)
    from unnest('{id,customer,product,seller,parcel,invoice,depot,placed}'::text[]) name \gexec
delete from t where mod(id, 5) < 2;

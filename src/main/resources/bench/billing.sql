-- An application's database: invoices that were paid, so updated, or purged; their lines; and accounts with HOT updates.
create table accounts (id int primary key, name text not null, balance bigint not null) with (fillfactor = 85);
insert into accounts select n, 'account ' || n, 0 from generate_series(1, :rows / 20 + 1) n;
create table invoices as
    select n::bigint as id, abs(mod(hashint4(n), :rows / 20 + 1)) as account, md5('invoice' || n)::uuid as reference,
        'open' as state, to_timestamp(1700000000 + 7 * n) as issued, rpad('address', 60, '.') as address
    from generate_series(1, :rows / 3 + 1) n;
alter table invoices add primary key (id), add unique (reference);
create index on invoices (account, issued);
create index on invoices (issued) where state = 'open';
create table lines as
    select n::bigint / 2 as invoice, mod(n, 2) as position, abs(mod(hashint4(n), 5000)) as article, mod(n, 997) as cents
    from generate_series(1, :rows * 2 / 3 + 1) n;
alter table lines add primary key (invoice, position);
create index on lines (article);
update accounts set balance = balance + id where mod(id, 2) = 0;
update invoices set state = 'paid' where mod(hashint8(id), 6) = 0;
delete from invoices where id < :rows / 30;
delete from lines where invoice < :rows / 30;

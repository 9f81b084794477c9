-- One partition for each tenant, of 2,000 rows and two indexes. An eighth of the rows are dead.
create table tickets (tenant int, id int, opened date, subject text, primary key (tenant, id)) partition by list (tenant);
create index on tickets (opened);
select format('create table tickets_%1$s partition of tickets for values in (%1$s); '
        'insert into tickets_%1$s select %1$s, n, date ''2025-01-01'' + n / 9, ''ticket '' || n from generate_series(1, 2000) n; '
        'delete from tickets_%1$s where mod(id, 8) = 0', tenant)
    from generate_series(1, :rows / 2000 + 1) tenant \gexec

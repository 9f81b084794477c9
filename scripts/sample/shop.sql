-- A small shop with the kinds of bloat that VACUUM meets. The values repeat, so that the files compress well.
create database shop;
\connect shop
create extension bloom;

-- Updates and deletes spread unevenly over the heap, and an archived tail that can be truncated.
create table orders (
    id integer primary key,
    customer_id integer not null,
    status text not null,
    placed_on date not null,
    note text not null
);
insert into orders
select n, n % 400, 'placed', date '2024-01-01' + n / 100, repeat('leave at the door; ', 8)
from generate_series(1, 60000) n;
create index orders_by_customer on orders (customer_id);
create index orders_by_day on orders using brin (placed_on);
update orders set status = 'shipped' where id between 6000 and 21000 and id % 2 = 0;
delete from orders where id between 27000 and 33000;
delete from orders where id between 39000 and 51000 and id % 12 < (id - 39000) / 1000;
delete from orders where status = 'shipped' and id > 12000;

-- Room on each page, so that updates form HOT chains.
create table customers (id integer primary key, email text not null, visits integer not null) with (fillfactor = 70);
insert into customers select n, 'customer' || n || '@example.com', 0 from generate_series(0, 3999) n;
create index customers_by_email on customers using hash (email);
update customers set visits = visits + 1 where id % 3 = 0;
delete from customers where id >= 400 and id % 5 = 0;

-- Descriptions long enough for the TOAST table.
create table products (id integer primary key, tags text[] not null, description text not null);
alter table products alter description set storage external;
insert into products
select n, array['colour-' || n % 7, 'size-' || n % 5], repeat('Sturdy and light. ', case when n % 10 = 0 then 300 else 2 end)
from generate_series(1, 4000) n;
create index products_by_tag on products using gin (tags);
delete from products where id % 4 = 0;

create table stores (id integer primary key, location point not null, name text not null);
insert into stores select n, point(n % 50, n / 50), 'store ' || n from generate_series(1, 2500) n;
create index stores_by_location on stores using gist (location);
create index stores_by_name on stores using spgist (name);
delete from stores where id % 3 = 0;

-- A log whose old end was purged and whose last import was rolled back.
create table events (id integer primary key, kind integer not null, source integer not null);
insert into events select n, n % 8, n % 20 from generate_series(1, 20000) n;
create index events_by_anything on events using bloom (kind, source);
delete from events where id <= 8000;
begin;
insert into events select n, 0, 0 from generate_series(20001, 24000) n;
rollback;

analyze;

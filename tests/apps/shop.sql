-- Joins, grouping, windows, recursion and transactions over generated rows.
create table customer(id int primary key, name varchar(30) not null unique, city varchar(20), joined date);
create table purchase(id int primary key, customer int references customer(id), amount decimal(9, 2), weight double);
insert into customer select x, 'customer ' || x, 'city ' || mod(x * x, 11), dateadd(day, x * 3, date '2020-01-01')
  from system_range(1, 500);
insert into purchase select x, 1 + mod(x * 7919, 500), mod(x * 104729, 99991) / 100.0, sqrt(x)
  from system_range(1, 10000);
select city, count(*), sum(amount), max(weight) from customer c join purchase p on p.customer = c.id
  group by city order by city;
select name, total, rank() over (order by total desc)
  from (select name, sum(amount) total from customer c join purchase p on p.customer = c.id group by name)
  order by total desc, name limit 5;
select extract(year from joined) y, count(*), min(regexp_replace(upper(name), '[AEIOU]', '_')) from customer
  group by y order by y;
with recursive collatz(n, steps) as (
  select cast(27 as bigint), 0 union all
  select case when mod(cast(n as bigint), 2) = 0 then cast(n as bigint) / 2 else 3 * cast(n as bigint) + 1 end,
    cast(steps as int) + 1 from collatz where cast(n as bigint) > 1)
  select count(*), max(cast(n as bigint)) from collatz;
set autocommit off;
delete from purchase where amount < 300;
update purchase set amount = amount * 2 where customer in (select id from customer where city = 'city 1');
select count(*), sum(amount), median(amount) from purchase;
rollback;
select count(*), sum(amount), rawtohex(hash('SHA-256', listagg(amount) within group (order by id))) from purchase;
select json_object('name': name, 'joined': joined) from customer where name like '%49_' order by id limit 2;

-- What the manual's pages take for granted. Each section's first line names its pages.

-- docs/console.md docs/delta.md docs/openrowset.md docs/writing.md
CREATE EXTERNAL DATA SOURCE lake WITH (LOCATION = 'file:///srv/lake');

-- docs/acceleration.md
CREATE MASTER KEY;
CREATE DATABASE SCOPED CREDENTIAL shop WITH IDENTITY = 'reader', SECRET = '<its password>';
CREATE EXTERNAL DATA SOURCE shop WITH (LOCATION = 'postgresql://db.example.com:5432', CREDENTIAL = shop);
CREATE EXTERNAL TABLE stock WITH (DATA_SOURCE = shop, LOCATION = 'sales.public.stock');
CREATE TABLE sales (shop int, sold datetime2, price decimal(9,2));
CREATE TABLE shops (id int, region varchar(9));

-- docs/architecture.md
CREATE SCHEMA shop;
CREATE TABLE orders (customer int, amount int); CREATE TABLE shop.customers (id int, name varchar(9), country char(2));

-- docs/functions.md
CREATE TABLE orders (ordered datetime2); INSERT orders VALUES ('2024-01-02');

-- docs/queries.md
CREATE TABLE sales (region varchar(9), year int, amount int);
CREATE TABLE budget (team int, q1 int, q2 int);
CREATE TABLE staff (id int, boss int);

-- docs/row-security.md
CREATE SCHEMA sec;
CREATE TABLE orders (seller sysname, manager sysname, customer int, sold date);
CREATE TABLE refunds (seller sysname);
CREATE TABLE customers (id int, name varchar(9));

-- docs/scripts.md
CREATE SCHEMA etl; CREATE SCHEMA ext;
CREATE TABLE dbo.sales (sold date); CREATE TABLE ext.sales (sold date);

-- docs/security.md
CREATE SCHEMA sales; CREATE TABLE sales.customers (id int, email varchar(9), phone varchar(9));

-- docs/tables.md
CREATE TABLE staging (id int, loaded date);
CREATE TABLE lake_customers (code varchar(10), city nvarchar(50)); INSERT lake_customers VALUES ('a', 'Oslo');

-- docs/writing.md
CREATE EXTERNAL FILE FORMAT snappy_parquet WITH (FORMAT_TYPE = PARQUET, DATA_COMPRESSION = 'org.apache.hadoop.io.compress.SnappyCodec');
CREATE TABLE sales (day date, customer varchar(9), amount decimal(9,2)); INSERT sales VALUES ('2024-01-02', 'ana', 1);

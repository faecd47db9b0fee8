-- What release 0.1.0 ran to make format-1.zip, with the admin password of TestGateway.
CREATE DATABASE shop COLLATE SQL_Latin1_General_CP1_CI_AS;
GO
USE shop;
CREATE MASTER KEY ENCRYPTION BY PASSWORD = 'Stored-key-1';
CREATE DATABASE SCOPED CREDENTIAL lake_key WITH IDENTITY = 'SHARED ACCESS SIGNATURE', SECRET = 'sig=stored';
CREATE EXTERNAL DATA SOURCE lake WITH (LOCATION = 'abs://raw@acct.blob.core.windows.net', CREDENTIAL = lake_key);
CREATE EXTERNAL FILE FORMAT semi WITH (FORMAT_TYPE = DELIMITEDTEXT, FORMAT_OPTIONS (FIELD_TERMINATOR = ';', FIRST_ROW = 2));
CREATE TABLE orders (id int IDENTITY(10, 5) PRIMARY KEY, item nvarchar(20) DEFAULT N'Größe', price money, placed datetimeoffset(3));
INSERT orders (price, placed) VALUES (1.5, '2024-02-29 10:00:00.123 +05:30'), (2.25, NULL);
ALTER TABLE orders ADD note varchar(5);
GO
CREATE VIEW totals AS SELECT item, SUM(price) AS total FROM orders GROUP BY item;
GO
CREATE PROCEDURE place @price money AS INSERT orders (price) VALUES (@price);

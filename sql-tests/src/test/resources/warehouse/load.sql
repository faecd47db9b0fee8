-- Builds a small warehouse from two CSV extracts. It can be run again at any time.
SET ANSI_NULLS ON
SET QUOTED_IDENTIFIER ON
SET NOCOUNT ON
GO

IF DB_ID('warehouse') IS NULL
  CREATE DATABASE warehouse COLLATE SQL_Latin1_General_CP1_CI_AS
GO
USE warehouse
GO

IF SCHEMA_ID('ext') IS NULL EXEC ('CREATE SCHEMA ext');
IF NOT EXISTS (SELECT * FROM sys.schemas WHERE name = 'etl') EXEC ('CREATE SCHEMA etl');

IF OBJECT_ID('ext.customers') IS NOT NULL DROP EXTERNAL TABLE ext.customers;
IF EXISTS (SELECT * FROM sys.external_tables WHERE name = 'orders' AND SCHEMA_NAME(schema_id) = 'ext')
  DROP EXTERNAL TABLE ext.orders;
IF OBJECT_ID(N'[dbo].[dim_customer]', N'U') IS NOT NULL DROP TABLE [dbo].[dim_customer];
DROP TABLE IF EXISTS etl.load_log;
IF EXISTS (SELECT * FROM sys.objects WHERE object_id = OBJECT_ID(N'etl.load_customers') AND type IN (N'P', N'PC'))
  DROP PROCEDURE etl.load_customers;

IF NOT EXISTS (SELECT * FROM sys.external_data_sources WHERE name = 'extracts')
BEGIN
  DECLARE @location nvarchar(400) = N'$(lake)';
  EXEC (N'CREATE EXTERNAL DATA SOURCE extracts WITH (LOCATION = ''' + @location + N''')');
END
IF NOT EXISTS (SELECT * FROM sys.external_file_formats WHERE name = 'csv')
  CREATE EXTERNAL FILE FORMAT csv
  WITH (FORMAT_TYPE = DELIMITEDTEXT, FORMAT_OPTIONS (FIELD_TERMINATOR = ',', FIRST_ROW = 2));
GO

CREATE EXTERNAL TABLE ext.customers (extracted date, code varchar(10), name nvarchar(40), city nvarchar(40))
WITH (LOCATION = 'customers.csv', DATA_SOURCE = extracts, FILE_FORMAT = csv)

CREATE EXTERNAL TABLE ext.orders (ordered date, code varchar(10), amount decimal(9, 2))
WITH (LOCATION = 'orders.csv', DATA_SOURCE = extracts, FILE_FORMAT = csv)

CREATE TABLE dbo.dim_customer (
  customer_key int IDENTITY(1, 1) NOT NULL,
  code varchar(10) NOT NULL,
  name nvarchar(40) NOT NULL,
  city nvarchar(40),
  valid_from date NOT NULL,
  valid_to date NULL,
  is_current bit NOT NULL DEFAULT 1
) WITH (DISTRIBUTION = REPLICATE, CLUSTERED COLUMNSTORE INDEX)

CREATE TABLE etl.load_log (extracted date NOT NULL, outcome varchar(40) NOT NULL) WITH (HEAP)
GO

-- A new name overwrites the old one. A new city starts a new version of the customer.
CREATE PROCEDURE etl.load_customers @day date, @added int = NULL OUTPUT
AS
BEGIN
  SET XACT_ABORT ON;

  IF OBJECT_ID('tempdb..#stage') IS NOT NULL DROP TABLE #stage;
  CREATE TABLE #stage WITH (DISTRIBUTION = ROUND_ROBIN) AS
  SELECT UPPER(code) AS code, name, city FROM ext.customers WHERE extracted = @day;

  BEGIN TRY
    BEGIN TRANSACTION;

    UPDATE d SET valid_to = @day, is_current = 0
    FROM dbo.dim_customer AS d JOIN #stage AS s ON s.code = d.code
    WHERE d.is_current = 1 AND d.city <> s.city;

    MERGE dbo.dim_customer AS d
    USING #stage AS s ON s.code = d.code AND d.is_current = 1
    WHEN MATCHED AND d.name <> s.name THEN UPDATE SET name = s.name;

    INSERT dbo.dim_customer (code, name, city, valid_from)
    SELECT s.code, s.name, s.city, @day
    FROM #stage AS s
    WHERE NOT EXISTS (SELECT * FROM dbo.dim_customer AS d WHERE d.code = s.code AND d.is_current = 1);
    SET @added = @@ROWCOUNT;

    COMMIT;
  END TRY
  BEGIN CATCH
    IF XACT_STATE() <> 0 ROLLBACK;
    THROW;
  END CATCH
END
GO

DECLARE @day date, @added int
SELECT @day = MIN(extracted) FROM ext.customers
WHILE @day IS NOT NULL
BEGIN
  BEGIN TRY
    EXEC etl.load_customers @day, @added = @added OUTPUT
    INSERT etl.load_log VALUES (@day, CONCAT(@added, ' added'))
  END TRY
  BEGIN CATCH
    INSERT etl.load_log VALUES (@day, CONCAT('error ', ERROR_NUMBER(), ' in ', ERROR_PROCEDURE()))
    PRINT 'Skipped ' + CAST(@day AS varchar(10))
  END CATCH
  SET @day = (SELECT MIN(extracted) FROM ext.customers WHERE extracted > @day)
END
GO

CREATE TABLE dbo.fact_orders_new WITH (DISTRIBUTION = HASH(customer_key)) AS
SELECT d.customer_key, o.ordered, o.amount
FROM ext.orders AS o
JOIN dbo.dim_customer AS d
  ON d.code = o.code AND o.ordered >= d.valid_from AND o.ordered < ISNULL(d.valid_to, '9999-12-31')
OPTION (LABEL = 'load facts');

IF (SELECT COUNT(*) FROM dbo.fact_orders_new) <> (SELECT COUNT(*) FROM ext.orders)
  RAISERROR ('Some orders have no customer.', 16, 1);

IF OBJECT_ID('dbo.fact_orders') IS NOT NULL DROP TABLE dbo.fact_orders;
EXEC sp_rename 'dbo.fact_orders_new', 'fact_orders';
GO

SELECT extracted, outcome FROM etl.load_log ORDER BY extracted;

SELECT d.code, d.name, d.city, d.valid_from, d.is_current, SUM(f.amount) AS amount
FROM dbo.dim_customer AS d JOIN dbo.fact_orders AS f ON f.customer_key = d.customer_key
GROUP BY d.code, d.name, d.city, d.valid_from, d.is_current
ORDER BY d.code, d.valid_from;

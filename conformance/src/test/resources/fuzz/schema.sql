CREATE TABLE t (i int, b bigint, y tinyint, d decimal(10,2), w decimal(38,10), f float, m money, bt bit,
  s varchar(20), c char(5), n nvarchar(max) COLLATE SQL_Latin1_General_CP1_CI_AS, v varbinary(8),
  dt date, tm time, ts datetime2, od datetime, dto datetimeoffset, g uniqueidentifier);
INSERT INTO t VALUES
  (1, 2, 3, 4.50, 0.0000000001, 1.5, 7.25, 1, '12', 'ab', N'{"a":[1,2]}', 0x01,
   '2024-02-29', '10:30', '2024-02-29 10:30:00.123456', '2000-01-01', '2024-01-01 00:00 +05:30',
   '6F9619FF-8B86-D011-B42D-00C04FC964FF'),
  (-2147483647, 9223372036854775807, 255, -99999999.99, 9999999999999999999999999999.5, 1e300, -1, 0, 'a,b c', '', N'Éa ', 0x,
   '9999-12-31', '23:59:59.999999', '0001-01-01', '1753-01-01', '2000-06-01 12:00 -14:00', NULL);
INSERT INTO t (i) VALUES (NULL), (1), (0);
CREATE TABLE u (k int NOT NULL, x int, z varchar(10));
INSERT INTO u VALUES (1, 10, 'p'), (2, NULL, 'q'), (3, 10, NULL);
CREATE TABLE scratch (k int, x int, z varchar(10));
INSERT INTO scratch SELECT * FROM u;

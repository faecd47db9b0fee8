/** JSON text and SQL Server's paths into it, for the JSON functions and OPENJSON. */
package dev.sluice.sql.json;

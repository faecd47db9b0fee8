/**
 * Numbers and dates as text, by .NET's patterns and CONVERT's styles, and the names of time zones.
 * This is plain Java, which the engine calls for each row.
 */
package dev.sluice.sql.format;

/**
 * What the driver and the server both need to understand each other: the messages ({@code Protocol}
 * describes them), column frames, types, and the queries that answer metadata calls.
 */
package dev.sluice.wire;

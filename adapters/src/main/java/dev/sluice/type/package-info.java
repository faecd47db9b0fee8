/** T-SQL's types, their collations, and how text converts to them. */
package dev.sluice.type;

/** T-SQL's types inside Calcite, and the rules that say what type an expression has. */
package dev.sluice.sql.type;

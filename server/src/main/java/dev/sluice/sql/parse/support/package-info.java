/** What the generated parser's actions call: node builders, limits and errors. Not an API. */
package dev.sluice.sql.parse.support;

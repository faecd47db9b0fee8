/** The one exception that reaches clients, with its stable codes. */
package dev.sluice.error;

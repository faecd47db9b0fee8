/** How much work the gateway takes on at once, and whose statement runs next. */
package dev.sluice.admission;
